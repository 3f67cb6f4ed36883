package syntax

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into text: UTF-8, or UTF-16 where a byte order mark says so. The mark is dropped.
func Decode(raw []byte) string {
	// These decoders replace what they cannot read, so there is no error.
	text, _, _ := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), string(raw))
	return text
}
