package overlayfs

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// world is a project, and a secret file beside it.
type world struct {
	*FS
	base, project string
	outside       []string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	w := &world{base: t.TempDir()}
	w.project = filepath.Join(w.base, "project")
	must(t, os.MkdirAll(filepath.Join(w.project, "data"), 0o755))
	for name, text := range map[string]string{"secret.txt": "secret", "project/data/a.txt": "on disk", "project/main.js": "saved"} {
		must(t, os.WriteFile(filepath.Join(w.base, name), []byte(text), 0o644))
	}
	for name, target := range map[string]string{
		"project/inner": "data/a.txt", "project/absolute": filepath.Join(w.base, "secret.txt"), "project/relative": "../secret.txt",
		"project/up": "..", "project/loop": "loop", "alias": "project",
	} {
		if err := os.Symlink(target, filepath.Join(w.base, name)); err != nil {
			t.Skip("this system makes no symbolic links:", err)
		}
	}
	w.mount(w.project)
	return w
}

func (w *world) mount(project string) {
	w.FS = New(Config{
		Project: project, Dir: project, Texts: map[string]string{filepath.Join(project, "main.js"): "unsaved"},
		Now:     func() time.Time { return time.Unix(0, 0) },
		Outside: func(path string) { w.outside = append(w.outside, path) },
	})
}

func (w *world) read(name string) (string, error) {
	fd, err := w.Open(name, ReadOnly, 0)
	if err != nil {
		return "", err
	}
	data, err := w.Read(fd, MaxFileSize, CurrentPosition)
	return string(data), err
}

func (w *world) write(name, text string, flags int) error {
	fd, err := w.Open(name, WriteOnly|Create|flags, 0o666)
	if err != nil {
		return err
	}
	return w.Write(fd, []byte(text), CurrentPosition)
}

func (w *world) expect(t *testing.T, texts map[string]string) {
	t.Helper()
	for name, want := range texts {
		if got, err := w.read(name); got != want || err != nil {
			t.Errorf("%s has %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestReadsTheProject(t *testing.T) {
	w := newWorld(t)
	texts := map[string]string{"data/a.txt": "on disk", "inner": "on disk", "up/project/inner": "on disk", "main.js": "unsaved"}
	w.expect(t, texts)
	w.mount(filepath.Join(w.base, "alias"))
	w.expect(t, texts)
}

func TestReadsNothingOutsideTheProject(t *testing.T) {
	w := newWorld(t)
	secret := filepath.Join(w.base, "secret.txt")
	must(t, w.Symlink(secret, "made"))
	for _, name := range []string{secret, "../secret.txt", "data/../../secret.txt", "absolute", "relative", "up/secret.txt", "made"} {
		if text, err := w.read(name); !errors.Is(err, ErrNoEntry) || !slices.Contains(w.outside, name) {
			t.Errorf("reading %s gave %q, %v, with %q reported", name, text, err, w.outside)
		}
		if _, err := w.Stat(Target{Path: name}); !errors.Is(err, ErrNoEntry) {
			t.Errorf("stat of %s gave %v", name, err)
		}
		if err := w.CopyFile(name, "copy", false); !errors.Is(err, ErrNoEntry) {
			t.Errorf("copying %s gave %v", name, err)
		}
	}
	if names, _ := w.ReadDir(".."); !slices.Equal(names, []string{"project"}) {
		t.Errorf("the directory above lists %q", names)
	}
	if _, err := w.read("loop"); !errors.Is(err, ErrLoop) {
		t.Errorf("reading a loop of links gave %v", err)
	}
}

func snapshot(t *testing.T, directory string) map[string]string {
	files := map[string]string{}
	must(t, filepath.Walk(directory, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			data, _ := os.ReadFile(name)
			files[name] = info.Mode().String() + info.ModTime().String() + string(data)
		}
		return err
	}))
	return files
}

func TestWritesOnlyToMemory(t *testing.T) {
	w := newWorld(t)
	before := snapshot(t, w.base)
	must(t, errors.Join(
		w.write("inner", ", and more", Append),
		w.write("absolute", "replaced", Truncate),
		w.Mkdir("new", 0o777),
		w.Rename("data", "new/moved"),
		w.Link("new/moved/a.txt", "hard"),
		w.Change(Target{Path: "hard"}, func(s *Status) { s.Mode = 0o400 }),
		w.Unlink("main.js"),
	))
	w.expect(t, map[string]string{"hard": "on disk, and more", "../secret.txt": "replaced"})
	if err := w.write("hard", "x", 0); !errors.Is(err, ErrAccess) {
		t.Errorf("writing a read-only file gave %v", err)
	}
	if after := snapshot(t, w.base); !maps.Equal(before, after) {
		t.Errorf("the disk changed from %q to %q", before, after)
	}
}

func TestRefusesHugeFiles(t *testing.T) {
	w := newWorld(t)
	fd, err := w.Open("big", WriteOnly|Create, 0o666)
	must(t, err)
	for _, err := range []error{w.Resize(fd, 1<<40), w.Write(fd, []byte("x"), 1<<40)} {
		if !errors.Is(err, ErrTooLarge) {
			t.Errorf("got %v, want %v", err, ErrTooLarge)
		}
	}
}
