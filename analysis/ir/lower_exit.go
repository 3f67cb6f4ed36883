package ir

import (
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

// exit is a statement around the current one that break, continue and return must reckon with.
type exit struct {
	// A target of break or continue.
	labels              []string
	breakTo, continueTo label
	breakable           bool // by a break without a label

	// Or something to do on the way out: close an iterator, or run a finally block.
	closes       bool
	iterator     Value
	closeFlags   Flags
	outerHandler label
	finally      *finallyBlock
}

// completion is a break, a continue or a return, on its way out.
type completion struct {
	target *exit // nil for a return
	to     label
	value  Value
	span   syntax.Span
	flags  Flags
}

// finallyBlock is lowered once. Each way in sets a number, by which the block's end finds the way on.
type finallyBlock struct {
	way, value  join
	completions []completion // by number, from wayCompletions
}

const (
	wayNormal = iota
	wayThrow
	wayCompletions
)

func (b *builder) pushExit(e *exit) { b.exits = append(b.exits, e) }
func (b *builder) popExit()         { b.exits = b.exits[:len(b.exits)-1] }

// unwind leaves statements, innermost first, until the completion reaches its target or a finally block.
func (l *lowerer) unwind(c completion) {
	defer func(handler label) { l.handler = handler }(l.handler)
	for _, e := range slices.Backward(l.exits) {
		switch {
		case e == c.target:
			l.flag(l.jump(c.to, c.span), c.flags)
			return
		case e.closes:
			l.setHandler(e.outerHandler)
			l.flag(l.op1(Close, e.iterator, c.span), e.closeFlags)
		case e.finally != nil:
			way := slices.IndexFunc(e.finally.completions, func(known completion) bool {
				return known.target == c.target && known.to == c.to && known.flags == c.flags
			})
			if way < 0 {
				way = len(e.finally.completions)
				e.finally.completions = append(e.finally.completions, c)
			}
			l.enterFinally(e.finally, wayCompletions+way, c.value, c.span)
			return
		}
	}
	l.leave(Return, c.value, c.span, c.flags)
}

func (l *lowerer) enterFinally(f *finallyBlock, way int, value Value, span syntax.Span) {
	if value != None {
		l.move(&f.value, value)
	}
	l.arrive(&f.way, l.flag(l.number(float64(way), span), Implicit))
}

func (l *lowerer) breakOrContinue(name *ast.LocRef, continues bool, span syntax.Span) int32 {
	if name != nil {
		span.End = l.text.WordEnd(name.Loc.Start)
	}
	for _, e := range slices.Backward(l.exits) {
		to := e.breakTo
		if continues {
			to = e.continueTo
		}
		if to != NoBlock && (name == nil && e.breakable || name != nil && slices.Contains(e.labels, l.nameOf(name.Ref))) {
			l.unwind(completion{target: e, to: to, value: None, span: span})
			break
		}
	}
	return l.text.StatementEnd(span.End)
}

func (l *lowerer) labelled(s *js_ast.SLabel, outer []string) int32 {
	name, after := l.nameOf(s.Name.Ref), l.newLabel()
	l.pushExit(&exit{labels: []string{name}, breakTo: after, continueTo: NoBlock})
	l.pending = append(outer, name)
	end := l.statement(s.Stmt)
	l.popExit()
	l.place(after)
	return end
}

func (l *lowerer) tryStatement(s *js_ast.STry, start int32) int32 {
	index := len(l.fn.Tries)
	l.fn.Tries = append(l.fn.Tries, Try{})
	try := Try{Span: closedBy(start, s.Block.CloseBraceLoc)}
	if s.Finally == nil {
		l.tryCatch(s, &try)
	} else {
		l.tryFinally(s, &try)
	}
	l.fn.Tries[index] = try
	return try.Span.End
}

func (l *lowerer) rangeOf(list []js_ast.Stmt) Range {
	start := l.here()
	l.block(list)
	return Range{start, l.here()}
}

func (l *lowerer) tryCatch(s *js_ast.STry, try *Try) {
	if s.Catch == nil {
		try.Body = l.rangeOf(s.Block.Stmts)
		return
	}
	outer, handler, after := l.handler, l.newLabel(), l.newLabel()
	l.setHandler(handler)
	try.Body = l.rangeOf(s.Block.Stmts)
	l.jumpIfOpen(after)
	l.handler = outer
	l.place(handler)
	exception := l.op0(Caught, l.wordAt(s.Catch.Loc))
	if binding := s.Catch.BindingOrNil; binding.Data != nil {
		topLevel := l.topLevel
		l.topLevel = false
		if l.inLoop {
			l.renewCells(js_ast.Stmt{Data: &js_ast.SLocal{Kind: js_ast.LocalLet, Decls: []js_ast.Decl{{Binding: binding}}}}, Declare)
		}
		l.bind(binding, exception, Let)
		l.topLevel = topLevel
	}
	l.caught = append(l.caught, l.bindingName(s.Catch.BindingOrNil))
	try.Catch = Range{exception, l.rangeOf(s.Catch.Block.Stmts).End}
	l.caught = l.caught[:len(l.caught)-1]
	try.Span = closedBy(try.Span.Start, s.Catch.Block.CloseBraceLoc)
	l.place(after)
}

func (l *lowerer) tryFinally(s *js_ast.STry, try *Try) {
	l.protect(l.wordAt(s.Finally.Loc), func() { l.tryCatch(s, try) }, func() { try.Finally = l.rangeOf(s.Finally.Block.Stmts) })
	try.Span = closedBy(try.Span.Start, s.Finally.Block.CloseBraceLoc)
}

// protect lowers body, and then finally, which runs on every way out of it.
func (l *lowerer) protect(span syntax.Span, body, finally func()) {
	f := &finallyBlock{way: l.newJoin()}
	outer, handler := l.handler, l.newLabel()
	l.pushExit(&exit{finally: f})
	l.setHandler(handler)
	body()
	endsNormally := l.open
	if endsNormally {
		l.enterFinally(f, wayNormal, None, span)
	}
	l.popExit()
	l.handler = outer
	l.place(handler)
	exception := l.flag(l.op0(Caught, span), Implicit)
	l.enterFinally(f, wayThrow, None, span)

	l.place(f.way.end)
	way, value := l.flag(l.phi(&f.way, span), Implicit), l.flag(l.phi(&f.value, span), Implicit)
	finally()

	when := func(number int, goOn func()) {
		taken, other := l.newLabel(), l.newLabel()
		matches := l.withOperator(l.op2(Binary, way, l.flag(l.number(float64(number), span), Implicit), span), StrictEqual)
		l.flag(l.branch(IsTruthy, l.flag(matches, Implicit), taken, other), Implicit)
		l.place(taken)
		goOn()
		l.place(other)
	}
	for i, c := range f.completions {
		if c.value != None {
			c.value = value
		}
		when(wayCompletions+i, func() { l.unwind(c) })
	}
	rethrow := func() { l.leave(Throw, exception, span, Implicit) }
	if endsNormally {
		when(wayThrow, rethrow)
	} else {
		rethrow()
	}
}
