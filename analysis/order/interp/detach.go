package interp

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Detach makes a function of the user's without running the code around it, and a receiver for it.
// Of the variables that it shares, only constants, functions and imports are known.
func (m *Machine) Detach(code *ir.Func) (callee *Object, this Value) {
	this = NewForeign("this")
	if owner := code.ThisOwner(); owner.Class != nil && owner.Kind != ir.TopLevel {
		this = m.detachedInstance(owner.Class, owner.Static)
	}
	return m.detachedClosure(code, this), this
}

func (m *Machine) detachedClosure(code *ir.Func, this Value) *Object {
	captured := make([]*Cell, len(code.Captures))
	for i, variable := range code.Slots[code.Own:] {
		captured[i] = m.DetachedCell(variable)
	}
	closure := m.newClosure(code, captured, &context{this: Cell{value: this}, newTarget: NewForeign("new.target")})
	closure.reached, closure.escaped, closure.function.detached = true, true, true
	return closure
}

// detachedInstance makes an object of which only the methods are known.
func (m *Machine) detachedInstance(class *ir.ClassInfo, static bool) *Object {
	proto := m.NewObject()
	proto.openEnded = true
	m.defineMethods(proto, class, static)
	instance := m.NewInstance(ClassObject, proto)
	instance.reached, instance.escaped = true, true
	return instance
}

// defineMethods defines a class's static methods, or its others, as far as their keys are known.
func (m *Machine) defineMethods(home *Object, class *ir.ClassInfo, static bool) {
	for _, member := range class.Node.Args() {
		code := member.B().Func()
		if code == nil || member.Has(ir.Static) != static {
			continue
		}
		var key Value = member.Name()
		if member.Has(ir.Private) {
			key = privatePrefix + member.Name()
		} else if member.C().Valid() {
			key = m.toKey(m.onlyValue([]ir.Node{member.C()}, ""))
		}
		if name, ok := key.(string); ok {
			method := m.detachedClosure(code, nil)
			method.function.home = home
			m.defineMember(home, name, method, member.Operator(), true)
		}
	}
}

// detachedClass makes a class of which the constructor, fields and methods are known. The code around it
// may have added more.
func (m *Machine) detachedClass(node ir.Node) *Object {
	closure := func(code *ir.Func) Value {
		if code == nil {
			return nil
		}
		return m.detachedClosure(code, nil)
	}
	info := node.Class()
	class, proto := m.newClass(info.Name, closure(info.Constructor), closure(info.Fields), false)
	if node.A().Valid() {
		m.extend(class, proto, m.onlyValue([]ir.Node{node.A()}, "the parent class"))
	}
	m.defineMethods(proto, info, false)
	m.defineMethods(class, info, true)
	class.reached, class.escaped, proto.openEnded = true, true, true
	return class
}

// DetachedCell gives a variable whose declaration has not been run.
func (m *Machine) DetachedCell(variable *ir.Var) *Cell {
	if m.detached[variable] != nil {
		return m.detached[variable]
	}
	cell := m.NewCell(func() Value {
		if variable.Import != nil {
			return m.host.Import(variable.Owner.File, *variable.Import)
		}
		if len(variable.Stores) == 1 {
			if value, ok := m.detachedValue(variable.Stores[0].A()); ok {
				return value
			}
		}
		return NewForeign(variable.Name)
	})
	if variable.Import == nil && (len(variable.Stores) != 1 || variable.Stores[0].Op() != ir.Init) {
		cell.reached, cell.volatile = true, true
	}
	m.detached[variable] = cell
	return cell
}

// detachedValue evaluates an expression that gives the same whenever it is run.
func (m *Machine) detachedValue(node ir.Node) (Value, bool) {
	m.Spend(4)
	switch op := node.Op(); {
	case op.IsLiteral():
		return m.constant(node), true
	case op == ir.Closure:
		return m.detachedClosure(node.Func(), NewForeign("this")), true
	case op == ir.Class && len(node.Class().Decorators) == 0:
		return m.detachedClass(node), true
	case op == ir.Load && node.Slot() < 0:
		return m.loadGlobal(node.Var(), true), node.Var().Kind == ir.Global
	case op == ir.Load:
		return m.Read(m.DetachedCell(node.Var()), node.Var().Name), true
	case op == ir.Unary:
		if operand, ok := m.detachedValue(node.A()); ok && KindsOf(operand) == KindNumber {
			return m.unary(node.Operator(), operand), true
		}
	case op == ir.Binary:
		a, okA := m.detachedValue(node.A())
		b, okB := m.detachedValue(node.B())
		if okA && okB && (KindsOf(a)|KindsOf(b))&^(KindNumber|KindString) == 0 && node.Operator() != ir.In && node.Operator() != ir.InstanceOf {
			return m.binary(node.Operator(), a, b), true
		}
	case op == ir.Get && !node.C().Valid() && !node.Has(ir.Private):
		if owner, ok := m.detachedValue(node.A()); ok && KindsOf(owner)&KindObject != 0 && !isEscaped(owner) {
			return m.Get(owner, node.Name()), true
		}
	case op == ir.Call && len(node.List()) == 1:
		return m.detachedCall(node)
	}
	return nil, false
}

// detachedCall evaluates require("x"), promisify(f), and a Symbol("x") that is made once.
func (m *Machine) detachedCall(call ir.Node) (Value, bool) {
	name := call.A().Name()
	if variable := call.A().Var(); variable != nil {
		name = variable.Name
	}
	if api := catalog.Global(name); api != nil && api.Role == catalog.Require && call.Arg(0).Op() == ir.String {
		return m.host.Import(call.Fn.File, ir.Imported{Specifier: call.Arg(0).Name()}), true
	}
	if name == "Symbol" && call.Fn.Kind == ir.TopLevel && call.Arg(0).Op() == ir.String {
		return m.newSymbol(symbolPrefix, call.Arg(0).Name()), true
	}
	if api := catalog.Module("util").Member(name); api == nil || api.Role != catalog.Promisify {
		return nil, false
	}
	callee, okCallee := m.detachedValue(call.A())
	argument, okArgument := m.detachedValue(call.Arg(0))
	if !okCallee || !okArgument || !isCallable(callee) || !isCallable(argument) || !callee.(*Object).function.library {
		return nil, false
	}
	return m.Call(callee, nil, argument), true
}

// DetachedExports gives the module.exports of a CommonJS script that has not been run.
func (m *Machine) DetachedExports(body *ir.Func, name string) Value {
	isGlobal := func(node ir.Node, name string) bool {
		return node.Op() == ir.Load && node.Var().Kind == ir.Global && node.Var().Name == name
	}
	isModuleExports := func(node ir.Node) bool { return node.Name() == "exports" && isGlobal(node.A(), "module") }
	assigned := map[string][]ir.Node{}
	var whole []ir.Node
	m.Spend(len(body.Code) / 4)
	for node := range body.All() {
		switch {
		case node.Op() != ir.Set:
		case isModuleExports(node):
			whole = append(whole, node.B())
		case isGlobal(node.A(), "exports") || isModuleExports(node.A()):
			assigned[node.Name()] = append(assigned[node.Name()], node.B())
		}
	}
	switch {
	case len(whole) == 1 && whole[0].Op() == ir.Object:
		for _, member := range whole[0].Args() {
			if member.Operator() == ir.DefineField || member.Operator() == ir.DefineMethod {
				assigned[member.Name()] = append(assigned[member.Name()], member.B())
			}
		}
	case len(whole) > 0:
		return m.onlyValue(whole, name)
	}
	exports := m.NewInstance(ClassObject, nil)
	exports.Missing = func(key string) (value Value, exists bool) {
		m.permanently(func() { value = m.onlyValue(assigned[key], printableKey(key)) })
		return value, true
	}
	return exports
}

// onlyValue gives the value of the only expression that is assigned to something, where that is known.
func (m *Machine) onlyValue(assigned []ir.Node, name string) Value {
	if len(assigned) == 1 {
		if value, ok := m.detachedValue(assigned[0]); ok {
			return value
		}
	}
	return NewForeign(name)
}
