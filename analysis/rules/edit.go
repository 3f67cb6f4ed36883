package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

func insert(at int32, text string) Edit {
	return Edit{Span: syntax.Span{Start: at, End: at}, Text: text}
}

func replace(start, end int32, text string) Edit {
	return Edit{Span: syntax.Span{Start: start, End: end}, Text: text}
}

// fix offers a change. It is safe where no caller has to change.
func (f *Finding) fix(title string, safe bool, edits ...Edit) *Finding {
	f.Fixes = append(f.Fixes, Fix{Title: title, Safe: safe, Edits: edits})
	return f
}

// fixByAwaiting offers edits that put an await in fn. Where fn is not async it is made so, which its callers
// must then reckon with. Where it cannot be, nothing is offered.
func (f *Finding) fixByAwaiting(title string, fn *ir.Func, edits ...Edit) *Finding {
	if canAwait(fn) {
		return f.fix(title, true, edits...)
	}
	if async, ok := makeAsync(fn); ok {
		return f.fix(title+", and make the function async", false, append([]Edit{async}, edits...)...)
	}
	return f
}

// canAwait reports whether await is legal in fn as it stands.
func canAwait(fn *ir.Func) bool {
	if fn.Kind != ir.TopLevel {
		return fn.Async
	}
	if fn.File.Kind == syntax.Component {
		return false // it would make the whole component load asynchronously
	}
	for _, script := range fn.File.Scripts {
		if script.Body == fn {
			isModuleFile := strings.HasSuffix(fn.File.Path, ".mjs") || strings.HasSuffix(fn.File.Path, ".mts")
			return script.Module || script.HasModuleSyntax || isModuleFile
		}
	}
	return false
}

func makeAsync(fn *ir.Func) (Edit, bool) {
	switch {
	case fn.Generator:
		return Edit{}, false
	case fn.Kind == ir.Ordinary || fn.Kind == ir.Arrow:
		return insert(skipModifiers(fn, "export", "default"), "async "), true
	case fn.Kind == ir.Method && fn.Site.User().Operator() == ir.DefineMethod:
		return insert(skipModifiers(fn, "public", "private", "protected", "static", "override"), "async "), true
	default:
		return Edit{}, false
	}
}

// skipModifiers is where `async` belongs in a function's head: after its decorators and the given words.
func skipModifiers(fn *ir.Func, modifiers ...string) int32 {
	code, at := syntax.Code(fn.File.Text), fn.Span.Start
	for _, decorator := range fn.Decorators {
		at = max(at, code.SkipTrivia(decorator.Span().End))
	}
	for _, modifier := range modifiers {
		end := code.WordEnd(at)
		if next := code.SkipTrivia(end); fn.File.Text[at:end] == modifier && code.At(next) != '(' {
			at = next
		}
	}
	return at
}

// awaiting gives the edits that put await before an expression, in parentheses where it would bind too loosely.
func awaiting(n ir.Node) []Edit {
	code, span := syntax.Code(n.Fn.File.Text), n.Span()
	next := code.SkipTrivia(span.End)
	switch after := code.At(next); {
	case after == '.', after == '[', after == '(', after == '!' && code.At(next+1) != '=',
		after == '?' && code.At(next+1) == '.', after == '*' && code.At(next+1) == '*':
		return []Edit{insert(span.Start, guardStatement(code, span.Start)+"(await "), insert(span.End, ")")}
	default:
		return []Edit{insert(span.Start, "await ")}
	}
}

// guardStatement is the semicolon that a parenthesis at offset needs, lest it call the line before.
func guardStatement(code syntax.Code, offset int32) string {
	end := code.SkipTriviaBack(offset)
	if end == 0 || !strings.Contains(string(code[end:offset]), "\n") || strings.ContainsRune(";{}([,=:?&|+-*/<>", rune(code.At(end-1))) {
		return ""
	}
	return ";"
}

// indentAt is the white space that starts the line of offset.
func indentAt(file *ir.File, offset int32) string {
	line := file.Source(file.Lines.Span(file.Lines.Line(offset)))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// quote is an expression as a message names it: on one line, and cut short where it is long.
func quote(n ir.Node) string {
	text := n.Source()
	if callee := n.A(); n.Op() == ir.Call && len(n.List()) > 0 && callee.Span().Start == n.Span().Start {
		text = callee.Source() + "(…)"
	}
	text = strings.Join(strings.Fields(text), " ")
	const longest = 48
	if utf8.RuneCountInString(text) > longest {
		runes := []rune(text)
		text = "…" + string(runes[len(runes)-longest:])
	}
	return fmt.Sprintf("`%s`", text)
}
