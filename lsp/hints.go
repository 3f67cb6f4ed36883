package lsp

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
)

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

	v := s.parsedView(st, params.TextDocument.URI)
	if v == nil {
		return hints, nil
	}
	// What happened takes the place of what was predicted, unless the user has since asked for a function's order.
	detail := order.Detail{Within: v.detailedFunction(), Unreached: st.settings.FunctionHints}
	results := s.inlineResults(st, v.buffer.Path)
	for _, result := range results {
		if line := v.buffer.Lines.Span(result.Line - 1); detail.Within == nil || !detail.Within.Span.Contains(line.End) {
			add(s.client.positionOf(v.buffer.Lines, line.End), result.Label, result.Detail)
		}
	}
	wantsAll := st.settings.OrderHints && len(results) == 0
	if !wantsAll && detail.Within == nil || v.outline() == nil {
		return hints, nil
	}
	span := v.visibleSpan(params.Range)
	if !wantsAll {
		span = detail.Within.Span
	}
	for _, hint := range byLine(v.outline().Hints(span, detail), v.file.Lines) {
		if at, ok := v.rangeOf(hint.Span); ok {
			add(at.End, hint.Label, hint.Tooltip)
		}
	}
	s.publisher.gaveHints(params.TextDocument.URI, v.basis())
	return hints, nil
}

// deferringFunctionOn gives the function around a line, counted from 1, that has an order of its own to show.
// A callback that only prints is best seen from the function that schedules it.
func (v *view) deferringFunctionOn(line int) *ir.Func {
	for _, fn := range slices.Backward(v.code.Funcs) {
		if fn.Parent != nil && fn.Kind != ir.Initializer && v.isOnLine(fn.Span, line) && timing.Defers(v.checker.Program, fn) {
			return fn
		}
	}
	return nil
}

// isOnLine reports whether a span now has a part of a line, counted from 1.
func (v *view) isOnLine(span syntax.Span, line int) bool {
	at, ok := v.rangeOf(span)
	return ok && int(at.Start.Line) < line && line <= int(at.End.Line)+1
}

func functionName(fn *ir.Func) string { return cmp.Or(words.Printable(fn.Name), "this function") }

// detailedFunction gives the function whose own order the user has asked for, or nil.
func (v *view) detailedFunction() *ir.Func {
	if v.detailed == nil {
		return nil
	}
	start, ok := v.since.Back(*v.detailed)
	at := slices.IndexFunc(v.code.Funcs, func(fn *ir.Func) bool { return fn.Parent != nil && fn.Span.Start == start })
	if !ok || at < 0 {
		return nil
	}
	return v.code.Funcs[at]
}

// follow moves an offset through a change that is wholly before or after it, and loses it in any other.
func follow(offset *int32, before, after string) *int32 {
	switch {
	case offset == nil:
		return nil
	case strings.HasSuffix(after, before[*offset:]):
		return new(*offset + int32(len(after)-len(before)))
	case strings.HasPrefix(after, before[:*offset]):
		return offset
	default:
		return nil
	}
}

// toggleDetail shows or hides the order within the function around a line.
func (c *invocation) toggleDetail() (any, error) {
	if _, err := c.document(); err != nil {
		return nil, err
	}
	c.release()
	v := c.parsedView(c.current, c.URI)
	if v == nil || v.outline() == nil {
		return nil, failed("There is no order to show until this file parses, and can run on its host.")
	}
	fn := v.deferringFunctionOn(c.Line)
	if fn == nil {
		return nil, failed("No function around this line waits, or schedules anything.")
	}
	var start *int32
	if fn != v.detailedFunction() {
		if len(v.outline().FunctionHints(fn)) == 0 {
			return nil, failed("No order within %s can be told from the text.", functionName(fn))
		}
		span, _ := v.since.Forward(fn.Span)
		start = &span.Start
	}
	c.update(func(next *state) {
		next.amend(c.URI, func(doc *document) { doc.detailed = follow(start, v.buffer.Text, doc.buffer.Text) })
	})
	c.refreshHints()
	return nil, nil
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
