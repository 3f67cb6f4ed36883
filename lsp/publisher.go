package lsp

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/project/config"
	"github.com/runswhen/runswhen/project/workspace"
)

const (
	// quietPeriod is how long typing must pause before the other open documents are looked at again.
	quietPeriod = 100 * time.Millisecond
	// indexPatience is how long a document's first diagnostics wait for an index that they need.
	// It is enough for a small project, whose findings then come all at once.
	indexPatience = 20 * time.Millisecond
)

// publisher keeps the client's diagnostics up to date. Each document is checked by a goroutine of its own, one version
// at a time, so its diagnostics arrive in order and never wait for another's.
type publisher struct {
	*server

	mu     sync.Mutex
	tracks map[uri.URI]*track
	pause  *time.Timer

	// mistakes has each document's mistake in its configuration, and shown those that the client has, by their file.
	showing  sync.Mutex
	mistakes map[uri.URI]placedMistake
	shown    map[uri.URI]config.Error
}

type placedMistake struct {
	file uri.URI
	config.Error
}

// track is the work on one document.
type track struct {
	// These are guarded by the publisher's mutex. cancel is nil while no goroutine is at work.
	wanted  *workspace.Buffer
	isStale bool
	cancel  context.CancelFunc
	// hinted is what the hints that the client was last given rest on, or nil.
	hinted *basis

	// sent belongs to the goroutine.
	sent publication
}

// basis is what an answer about a document was worked out from.
type basis struct {
	buffer   *workspace.Buffer
	settings *config.Config
	reads    *workspace.Reads
}

// holdsIn reports whether the answer would be the same in a view.
func (b *basis) holdsIn(v *view) bool {
	return b.buffer == v.buffer && reflect.DeepEqual(b.settings, v.settings) && b.reads.HoldIn(v.snapshot)
}

type publication struct {
	basis
	uri         uri.URI
	diagnostics []protocol.Diagnostic
	host        hostInfo
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, tracks: map[uri.URI]*track{}, mistakes: map[uri.URI]placedMistake{}}
}

// notice starts on the documents that a new state has opened, changed or closed. The others follow in a pause.
func (p *publisher) notice(st *state) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id := range st.documents {
		if p.tracks[id] == nil {
			p.tracks[id] = new(track)
		}
	}
	for id, t := range p.tracks {
		var buffer *workspace.Buffer
		if doc := st.documents[id]; doc != nil {
			buffer = doc.buffer
		}
		if t.wanted != buffer {
			if t.wanted = buffer; t.cancel != nil {
				t.cancel()
			}
			p.wake(id, t)
		}
	}
	if p.pause == nil {
		p.pause = time.AfterFunc(quietPeriod, p.review)
	}
	p.pause.Reset(quietPeriod)
}

// review has each document checked again if what it read has changed, before and after its project is indexed.
func (p *publisher) review() {
	st := p.state.Load()
	_ = p.guard(func() error { p.reviewResults(st); return nil })
	for id, doc := range st.documents {
		if p.life.Err() != nil {
			return
		}
		p.revisit(id)
		if snapshot := st.snapshotOf(doc); !snapshot.IsIndexed(doc.buffer.Path) {
			go func() {
				_ = p.guard(func() error { snapshot.Index(doc.buffer.Path); return nil })
				p.revisit(id)
			}()
		}
	}
}

func (p *publisher) revisit(id uri.URI) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.tracks[id]; t != nil {
		p.wake(id, t)
	}
}

// wake has a document looked at once more. The mutex must be held.
func (p *publisher) wake(id uri.URI, t *track) {
	if t.isStale = true; t.cancel != nil {
		return
	}
	t.cancel = func() {}
	go func() {
		for ctx := p.nextTurn(id, t); ctx != nil; ctx = p.nextTurn(id, t) {
			_ = p.guard(func() error { p.publish(ctx, id, t); return nil })
		}
	}()
}

// nextTurn gives the context of another look at a document, or nil where it is up to date.
func (p *publisher) nextTurn(id uri.URI, t *track) (ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.cancel()
	if t.isStale && p.life.Err() == nil {
		t.isStale = false
		ctx, t.cancel = context.WithCancel(p.life)
		return ctx
	}
	if t.cancel = nil; t.wanted == nil {
		delete(p.tracks, id)
	}
	return nil
}

// publish sends what is new about a document: its diagnostics, its host, and that its hints are out of date.
func (p *publisher) publish(ctx context.Context, id uri.URI, t *track) {
	v := p.view(p.state.Load(), id)
	if v == nil {
		if t.sent.buffer != nil {
			p.showChecked(&protocol.PublishDiagnosticsParams{URI: t.sent.uri})
		}
		t.sent = publication{}
		p.showMistake(id, nil)
		return
	}
	if !t.sent.holdsIn(v) && !p.publishFindings(ctx, v, &t.sent) {
		return
	}
	if p.client.wantsHost && v.hostInfo() != t.sent.host {
		t.sent.host = v.hostInfo()
		p.notify(methodHost, t.sent.host)
	}
	p.showMistake(id, v)

	p.mu.Lock()
	hinted := t.hinted
	p.mu.Unlock()
	// The client asks for the hints of a document that it has changed, but cannot know of its imports.
	if hinted != nil && hinted.buffer == v.buffer && !hinted.holdsIn(v) {
		p.gaveHints(id, nil)
		p.refreshHints()
	}
}

// gaveHints notes what the client's hints for a document rest on.
func (p *publisher) gaveHints(id uri.URI, from *basis) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.tracks[id]; t != nil {
		t.hinted = from
	}
}

// publishFindings checks a document, and sends its diagnostics if they are news. It is false where it was cancelled.
func (p *publisher) publishFindings(ctx context.Context, v *view, sent *publication) bool {
	checked := v
	if !v.snapshot.IsIndexed(v.file.Path) {
		checked = newView(v.state, v.document, v.client, true)
	}
	var diagnostics []protocol.Diagnostic
	// After a panic, which is logged, the document has no diagnostics.
	_ = p.guard(func() error {
		diagnostics = checked.diagnostics(ctx)
		if sent.buffer == nil && checked.reads.IsProvisional() && p.awaitIndex(v) {
			checked, diagnostics = v, v.diagnostics(ctx)
		}
		return nil
	})
	if ctx.Err() != nil {
		return false
	}
	if v.buffer != sent.buffer || !reflect.DeepEqual(diagnostics, sent.diagnostics) {
		p.showChecked(&protocol.PublishDiagnosticsParams{URI: v.uri, Version: protocol.NewOptional(v.version), Diagnostics: diagnostics})
	}
	sent.basis, sent.uri, sent.diagnostics = *checked.basis(), v.uri, diagnostics
	return true
}

// awaitIndex starts to index a document's project, and reports whether that took only a moment.
// Where it takes longer, the document is checked again at the end.
func (p *publisher) awaitIndex(v *view) bool {
	done := make(chan struct{})
	go func() {
		_ = p.guard(func() error { v.snapshot.Index(v.file.Path); return nil })
		close(done)
		p.review()
	}()
	select {
	case <-done:
		return true
	case <-time.After(indexPatience):
		return false
	}
}

// showMistake notes the mistake in a document's configuration, if it is open and has one, and updates what is shown.
func (p *publisher) showMistake(id uri.URI, v *view) {
	p.showing.Lock()
	defer p.showing.Unlock()
	if delete(p.mistakes, id); v != nil && v.mistake != nil {
		p.mistakes[id] = placedMistake{v.state.uriOf(v.snapshot, v.mistake.File), *v.mistake}
	}
	mistakes := map[uri.URI]config.Error{}
	for _, mistake := range p.mistakes {
		mistakes[mistake.file] = mistake.Error
	}
	if maps.Equal(mistakes, p.shown) {
		return
	}
	for id := range p.shown {
		if _, remains := mistakes[id]; !remains {
			p.showChecked(&protocol.PublishDiagnosticsParams{URI: id})
		}
	}
	for id, mistake := range mistakes {
		line := uint32(mistake.Line - 1)
		wholeLine := protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line + 1}}
		diagnostic := newDiagnostic(wholeLine, protocol.DiagnosticSeverityError, mistake.Message+" (until this is mended, the defaults apply)")
		p.showChecked(&protocol.PublishDiagnosticsParams{URI: id, Diagnostics: []protocol.Diagnostic{diagnostic}})
	}
	p.shown = mistakes
}
