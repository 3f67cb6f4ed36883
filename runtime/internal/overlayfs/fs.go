// Package overlayfs is the file system that a traced program sees: the project's files, read from
// disk when first needed, under a layer in memory that takes every change.
//
// Paths are resolved here and not by the operating system, so neither ".." nor a symbolic link can
// lead to a file on disk outside the project. Nothing exists out there but the directories above the
// project, /tmp, /dev/null and /dev/stdin. Flags, modes and errors are those of Linux.
package overlayfs

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Errno is the failure of an operation, by the name that Node gives as an error's code.
type Errno string

func (e Errno) Error() string { return string(e) }

// The ways in which an operation fails.
const (
	ErrAccess       Errno = "EACCES"
	ErrBadFile      Errno = "EBADF"
	ErrExists       Errno = "EEXIST"
	ErrInvalid      Errno = "EINVAL"
	ErrIsDirectory  Errno = "EISDIR"
	ErrLoop         Errno = "ELOOP"
	ErrNoEntry      Errno = "ENOENT"
	ErrNotDirectory Errno = "ENOTDIR"
	ErrNotEmpty     Errno = "ENOTEMPTY"
	ErrNotPermitted Errno = "EPERM"
	ErrTooLarge     Errno = "EFBIG"
)

const (
	// MaxFileSize is the size of the largest file that can be read or written, since each is held whole.
	MaxFileSize = 256 << 20

	maxLinks = 40
)

// Config describes the world of one program.
type Config struct {
	// Project is the directory on disk that can be read, and Dir the one against which relative paths are resolved.
	Project, Dir string
	// Texts has files that stand in for those on disk, by path.
	Texts map[string]string
	// Now gives the time of a change.
	Now func() time.Time
	// Outside is told of each path that was not found because it leads out of the project.
	Outside func(path string)
	// Withholds says whether a path within the project is left out, and Withheld is told of each attempt to find such a one.
	Withholds func(inside string) bool
	Withheld  func(path string)
	// Read is told of each file that is read from the disk, by its path within the project.
	Read func(inside string, data []byte)
	// Stdin gives all of standard input, when that is first read. It may be nil.
	Stdin func() []byte
}

// FS is one program's file system. It is not safe for concurrent use.
type FS struct {
	config    Config
	disk      *os.Root
	root      *inode
	stdin     *inode
	files     map[int]*file
	lastInode int
}

// New returns a file system in which nothing has been changed. Where the project's directory cannot be opened, it is empty.
func New(config Config) *FS {
	f := &FS{config: config, files: map[int]*file{}}
	f.root = f.newOutsideDirectory()
	f.makeOutside("/tmp")
	null := f.newInode(typeDevice | 0o666)
	f.makeOutside("/dev").entries["null"] = null
	// The host itself takes what is written to standard output and error.
	for fd := range firstFreeDescriptor {
		f.files[fd] = &file{inode: null, flags: ReadWrite}
	}
	f.stdin = f.newInode(typeDevice | 0o666)
	f.files[0].inode, f.makeOutside("/dev").entries["stdin"] = f.stdin, f.stdin
	f.mountProject()
	f.makeOutside(FromHost(config.Dir))
	for name, text := range config.Texts {
		f.addText(FromHost(name), text)
	}
	return f
}

// FromHost turns a path of this machine into one of the file system. On Windows, C:\a becomes /C:/a.
func FromHost(name string) string {
	if filepath.VolumeName(name) != "" {
		name = "/" + name
	}
	return filepath.ToSlash(name)
}

// ToHost undoes FromHost for a path with a drive, and leaves any other as it is.
func ToHost(name string) string {
	if withDrive, ok := strings.CutPrefix(name, "/"); ok && filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return name
}

func (f *FS) mountProject() {
	actual, err := filepath.EvalSymlinks(f.config.Project)
	if err != nil {
		return
	}
	if f.disk, err = os.OpenRoot(actual); err != nil {
		return
	}
	project := f.makeOutside(FromHost(actual))
	project.diskPath, project.unread, project.outside = ".", true, false
	if given := FromHost(f.config.Project); given != FromHost(actual) {
		link := f.newInode(typeLink | 0o777)
		link.data = []byte(FromHost(actual))
		f.makeOutside(path.Dir(given)).entries[path.Base(given)] = link
	}
}

// makeOutside returns the directory at an absolute path, making what is missing of it.
func (f *FS) makeOutside(name string) *inode {
	if name == path.Dir(name) {
		return f.root
	}
	parent := f.makeOutside(path.Dir(name))
	if at, err := f.walk(name, true); err == nil && at.inode != nil && at.inode.is(typeDirectory) {
		return at.inode
	}
	directory := f.newOutsideDirectory()
	parent.entries[path.Base(name)] = directory
	return directory
}

func (f *FS) newOutsideDirectory() *inode {
	directory := f.newInode(typeDirectory | 0o755)
	directory.outside = true
	return directory
}

func (f *FS) addText(name, text string) {
	f.makeOutside(path.Dir(name))
	if fd, err := f.Open(name, WriteOnly|Create|Truncate, 0o666); err == nil {
		f.files[fd].inode.data = []byte(text)
		delete(f.files, fd)
	}
}

// place is where a path leads. The inode is nil if the last name is not in its directory.
type place struct {
	parent, inode *inode
	name          string
	// path is absolute, and free of links.
	path string
}

// Chdir changes the directory against which relative paths are resolved, and gives its real path.
func (f *FS) Chdir(name string) (string, error) {
	at, err := f.find(name, true)
	if err != nil {
		return "", err
	}
	if !at.inode.is(typeDirectory) {
		return "", ErrNotDirectory
	}
	f.config.Dir = at.path
	return at.path, nil
}

// walk resolves a path. It fails unless everything before the last name exists.
func (f *FS) walk(name string, followsLastLink bool) (place, error) {
	if name == "" {
		return place{}, ErrNoEntry
	}
	name = FromHost(name)
	if !path.IsAbs(name) {
		name = FromHost(f.config.Dir) + "/" + name
	}
	trail := []place{{inode: f.root, path: "/"}}
	links := 0
	for pending := strings.Split(name, "/"); len(pending) > 0; {
		next, here := pending[0], trail[len(trail)-1]
		pending = pending[1:]
		switch {
		case here.inode == nil && next != "":
			return here, ErrNoEntry
		case here.inode != nil && !here.inode.is(typeDirectory):
			return place{}, ErrNotDirectory
		case next == "" || next == ".":
			continue
		case next == "..":
			trail = trail[:max(len(trail)-1, 1)]
			continue
		}
		if err := f.load(here.inode); err != nil {
			return place{}, err
		}
		found := f.child(here.inode, next)
		if found == nil || !found.is(typeLink) || len(pending) == 0 && !followsLastLink {
			trail = append(trail, place{parent: here.inode, inode: found, name: next, path: path.Join(here.path, next)})
			continue
		}
		if links++; links > maxLinks {
			return place{}, ErrLoop
		}
		target := string(found.data)
		if path.IsAbs(target) {
			trail = trail[:1]
		}
		pending = append(strings.Split(target, "/"), pending...)
	}
	return trail[len(trail)-1], nil
}

// find resolves a path to something that exists.
func (f *FS) find(name string, followsLastLink bool) (place, error) {
	at, err := f.walk(name, followsLastLink)
	if at.inode == nil && at.parent != nil {
		if at.parent.outside {
			f.config.Outside(name)
		} else if slices.Contains(at.parent.withheld, at.name) {
			f.config.Withheld(name)
		}
		return at, ErrNoEntry
	}
	return at, err
}

// vacancy resolves a path to where something new can be put.
func (f *FS) vacancy(name string) (place, error) {
	at, err := f.walk(name, false)
	if err == nil && at.inode != nil {
		return at, ErrExists
	}
	return at, err
}
