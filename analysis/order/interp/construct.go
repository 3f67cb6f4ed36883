package interp

// construct is [[Construct]] for a function or class written in JavaScript.
func (m *Machine) construct(callee *Object, call Call) Value {
	target := callee.function
	call.This = absent
	if !target.derived {
		call.This = m.instanceFor(call.NewTarget, ClassObject, objectPrototype)
		m.setFields(target, call.This)
	}
	if target.code == nil {
		if !target.derived {
			return call.This
		}
		return m.callSuper(&context{this: Cell{value: absent}, newTarget: call.NewTarget, callee: callee}, call)
	}
	f := m.frameFor(callee, call)
	result := m.start(f)
	if m.Decide(hasKind(result, KindObject)) {
		return result
	}
	if target.derived && KindsOf(result)&KindUndefined == 0 {
		m.typeError("Derived constructors may only return object or undefined")
	}
	return m.thisOf(f)
}

// instanceFor is OrdinaryCreateFromConstructor.
func (m *Machine) instanceFor(newTarget Value, class Class, fallback intrinsic, slots ...Value) *Object {
	instance := m.NewInstance(class, m.intrinsic(fallback), slots...)
	if newTarget != nil {
		if proto := m.Get(newTarget, "prototype"); KindsOf(proto)&KindObject != 0 {
			m.setPrototype(instance, proto)
		}
	}
	return instance
}

// setFields is InitializeInstanceElements. The library's instances find their private methods on the prototype.
func (m *Machine) setFields(class *function, instance Value) {
	if object, ok := instance.(*Object); ok && class.isClass && !class.library {
		for _, method := range class.home.properties {
			if !isPrivateKey(method.key) {
				continue
			}
			if object.find(method.key) >= 0 {
				m.outOfModel() // the parent returned an object that has been here before
			}
			m.put(object, method)
		}
	}
	if class.fields != nil {
		m.Call(class.fields, instance)
	}
}

func (m *Machine) callSuper(around *context, call Call) Value {
	if around.callee == nil || !around.callee.function.isClass {
		m.Apply(NewForeign("super"), call)
		return around.this.value
	}
	class := around.callee.function
	call.NewTarget = around.newTarget
	var instance Value
	if class.unknownParent != nil {
		instance = m.instanceFor(call.NewTarget, ClassObject, objectPrototype)
		m.Apply(class.unknownParent, Call{This: instance, Args: call.Args, Open: call.Open})
		m.Escape(instance)
	} else {
		instance = m.Apply(around.callee.proto, call)
	}
	if around.this.value != absent {
		m.ThrowError("ReferenceError", "Super constructor may only be called once")
	}
	m.write(&around.this, instance)
	m.setFields(class, instance)
	return instance
}
