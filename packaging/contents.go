package main

import (
	"io/fs"
	"os"
	"path/filepath"
)

// contents are the files of a package, by their slash-separated names.
type contents map[string]file

type file struct {
	data []byte
	mode fs.FileMode
}

func text(s string) file { return file{[]byte(s), 0o644} }

// copy adds files from the disk, given as name: path.
func (c contents) copy(paths map[string]string) error {
	for name, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		c[name] = file{data, info.Mode().Perm()}
	}
	return nil
}

// stage lays the parts out in a new directory. A later part's file replaces an earlier one's.
func (r release) stage(parts ...contents) (string, error) {
	dir, err := os.MkdirTemp(r.scratch, "stage-")
	if err != nil {
		return "", err
	}
	for _, part := range parts {
		for name, f := range part {
			path := filepath.Join(dir, filepath.FromSlash(name))
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return "", err
			}
			if err := os.WriteFile(path, f.data, f.mode); err != nil {
				return "", err
			}
		}
	}
	return dir, nil
}
