package eventloop

import (
	"fmt"
	"slices"
)

// MarshalText gives the name of the kind's phase, as a saved trace has it.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the name of a phase.
func (k *Kind) UnmarshalText(text []byte) error {
	index := slices.Index(kindNames[:], string(text))
	if index < 0 {
		return fmt.Errorf("%q is not a phase", text)
	}
	*k = Kind(index)
	return nil
}
