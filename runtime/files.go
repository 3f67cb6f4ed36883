package runtime

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/internal/overlayfs"
)

// readablePath follows the links in an absolute path, and reports whether it then lies inside the project.
// The file need not exist. Every read of the disk on a program's behalf goes through here.
func (r *realm) readablePath(path string) (real string, ok bool) {
	real, ok = followLinks(filepath.Clean(path))
	root, rootOK := followLinks(r.request.Root)
	inside, err := filepath.Rel(root, real)
	return real, ok && rootOK && err == nil && filepath.IsLocal(inside) && !r.withholds(filepath.ToSlash(inside))
}

// withholds reports whether a path within the root is kept from the program. A loose script's root may be a home folder,
// with .ssh and .aws in it. The folders that lead to the script itself are open, and so is pnpm's node_modules/.pnpm.
func (r *realm) withholds(inside string) bool {
	if !r.request.Loose {
		return false
	}
	entry, _ := filepath.Rel(r.request.Root, r.request.Path)
	own := strings.Split(filepath.ToSlash(entry), "/")
	for i, name := range strings.Split(inside, "/") {
		switch {
		case name == packagesFolder:
			return false
		case i < len(own) && name == own[i]:
		case name != "." && strings.HasPrefix(name, "."):
			return true
		default:
			own = nil
		}
	}
	return false
}

const packagesFolder = "node_modules"

// noteRead keeps what the program read of the user's files, so that a saved trace can hide it.
func (r *realm) noteRead(path string, data []byte) {
	inside := strings.TrimPrefix(path, r.request.Root)
	if !slices.Contains(strings.Split(filepath.ToSlash(inside), "/"), packagesFolder) {
		r.recorder.AddPrivate(data)
	}
}

// followLinks resolves as much of a path as exists. It fails for a link that leads nowhere, or in a circle.
func followLinks(path string) (real string, ok bool) {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real, true
	}
	if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
		return path, false
	}
	parent, ok := followLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), ok
}

var errOutsideProject = errors.New("it is outside the project, or hidden where nothing marks a project")

// readSource gives the text of a file of code, from the editor if it is open there.
func (r *realm) readSource(path string) (string, error) {
	if text, ok := r.unsavedText(path); ok {
		return text, nil
	}
	real, ok := r.readablePath(path)
	if !ok {
		return "", errOutsideProject
	}
	info, err := os.Stat(real)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("it is not a file: %w", fs.ErrInvalid)
	}
	if err := syntax.CheckSize(r.program.relative(path), info.Size()); err != nil {
		return "", err
	}
	raw, err := os.ReadFile(real)
	if !syntax.HoldsCode(path) {
		r.noteRead(path, raw)
	}
	return syntax.Decode(raw), err
}

func (r *realm) unsavedText(path string) (string, bool) {
	if path == r.request.Path {
		return r.request.Text, true
	}
	text, ok := r.request.Overlays[path]
	return text, ok
}

func fileURL(path string) string {
	if strings.HasPrefix(path, dataScheme) {
		return path
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// pathOf turns a file: URL, or a path as programs see it, into a path of this machine, and leaves anything else as it is.
func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return overlayfs.ToHost(address)
	}
	return filepath.FromSlash(overlayfs.ToHost(parsed.Path))
}
