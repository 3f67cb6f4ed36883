package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/project/workspace"
)

// rootsOf gives a snapshot for each of the client's folders, and at least one.
func rootsOf(params *protocol.InitializeParams) (roots []*workspace.Snapshot) {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Clients without workspace folders send only this.
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	for _, dir := range dirsOf(folders) {
		roots = append(roots, workspace.New(dir))
	}
	if len(roots) > 0 {
		return roots
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = os.TempDir()
	}
	return []*workspace.Snapshot{workspace.New(dir)}
}

func dirsOf(folders []protocol.WorkspaceFolder) (dirs []string) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			dirs = append(dirs, workspace.RealPath(folder.URI.FsPath()))
		}
	}
	return dirs
}

// rootAround gives the snapshot of the innermost folder that holds a path, or else the first.
func (st *state) rootAround(path string) *workspace.Snapshot {
	found, longest := st.roots[0], 0
	for _, root := range st.roots {
		if len(root.Dir) > longest && strings.HasPrefix(path, root.Dir+string(filepath.Separator)) {
			found, longest = root, len(root.Dir)
		}
	}
	return found
}

func (st *state) snapshotOf(doc *document) *workspace.Snapshot { return st.rootAround(doc.buffer.Path) }

// changeRoots replaces each snapshot, in a state that is being made. All of them see every open document.
func (st *state) changeRoots(change func(*workspace.Snapshot) *workspace.Snapshot) {
	st.roots = slices.Clone(st.roots)
	for i, root := range st.roots {
		st.roots[i] = change(root)
	}
}

// open gives a document a new buffer, which is named from its root.
func (st *state) open(doc *document, path, text string, isUntitled bool) {
	file := workspace.NewFile(st.rootAround(path).Dir, path, text)
	file.Untitled = isUntitled
	doc.buffer = workspace.NewBuffer(file)
	st.changeRoots(func(root *workspace.Snapshot) *workspace.Snapshot { return root.WithBuffer(doc.buffer) })
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.update(func(next *state) {
		removed := dirsOf(params.Event.Removed)
		roots := slices.DeleteFunc(slices.Clone(next.roots), func(root *workspace.Snapshot) bool { return slices.Contains(removed, root.Dir) })
		for _, dir := range dirsOf(params.Event.Added) {
			roots = append(roots, workspace.New(dir))
		}
		if len(roots) > 0 {
			next.roots = roots
		}
		for id := range next.documents {
			next.amend(id, func(doc *document) { next.open(doc, doc.buffer.Path, doc.buffer.Text, doc.buffer.Untitled) })
		}
	})
	return nil
}

// didSave is the only news of the disk that a client without a watcher gives.
func (s *server) didSave(*struct{}) error {
	s.update(func(next *state) { next.rescan() })
	return nil
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) error {
	var paths []string
	for _, change := range params.Changes {
		if change.URI.IsFile() {
			paths = append(paths, workspace.RealPath(change.URI.FsPath()))
		}
	}
	s.update(func(next *state) { next.rescan(paths...) })
	return nil
}

func (st *state) rescan(changed ...string) {
	st.changeRoots(func(root *workspace.Snapshot) *workspace.Snapshot { return root.Rescanned(changed...) })
}
