package ir

import (
	"slices"
	"sync"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/runswhen/runswhen/internal/syntax"
)

// Lower lowers every script of a parsed file. The result keeps no part of the syntax tree.
func Lower(parsed *syntax.File) *File {
	file := &File{
		Path: parsed.Path, Text: parsed.Text, Lines: parsed.Lines, Kind: parsed.Kind,
		Globals: map[string]*Var{},
	}
	buffers := spare.Get().(*scratch)
	file.strings = append(buffers.strings[:0], "") // the Name of a computed key
	l := &lowerer{scratch: buffers, file: file, text: syntax.Code(parsed.Text)}
	for _, script := range parsed.Scripts {
		l.lowerScript(script)
	}
	resolveSlots(file)
	buffers.strings, file.strings = file.strings, slices.Clone(file.strings)
	buffers.release()
	return file
}

// scratch has the buffers that grow while a file is lowered. They serve the next file too.
type scratch struct {
	builders []*builder // one for each depth of function
	strings  []string
}

var spare = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) release() {
	clear(s.strings)
	for _, b := range s.builders {
		b.reset(nil)
	}
	spare.Put(s)
}

// lowerer turns esbuild's tree into instructions, in one pass.
type lowerer struct {
	*builder // of the innermost function
	*scratch
	depth int

	file     *File
	text     syntax.Code
	script   *Script
	tree     *js_ast.AST
	vars     []*Var // by symbol
	varSlab  []Var
	topLevel bool // in a script's outermost scope
	strict   bool
	caught   []string // the names that the catch clauses around the statement bind
}

// operand is a lowered expression. Its span can differ from its instruction's: the value of `a = b` is b's.
type operand struct {
	value Value
	span  syntax.Span
}

func between(start, end int32) syntax.Span { return syntax.Span{Start: start, End: end} }

func (l *lowerer) operandOf(v Value) operand { return operand{v, l.code[v].Span} }

func (l *lowerer) wordAt(loc logger.Loc) syntax.Span {
	return between(loc.Start, l.text.WordEnd(loc.Start))
}

// through is the span from start to the end of its last operand.
func (l *lowerer) through(start int32, last operand) syntax.Span {
	return between(start, max(start, l.text.WithParens(last.span).End))
}

// closedBy is the span from start past a closing bracket. Nodes that esbuild made up have no bracket.
func closedBy(start int32, bracket logger.Loc) syntax.Span {
	if bracket.Start <= start {
		return between(start, start)
	}
	return between(start, bracket.Start+1)
}

func (l *lowerer) lowerScript(parsed *syntax.Script) {
	l.script = &Script{Tag: parsed.Tag, Err: parsed.Err, HasModuleSyntax: parsed.AST.ExportsKind == js_ast.ExportsESM}
	l.file.Scripts = append(l.file.Scripts, l.script)
	l.tree, l.vars = &parsed.AST, make([]*Var, len(parsed.AST.Symbols))
	l.file.Vars = slices.Grow(l.file.Vars, len(l.vars))
	l.strict = parsed.Module || parsed.Err == nil && parsed.AST.ModuleScope.StrictMode != js_ast.SloppyMode
	l.topLevel = true
	if l.file.Kind == syntax.Page && !parsed.Module {
		l.shareTopLevel()
	}

	var body []js_ast.Stmt
	for _, part := range parsed.AST.Parts {
		body = append(body, part.Stmts...)
	}
	fn := l.enter(TopLevel)
	fn.Span, fn.Body = parsed.Span, parsed.Span
	fn.Async = parsed.AST.TopLevelAwaitKeyword.Len > 0
	l.script.Body = fn
	l.statements(body)
	l.exitFunc()
}

// shareTopLevel makes a classic script's declarations the same variables that the page's other scripts see.
func (l *lowerer) shareTopLevel() {
	for index := range l.tree.Symbols {
		name := l.tree.Symbols[index].OriginalName
		if member, ok := l.tree.ModuleScope.Members[name]; ok && int(member.Ref.InnerIndex) == index {
			l.vars[l.follow(member.Ref)] = l.global(name)
		}
	}
}

// enter starts a function inside the current one.
func (l *lowerer) enter(kind FuncKind) *Func {
	fn := &Func{File: l.file, Kind: kind, Index: int32(len(l.file.Funcs)), Strict: l.strict}
	if l.depth > 0 {
		fn.Parent = l.fn
	}
	l.file.Funcs = append(l.file.Funcs, fn)
	if l.depth == len(l.builders) {
		l.builders = append(l.builders, &builder{})
	}
	l.builder = l.builders[l.depth]
	l.depth++
	l.reset(fn)
	l.openBlock()
	return fn
}

// exitFunc ends the current function, and gives its Closure in the function around it.
func (l *lowerer) exitFunc() Value {
	fn := l.fn
	if l.open {
		end := between(max(fn.Body.Start, fn.Body.End-1), fn.Body.End)
		l.leave(Return, l.flag(l.op0(Undefined, end), Implicit), end, Implicit)
	}
	l.finish()
	if l.depth--; l.depth == 0 {
		return None
	}
	l.builder = l.builders[l.depth-1]
	fn.Site = l.node(l.withX(l.op0(Closure, fn.Span), fn.Index))
	return fn.Site.V
}

func (l *lowerer) follow(ref ast.Ref) uint32 {
	for l.tree.Symbols[ref.InnerIndex].Link != ast.InvalidRef {
		ref = l.tree.Symbols[ref.InnerIndex].Link
	}
	return ref.InnerIndex
}

func (l *lowerer) nameOf(ref ast.Ref) string { return l.tree.Symbols[ref.InnerIndex].OriginalName }

func (l *lowerer) newVar(name string) *Var {
	if len(l.varSlab) == 0 {
		l.varSlab = make([]Var, len(l.vars)/4+8)
	}
	variable := &l.varSlab[0]
	l.varSlab = l.varSlab[1:]
	variable.Name, variable.Index = name, int32(len(l.file.Vars))
	l.file.Vars = append(l.file.Vars, variable)
	return variable
}

func (l *lowerer) global(name string) *Var {
	variable := l.file.Globals[name]
	if variable == nil {
		variable = l.newVar(name)
		l.file.Globals[name] = variable
	}
	return variable
}

func (l *lowerer) variable(ref ast.Ref) *Var {
	index := l.follow(ref)
	if l.vars[index] == nil {
		if symbol := &l.tree.Symbols[index]; symbol.Kind == ast.SymbolUnbound {
			l.vars[index] = l.global(symbol.OriginalName)
		} else {
			l.vars[index] = l.newVar(symbol.OriginalName)
		}
	}
	return l.vars[index]
}

// declare gives a variable to the current function. Only its first declaration counts.
func (l *lowerer) declare(variable *Var, kind VarKind, span syntax.Span) *Var {
	if variable.Owner == nil {
		variable.Owner, variable.Kind, variable.Span = l.fn, kind, span
		variable.TopLevel = l.fn.Kind == TopLevel && (l.topLevel || kind == Hoisted)
		variable.Slot = int32(l.fn.Own)
		l.fn.Own++
	}
	return variable
}

func (l *lowerer) declareName(name ast.LocRef, kind VarKind) *Var {
	return l.declare(l.variable(name.Ref), kind, l.wordAt(name.Loc))
}

func (l *lowerer) addString(text string) int32 {
	l.file.strings = append(l.file.strings, text)
	return int32(len(l.file.strings) - 1)
}

func (l *lowerer) literal(op Op, text string, span syntax.Span) Value {
	return l.withX(l.op0(op, span), l.addString(text))
}

func (l *lowerer) number(value float64, span syntax.Span) Value {
	l.file.numbers = append(l.file.numbers, value)
	return l.withX(l.op0(Number, span), int32(len(l.file.numbers)-1))
}

// opaque stands for syntax that is not modelled, which was given operands.
func (l *lowerer) opaque(name string, span syntax.Span, operands ...Value) Value {
	mark := len(l.stack)
	l.stack = append(l.stack, operands...)
	return l.withIndexedList(l.op0(Opaque, span), l.addString(name), mark)
}
