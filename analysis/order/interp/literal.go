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
		if isNullish(f.registers[in.A]) {
			m.throwTypeError()
		}
		if in.Has(ir.Implicit) {
			return nil // `const {} = value` makes only that check
		}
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
	if node.Has(ir.Tagged) {
		return m.templateObject(node, elements, f.operand(node.Instr().A))
	}
	array := m.NewArray(elements...)
	if open {
		m.Escape(array)
	}
	return array
}

// templateObject is GetTemplateObject: a tag gets the same array each time that one template is evaluated.
func (m *Machine) templateObject(node ir.Node, parts []Value, raw Value) *Object {
	if m.templates[node] == nil {
		m.permanently(func() {
			m.templates[node] = m.NewArray(parts...)
			m.DefineHidden(m.templates[node], "raw", raw)
			m.restrict(m.templates[node], configurable|writable)
			if list, ok := raw.(*Object); ok {
				m.restrict(list, configurable|writable)
			}
		})
	}
	return m.templates[node]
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

var accessorPrefixes = map[ir.Operator]string{ir.DefineGetter: "get ", ir.DefineSetter: "set "}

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
		function.function.name = accessorPrefixes[in.Operator] + function.function.name
	}
	if class, ok := value.(*Object); ok && node.B().Op() == ir.Class && in.C != ir.None {
		if name, _ := m.stored(class, "name"); name.value == "" {
			class.function.name = m.functionName(key)
			m.put(class, property{key: "name", value: class.function.name, flags: configurable})
		}
	}
	if f.library {
		m.checkMember(f, in.Op, target, key)
	} else if at := target.find(key); target.sealed && !isPrivateKey(key) ||
		at >= 0 && (target.properties[at].flags&configurable == 0 || isPrivateKey(key) && in.Operator == ir.DefineField) {
		m.throwTypeError()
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
	description, ok := m.keyValue(key).(*Symbol).description.(string)
	if !ok {
		return ""
	}
	return "[" + description + "]"
}
