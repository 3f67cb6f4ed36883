package workspace

import (
	"bytes"
	"errors"
	"os"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// encodings are those that a file may be in. The last leaves bytes as they are.
var encodings = []encoding.Encoding{
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	unicode.UTF8BOM,
	encoding.Nop,
}

// Rewrite replaces the text of a file, atomically, and keeps its encoding and mode.
// It refuses a file that is read-only, or whose bytes are not exactly the text before.
func Rewrite(path, before, after string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, candidate := range encodings {
		if encoded, err := candidate.NewEncoder().Bytes([]byte(before)); err != nil || !bytes.Equal(encoded, raw) {
			continue
		}
		encoded, err := candidate.NewEncoder().Bytes([]byte(after))
		if err != nil {
			return err
		}
		return atomic.WriteFile(path, bytes.NewReader(encoded))
	}
	return errors.New("it has changed since it was read, or has bytes that are not valid in its encoding")
}
