package interp

import "github.com/runswhen/runswhen/analysis/ir"

func (m *Machine) evaluateAccess(f *frame, node ir.Node) Value {
	in := node.Instr()
	target, value := f.registers[in.A], f.operand(in.B)
	if in.Has(ir.Private) || in.Op == ir.HasBrand {
		m.checkPrivateName(node)
		return m.accessPrivate(in.Op, target, privatePrefix+node.Name(), value)
	}
	object, isObject := target.(*Object)
	isSuper := isObject && f.code.Code[in.A].Op == ir.Super
	if in.C == ir.None {
		m.checkMember(f, in.Op, target, node.Name())
	}
	switch {
	case in.Op == ir.Delete && f.code.Code[in.A].Op == ir.Super:
		m.outOfModel()
	case in.Op == ir.Delete:
		return m.delete(target, m.keyOf(f, node), f.code.Strict)
	case isSuper && in.Op == ir.Get:
		return m.getFrom(object, m.keyOf(f, node), m.thisOf(f))
	case isSuper:
		if !m.setOn(object, m.keyOf(f, node), value, m.thisOf(f)) && f.code.Strict {
			m.throwTypeError()
		}
	case in.Op == ir.Get && object == m.Global && m.isUndeclared(object, m.keyOf(f, node)):
		value, _ = m.host.Undeclared(m.keyOf(f, node))
	case in.Op == ir.Get && in.C != ir.None:
		return m.getComputed(target, f.registers[in.C])
	case in.Op == ir.Get && in.Has(ir.Pattern) && isNullish(target):
		m.throwTypeError()
	case in.Op == ir.Get:
		if value = m.Get(target, node.Name()); value == nil && isObject && !f.library && m.mayLack(object, node, node.Name()) {
			return m.changedMember(node.Name())
		}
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

// checkPrivateName stops inside a class that was made twice. Each has private names of its own, which are not told apart.
func (m *Machine) checkPrivateName(use ir.Node) {
	for _, class := range m.remadeClasses {
		if class.Fn.File == use.Fn.File && class.Span().Covers(use.Span()) {
			m.outOfModel()
		}
	}
}

// accessPrivate reads, writes or tests a private member. A subclass does not inherit static ones.
func (m *Machine) accessPrivate(op ir.Op, target Value, key string, value Value) Value {
	object, _ := m.Known(target).(*Object)
	holder, found := object, property{}
	for ; holder != nil; holder = holder.proto {
		if i := holder.find(key); i >= 0 {
			found = holder.properties[i]
			break
		}
	}
	isMethod := holder != nil && found.flags&enumerable == 0
	present := holder != nil && (holder == object || isMethod && holder.function == nil)
	switch {
	case present && isMethod && m.InUserCode() && !object.escaped && !object.openEnded && holder.function == nil &&
		(holder != object || object.find("constructor") >= 0):
		m.outOfModel() // it is a prototype, or an heir that no constructor has made
	case present && op == ir.HasBrand:
		return true
	case object != nil && object.escaped && (!present || holder == object && (!isMethod || object.function != nil)):
		m.Escape(value)
		return m.changedMember(key)
	case op == ir.HasBrand && object != nil:
		return false
	case !present && object != nil && object.class == ClassProxy:
		m.outOfModel()
	case !present:
		m.throwTypeError()
	case op == ir.Get && found.flags&accessor != 0:
		return m.Call(found.value, object)
	case op == ir.Get:
		return found.value
	case found.flags&accessor != 0:
		m.Call(found.setter, object, value)
	case holder != object || found.flags&enumerable == 0:
		m.throwTypeError() // it is a method
	default:
		m.Define(object, key, value)
	}
	return value
}
