package ir

import (
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"github.com/runswhen/runswhen/internal/syntax"
)

// esbuild has two trees for destructuring: bindings in declarations, and expressions in assignments.
// Both are lowered through patternPart.
type patternPart struct {
	key      js_ast.Expr // in an object pattern
	fallback js_ast.Expr
	rest     bool
	name     string
	span     syntax.Span
	bind     func(Value) // nil for a gap
}

func (l *lowerer) withDefault(value Value, fallback js_ast.Expr, name string) Value {
	if fallback.Data == nil {
		return value
	}
	result, missing, given := l.newJoin(), l.newLabel(), l.newLabel()
	l.flag(l.branch(IsUndefined, value, missing, given), Implicit)
	l.place(given)
	l.arrive(&result, value)
	l.place(missing)
	return l.flag(l.meet(&result, l.named(fallback, name).value, l.code[value].Span), Implicit)
}

func (l *lowerer) destructureArray(source Value, parts []patternPart, span syntax.Span) {
	record := l.flag(l.op1(Iterate, source, span), Pattern)
	for i, part := range parts {
		value := l.withX(l.op1(Take, record, part.span), int32(i))
		if part.rest {
			l.flag(value, Rest)
		}
		if part.bind != nil {
			part.bind(l.withDefault(value, part.fallback, part.name))
		}
	}
	l.flag(l.op1(Close, record, span), Implicit)
}

func (l *lowerer) destructureObject(source Value, parts []patternPart) {
	hasRest, mark := len(parts) > 0 && parts[len(parts)-1].rest, len(l.stack)
	if len(parts) == 0 {
		// `const {} = null` throws, although it reads nothing.
		l.flag(l.withList(l.op1(ObjectRest, source, l.code[source].Span), mark), Implicit)
	}
	for _, part := range parts {
		if part.rest {
			part.bind(l.withList(l.op1(ObjectRest, source, part.span), mark))
			break
		}
		k := l.keyOf(part.key)
		if hasRest && k.computed != None {
			l.push(k.computed)
		} else if hasRest {
			l.push(l.flag(l.literal(String, k.name, part.span), Implicit))
		}
		value := l.flag(l.read(place{object: source, key: k, span: part.span}), Pattern)
		part.bind(l.withDefault(value, part.fallback, part.name))
	}
}

func (l *lowerer) bindingName(binding js_ast.Binding) string {
	if name, ok := binding.Data.(*js_ast.BIdentifier); ok {
		return l.nameOf(name.Ref)
	}
	return ""
}

func (l *lowerer) bindingSpan(binding js_ast.Binding) syntax.Span {
	switch data := binding.Data.(type) {
	case *js_ast.BArray:
		return closedBy(binding.Loc.Start, data.CloseBracketLoc)
	case *js_ast.BObject:
		return closedBy(binding.Loc.Start, data.CloseBraceLoc)
	default:
		return l.wordAt(binding.Loc)
	}
}

// eachName calls visit with every variable that a binding declares.
func (l *lowerer) eachName(binding js_ast.Binding, visit func(*Var, syntax.Span)) {
	js_ast.ForEachIdentifierBinding(binding, func(loc logger.Loc, name *js_ast.BIdentifier) {
		visit(l.variable(name.Ref), l.wordAt(loc))
	})
}

// bind declares the names of a binding and initializes them from value.
func (l *lowerer) bind(binding js_ast.Binding, value Value, kind VarKind) {
	span := l.bindingSpan(binding)
	part := func(inner js_ast.Binding, fallback js_ast.Expr, rest bool) patternPart {
		result := patternPart{fallback: fallback, rest: rest, name: l.bindingName(inner), span: l.bindingSpan(inner)}
		if _, isGap := inner.Data.(*js_ast.BMissing); !isGap {
			result.bind = func(v Value) { l.bind(inner, v, kind) }
		}
		return result
	}
	switch data := binding.Data.(type) {
	case *js_ast.BIdentifier:
		l.access(Init, l.declare(l.variable(data.Ref), kind, span), value, span)
	case *js_ast.BArray:
		parts := make([]patternPart, len(data.Items))
		for i, item := range data.Items {
			parts[i] = part(item.Binding, item.DefaultValueOrNil, data.HasSpread && i == len(parts)-1)
		}
		l.destructureArray(value, parts, span)
	case *js_ast.BObject:
		parts := make([]patternPart, len(data.Properties))
		for i, property := range data.Properties {
			parts[i] = part(property.Value, property.DefaultValueOrNil, property.IsSpread)
			parts[i].key = property.Key
		}
		l.destructureObject(value, parts)
	}
}

func isPattern(e js_ast.Expr) bool {
	switch e.Data.(type) {
	case *js_ast.EArray, *js_ast.EObject:
		return true
	default:
		return false
	}
}

// assignPattern assigns value to a pattern, a variable or a property.
func (l *lowerer) assignPattern(target js_ast.Expr, value Value) {
	switch data := target.Data.(type) {
	case *js_ast.EArray:
		parts := make([]patternPart, len(data.Items))
		for i, item := range data.Items {
			parts[i] = l.assignedPart(item)
		}
		l.destructureArray(value, parts, closedBy(target.Loc.Start, data.CloseBracketLoc))
	case *js_ast.EObject:
		parts := make([]patternPart, len(data.Properties))
		for i, property := range data.Properties {
			parts[i] = l.assignedPart(property.ValueOrNil)
			parts[i].key, parts[i].rest = property.Key, property.Kind == js_ast.PropertySpread
			if property.InitializerOrNil.Data != nil {
				parts[i].fallback = property.InitializerOrNil
			}
		}
		l.destructureObject(value, parts)
	default:
		to := l.placeOf(target)
		l.write(to, value, to.span)
	}
}

func (l *lowerer) assignedPart(target js_ast.Expr) patternPart {
	part := patternPart{span: l.wordAt(target.Loc)}
	switch data := target.Data.(type) {
	case *js_ast.EMissing:
		return part
	case *js_ast.ESpread:
		target, part.rest = data.Value, true
	case *js_ast.EBinary:
		target, part.fallback = data.Left, data.Right
	}
	if name, ok := target.Data.(*js_ast.EIdentifier); ok {
		part.name = l.nameOf(name.Ref)
	}
	part.bind = func(v Value) { l.assignPattern(target, v) }
	return part
}
