package fixes

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Insert adds text at an offset.
func Insert(at int32, text string) syntax.Edit {
	return syntax.Edit{Span: syntax.Span{Start: at, End: at}, Text: text}
}

// Replace puts text in the place of code. The comments in that code are kept, in front of it.
func Replace(file *ir.File, start, end int32, text string) syntax.Edit {
	span := syntax.Span{Start: start, End: end}
	var kept strings.Builder
	for comment := range syntax.Code(file.Text).Comments(span) {
		switch {
		case strings.Contains(text, comment):
		case strings.HasPrefix(comment, "//"):
			kept.WriteString(comment + "\n" + indentAt(file, start))
		default:
			kept.WriteString(comment + " ")
		}
	}
	return syntax.Edit{Span: span, Text: kept.String() + text}
}

// Wrap puts text before and after an expression.
func Wrap(before string, n ir.Node, after string) []syntax.Edit {
	return []syntax.Edit{Insert(n.Span().Start, before), Insert(n.Span().End, after)}
}

func codeOf(n ir.Node) syntax.Code { return syntax.Code(n.Fn.File.Text) }

// around gives the last character before a span and the first after it, past any comments.
func around(file *ir.File, span syntax.Span) (before, after byte) {
	code := syntax.Code(file.Text)
	return code.At(code.SkipTriviaBack(span.Start) - 1), code.At(code.SkipTrivia(span.End))
}

func isAny(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func lineAt(file *ir.File, offset int32) syntax.Span { return file.Lines.Span(file.Lines.Line(offset)) }

// indentAt is the white space that starts the line of offset.
func indentAt(file *ir.File, offset int32) string {
	line := file.Source(lineAt(file, offset))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// removeStatement also takes the statement's line, where nothing else is on it.
func removeStatement(file *ir.File, span syntax.Span) syntax.Edit {
	first, last := lineAt(file, span.Start), file.Lines.Line(span.End)
	if strings.TrimSpace(file.Text[first.Start:file.Lines.Span(last).End]) == file.Source(span) {
		span = syntax.Span{Start: first.Start, End: file.Lines.Span(last + 1).Start}
	}
	return Replace(file, span.Start, span.End, "")
}

// isStatement reports whether an expression is a whole statement.
func isStatement(n ir.Node) bool {
	before, after := around(n.Fn.File, n.Span())
	return n.Has(ir.Unused) && !isAny(before, "&|?:,(>") && !isAny(after, "&|?:,)")
}

// guardParenthesis is the semicolon that a parenthesis before n needs, lest it call the line before. Only the parser
// can tell `if (a)` or `else` on that line from `f(a)`.
func guardParenthesis(n ir.Node) string {
	file, start := n.Fn.File, n.Span().Start
	end := codeOf(n).SkipTriviaBack(start)
	if end == 0 || file.Line(end) == file.Line(start) || isAny(file.Text[end-1], ";{([,=:?&|") {
		return ""
	}
	if parsed, err := syntax.Parse(file.Path, file.Text); err == nil && parsed.CheckEdits(Wrap("(", n, ")")) == nil {
		return ""
	}
	return ";"
}
