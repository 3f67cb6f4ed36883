package ir

import (
	"strconv"

	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

// key is a property's key: a name, or a computed value.
type key struct {
	name     string
	computed Value
	private  bool
}

func (l *lowerer) privateKey(name *js_ast.EPrivateIdentifier) key {
	return key{name: l.nameOf(name.Ref) + ":" + strconv.Itoa(int(l.follow(name.Ref))), computed: None, private: true}
}

func (l *lowerer) keyOf(e js_ast.Expr) key {
	switch data := e.Data.(type) {
	case *js_ast.EString:
		return key{name: l.stringAt(data.Value, e.Loc.Start), computed: None}
	case *js_ast.EPrivateIdentifier:
		return l.privateKey(data)
	default:
		return key{computed: l.expr(e).value}
	}
}

func (l *lowerer) withKey(v Value, k key) Value {
	if l.code[v].C = k.computed; k.computed == None {
		l.withX(v, l.addString(k.name))
	}
	if k.private {
		l.flag(v, Private)
	}
	return v
}

// place is what can be assigned: a variable, or a property of object.
type place struct {
	variable *Var
	object   Value
	key      key
	span     syntax.Span
}

// name is what a function is called that is assigned to the place.
func (p place) name() string {
	if p.variable != nil {
		return p.variable.Name
	}
	return ""
}

func (l *lowerer) placeOf(e js_ast.Expr) place {
	switch data := e.Data.(type) {
	case *js_ast.EIdentifier:
		return place{variable: l.variable(data.Ref), span: l.wordAt(e.Loc)}
	case *js_ast.EImportIdentifier:
		return place{variable: l.variable(data.Ref), span: l.wordAt(e.Loc)}
	case *js_ast.EDot:
		return l.dot(data, l.expr(data.Target))
	case *js_ast.EIndex:
		return l.index(data, l.expr(data.Target))
	default: // esbuild has put a constant where the target was
		value := l.expr(e)
		return place{object: value.value, key: key{computed: None}, span: value.span}
	}
}

func (l *lowerer) dot(e *js_ast.EDot, object operand) place {
	start := l.text.StartWithParens(object.span, e.NameLoc.Start)
	span := between(start, max(object.span.End, l.text.WordEnd(e.NameLoc.Start)))
	return place{object: object.value, key: key{name: e.Name, computed: None}, span: span}
}

func (l *lowerer) index(e *js_ast.EIndex, object operand) place {
	span := closedBy(l.text.StartWithParens(object.span, e.Index.Loc.Start), e.CloseBracketLoc)
	k := l.keyOf(e.Index)
	if k.private {
		span.End = l.text.WordEnd(e.Index.Loc.Start)
	}
	span.End = max(span.End, object.span.End)
	return place{object: object.value, key: k, span: span}
}

func (l *lowerer) read(p place) Value {
	if p.variable != nil {
		return l.access(Load, p.variable, None, p.span)
	}
	return l.withKey(l.op1(Get, p.object, p.span), p.key)
}

func (l *lowerer) write(p place, value Value, span syntax.Span) Value {
	if p.variable != nil {
		return l.access(Store, p.variable, value, span)
	}
	return l.withKey(l.op2(Set, p.object, value, span), p.key)
}

func chainLink(e js_ast.Expr) js_ast.OptionalChain {
	switch data := e.Data.(type) {
	case *js_ast.EDot:
		return data.OptionalChain
	case *js_ast.EIndex:
		return data.OptionalChain
	case *js_ast.ECall:
		return data.OptionalChain
	default:
		return js_ast.OptionalChainNone
	}
}

// chainOf lowers e, and also gives what this would be if e were called.
func (l *lowerer) chainOf(e js_ast.Expr) (value operand, this Value) {
	if chainLink(e) == js_ast.OptionalChainNone {
		return l.link(e, NoBlock)
	}
	skipped, result := l.newLabel(), l.newJoin()
	value, this = l.link(e, skipped)
	l.arrive(&result, value.value)
	l.place(skipped)
	nothing := l.flag(l.op0(Undefined, value.span), Implicit)
	return l.operandOf(l.meet(&result, nothing, value.span)), this
}

// link lowers one step of a chain. Where a ?. finds nothing, control goes to skipped.
func (l *lowerer) link(e js_ast.Expr, skipped label) (value operand, this Value) {
	kind := chainLink(e)
	var flags Flags
	if kind != js_ast.OptionalChainNone {
		flags = Optional
	}
	var target place
	switch data := e.Data.(type) {
	case *js_ast.EDot:
		object, _ := l.linkTarget(data.Target, kind, skipped)
		target = l.dot(data, object)
	case *js_ast.EIndex:
		object, _ := l.linkTarget(data.Target, kind, skipped)
		target = l.index(data, object)
	case *js_ast.ECall:
		return l.operandOf(l.flag(l.call(data, skipped), flags)), None
	default:
		return l.expr(e), None
	}
	value, this = l.operandOf(l.flag(l.read(target), flags)), target.object
	if in := l.code[this]; in.Op == Super {
		this = l.flag(l.op0(This, in.Span), Implicit)
	}
	return value, this
}

func (l *lowerer) linkTarget(e js_ast.Expr, kind js_ast.OptionalChain, skipped label) (value operand, this Value) {
	if kind == js_ast.OptionalChainNone {
		return l.chainOf(e)
	}
	value, this = l.link(e, skipped)
	if kind == js_ast.OptionalChainStart {
		present := l.newLabel()
		l.branch(IsNullish, value.value, skipped, present)
		l.place(present)
	}
	return value, this
}

func (l *lowerer) call(e *js_ast.ECall, skipped label) Value {
	if _, ok := e.Target.Data.(*js_ast.ESuper); ok {
		mark := l.exprs(e.Args)
		return l.withList(l.op0(SuperCall, closedBy(e.Target.Loc.Start, e.CloseParenLoc)), mark)
	}
	callee, this := l.linkTarget(e.Target, e.OptionalChain, skipped)
	next := e.CloseParenLoc.Start
	if len(e.Args) > 0 {
		next = e.Args[0].Loc.Start
	}
	span := closedBy(l.text.StartWithParens(callee.span, next), e.CloseParenLoc)
	mark := l.exprs(e.Args)
	call := l.withList(l.op2(Call, callee.value, this, span), mark)
	if span.Len() == 0 { // the body of an enum or namespace
		l.flag(call, Implicit)
	}
	return call
}

func (l *lowerer) construct(e *js_ast.ENew, start int32) operand {
	callee := l.expr(e.Target)
	span := closedBy(start, e.CloseParenLoc)
	if span.Len() == 0 {
		span = l.through(start, callee)
	}
	mark := l.exprs(e.Args)
	return l.operandOf(l.withList(l.op1(New, callee.value, span), mark))
}
