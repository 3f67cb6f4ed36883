package overlayfs

import "slices"

// The flags of Open.
const (
	ReadOnly      = 0
	WriteOnly     = 1
	ReadWrite     = 2
	Create        = 0o100
	Exclusive     = 0o200
	Truncate      = 0o1000
	Append        = 0o2000
	OnlyDirectory = 0o200000
	NoFollow      = 0o400000

	accessMask = 3
)

// The permissions that Access checks.
const (
	mayWrite = 2
	mayRead  = 4
)

const firstFreeDescriptor = 3

// CurrentPosition makes Read and Write use and advance the descriptor's own position.
const CurrentPosition = -1

type file struct {
	inode    *inode
	flags    int
	position int64
}

func (d *file) permissions() int {
	return [...]int{ReadOnly: mayRead, WriteOnly: mayWrite, ReadWrite: mayRead | mayWrite, accessMask: 0}[d.flags&accessMask]
}

// Open returns a new descriptor. The mode is that of a file that it creates.
func (f *FS) Open(name string, flags, mode int) (int, error) {
	opened := &file{flags: flags}
	var err error
	if opened.inode, err = f.openInode(name, opened, mode); err != nil {
		return 0, err
	}
	fd := firstFreeDescriptor
	for f.files[fd] != nil {
		fd++
	}
	f.files[fd] = opened
	return fd, nil
}

// CanOpen reports whether Open would find or make the file. It changes nothing.
func (f *FS) CanOpen(name string, flags int) bool {
	at, err := f.walk(name, true)
	if err != nil || at.inode == nil {
		return err == nil && flags&Create != 0
	}
	return flags&Exclusive == 0 && (flags&accessMask == ReadOnly || !at.inode.is(typeDirectory))
}

func (f *FS) openInode(name string, opened *file, mode int) (*inode, error) {
	flags, resolve := opened.flags, f.find
	if flags&Create != 0 {
		resolve = f.walk
	}
	at, err := resolve(name, flags&(NoFollow|Exclusive) == 0)
	n := at.inode
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		n = f.newInode(typeFile | mode&0o7777&^umask)
		f.attach(at, n)
		return n, nil
	case flags&Create != 0 && flags&Exclusive != 0:
		return nil, ErrExists
	case n.is(typeLink):
		return nil, ErrLoop
	case n.is(typeDirectory) && flags&(accessMask|Create) != 0:
		return nil, ErrIsDirectory
	case !n.is(typeDirectory) && flags&OnlyDirectory != 0:
		return nil, ErrNotDirectory
	case !n.allows(opened.permissions()):
		return nil, ErrAccess
	case n.is(typeFile) && flags&Truncate != 0:
		n.data, n.unread = nil, false
		f.touch(n)
	}
	return n, f.load(n)
}

// file returns an open file, if it was opened with the given permissions.
func (f *FS) file(fd, permissions int) (*file, error) {
	d := f.files[fd]
	switch {
	case d == nil || d.permissions()&permissions != permissions:
		return nil, ErrBadFile
	case permissions != 0 && d.inode.is(typeDirectory):
		return nil, ErrIsDirectory
	}
	return d, nil
}

// Close frees a descriptor.
func (f *FS) Close(fd int) error {
	_, err := f.file(fd, 0)
	delete(f.files, fd)
	return err
}

// Sync only checks the descriptor, since nothing is ever written to disk.
func (f *FS) Sync(fd int) error {
	_, err := f.file(fd, 0)
	return err
}

// Read returns a copy of up to limit bytes. It returns none at the end of the file.
func (f *FS) Read(fd, limit int, position int64) ([]byte, error) {
	d, err := f.file(fd, mayRead)
	if err != nil {
		return nil, err
	}
	if d.inode == f.stdin {
		return f.readStdin(limit), nil
	}
	start := position
	if position < 0 {
		start = d.position
	}
	rest := d.inode.data[min(start, int64(len(d.inode.data))):]
	read := slices.Clone(rest[:min(limit, len(rest))])
	if position < 0 {
		d.position += int64(len(read))
	}
	return read, nil
}

// readStdin uses up what it reads, as a pipe does.
func (f *FS) readStdin(limit int) []byte {
	if f.config.Stdin != nil {
		f.stdin.data, f.config.Stdin = f.config.Stdin(), nil
	}
	read := slices.Clone(f.stdin.data[:min(limit, len(f.stdin.data))])
	f.stdin.data = f.stdin.data[len(read):]
	return read
}

// Write writes all of data.
func (f *FS) Write(fd int, data []byte, position int64) error {
	d, err := f.file(fd, mayWrite)
	if err != nil || d.inode.is(typeDevice) {
		return err
	}
	start := position
	if d.flags&Append != 0 {
		start = int64(len(d.inode.data))
	} else if position < 0 {
		start = d.position
	}
	end := start + int64(len(data))
	if err := f.resize(d.inode, max(end, int64(len(d.inode.data)))); err != nil {
		return err
	}
	copy(d.inode.data[start:], data)
	if position < 0 {
		d.position = end
	}
	return nil
}

// Resize cuts an open file short, or extends it with zeros.
func (f *FS) Resize(fd int, size int64) error {
	d, err := f.file(fd, 0)
	if err != nil {
		return err
	}
	if d.permissions()&mayWrite == 0 || size < 0 {
		return ErrInvalid
	}
	return f.resize(d.inode, size)
}

func (f *FS) resize(n *inode, size int64) error {
	if size > MaxFileSize {
		return ErrTooLarge
	}
	kept := min(int(size), len(n.data))
	n.data = append(n.data[:kept], make([]byte, int(size)-kept)...)
	f.touch(n)
	return nil
}

// CopyFile copies a file's contents. If exclusive, it fails where the destination exists.
func (f *FS) CopyFile(from, to string, exclusive bool) error {
	source, err := f.openInode(from, &file{flags: ReadOnly}, 0)
	if err != nil {
		return err
	}
	if source.is(typeDirectory) {
		return ErrIsDirectory
	}
	data, flags := slices.Clone(source.data), WriteOnly|Create|Truncate
	if exclusive {
		flags |= Exclusive
	}
	destination, err := f.openInode(to, &file{flags: flags}, source.Mode)
	if err == nil && destination.is(typeFile) {
		destination.data = data
	}
	return err
}
