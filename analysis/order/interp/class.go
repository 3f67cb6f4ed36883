package interp

import "github.com/runswhen/runswhen/analysis/ir"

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
