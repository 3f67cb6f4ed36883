package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/config"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
)

// view is what is known of one document in one state. Each part is worked out when it is first needed.
// It describes the last version that parses, and its spans are in that version's text.
type view struct {
	*document
	state  *state
	client client
	// snapshot is that of the document's root, and reads is what the view has asked of it.
	snapshot *workspace.Snapshot
	reads    *workspace.Reads

	file *workspace.File
	// code is nil where no version has parsed.
	code *ir.File
	// since leads from file's text to the document's.
	since    workspace.Changes
	settings *config.Config
	// mistake is the one in the document's configuration, or nil.
	mistake *config.Error

	checker     *lint.Checker
	checked     atomic.Pointer[rules.Result]
	environment func() workspace.Environment
	// outline is nil where the document cannot run on its host.
	outline func() *order.Outline
}

// view gives the view of a document, or nil if it is not open.
func (s *server) view(st *state, id uri.URI) *view {
	doc := st.documents[id]
	if doc == nil {
		return nil
	}
	once, _ := st.views.LoadOrStore(id, sync.OnceValue(func() *view { return newView(st, doc, s.client, false) }))
	return once.(func() *view)()
}

// parsedView is like view, but is also nil where there is no code to tell about.
func (s *server) parsedView(st *state, id uri.URI) *view {
	if v := s.view(st, id); v != nil && v.code != nil {
		return v
	}
	return nil
}

// newView makes a view. A hasty one does not wait for the project's index, and may know less for that.
func newView(st *state, doc *document, c client, hasty bool) *view {
	v := &view{document: doc, state: st, client: c}
	v.snapshot, v.reads = st.snapshotOf(doc).Recording(hasty)
	v.file, v.since = doc.buffer.LastGood()
	v.code, _ = v.file.Code()
	var err error
	v.settings, err = v.snapshot.Config(filepath.Dir(v.file.Path))
	v.mistake, _ = errors.AsType[*config.Error](err)
	v.checker = lint.NewChecker(v.snapshot, v.settings)
	v.environment = sync.OnceValue(func() workspace.Environment { return v.snapshot.Environment(v.file, doc.host) })
	v.outline = sync.OnceValue(func() *order.Outline {
		runnable, err := program.New(v.snapshot, v.file, program.Options{Host: doc.host})
		if err != nil {
			return nil
		}
		return runnable.Outline()
	})
	return v
}

func (v *view) basis() *basis { return &basis{v.buffer, v.settings, v.reads} }

// check runs the rules, and keeps their result unless it was cancelled.
func (v *view) check(ctx context.Context) rules.Result {
	if known := v.checked.Load(); known != nil {
		return *known
	}
	if v.code == nil || v.settings.Ignores(v.file.Path, false) || v.file.IsInstalled() || v.file.IsMinified() {
		return rules.Result{}
	}
	result := v.checker.Check(ctx, v.code)
	if ctx.Err() == nil {
		v.checked.Store(&result)
	}
	return result
}

func (v *view) findings() []rules.Finding { return v.check(context.Background()).Findings }

// offsetAt gives the offset of a position in the document. It is false in text that is newer than the view.
func (v *view) offsetAt(position protocol.Position) (int32, bool) {
	return v.since.Back(v.client.offsetOf(v.buffer.Lines, position))
}

// rangeOf gives the range that a span now has in the document. It is false where that text is gone.
func (v *view) rangeOf(span syntax.Span) (protocol.Range, bool) {
	span, ok := v.since.Forward(span)
	return v.client.rangeOf(v.buffer.Lines, span), ok
}

// locate is like rangeOf, for a span in any file that analysis has read.
func (v *view) locate(name string, span syntax.Span) (protocol.Location, bool) {
	path := workspace.Absolute(v.snapshot.Dir, name)
	location, ok := protocol.Location{URI: v.state.uriOf(v.snapshot, name)}, true
	if buffer := v.snapshot.Buffer(path); buffer != nil {
		_, since := buffer.LastGood()
		span, ok = since.Forward(span)
		location.Range = v.client.rangeOf(buffer.Lines, span)
	} else {
		location.Range = v.client.rangeOf(v.snapshot.File(path).Lines, span)
	}
	return location, ok
}

// overlaps says whether two ranges share a position, their ends included.
func overlaps(a, b protocol.Range) bool {
	isBefore := func(p, q protocol.Position) bool {
		return p.Line < q.Line || p.Line == q.Line && p.Character < q.Character
	}
	return !isBefore(a.End, b.Start) && !isBefore(b.End, a.Start)
}
