package overlayfs

import (
	"maps"
	"slices"
	"strings"
)

func (f *FS) attach(at place, n *inode) {
	at.parent.entries[at.name] = n
	f.touch(at.parent)
}

func (f *FS) detach(at place) {
	delete(at.parent.entries, at.name)
	f.touch(at.parent)
}

// Mkdir makes one directory.
func (f *FS) Mkdir(name string, mode int) error {
	at, err := f.vacancy(name)
	if err == nil {
		f.attach(at, f.newInode(typeDirectory|mode&0o7777&^umask))
	}
	return err
}

// Symlink makes a symbolic link.
func (f *FS) Symlink(target, name string) error {
	at, err := f.vacancy(name)
	if err == nil {
		link := f.newInode(typeLink | 0o777)
		link.data = []byte(FromHost(target))
		f.attach(at, link)
	}
	return err
}

// Link gives a file a second name.
func (f *FS) Link(existing, name string) error {
	from, err := f.find(existing, false)
	if err != nil {
		return err
	}
	to, err := f.vacancy(name)
	if err != nil {
		return err
	}
	if from.inode.is(typeDirectory) {
		return ErrNotPermitted
	}
	from.inode.Links++
	f.attach(to, from.inode)
	return nil
}

// ReadDir returns the names in a directory, sorted.
func (f *FS) ReadDir(name string) ([]string, error) {
	directory, err := f.openInode(name, &file{flags: OnlyDirectory}, 0)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(directory.entries)), nil
}

// Readlink returns a symbolic link's target.
func (f *FS) Readlink(name string) (string, error) {
	at, err := f.find(name, false)
	if err != nil {
		return "", err
	}
	if !at.inode.is(typeLink) {
		return "", ErrInvalid
	}
	return string(at.inode.data), nil
}

// Realpath returns the absolute path of a file, free of links.
func (f *FS) Realpath(name string) (string, error) {
	at, err := f.find(name, true)
	return at.path, err
}

// Unlink removes the name of anything but a directory.
func (f *FS) Unlink(name string) error { return f.remove(name, false) }

// Rmdir removes an empty directory.
func (f *FS) Rmdir(name string) error { return f.remove(name, true) }

func (f *FS) remove(name string, isDirectory bool) error {
	at, err := f.find(name, false)
	if err != nil {
		return err
	}
	return f.vacate(at, isDirectory)
}

// vacate removes what is at a place, if it is of the expected kind and, for a directory, empty.
func (f *FS) vacate(at place, isDirectory bool) error {
	switch {
	case at.inode.is(typeDirectory) && !isDirectory:
		return ErrIsDirectory
	case !at.inode.is(typeDirectory) && isDirectory:
		return ErrNotDirectory
	case at.parent == nil || isDirectory && f.load(at.inode) != nil:
		return ErrAccess
	case len(at.inode.entries) > 0:
		return ErrNotEmpty
	}
	at.inode.Links--
	f.detach(at)
	return nil
}

// Rename moves a file or a directory, replacing what is at the new path.
func (f *FS) Rename(oldName, newName string) error {
	from, err := f.find(oldName, false)
	if err != nil {
		return err
	}
	to, err := f.walk(newName, false)
	switch {
	case err != nil || to.inode == from.inode:
		return err
	case from.parent == nil || strings.HasPrefix(to.path, from.path+"/"):
		return ErrInvalid
	case to.inode != nil:
		if err := f.vacate(to, from.inode.is(typeDirectory)); err != nil {
			return err
		}
	}
	f.detach(from)
	f.attach(to, from.inode)
	return nil
}
