package runtime

import (
	"fmt"
	"maps"
	"time"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/runtime/internal/overlayfs"
)

func init() {
	registerNatives(map[string]native{
		// fileSystem(operation, ...arguments) is [the error's code or "", the result].
		"fileSystem": func(r *realm, call goja.FunctionCall) goja.Value {
			operation := call.Argument(0).String()
			call.Arguments = call.Arguments[1:]
			result, err := operateOnFiles(r.fileSystem(), operation, nativeArguments{r, call})
			if err != nil {
				return r.vm.NewArray(err.Error())
			}
			return r.vm.NewArray("", r.ToValue(result))
		},
	})
}

type fileState struct {
	files *overlayfs.FS
}

func (r *realm) fileSystem() *overlayfs.FS {
	state := stateOf[fileState](r)
	if state.files == nil {
		texts := map[string]string{r.request.Path: r.request.Text}
		maps.Copy(texts, r.request.Overlays)
		state.files = overlayfs.New(overlayfs.Config{
			Project: r.request.Root, Dir: r.request.Dir, Texts: texts,
			Now:  func() time.Time { return epoch.Add(time.Duration(r.loop.Now() * float64(time.Millisecond))) },
			Read: r.noteRead, Stdin: r.readStdin, Withholds: r.withholds,
			Withheld: func(path string) {
				r.recorder.Note(path + " is hidden, and a trace reads hidden files only in a project: add a package.json or a runswhen.json beside it")
			},
			Outside: func(path string) {
				r.recorder.Note(fmt.Sprintf("%s is outside the project, where a trace finds nothing", path))
			},
		})
	}
	return state.files
}

func operateOnFiles(files *overlayfs.FS, operation string, a nativeArguments) (any, error) {
	switch operation {
	case "open":
		return files.Open(a.text(0), a.integer(1), a.integer(2))
	case "canOpen":
		return files.CanOpen(a.text(0), a.integer(1)), nil
	case "close":
		return nil, files.Close(a.integer(0))
	case "sync":
		return nil, files.Sync(a.integer(0))
	case "read":
		data, err := files.Read(a.integer(0), len(a.bytes(1)), int64(a.integer(2)))
		return copy(a.bytes(1), data), err
	case "readRest":
		data, err := files.Read(a.integer(0), overlayfs.MaxFileSize, overlayfs.CurrentPosition)
		return a.realm.arrayBuffer(data), err
	case "write":
		return len(a.bytes(1)), files.Write(a.integer(0), a.bytes(1), int64(a.integer(2)))
	case "truncate":
		return nil, files.Resize(a.integer(0), int64(a.integer(1)))
	case "copyFile":
		return nil, files.CopyFile(a.text(0), a.text(1), a.Argument(2).ToBoolean())
	case "mkdir":
		return nil, files.Mkdir(a.text(0), a.integer(1))
	case "readdir":
		names, err := files.ReadDir(a.text(0))
		return a.realm.stringArray(names), err
	case "readlink":
		return files.Readlink(a.text(0))
	case "realpath":
		return files.Realpath(a.text(0))
	case "chdir":
		return files.Chdir(a.text(0))
	case "rename":
		return nil, files.Rename(a.text(0), a.text(1))
	case "link":
		return nil, files.Link(a.text(0), a.text(1))
	case "symlink":
		return nil, files.Symlink(a.text(0), a.text(1))
	case "unlink":
		return nil, files.Unlink(a.text(0))
	case "rmdir":
		return nil, files.Rmdir(a.text(0))
	case "access":
		return nil, files.Access(a.text(0), a.integer(1))
	}
	return operateOnStatus(files, operation, a)
}

// operateOnStatus takes a path or a descriptor. An operation whose name starts with "l" does not follow a link.
func operateOnStatus(files *overlayfs.FS, operation string, a nativeArguments) (any, error) {
	target := overlayfs.Target{Path: a.text(0), OfLink: operation[0] == 'l'}
	if goja.IsNumber(a.Argument(0)) {
		target = overlayfs.Target{IsOpen: true, Descriptor: a.integer(0)}
	}
	switch operation {
	case "chmod":
		return nil, files.Change(target, func(s *overlayfs.Status) { s.Mode = a.integer(1) })
	case "chown", "lchown":
		return nil, files.Change(target, func(s *overlayfs.Status) {
			s.User, s.Group = changedID(s.User, a.integer(1)), changedID(s.Group, a.integer(2))
		})
	case "utimes", "lutimes":
		return nil, files.Change(target, func(s *overlayfs.Status) {
			s.Accessed, s.Modified = time.UnixMilli(int64(a.integer(1))), time.UnixMilli(int64(a.integer(2)))
		})
	}
	s, err := files.Stat(target)
	return map[string]any{
		"mode": s.Mode, "ino": s.Inode, "nlink": s.Links, "uid": s.User, "gid": s.Group, "size": float64(s.Size),
		"atimeMs": unixMs(s.Accessed), "mtimeMs": unixMs(s.Modified), "ctimeMs": unixMs(s.Changed), "birthtimeMs": unixMs(s.Born),
	}, err
}

// changedID leaves an owner as it is for -1.
func changedID(current, wanted int) int {
	if wanted < 0 {
		return current
	}
	return wanted
}

func unixMs(at time.Time) float64 { return float64(at.UnixMilli()) }
