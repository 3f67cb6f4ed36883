package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

func (m *Machine) classLiteral(f *frame, node ir.Node) Value {
	in := node.Instr()
	switch {
	case f.library:
	case !slices.Contains(m.madeClasses, node):
		m.madeClasses = append(m.madeClasses, node)
	case !slices.Contains(m.remadeClasses, node):
		m.remadeClasses = append(m.remadeClasses, node)
	}
	class, proto := m.newClass(node.Class().Name, f.operand(in.B), f.operand(in.C), f.library)
	if in.A != ir.None {
		m.extend(class, proto, f.registers[in.A])
	}
	return class
}

// newClass makes a class from the closures of its constructor and its fields, either of which may be undefined.
func (m *Machine) newClass(name string, constructor, fields Value, library bool) (class, proto *Object) {
	class, ok := constructor.(*Object)
	if !ok {
		class = m.newFunctionObject(&function{library: library})
	}
	proto = m.NewObject()
	made := class.function
	made.name, made.isClass, made.constructs, made.home = name, true, true, proto
	if made.fields, ok = fields.(*Object); ok {
		made.fields.function.home = proto
	}
	class.reached, class.escaped = false, false
	m.put(class, property{key: "prototype", value: proto})
	m.DefineHidden(proto, "constructor", class)
	return class, proto
}

func (m *Machine) extend(class, proto *Object, parent Value) {
	class.function.derived = true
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
	if (o.sealed || o.isPrototype) && parent != o.proto {
		m.outOfModel()
	}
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
	case home == nil || home.openEnded && (home.proto == nil || home.proto.shared):
		return NewForeign("super")
	case home.proto == nil:
		return Null
	}
	return home.proto
}
