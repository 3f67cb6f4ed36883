package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestRewriteKeepsTheFileItself(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "a.js"), filepath.Join(t.TempDir(), "b.js")
	if err := errors.Join(os.WriteFile(path, []byte("a longer text"), 0o600), os.Link(path, link)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	for _, name := range []string{path, link} {
		err := Rewrite(name, "a longer text", "short")
		after, _ := os.Stat(name)
		if text, _ := os.ReadFile(link); err != nil || string(text) != "short" || !os.SameFile(before, after) {
			t.Errorf("after %s, the link has %q: %v", name, text, err)
		}
	}
}

// fullDisk is a file that cannot grow past its capacity.
type fullDisk struct{ data []byte }

func (f *fullDisk) WriteAt(data []byte, _ int64) (int, error) {
	n := copy(f.data[:cap(f.data)], data)
	if f.data = f.data[:max(n, len(f.data))]; n < len(data) {
		return n, errors.New("no space left")
	}
	return n, nil
}

func (f *fullDisk) Truncate(size int64) error {
	f.data = f.data[:size]
	return nil
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	file := &fullDisk{append(make([]byte, 0, 5), "old"...)}
	if err := overwrite(file, []byte("old"), []byte("much longer")); err == nil || string(file.data) != "old" {
		t.Errorf("the file has %q: %v", file.data, err)
	}
}
