package interp

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/runswhen/runswhen/analysis/ir"
)

// evaluateLiteral runs the instructions that make values.
func (m *Machine) evaluateLiteral(f *frame, node ir.Node) Value {
	switch in := node.Instr(); in.Op {
	case ir.Template:
		parts := make([]Value, len(node.List()))
		for i, part := range node.List() {
			parts[i] = m.toText(f.registers[part])
		}
		return m.concat(parts...)
	case ir.Array:
		return m.arrayLiteral(f, node)
	case ir.Object:
		return m.NewObject()
	case ir.Define:
		m.define(f, node)
		return nil
	case ir.ObjectRest:
		var excluded []string
		for _, key := range node.List() {
			excluded = append(excluded, m.key(f.registers[key]))
		}
		rest := m.NewObject()
		m.copyProperties(rest, f.registers[in.A], excluded)
		return rest
	case ir.Closure:
		return m.closure(f, node.Func())
	case ir.Class:
		return m.classLiteral(f, node)
	}
	return m.constant(node)
}

// constant gives the value of a literal that has no operands.
func (m *Machine) constant(node ir.Node) Value {
	switch node.Op() {
	case ir.Null:
		return Null
	case ir.True, ir.False:
		return node.Op() == ir.True
	case ir.Number:
		return node.Number()
	case ir.String:
		if text := node.Name(); utf8.ValidString(text) {
			return text
		}
		return NewUnknown(KindString)
	case ir.BigInt:
		number := stringToNumber(strings.ReplaceAll(node.Name(), "_", ""))
		return boundedResult(KindBigInt, number, number)
	case ir.RegExp:
		literal := node.Name()
		end := strings.LastIndexByte(literal, '/')
		return m.newRegExp(literal[1:end], literal[end+1:])
	case ir.Hole:
		return absent
	}
	return nil
}

func (m *Machine) arrayLiteral(f *frame, node ir.Node) Value {
	elements, open := m.spreadList(f, node)
	array := m.NewArray(elements...)
	if node.Has(ir.Tagged) {
		m.DefineHidden(array, "raw", f.operand(node.Instr().A))
	}
	if open {
		m.Escape(array)
	}
	return array
}

// spreadList gives the values of an instruction's list. Open says that unknown ones follow them.
func (m *Machine) spreadList(f *frame, node ir.Node) (values []Value, open bool) {
	list := node.List()
	values = make([]Value, 0, len(list))
	for _, item := range list {
		value := f.registers[item]
		switch {
		case f.code.Code[item].Op == ir.Spread && !open:
			open = m.catch(givingUp, func() { values = append(values, m.collect(value)...) }).kind == givingUp
		case !open:
			values = append(values, value)
		}
		if open {
			m.Escape(filled(value))
		}
	}
	return values, open
}

// copyProperties is CopyDataProperties.
func (m *Machine) copyProperties(target *Object, source Value, excluded []string) {
	if isNullish(source) {
		return
	}
	object := m.toObject(source)
	m.eachEnumerable(object, true, func(key string) {
		if !slices.Contains(excluded, key) {
			m.Define(target, key, m.Get(object, key))
		}
	})
}

// keyOf gives the key of an instruction that has one.
func (m *Machine) keyOf(f *frame, node ir.Node) string {
	switch in := node.Instr(); {
	case in.C != ir.None:
		return m.key(f.registers[in.C])
	case in.Has(ir.Private):
		return privatePrefix + node.Name()
	}
	return node.Name()
}

func (m *Machine) define(f *frame, node ir.Node) {
	in := node.Instr()
	value := f.operand(in.B)
	target := m.Known(f.registers[in.A]).(*Object)
	switch in.Operator {
	case ir.DefineSpread:
		m.copyProperties(target, value, nil)
		return
	case ir.DefinePrototype:
		if KindsOf(value)&(KindObject|KindNull) != 0 {
			m.setPrototype(target, value)
		}
		return
	}
	inClass := node.A().Op() == ir.Class
	if inClass && !in.Has(ir.Static) {
		target = m.Get(target, "prototype").(*Object)
	}
	key := m.keyOf(f, node)
	if function, ok := value.(*Object); ok && node.B().Op() == ir.Closure {
		if in.Operator != ir.DefineField {
			function.function.home = target
		}
		if in.C != ir.None && function.function.name == "" {
			function.function.name = m.functionName(key)
		}
	}
	m.defineMember(target, key, value, in.Operator, inClass)
}

func (m *Machine) defineMember(target *Object, key string, value Value, kind ir.Operator, inClass bool) {
	added := property{key: key, value: value, flags: ordinary}
	if kind == ir.DefineGetter || kind == ir.DefineSetter {
		added = property{key: key, flags: accessor | enumerable | configurable}
		if i := target.find(key); i >= 0 && target.properties[i].flags&accessor != 0 {
			added = target.properties[i]
		}
		if kind == ir.DefineGetter {
			added.value = value
		} else {
			added.setter = value
		}
	}
	if inClass {
		added.flags &^= enumerable
	}
	m.put(target, added)
}

func (m *Machine) functionName(key string) string {
	if !isSymbolKey(key) {
		return key
	}
	description, _ := m.keyValue(key).(*Symbol).description.(string)
	return "[" + description + "]"
}

func (m *Machine) classLiteral(f *frame, node ir.Node) Value {
	in := node.Instr()
	class, ok := f.operand(in.B).(*Object)
	if !ok {
		class = m.newFunctionObject(&function{library: f.library})
	}
	proto := m.NewObject()
	made := class.function
	made.name, made.isClass, made.constructs, made.home = node.Class().Name, true, true, proto
	if made.fields, ok = f.operand(in.C).(*Object); ok {
		made.fields.function.home = proto
	}
	m.put(class, property{key: "prototype", value: proto})
	m.DefineHidden(proto, "constructor", class)
	if made.derived = in.A != ir.None; made.derived {
		m.extend(class, proto, f.registers[in.A])
	}
	return class
}

func (m *Machine) extend(class, proto *Object, parent Value) {
	if parent == Null {
		proto.proto = nil
		return
	}
	if !isUnknown(parent) && !isConstructor(parent) {
		m.throwTypeError()
	}
	if unknown, ok := parent.(*Unknown); ok {
		class.function.unknownParent = unknown
	}
	m.setPrototype(class, parent)
	m.setPrototype(proto, m.Get(parent, "prototype"))
}

// setPrototype is [[SetPrototypeOf]], for an object, null or an Unknown.
func (m *Machine) setPrototype(o *Object, proto Value) {
	if KindsOf(proto)&(KindObject|KindNull) == 0 {
		m.throwTypeError()
	}
	parent, _ := proto.(*Object)
	for ancestor := parent; ancestor != nil; ancestor = ancestor.proto {
		if m.Spend(1); ancestor == o {
			m.typeError("Cyclic __proto__ value")
		}
	}
	m.touch(o)
	o.proto, o.openEnded = parent, isUnknown(proto)
	if o.reached && parent != nil {
		m.Escape(parent)
	}
}

func (m *Machine) superOf(f *frame) Value {
	var home *Object
	if callee := f.context.callee; callee != nil {
		home = callee.function.home
		if home == nil && callee.function.code.Kind == ir.Initializer {
			home, _ = m.thisOf(f).(*Object)
		}
	}
	switch {
	case home == nil || home.openEnded:
		return NewForeign("super")
	case home.proto == nil:
		return Null
	}
	return home.proto
}

func (m *Machine) evaluateAccess(f *frame, node ir.Node) Value {
	in := node.Instr()
	target, value := f.registers[in.A], f.operand(in.B)
	if in.Has(ir.Private) || in.Op == ir.HasBrand {
		return m.accessPrivate(in.Op, target, privatePrefix+node.Name(), value)
	}
	object, isObject := target.(*Object)
	isSuper := isObject && f.code.Code[in.A].Op == ir.Super
	switch {
	case in.Op == ir.Delete:
		return m.delete(target, m.keyOf(f, node), f.code.Strict)
	case isSuper && in.Op == ir.Get:
		return m.getFrom(object, m.keyOf(f, node), m.thisOf(f))
	case isSuper:
		m.setOn(object, m.keyOf(f, node), value, m.thisOf(f))
	case in.Op == ir.Get && object == m.Global && m.isUndeclared(object, m.keyOf(f, node)):
		value, _ = m.host.Undeclared(m.keyOf(f, node))
	case in.Op == ir.Get && in.C != ir.None:
		return m.getComputed(target, f.registers[in.C])
	case in.Op == ir.Get && in.Has(ir.Pattern) && isNullish(target):
		m.throwTypeError()
	case in.Op == ir.Get:
		return m.Get(target, node.Name())
	case in.C != ir.None:
		m.assignComputed(target, f.registers[in.C], value, f.code.Strict)
	default:
		m.assign(target, node.Name(), value, f.code.Strict)
	}
	return value
}

func (m *Machine) delete(target Value, key string, strict bool) Value {
	if isUnknown(target) {
		return NewUnknown(KindBoolean)
	}
	removed := m.remove(m.toObject(target), key)
	if !removed && strict {
		m.throwTypeError()
	}
	return removed
}

// accessPrivate reads, writes or tests a private member. Private methods are kept on the prototype.
func (m *Machine) accessPrivate(op ir.Op, target Value, key string, value Value) Value {
	object, _ := m.Known(target).(*Object)
	holder, found := object, property{}
	for ; holder != nil; holder = holder.proto {
		if i := holder.find(key); i >= 0 {
			found = holder.properties[i]
			break
		}
	}
	present := holder != nil && (holder == object || found.flags&enumerable == 0)
	switch {
	case present && op == ir.HasBrand:
		return true
	case object != nil && object.escaped && (!present || holder == object):
		m.Escape(value)
		return m.changedMember(key)
	case op == ir.HasBrand:
		return false
	case !present:
		m.throwTypeError()
	case op == ir.Get && found.flags&accessor != 0:
		return m.Call(found.value, object)
	case op == ir.Get:
		return found.value
	case found.flags&accessor != 0:
		m.Call(found.setter, object, value)
	default:
		m.Define(object, key, value)
	}
	return value
}
