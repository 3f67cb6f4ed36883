package overlayfs

import (
	"io/fs"
	"path"
	"time"
)

// The kinds of file, as they appear in a mode.
const (
	typeMask      = 0o170000
	typeFIFO      = 0o010000
	typeDevice    = 0o020000
	typeDirectory = 0o040000
	typeFile      = 0o100000
	typeLink      = 0o120000
)

const (
	umask         = 0o022
	userID        = 1000
	directorySize = 4096
)

// Status is what stat reports.
type Status struct {
	Mode, Inode, Links, User, Group   int
	Size                              int64
	Accessed, Modified, Changed, Born time.Time
}

type inode struct {
	Status
	// data is a file's contents or a link's target.
	data []byte
	// entries has a directory's children. One that is nil is on disk, and has not been looked at.
	entries map[string]*inode
	// unread says that the contents or the entries are still only on disk, at diskPath within the project.
	unread   bool
	diskPath string
	// outside marks a stand-in for a directory on disk that the program may not see into.
	outside bool
	// withheld has the names that a directory has on disk, and the program may not see.
	withheld []string
}

func (n *inode) is(kind int) bool { return n.Mode&typeMask == kind }

// allows reports whether the owner, who is always the program, has the permissions in mask.
func (n *inode) allows(mask int) bool { return n.Mode>>6&mask == mask }

func (n *inode) status() Status {
	status := n.Status
	switch {
	case n.is(typeDirectory):
		status.Size = directorySize
	case !n.unread:
		status.Size = int64(len(n.data))
	}
	return status
}

func (f *FS) newInode(mode int) *inode { return f.newInodeAt(mode, f.config.Now()) }

func (f *FS) newInodeAt(mode int, at time.Time) *inode {
	f.lastInode++
	n := &inode{Status: Status{
		Mode: mode, Inode: f.lastInode, Links: 1, User: userID, Group: userID,
		Accessed: at, Modified: at, Changed: at, Born: at,
	}}
	if n.is(typeDirectory) {
		n.entries = map[string]*inode{}
	}
	return n
}

func (f *FS) touch(n *inode) {
	n.Modified = f.config.Now()
	n.Changed = n.Modified
}

// child returns what a loaded directory has under a name, or nil.
func (f *FS) child(directory *inode, name string) *inode {
	child, listed := directory.entries[name]
	if listed && child == nil {
		child = f.fromDisk(path.Join(directory.diskPath, name))
		directory.entries[name] = child
	}
	return child
}

func (f *FS) fromDisk(diskPath string) *inode {
	info, err := f.disk.Lstat(diskPath)
	if err != nil {
		return nil
	}
	n := f.newInodeAt(typeOf(info.Mode())|int(info.Mode().Perm()), info.ModTime())
	n.Size, n.diskPath, n.unread = info.Size(), diskPath, !n.is(typeLink)
	if n.is(typeLink) {
		target, err := f.disk.Readlink(diskPath)
		if err != nil {
			return nil
		}
		n.data = []byte(FromHost(target))
	}
	return n
}

func typeOf(mode fs.FileMode) int {
	switch {
	case mode.IsRegular():
		return typeFile
	case mode.IsDir():
		return typeDirectory
	case mode&fs.ModeSymlink != 0:
		return typeLink
	}
	return typeFIFO
}

// load brings a file's contents or a directory's names into memory. It refuses pipes, sockets and
// devices, since reading one can block or have effects.
func (f *FS) load(n *inode) error {
	switch {
	case !n.unread:
		return nil
	case n.is(typeDirectory):
		listed, err := fs.ReadDir(f.disk.FS(), n.diskPath)
		if err != nil {
			return ErrAccess
		}
		for _, entry := range listed {
			if f.config.Withholds != nil && f.config.Withholds(path.Join(n.diskPath, entry.Name())) {
				n.withheld = append(n.withheld, entry.Name())
			} else {
				n.entries[entry.Name()] = nil
			}
		}
	case !n.is(typeFile):
		return ErrAccess
	case n.Size > MaxFileSize:
		return ErrTooLarge
	default:
		var err error
		if n.data, err = f.disk.ReadFile(n.diskPath); err != nil {
			return ErrAccess
		}
		if f.config.Read != nil {
			f.config.Read(n.diskPath, n.data)
		}
	}
	n.unread = false
	return nil
}
