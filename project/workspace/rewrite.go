package workspace

import (
	"bytes"
	"errors"
	"os"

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

// Rewrite replaces the text of a file in place, so that it keeps its owner, mode and links, and in its own encoding.
// It refuses a file whose bytes are not exactly the text before.
func Rewrite(path, before, after string) error {
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, candidate := range encodings {
		old, oldErr := candidate.NewEncoder().Bytes([]byte(before))
		encoded, err := candidate.NewEncoder().Bytes([]byte(after))
		switch {
		case oldErr != nil || err != nil:
		case bytes.Equal(raw, encoded): // it was rewritten through another hard link
			return nil
		case bytes.Equal(raw, old):
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			return errors.Join(overwrite(file, old, encoded), file.Close())
		}
	}
	return errors.New("it has changed since it was read, or has bytes that are not valid in its encoding")
}

type overwritable interface {
	WriteAt(data []byte, offset int64) (int, error)
	Truncate(size int64) error
}

// overwrite puts the old bytes back where a write fails. It never empties the file first, so they still have their room
// on a disk that is full.
func overwrite(file overwritable, old, data []byte) error {
	write := func(data []byte) error {
		if _, err := file.WriteAt(data, 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(data)))
	}
	err := write(data)
	if err != nil && write(old) != nil {
		return errors.New(Cause(err) + ", and its old text could not be put back")
	}
	return err
}
