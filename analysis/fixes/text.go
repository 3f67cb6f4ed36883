package fixes

import (
	"strconv"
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

// listedStatements has the start of each statement that stands in a list, and not alone after `if (a)`, `else` or a label.
func (p Fixer) listedStatements(file *ir.File) map[int32]bool {
	return listedStatements.Of(p.Program, file, func() map[int32]bool {
		parsed, _ := syntax.Parse(file.Path, file.Text)
		return parsed.ListedStatements()
	})
}

// startsListedStatement leaves out the body of `() => save()`, which esbuild lists as a return.
func (p Fixer) startsListedStatement(n ir.Node) bool {
	return !n.Fn.Concise && p.listedStatements(n.Fn.File)[n.Span().Start]
}

// insertStatement adds a statement after the one that ends at an offset, or after an opening brace. It gets a line of its
// own where no code follows on that one.
func insertStatement(file *ir.File, end int32, indent, statement string) syntax.Edit {
	lineEnd := lineAt(file, end).End
	if rest := strings.TrimSpace(file.Text[end:lineEnd]); rest == "" || strings.HasPrefix(rest, "//") {
		return Insert(lineEnd, "\n"+indent+statement)
	}
	if !isAny(file.Text[end-1], ";{") {
		return Insert(end, "; "+statement)
	}
	return Insert(end, " "+statement)
}

// freeName gives a name that fn's code does not have, except as a property: interval, or else interval2.
func freeName(fn *ir.Func, wanted string) string {
	source := fn.File.Source(fn.Span)
	for name, n := wanted, 2; ; name, n = wanted+strconv.Itoa(n), n+1 {
		if strings.Count(source, name) == strings.Count(source, "."+name)-strings.Count(source, "..."+name) {
			return name
		}
	}
}

// guardParenthesis is the semicolon that a parenthesis needs where n starts a statement, lest it call the line before.
// After `if (a)` or `else` there must be none, since it would end that statement.
func (p Fixer) guardParenthesis(n ir.Node) string {
	file := n.Fn.File
	if before, _ := around(file, n.Span()); isAny(before, "\x00;{([,=:?&|") {
		return ""
	}
	if p.listedStatements(file)[n.Span().Start] && n.Span().Start > codeOf(n).SkipTrivia(n.Fn.Body.Start) {
		return ";"
	}
	return ""
}
