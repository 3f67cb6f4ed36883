package record

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
)

// file is one of the user's source files. Its syntax settles what a stack alone cannot.
type file struct {
	name, text string
	lines      *syntax.Lines
	// code is made on demand, and is nil for a file that does not parse.
	code     *ir.File
	isParsed bool
}

// position gives a place in the file. Column 0 stands for the start of the line's code.
func (f *file) position(line, column int) syntax.Position {
	if column < 1 {
		text := f.line(line)
		column = 1 + len(text) - len(strings.TrimLeft(text, " \t"))
	}
	return syntax.Position{File: f.name, Line: line, Column: column}
}

func (f *file) line(number int) string {
	span := f.lines.Span(number - 1)
	return f.text[span.Start:span.End]
}

func (f *file) offset(at syntax.Position) int32 {
	return f.lines.Offset(at.Line-1, at.Column-1, syntax.UTF16)
}

func (f *file) funcs() []*ir.Func {
	if !f.isParsed {
		f.isParsed = true
		if parsed, err := syntax.Parse(f.name, f.text); err == nil {
			f.code = ir.Lower(parsed)
		}
	}
	if f.code == nil {
		return nil
	}
	return f.code.Funcs
}

// awaitAt gives the await that a frame stands at. V8 gives the place of the last call in its operand, or of its statement.
func (f *file) awaitAt(at syntax.Position) (found ir.Node) {
	offset := f.offset(at)
	var onLine ir.Node
	for _, fn := range f.funcs() {
		if !fn.Async || !fn.Span.Contains(offset) {
			continue
		}
		for n := range fn.All() {
			if n.Op() != ir.Await {
				continue
			}
			span := n.Span()
			if loop := fn.LoopOf(n.V); loop != nil && loop.Kind == ir.ForAwait && n.Has(ir.Implicit) && !loop.Body.Contains(n.V) {
				span = loop.Head
			}
			if span.Contains(offset) && (!found.Valid() || span.Start > found.Span().Start) {
				found = n
			} else if n.Line() == at.Line {
				onLine = n
			}
		}
	}
	if !found.Valid() {
		return onLine
	}
	return found
}

func (f *file) positionOf(n ir.Node) syntax.Position { return f.lines.Position(f.name, n.Span().Start) }

// loopOf gives the innermost loop around an instruction, or nil.
func loopOf(n ir.Node) *ir.Loop { return n.Fn.LoopOf(n.V) }

// isOpenEnded reports whether a loop runs until something happens, as a poll or a retry does, and not over a list.
func isOpenEnded(loop *ir.Loop) bool {
	return loop.Kind == ir.While || loop.Kind == ir.DoWhile || loop.Kind == ir.ForAwait || loop.Kind == ir.For && loop.Cond.Len() == 0
}

var wayOut = pattern.Lazy(`\b(break|return)\b`)

// isInServiceLoop reports whether an await is in a loop that is written never to end: `while (true) run(await next())`.
func isInServiceLoop(n ir.Node) bool {
	for _, loop := range n.Fn.Loops {
		condition := n.Fn.File.Source(loop.Cond)
		isEndless := condition == "true" || condition == "1" || loop.Kind == ir.For && condition == ""
		if isEndless && loop.Contains(n.V) && !wayOut().MatchString(n.Fn.File.Source(loop.Block)) {
			return true
		}
	}
	return false
}

// callOf finds the first call of a name in the function that starts at a place, outside the functions within it.
func (f *file) callOf(name string, start syntax.Position) (at syntax.Position, ok bool) {
	if name = name[strings.LastIndexAny(name, ". ")+1:]; name == "" || f.funcs() == nil {
		return at, false
	}
	for fn := f.code.FuncAt(f.offset(start)); fn != nil; fn = fn.Parent {
		for n := range fn.All() {
			if n.Op() != ir.Call && n.Op() != ir.New {
				continue
			}
			if callee := n.A().Source(); callee == name || strings.HasSuffix(callee, "."+name) {
				return f.lines.Position(f.name, n.A().Span().End-int32(len(name))), true
			}
		}
		// At 1:1, a file's top level and its first function start at the same place.
		if f.offset(start) > 0 {
			break
		}
	}
	return at, false
}

var comparesClock = pattern.Lazy(`\.(now|bigint|getTime)\(\)[^;,]*[<>]|[^=][<>]=? *[\w.]+\.(now|bigint)\(\)`)

// watchesClock reports whether the code at a place runs until a time, and so takes as long however little CPU it gets.
func (f *file) watchesClock(at syntax.Position) bool {
	offset := f.offset(at)
	for _, fn := range f.funcs() {
		for _, loop := range fn.Loops {
			if loop.Span.Contains(offset) && comparesClock().MatchString(f.code.Source(loop.Cond)) {
				return true
			}
		}
	}
	return comparesClock().MatchString(f.line(at.Line))
}
