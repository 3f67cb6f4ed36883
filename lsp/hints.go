package lsp

import (
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
)

// results are what a trace left in one document.
type results struct {
	// traced is the document that was run, which may be another that loads this one.
	traced uri.URI
	lines  []report.InlineResult
}

// keepResults shows a trace in the open documents that it ran, unless they were edited meanwhile.
func (c *invocation) keepResults(runnable *program.Program, t *trace.Trace) {
	all := report.InlineResults(t, runnable.OutputPlacer(t))
	found := map[uri.URI]*results{}
	root := c.current.snapshotOf(c.current.documents[c.URI])
	for id, doc := range c.current.documents {
		if lines := all[workspace.Relative(root.Dir, doc.buffer.Path)]; len(lines) > 0 {
			found[id] = &results{c.URI, lines}
		}
	}
	c.update(func(next *state) {
		isUnchanged := func(id uri.URI) bool {
			return next.documents[id] != nil && next.documents[id].buffer == c.current.documents[id].buffer
		}
		if !isUnchanged(c.URI) {
			return
		}
		next.clearResults(c.URI)
		for id, kept := range found {
			if isUnchanged(id) {
				next.amend(id, func(doc *document) { doc.results = kept })
			}
		}
	})
	c.refreshHints()
}

// clearResults removes the results in a document, and those that tracing it left in others. It says if there were any.
func (st *state) clearResults(id uri.URI) (hadAny bool) {
	for other, doc := range st.documents {
		if doc.results != nil && (other == id || doc.results.traced == id) {
			st.amend(other, func(doc *document) { doc.results = nil })
			hadAny = true
		}
	}
	return hadAny
}

func (s *server) inlayHints(st *state, params *protocol.InlayHintParams) (any, error) {
	hints := []protocol.InlayHint{}
	add := func(at protocol.Position, label, tooltip string) {
		if !overlaps(params.Range, protocol.Range{Start: at, End: at}) {
			return
		}
		hint := protocol.InlayHint{Position: at, Label: protocol.String(label), PaddingLeft: new(true)}
		if tooltip != "" {
			hint.Tooltip = protocol.String(tooltip)
		}
		hints = append(hints, hint)
	}

	switch v := s.parsedView(st, params.TextDocument.URI); {
	case v == nil:
	case v.results != nil:
		// What happened takes the place of what was predicted.
		for _, result := range v.results.lines {
			add(s.client.positionOf(v.buffer.Lines, v.buffer.Lines.Span(result.Line-1).End), result.Label, result.Detail)
		}
	case st.settings.OrderHints && v.outline() != nil:
		for _, hint := range byLine(v.outline().Hints(v.visibleSpan(params.Range), order.Detail{}), v.file.Lines) {
			if at, ok := v.rangeOf(hint.Span); ok {
				add(at.End, hint.Label, hint.Tooltip)
			}
		}
		s.publisher.gaveHints(params.TextDocument.URI, v.basis())
	}
	return hints, nil
}

// visibleSpan gives a span that holds all of a range of the document.
func (v *view) visibleSpan(visible protocol.Range) syntax.Span {
	if len(v.since) > 0 {
		return syntax.Span{End: int32(len(v.file.Text))}
	}
	return v.client.spanOf(v.file.Lines, visible)
}

// byLine joins the hints of each line, and gives each the span from its first one to the end of the line.
// A hint stands there because, between brackets, it would read as code.
func byLine(hints []order.Hint, lines *syntax.Lines) []order.Hint {
	var joined []order.Hint
	for _, hint := range hints {
		hint.Span.End = lines.Span(lines.Line(hint.Span.Start)).End
		if len(joined) == 0 || joined[len(joined)-1].Span.End != hint.Span.End {
			joined = append(joined, hint)
			continue
		}
		last := &joined[len(joined)-1]
		last.Label += " | " + hint.Label
		last.Tooltip = strings.TrimSpace(last.Tooltip + "\n" + hint.Tooltip)
	}
	return joined
}
