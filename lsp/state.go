package lsp

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
)

// state is all that the server knows at one moment. It is not changed once it is current.
type state struct {
	// roots has a snapshot for each workspace folder.
	roots     []*workspace.Snapshot
	documents map[uri.URI]*document
	settings  settings
	// views has the *view of each document that has been asked about, by URI.
	views sync.Map
}

// document is one version of an open document. It is not changed once it is in a current state.
type document struct {
	// uri is spelled as the client spelled it, for answers. Maps are keyed by the canonical form, which decoding gives.
	uri     uri.URI
	version int32
	buffer  *workspace.Buffer
	// host is the one that the user has chosen, or "".
	host syntax.Host
	// detailed is where the function starts whose own order the user has asked for, or nil.
	detailed *int32
}

// update makes the next state from a copy of the current one.
func (s *server) update(change func(next *state)) *state {
	s.updating.Lock()
	defer s.updating.Unlock()
	current := s.state.Load()
	next := &state{roots: current.roots, documents: maps.Clone(current.documents), settings: current.settings}
	change(next)
	s.state.Store(next)
	s.publisher.notice(next)
	return next
}

// amend changes a copy of an open document, in a state that is being made.
func (st *state) amend(id uri.URI, change func(*document)) {
	if current := st.documents[id]; current != nil {
		next := *current
		change(&next)
		st.documents[id] = &next
	}
}

// uriOf gives the URI of a file as the reports of a snapshot name it.
func (st *state) uriOf(snapshot *workspace.Snapshot, name string) uri.URI {
	path := workspace.Absolute(snapshot.Dir, name)
	for _, doc := range st.documents {
		if doc.buffer.Path == path {
			return doc.uri
		}
	}
	return uri.File(path)
}

// didOpenParams differs from the protocol's type in keeping the URI as it is spelled.
type didOpenParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) error {
	item := params.TextDocument
	id, err := uri.Parse(item.URI)
	if err != nil {
		return err
	}
	s.update(func(next *state) {
		s.rescanUnwatched(next)
		path, isUntitled := pathOf(id, item.LanguageID, next.roots[0].Dir)
		next.documents[id] = &document{uri: uri.URI(item.URI), version: item.Version}
		next.open(next.documents[id], path, item.Text, isUntitled)
	})
	return nil
}

// extensions gives the language of a document whose name does not. The default is JavaScript.
var extensions = map[string]string{
	"javascriptreact": ".jsx", "jsx": ".jsx", "typescript": ".ts", "typescriptreact": ".tsx", "tsx": ".tsx",
	"html": ".html", "vue": ".vue", "svelte": ".svelte",
}

// pathOf gives a document its path. One that is no file gets a made-up path in dir.
func pathOf(id uri.URI, language, dir string) (path string, isUntitled bool) {
	isUntitled = !id.IsFile() || strings.Trim(id.Path(), "/") == ""
	if isUntitled {
		name := strings.TrimPrefix(string(id), "untitled:")
		path = filepath.Join(dir, url.QueryEscape(name))
	} else {
		path = workspace.RealPath(id.FsPath())
	}
	if !syntax.HoldsCode(path) && !syntax.DialectOf(path).TypeScript {
		path += extensions[language]
	}
	return path, isUntitled
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	id := params.TextDocument.URI
	if s.state.Load().documents[id] == nil {
		return fmt.Errorf("%s is not open", id)
	}
	s.update(func(next *state) {
		next.amend(id, func(doc *document) {
			doc.version = params.TextDocument.Version
			for _, change := range params.ContentChanges {
				before := doc.buffer.Text
				doc.buffer = s.applyChange(doc.buffer, change)
				doc.detailed = follow(doc.detailed, before, doc.buffer.Text)
			}
			next.changeRoots(func(root *workspace.Snapshot) *workspace.Snapshot { return root.WithBuffer(doc.buffer) })
		})
	})
	return nil
}

func (s *server) applyChange(buffer *workspace.Buffer, change protocol.TextDocumentContentChangeEvent) *workspace.Buffer {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangePartial:
		return buffer.Replace(s.client.spanOf(buffer.Lines, change.Range), change.Text)
	case *protocol.TextDocumentContentChangeWholeDocument:
		return buffer.Replace(syntax.Span{End: int32(len(buffer.Text))}, change.Text)
	default:
		return buffer
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	id := params.TextDocument.URI
	s.runs.stop(func(r *run) bool { return r.document == id })
	s.update(func(next *state) {
		if doc := next.documents[id]; doc != nil {
			delete(next.documents, id)
			s.rescanUnwatched(next)
			next.changeRoots(func(root *workspace.Snapshot) *workspace.Snapshot { return root.WithoutBuffer(doc.buffer.Path) })
		}
	})
	return nil
}

// rescanUnwatched looks for files that have come or gone, where the client would not tell of them.
func (s *server) rescanUnwatched(next *state) {
	if !s.client.watchesFiles {
		next.rescan()
	}
}

func (c client) offsetOf(lines *syntax.Lines, position protocol.Position) int32 {
	return lines.Offset(int(position.Line), int(position.Character), c.unit)
}

func (c client) spanOf(lines *syntax.Lines, r protocol.Range) syntax.Span {
	start, end := c.offsetOf(lines, r.Start), c.offsetOf(lines, r.End)
	return syntax.Span{Start: min(start, end), End: max(start, end)}
}

func (c client) positionOf(lines *syntax.Lines, offset int32) protocol.Position {
	line, column := lines.LineColumn(offset, c.unit)
	return protocol.Position{Line: uint32(line), Character: uint32(column)}
}

func (c client) rangeOf(lines *syntax.Lines, span syntax.Span) protocol.Range {
	return protocol.Range{Start: c.positionOf(lines, span.Start), End: c.positionOf(lines, span.End)}
}
