package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
)

const methodStale = "runswhen/stale"

type resultKind uint8

const (
	tracedResult resultKind = iota
	predictedResult
	recordedResult
)

// result is an answer that the client goes on showing, with what it rests on. Only the fields at its end change.
type result struct {
	id       int
	kind     resultKind
	document uri.URI
	// texts has each file that it was worked out from, by its absolute path.
	texts map[string]string
	// host is the one that it ran on, and chosen the one that the user had then chosen for the document.
	host, chosen syntax.Host
	// outcomes has the inline results of each outcome, by absolute path.
	outcomes []map[string][]report.InlineResult
	// findings are a recording's, with absolute paths.
	findings []trace.Finding
	// lack is the first API that a trace lacked, where real Node could be recorded instead.
	lack *trace.Note

	outcome int
	isStale bool
}

// results holds them, the newest last.
type results struct {
	mu     sync.Mutex
	list   []*result
	lastID int
}

// newResult starts the result of the command's document.
func (c *invocation) newResult(kind resultKind, host syntax.Host) *result {
	doc := c.current.documents[c.URI]
	r := &result{kind: kind, document: c.URI, host: host, chosen: doc.host, texts: map[string]string{}}
	if kind != recordedResult {
		r.texts[doc.buffer.Path] = doc.buffer.Text
	}
	return r
}

// addOutcome adds the inline results of a run, whose files are named from dir.
func (r *result) addOutcome(dir string, lines map[string][]report.InlineResult) {
	byPath := map[string][]report.InlineResult{}
	for file, found := range lines {
		byPath[workspace.Absolute(dir, file)] = found
	}
	r.outcomes = append(r.outcomes, byPath)
}

// keep puts a result in the place of the document's last one of its kind. There is one recording for all documents.
func (s *server) keep(r *result) {
	const mostKept = 32
	s.results.mu.Lock()
	s.results.lastID++
	r.id = s.results.lastID
	others := slices.DeleteFunc(s.results.list, func(other *result) bool {
		return other.kind == r.kind && (other.document == r.document || r.kind == recordedResult)
	})
	s.results.list = append(others[max(0, len(others)+1-mostKept):], r)
	s.results.mu.Unlock()
	if r.kind != predictedResult {
		s.showResults()
	}
	// The text may have changed during the run. The client hears of that in a pause, once it has the answer.
	s.update(func(*state) {})
}

// showResults has the client ask again for what results add to a document.
func (s *server) showResults() {
	s.refreshHints()
	s.refreshLenses()
	go s.showRecorded()
}

// forget removes the results that match.
func (s *server) forget(matches func(*result) bool) {
	s.results.mu.Lock()
	s.results.list = slices.DeleteFunc(s.results.list, matches)
	s.results.mu.Unlock()
	s.showResults()
}

// newestFirst gives copies of the results.
func (r *results) newestFirst() (copies []result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, each := range slices.Backward(r.list) {
		copies = append(copies, *each)
	}
	return copies
}

// amend changes a result, and reports whether it is still kept.
func (r *results) amend(id int, change func(*result)) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.list, func(each *result) bool { return each.id == id })
	if at >= 0 {
		change(r.list[at])
	}
	return at >= 0
}

// textAt gives what a file now holds, in the editor or else on the disk.
func (st *state) textAt(path string) string {
	root := st.rootAround(path)
	if buffer := root.Buffer(path); buffer != nil {
		return buffer.Text
	}
	return root.File(path).Text
}

// holds reports whether a file has a text, but for its line endings, which an editor may have made alike.
func (st *state) holds(path, text string) bool {
	now := st.textAt(path)
	return now == text || strings.ReplaceAll(now, "\r\n", "\n") == strings.ReplaceAll(text, "\r\n", "\n")
}

// whyStale says in a sentence what has changed since a result was made, or gives "".
func (s *server) whyStale(r *result, st *state) string {
	if doc := st.documents[r.document]; doc != nil && r.kind != recordedResult && doc.host != r.chosen {
		if host := s.view(st, r.document).environment().Host; host != r.host {
			return "The host has changed to " + string(host) + "."
		}
	}
	for path, text := range r.texts {
		if !st.holds(path, text) {
			return "The text of " + filepath.Base(path) + " has changed."
		}
	}
	return ""
}

// showsIn reports whether a result is to be shown in a file. A trace is cheap to repeat, and goes with any change.
// A recording is not, and its findings are mended one by one, so it stays in each file that is as it was.
func (s *server) showsIn(r *result, st *state, path string) bool {
	if text, ran := r.texts[path]; !ran || !st.holds(path, text) {
		return false
	}
	return r.kind == recordedResult || !r.isStale && s.whyStale(r, st) == ""
}

// inlineResults gives what the newest run has to say in a document.
func (s *server) inlineResults(st *state, path string) []report.InlineResult {
	for _, r := range s.results.newestFirst() {
		if len(r.outcomes) > 0 && len(r.outcomes[r.outcome][path]) > 0 && s.showsIn(&r, st, path) {
			return r.outcomes[r.outcome][path]
		}
	}
	return nil
}

// reviewResults tells the client, once, of each result that no longer holds.
func (s *server) reviewResults(st *state) {
	for _, r := range s.results.newestFirst() {
		if r.isStale {
			continue
		}
		reason, isNews := s.whyStale(&r, st), false
		if reason != "" {
			s.results.amend(r.id, func(kept *result) { isNews, kept.isStale = !kept.isStale, true })
		}
		if isNews && s.client.wantsStale {
			s.notify(methodStale, map[string]any{"id": r.id, "reason": reason})
		}
		if isNews && r.kind != predictedResult {
			s.showResults()
		}
	}
	s.showRecorded()
}

func (c *invocation) chooseOutcome() (any, error) {
	c.results.amend(c.ID, func(r *result) {
		if c.Outcome >= 1 && c.Outcome <= len(r.outcomes) {
			r.outcome = c.Outcome - 1
		}
	})
	c.refreshHints()
	return nil, nil
}

func (c *invocation) clear() (any, error) {
	doc := c.current.documents[c.URI]
	c.forget(func(r *result) bool {
		return r.kind != predictedResult && (c.URI == "" || r.document == c.URI || doc != nil && r.texts[doc.buffer.Path] != "")
	})
	return nil, nil
}
