package overlayfs

// Target is a file, named by its Path or, if IsOpen is set, by a Descriptor.
type Target struct {
	Path string
	// OfLink means a symbolic link itself, and not the file that it leads to.
	OfLink bool

	IsOpen     bool
	Descriptor int
}

func (f *FS) inodeOf(target Target) (*inode, error) {
	if !target.IsOpen {
		at, err := f.find(target.Path, !target.OfLink)
		return at.inode, err
	}
	d, err := f.file(target.Descriptor, 0)
	if err != nil {
		return nil, err
	}
	return d.inode, nil
}

// Stat describes a file.
func (f *FS) Stat(target Target) (Status, error) {
	n, err := f.inodeOf(target)
	if err != nil {
		return Status{}, err
	}
	return n.status(), nil
}

// Change lets edit alter a file's permissions, owner or times.
func (f *FS) Change(target Target, edit func(*Status)) error {
	n, err := f.inodeOf(target)
	if err != nil {
		return err
	}
	kind := n.Mode & typeMask
	edit(&n.Status)
	n.Mode, n.Changed = kind|n.Mode&^typeMask, f.config.Now()
	return nil
}

// Access checks that a file exists, and that it can be read (4), written (2) or run (1) as mask asks.
func (f *FS) Access(name string, mask int) error {
	at, err := f.find(name, true)
	if err == nil && !at.inode.allows(mask) {
		return ErrAccess
	}
	return err
}
