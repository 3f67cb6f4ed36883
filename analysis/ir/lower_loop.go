package ir

import (
	"github.com/ije/esbuild-internal/js_ast"
)

// loopBuilder is a Loop while it is lowered.
type loopBuilder struct {
	Loop
	labels            []string
	header, next, end label // next is where continue goes
}

func (l *lowerer) loop(statement js_ast.Stmt, labels []string) int32 {
	index := len(l.fn.Loops)
	l.fn.Loops = append(l.fn.Loops, Loop{})
	inLoop, topLevel := l.inLoop, l.topLevel
	l.topLevel = false
	loop := &loopBuilder{labels: labels, header: l.newLabel(), next: l.newLabel(), end: l.newLabel()}
	loop.Span.Start, loop.Init.Start = statement.Loc.Start, l.here()
	switch s := statement.Data.(type) {
	case *js_ast.SWhile:
		loop.Kind = While
		l.countedLoop(loop, &js_ast.SFor{TestOrNil: s.Test, Body: s.Body})
	case *js_ast.SFor:
		loop.Kind = For
		l.countedLoop(loop, s)
	case *js_ast.SDoWhile:
		loop.Kind = DoWhile
		l.doWhile(loop, s)
	case *js_ast.SForIn:
		loop.Kind = ForIn
		l.iteration(loop, s.Init, s.Value, s.Body, Keys)
	case *js_ast.SForOf:
		var flags Flags
		if loop.Kind = ForOf; s.Await.Len > 0 {
			loop.Kind, flags = ForAwait, Async
		}
		l.iteration(loop, s.Init, s.Value, s.Body, flags)
	}
	l.inLoop, l.topLevel = inLoop, topLevel
	l.place(loop.end)
	l.fn.Loops[index] = loop.Loop
	return loop.Span.End
}

func (l *lowerer) startRepeating(loop *loopBuilder) {
	l.place(loop.header)
	l.inLoop = true
	loop.Init.End, loop.Start, loop.Header = l.here(), l.here(), l.labels[loop.header]
}

func (l *lowerer) loopBody(loop *loopBuilder, body js_ast.Stmt) {
	l.pushExit(&exit{labels: loop.labels, breakTo: loop.end, continueTo: loop.next, breakable: true})
	loop.Body.Start = l.here()
	loop.Block = between(body.Loc.Start, max(body.Loc.Start, l.statement(body)))
	loop.Body.End = l.here()
	l.popExit()
	loop.Head = between(loop.Span.Start, max(loop.Span.Start, l.text.SkipTriviaBack(body.Loc.Start)))
	loop.Span.End = max(loop.Head.End, loop.Block.End)
}

func (l *lowerer) loopTest(loop *loopBuilder, test js_ast.Expr, again label) {
	loop.Test.Start = l.here()
	if test.Data != nil {
		loop.Cond = l.condition(test, again, loop.end)
	}
	loop.Test.End = l.here()
}

func (l *lowerer) countedLoop(loop *loopBuilder, s *js_ast.SFor) {
	if s.InitOrNil.Data != nil {
		functions := len(l.file.Funcs)
		l.statements([]js_ast.Stmt{s.InitOrNil})
		// In `for (let n = 0, peek = () => n; …)`, peek keeps a copy of n that the loop never changes.
		if len(l.file.Funcs) > functions {
			l.renewCells(s.InitOrNil, Renew)
		}
	}
	l.startRepeating(loop)
	body := l.newLabel()
	l.loopTest(loop, s.TestOrNil, body)
	l.place(body)
	l.loopBody(loop, s.Body)
	l.place(loop.next)
	loop.Update.Start = l.here()
	l.renewCells(s.InitOrNil, Renew)
	if s.UpdateOrNil.Data != nil {
		l.effect(s.UpdateOrNil, 0)
	}
	loop.Update.End = l.here()
	l.jumpIfOpen(loop.header)
	loop.End = l.here()
}

func (l *lowerer) doWhile(loop *loopBuilder, s *js_ast.SDoWhile) {
	l.startRepeating(loop)
	l.loopBody(loop, s.Body)
	l.place(loop.next)
	l.loopTest(loop, s.Test, loop.header)
	loop.End, loop.Span.End = l.here(), max(loop.Span.End, l.endOf(loop.Cond))
}

// iteration lowers for-in, for-of and for-await.
func (l *lowerer) iteration(loop *loopBuilder, target js_ast.Stmt, subject js_ast.Expr, body js_ast.Stmt, flags Flags) {
	source := l.expr(subject)
	span := source.span
	record := l.flag(l.op1(Iterate, source.value, span), flags)
	l.startRepeating(loop)

	loop.Test.Start = l.here()
	result := l.flag(l.op1(Step, record, span), Implicit)
	if flags == Async {
		keyword := l.text.SkipTrivia(loop.Span.Start + int32(len("for")))
		result = l.flag(l.op1(Await, result, between(keyword, l.text.WordEnd(keyword))), Implicit)
	}
	more := l.newLabel()
	l.flag(l.branch(IsTruthy, l.flag(l.op2(Done, record, result, span), Implicit), loop.end, more), Implicit)
	loop.Test.End = l.here()

	// Any way out but running dry closes the iterator: `continue` stays inside it, `break` does not.
	outer, failed, broken, end := l.handler, l.newLabel(), l.newLabel(), loop.end
	if flags != Keys {
		l.pushExit(&exit{iterator: record, closes: true, closeFlags: flags | Implicit, outerHandler: outer})
		l.handler, loop.end = failed, broken
	}
	l.place(more)
	l.bindLoopTarget(target, l.flag(l.op2(Element, record, result, span), Implicit))
	l.loopBody(loop, body)
	l.place(loop.next)
	l.jumpIfOpen(loop.header)
	loop.End = l.here()
	if flags == Keys {
		return
	}

	l.popExit()
	l.handler, loop.end = outer, end
	l.place(failed)
	exception := l.flag(l.op0(Caught, span), Implicit)
	l.flag(l.op1(Close, record, span), flags|Implicit|Quiet)
	l.leave(Throw, exception, span, Implicit)
	l.place(broken)
	l.flag(l.op1(Close, record, span), flags|Implicit)
}

func (l *lowerer) bindLoopTarget(target js_ast.Stmt, element Value) {
	switch s := target.Data.(type) {
	case *js_ast.SLocal:
		l.renewCells(target, Declare)
		if s.Kind.IsUsing() {
			l.opaque("using", l.bindingSpan(s.Decls[0].Binding), element)
		}
		l.bind(s.Decls[0].Binding, element, kindOf(s))
	case *js_ast.SExpr:
		l.assignPattern(s.Value, element)
	}
}
