package ir

import (
	"slices"

	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

// statements lowers a scope's statements.
func (l *lowerer) statements(list []js_ast.Stmt) {
	l.hoist(list)
	l.inOrder(list)
}

func (l *lowerer) inOrder(list []js_ast.Stmt) {
	for i, statement := range list {
		l.statement(statement)
		// `await using file = …` waits for the disposal on every way out of its scope.
		if local, ok := statement.Data.(*js_ast.SLocal); ok && local.Kind == js_ast.LocalAwaitUsing {
			keyword := l.wordAt(statement.Loc)
			l.protect(keyword, func() { l.inOrder(list[i+1:]) }, func() {
				l.flag(l.op1(Await, l.flag(l.opaque(Disposal, keyword), Implicit), keyword), Implicit)
			})
			return
		}
	}
}

// Disposal is the Name of the Opaque that an `await using` waits for at the end of its scope.
const Disposal = "await using"

// hoist does what happens on entering a scope. Outside loops a scope is entered once, and needs no new cells.
func (l *lowerer) hoist(list []js_ast.Stmt) {
	for _, statement := range list {
		if l.inLoop {
			l.renewCells(statement, Declare)
		} else if l.topLevel {
			l.moduleStatement(statement)
		}
	}
	for _, statement := range list {
		switch s := statement.Data.(type) {
		case *js_ast.SFunction:
			l.functionDeclaration(s, l.variable(s.Fn.Name.Ref), statement.Loc.Start)
		case *js_ast.SExportDefault:
			if function, ok := s.Value.Data.(*js_ast.SFunction); ok {
				l.functionDeclaration(function, l.defaultVar(s), s.Value.Loc.Start)
			}
		}
	}
}

// renewCells emits op for each variable that a statement declares for its own block.
func (l *lowerer) renewCells(statement js_ast.Stmt, op Op) {
	renew := func(variable *Var, span syntax.Span) { l.flag(l.access(op, variable, None, span), Implicit) }
	switch s := statement.Data.(type) {
	case *js_ast.SLocal:
		for _, declaration := range s.Decls {
			if s.Kind != js_ast.LocalVar {
				l.eachName(declaration.Binding, renew)
			}
		}
	case *js_ast.SClass:
		renew(l.variable(s.Class.Name.Ref), l.wordAt(s.Class.Name.Loc))
	case *js_ast.SFunction:
		renew(l.variable(s.Fn.Name.Ref), l.wordAt(s.Fn.Name.Loc))
	}
}

func (l *lowerer) functionDeclaration(s *js_ast.SFunction, variable *Var, start int32) {
	span := between(start, l.text.WordEnd(start))
	if s.Fn.Name != nil {
		span = l.wordAt(s.Fn.Name.Loc)
	}
	l.declare(variable, Function, span)
	l.access(Init, variable, l.function(&s.Fn, Ordinary, start, variable.Name, nil), span)
}

func (l *lowerer) block(list []js_ast.Stmt) {
	topLevel := l.topLevel
	l.topLevel = false
	l.statements(list)
	l.topLevel = topLevel
}

// statement lowers a statement, and gives its end where it is one that can be the body of a loop.
func (l *lowerer) statement(statement js_ast.Stmt) int32 {
	start, labels := statement.Loc.Start, l.pending
	l.pending = nil
	switch s := statement.Data.(type) {
	case *js_ast.SExpr:
		return l.endOf(l.effect(s.Value, 0))
	case *js_ast.SLocal:
		return l.declarations(s)
	case *js_ast.SBlock:
		l.block(s.Stmts)
		return closedBy(start, s.CloseBraceLoc).End
	case *js_ast.SIf:
		return l.ifStatement(s)
	case *js_ast.SReturn:
		return l.returnStatement(s, l.wordAt(statement.Loc))
	case *js_ast.SThrow:
		value := l.expr(s.Value)
		l.leave(Throw, value.value, l.through(start, value), 0)
		return l.endOf(value.span)
	case *js_ast.SWhile, *js_ast.SDoWhile, *js_ast.SFor, *js_ast.SForIn, *js_ast.SForOf:
		return l.loop(statement, labels)
	case *js_ast.SBreak:
		return l.breakOrContinue(s.Label, false, l.wordAt(statement.Loc))
	case *js_ast.SContinue:
		return l.breakOrContinue(s.Label, true, l.wordAt(statement.Loc))
	case *js_ast.SLabel:
		return l.labelled(s, labels)
	case *js_ast.SSwitch:
		return l.switchStatement(s)
	case *js_ast.STry:
		return l.tryStatement(s, start)
	case *js_ast.SClass:
		return l.code[l.class(&s.Class, start, "", Let)].Span.End
	case *js_ast.SExportDefault:
		l.exportDefault(s)
	case *js_ast.SWith:
		l.opaque("with", l.wordAt(statement.Loc), l.expr(s.Value).value)
		return l.statement(s.Body)
	}
	return l.text.StatementEnd(l.text.WordEnd(start))
}

// endOf is the end of the statement whose last expression is at span.
func (l *lowerer) endOf(span syntax.Span) int32 {
	return l.text.StatementEnd(l.text.WithParens(span).End)
}

func kindOf(s *js_ast.SLocal) VarKind {
	switch s.Kind {
	case js_ast.LocalVar:
		return Hoisted
	case js_ast.LocalLet:
		return Let
	default:
		return Const
	}
}

func (l *lowerer) declarations(s *js_ast.SLocal) int32 {
	var last syntax.Span
	for _, declaration := range s.Decls {
		binding := declaration.Binding
		last = l.bindingSpan(binding)
		// `catch (e) { var e }` has two variables, which esbuild gives one symbol.
		if name := l.bindingName(binding); s.Kind == js_ast.LocalVar && name != "" && slices.Contains(l.caught, name) {
			l.opaque("var "+name, last)
		}
		switch {
		case declaration.ValueOrNil.Data != nil:
			value := l.named(declaration.ValueOrNil, l.bindingName(binding))
			if s.Kind.IsUsing() {
				l.opaque("using", last, value.value)
			}
			l.bind(binding, value.value, kindOf(s))
			last = value.span
		case s.Kind == js_ast.LocalVar:
			l.eachName(binding, func(variable *Var, span syntax.Span) { l.declare(variable, Hoisted, span) })
		default:
			l.bind(binding, l.flag(l.op0(Undefined, last), Implicit), Let)
		}
	}
	return l.endOf(last)
}

func (l *lowerer) ifStatement(s *js_ast.SIf) int32 {
	yes, no := l.newLabel(), l.newLabel()
	l.condition(s.Test, yes, no)
	l.place(yes)
	end := l.statement(s.Yes)
	if s.NoOrNil.Data == nil {
		l.place(no)
		return end
	}
	after := l.newLabel()
	l.jumpIfOpen(after)
	l.place(no)
	end = l.statement(s.NoOrNil)
	l.place(after)
	return end
}

func (l *lowerer) returnStatement(s *js_ast.SReturn, span syntax.Span) int32 {
	var value Value
	if s.ValueOrNil.Data == nil {
		value = l.flag(l.op0(Undefined, span), Implicit)
	} else {
		given := l.expr(s.ValueOrNil)
		span = l.through(span.Start, given)
		value = l.awaitInAsyncGenerator(given.value, span)
	}
	l.unwind(completion{value: value, span: span})
	return l.text.StatementEnd(span.End)
}

func (l *lowerer) switchStatement(s *js_ast.SSwitch) int32 {
	subject := l.expr(s.Test)
	topLevel := l.topLevel
	l.topLevel = false
	for _, clause := range s.Cases {
		l.hoist(clause.Body)
	}
	end := l.newLabel()
	bodies, otherwise := make([]label, len(s.Cases)), end
	for i, clause := range s.Cases {
		if bodies[i] = l.newLabel(); clause.ValueOrNil.Data == nil {
			otherwise = bodies[i]
			continue
		}
		value, next := l.expr(clause.ValueOrNil), l.newLabel()
		matches := l.withOperator(l.op2(Binary, subject.value, value.value, value.span), StrictEqual)
		l.branch(IsTruthy, l.flag(matches, Implicit), bodies[i], next)
		l.place(next)
	}
	l.jumpIfOpen(otherwise)
	l.pushExit(&exit{breakTo: end, continueTo: NoBlock, breakable: true})
	for i, clause := range s.Cases {
		l.place(bodies[i])
		for _, statement := range clause.Body {
			l.statement(statement)
		}
	}
	l.popExit()
	l.place(end)
	l.topLevel = topLevel
	return s.CloseBraceLoc.Start + 1
}
