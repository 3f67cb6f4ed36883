package ir

import (
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

var definitions = map[js_ast.PropertyKind]Operator{
	js_ast.PropertyMethod: DefineMethod, js_ast.PropertyGetter: DefineGetter, js_ast.PropertySetter: DefineSetter,
}

// functionName is what a function is called that is defined under the key.
func (k key) functionName() string {
	if k.private {
		name, _, _ := strings.Cut(k.name, ":")
		return name
	}
	return k.name
}

func (l *lowerer) define(object Value, k key, value operand, kind Operator, start int32) Value {
	span := l.through(min(start, value.span.Start), value)
	return l.withOperator(l.withKey(l.op2(Define, object, value.value, span), k), kind)
}

// method lowers a method, getter or setter, and defines it.
func (l *lowerer) method(object Value, k key, property *js_ast.Property) Value {
	source := &property.ValueOrNil.Data.(*js_ast.EFunction).Fn
	closure := l.function(source, Method, property.Loc.Start, k.functionName(), nil)
	return l.define(object, k, l.operandOf(closure), definitions[property.Kind], property.Loc.Start)
}

func (l *lowerer) object(properties []js_ast.Property, span syntax.Span) Value {
	object, mark := l.op0(Object, span), len(l.stack)
	for i := range properties {
		property := &properties[i]
		if property.Kind == js_ast.PropertySpread {
			l.push(l.define(object, key{computed: None}, l.expr(property.ValueOrNil), DefineSpread, property.Loc.Start))
			continue
		}
		k := l.keyOf(property.Key)
		if property.Kind.IsMethodDefinition() {
			l.push(l.method(object, k, property))
			continue
		}
		kind := DefineField
		if k.name == "__proto__" && !property.Flags.Has(js_ast.PropertyIsComputed|js_ast.PropertyWasShorthand) {
			kind = DefinePrototype
		}
		l.push(l.define(object, k, l.named(property.ValueOrNil, k.name), kind, property.Key.Loc.Start))
	}
	return l.withList(object, mark)
}

func isStatic(property *js_ast.Property) bool {
	return property.Flags.Has(js_ast.PropertyIsStatic) || property.Kind == js_ast.PropertyClassStaticBlock
}

func isField(property *js_ast.Property) bool {
	return property.Kind == js_ast.PropertyField || property.Kind == js_ast.PropertyAutoAccessor ||
		property.Kind == js_ast.PropertyClassStaticBlock
}

func isConstructor(property *js_ast.Property) bool {
	name, ok := property.Key.Data.(*js_ast.EString)
	return ok && property.Kind == js_ast.PropertyMethod && !property.Flags.Has(js_ast.PropertyIsStatic|js_ast.PropertyIsComputed) &&
		helpers.UTF16EqualsString(name.Value, "constructor")
}

// class lowers a class. Its own name, where it has one, is declared as kind.
func (l *lowerer) class(source *js_ast.Class, start int32, name string, kind VarKind) Value {
	span := closedBy(start, source.CloseBraceLoc)
	var self *Var
	if source.Name != nil {
		self = l.declareName(*source.Name, kind)
		name = self.Name
	}
	info, index := &ClassInfo{Name: name}, int32(len(l.file.Classes))
	l.file.Classes = append(l.file.Classes, info)
	defer l.enterScope(nil)()
	l.strict = true

	info.Decorators = l.decorators(source.Decorators, span)
	parent, constructor := None, None
	if source.ExtendsOrNil.Data != nil {
		parent = l.expr(source.ExtendsOrNil).value
	}
	keys := l.computedFieldKeys(source)
	for i := range source.Properties {
		if property := &source.Properties[i]; isConstructor(property) {
			constructor = l.function(&property.ValueOrNil.Data.(*js_ast.EFunction).Fn, Constructor, property.Loc.Start, name, nil)
			info.Constructor = l.member(constructor, info, false)
		}
	}
	fields := l.initializer(source, keys, false, span)
	info.Fields = l.member(fields, info, false)

	class := l.emit(Instr{Op: Class, A: parent, B: constructor, C: fields, Span: span})
	info.Node = l.node(class)
	l.withIndexedList(class, index, l.methods(source, info))
	if self != nil {
		l.access(Init, self, class, self.Span)
	}
	if statics := l.initializer(source, keys, true, span); statics != None {
		l.member(statics, info, true)
		l.flag(l.withList(l.op2(Call, statics, class, span), len(l.stack)), Implicit|Unused)
	}
	return class
}

func (l *lowerer) member(closure Value, class *ClassInfo, static bool) *Func {
	if closure == None {
		return nil
	}
	fn := l.file.Funcs[l.code[closure].X]
	fn.Class, fn.Static = class, static
	return fn
}

// methods pushes the Defines of a class's methods, and gives the mark for withList.
func (l *lowerer) methods(source *js_ast.Class, class *ClassInfo) int {
	mark := len(l.stack)
	for i := range source.Properties {
		property := &source.Properties[i]
		decorators := l.decorators(property.Decorators, l.wordAt(property.Key.Loc))
		if !property.Kind.IsMethodDefinition() || isConstructor(property) {
			continue
		}
		define := l.method(class.Node.V, l.keyOf(property.Key), property)
		l.member(l.code[define].B, class, isStatic(property)).Decorators = decorators
		if isStatic(property) {
			l.flag(define, Static)
		}
		l.push(define)
	}
	return mark
}

func (l *lowerer) decorators(list []js_ast.Decorator, span syntax.Span) []Node {
	var nodes []Node
	for _, decorator := range list {
		value := l.expr(decorator.Value).value
		l.opaque(Decoration, span, value)
		nodes = append(nodes, l.node(value))
	}
	return nodes
}

// computedFieldKeys evaluates the keys of `[key] = value` fields, once for the class, into variables of their own.
func (l *lowerer) computedFieldKeys(source *js_ast.Class) map[*js_ast.Property]*Var {
	var keys map[*js_ast.Property]*Var
	for i := range source.Properties {
		if property := &source.Properties[i]; isField(property) && property.Flags.Has(js_ast.PropertyIsComputed) {
			if keys == nil {
				keys = map[*js_ast.Property]*Var{}
			}
			computed := l.expr(property.Key)
			keys[property] = l.declare(l.newVar("[key]"), Const, computed.span)
			l.access(Declare, keys[property], None, computed.span)
			l.flag(l.access(Init, keys[property], computed.value, computed.span), Implicit)
		}
	}
	return keys
}

// initializer makes the function that sets a class's instance or static fields. It is None where there are none.
func (l *lowerer) initializer(source *js_ast.Class, keys map[*js_ast.Property]*Var, static bool, span syntax.Span) Value {
	belongs := func(property *js_ast.Property) bool { return isField(property) && isStatic(property) == static }
	if !slices.ContainsFunc(source.Properties, func(property js_ast.Property) bool { return belongs(&property) }) {
		return None
	}
	fn := l.enter(Initializer)
	fn.Span, fn.Body = span, span
	for i := range source.Properties {
		switch property := &source.Properties[i]; {
		case !belongs(property):
		case property.ClassStaticBlock != nil:
			l.statements(property.ClassStaticBlock.Block.Stmts)
		default:
			l.field(property, keys[property])
		}
	}
	return l.flag(l.exitFunc(), Implicit)
}

func (l *lowerer) field(property *js_ast.Property, computed *Var) {
	span := between(property.Key.Loc.Start, l.text.LiteralEnd(property.Key.Loc.Start))
	this := l.flag(l.op0(This, span), Implicit)
	var k key
	if computed != nil {
		k.computed = l.flag(l.access(Load, computed, None, span), Implicit)
	} else {
		k = l.keyOf(property.Key)
	}
	var value operand
	if property.InitializerOrNil.Data != nil {
		value = l.named(property.InitializerOrNil, k.functionName())
	} else {
		value = l.operandOf(l.flag(l.op0(Undefined, span), Implicit))
	}
	l.define(this, k, value, DefineField, span.Start)
}

// Decoration is the Name of the Opaque that a decorator is given to.
const Decoration = "a decorator"
