package fixes

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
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

var listedStatements flow.PerFile[map[int32]bool]

// guardParenthesis is the semicolon that a parenthesis needs where n starts a statement, lest it call the line before.
// After `if (a)` or `else` there must be none, since it would end that statement.
func (p Fixer) guardParenthesis(n ir.Node) string {
	file := n.Fn.File
	if before, _ := around(file, n.Span()); isAny(before, "\x00;{([,=:?&|") {
		return ""
	}
	listed := listedStatements.Of(p.Program, file, func() map[int32]bool {
		parsed, _ := syntax.Parse(file.Path, file.Text)
		return parsed.ListedStatements()
	})
	if listed[n.Span().Start] && n.Span().Start > codeOf(n).SkipTrivia(n.Fn.Body.Start) {
		return ";"
	}
	return ""
}
