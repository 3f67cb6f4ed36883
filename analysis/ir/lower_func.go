package ir

import (
	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

// named lowers e, and gives name to a function or class that has none of its own.
func (l *lowerer) named(e js_ast.Expr, name string) operand {
	switch data := e.Data.(type) {
	case *js_ast.EAnnotation: // esbuild marks a class that has no effects
		return l.named(data.Value, name)
	case *js_ast.EArrow:
		return l.operandOf(l.arrow(data, e.Loc.Start, name))
	case *js_ast.EFunction:
		return l.operandOf(l.function(&data.Fn, Ordinary, e.Loc.Start, name, data.Fn.Name))
	case *js_ast.EClass:
		return l.operandOf(l.class(&data.Class, e.Loc.Start, name, Const))
	default:
		return l.expr(e)
	}
}

// function lowers anything but an arrow. self is the name that a function expression has for itself.
func (l *lowerer) function(source *js_ast.Fn, kind FuncKind, start int32, name string, self *ast.LocRef) Value {
	defer l.enterScope(source.Body.Block.Stmts)()
	fn := l.enter(kind)
	fn.Name, fn.Async, fn.Generator = name, source.IsAsync, source.IsGenerator
	fn.Body = closedBy(source.Body.Loc.Start, source.Body.Block.CloseBraceLoc)
	fn.Span = between(min(start, fn.Body.Start), fn.Body.End)
	head := between(fn.Span.Start, fn.Body.Start)
	if self != nil {
		fn.Name = l.nameOf(self.Ref)
		l.initIfUsed(self.Ref, Const, Callee, l.wordAt(self.Loc))
	}
	l.initIfUsed(source.ArgumentsRef, Parameter, Arguments, head)
	l.parameters(source.Args, source.HasRestArg)
	if fn.Generator {
		l.flag(l.op0(Start, head), Implicit)
	}
	l.statements(source.Body.Block.Stmts)
	return l.exitFunc()
}

func (l *lowerer) initIfUsed(ref ast.Ref, kind VarKind, op Op, span syntax.Span) {
	if ref != ast.InvalidRef && l.tree.Symbols[ref.InnerIndex].UseCountEstimate > 0 {
		value := l.flag(l.op0(op, span), Implicit)
		l.flag(l.access(Init, l.declare(l.variable(ref), kind, span), value, span), Implicit)
	}
}

func (l *lowerer) arrow(source *js_ast.EArrow, start int32, name string) Value {
	body := source.Body.Block.Stmts
	defer l.enterScope(body)()
	fn := l.enter(Arrow)
	fn.Name, fn.Async = name, source.IsAsync
	l.parameters(source.Args, source.HasRestArg)
	if result := conciseBody(source); result.Data != nil {
		value := l.expr(result)
		fn.Concise, fn.Body = true, l.text.WithParens(value.span)
		l.leave(Return, value.value, value.span, 0)
	} else {
		fn.Body = closedBy(source.Body.Loc.Start, source.Body.Block.CloseBraceLoc)
		l.statements(body)
	}
	fn.Span = between(min(start, fn.Body.Start), fn.Body.End)
	return l.exitFunc()
}

func conciseBody(arrow *js_ast.EArrow) js_ast.Expr {
	if body := arrow.Body.Block.Stmts; arrow.PreferExpr && len(body) == 1 {
		if result, ok := body[0].Data.(*js_ast.SReturn); ok {
			return result.ValueOrNil
		}
	}
	return js_ast.Expr{}
}

// enterScope starts a function's or class's scope, with its directives, and gives what ends it.
func (l *lowerer) enterScope(body []js_ast.Stmt) func() {
	strict, topLevel := l.strict, l.topLevel
	l.topLevel = false
	for _, statement := range body {
		directive, ok := statement.Data.(*js_ast.SDirective)
		if !ok {
			break
		}
		l.strict = l.strict || helpers.UTF16EqualsString(directive.Value, "use strict")
	}
	return func() { l.strict, l.topLevel = strict, topLevel }
}

func (l *lowerer) parameters(args []js_ast.Arg, hasRest bool) {
	fn := l.fn
	fn.Params = make([]Param, len(args))
	for i, arg := range args {
		param := &fn.Params[i]
		param.Value = l.withX(l.op0(Argument, l.bindingSpan(arg.Binding)), int32(i))
		if param.Rest = hasRest && i == len(args)-1; param.Rest {
			l.flag(param.Value, Rest)
		} else if arg.DefaultOrNil.Data == nil && fn.Length == i {
			fn.Length++
		}
		if name, ok := arg.Binding.Data.(*js_ast.BIdentifier); ok {
			param.Var = l.variable(name.Ref)
		}
		l.bind(arg.Binding, l.withDefault(param.Value, arg.DefaultOrNil, l.bindingName(arg.Binding)), Parameter)
	}
}
