package interp

import (
	"slices"
	"strings"
)

func (t members) addReflect() {
	target := func(m *Machine, c Call) *Object { return m.requireObject(c.Arg(0)) }
	receiver := func(c Call, index int) Value {
		if index < len(c.Args) {
			return c.Args[index]
		}
		return c.Arg(0)
	}
	t.method("apply", func(m *Machine, c Call) Value {
		return m.Apply(c.Arg(0), m.callWith(c.Arg(1), m.requireList(c.Arg(2))))
	})
	t.method("construct", func(m *Machine, c Call) Value {
		call := m.callWith(nil, m.requireList(c.Arg(1)))
		if call.NewTarget = receiver(c, 2); !isConstructor(m.Known(call.NewTarget)) {
			m.throwTypeError()
		}
		// When a built-in reads the prototype, among its other steps, is not modelled.
		if found, _ := m.stored(call.NewTarget.(*Object), "prototype"); found.flags&accessor != 0 {
			m.outOfModel()
		}
		return m.Apply(c.Arg(0), call)
	})
	t.method("get", func(m *Machine, c Call) Value { return m.getFrom(target(m, c), m.key(c.Arg(1)), receiver(c, 2)) })
	t.method("set", func(m *Machine, c Call) Value {
		return m.setOn(target(m, c), m.key(c.Arg(1)), c.Arg(2), receiver(c, 3))
	})
	t.method("has", func(m *Machine, c Call) Value { return m.Has(target(m, c), m.key(c.Arg(1))) })
	t.method("deleteProperty", func(m *Machine, c Call) Value { return m.remove(m.known(target(m, c)), m.key(c.Arg(1))) })
	t.method("defineProperty", func(m *Machine, c Call) Value {
		return m.defineOwn(target(m, c), m.key(c.Arg(1)), c.Arg(2))
	})
	t.method("ownKeys", func(m *Machine, c Call) Value { return m.keyList(target(m, c), KindAny) })
	t.method("getOwnPropertyDescriptor", func(m *Machine, c Call) Value {
		target(m, c)
		return getOwnPropertyDescriptor(m, c)
	})
	t.method("getPrototypeOf", func(m *Machine, c Call) Value { return m.prototypeValue(target(m, c)) })
	t.method("setPrototypeOf", func(m *Machine, c Call) Value {
		object := target(m, c).ProxyTarget()
		if _, threw := m.Try(func() { m.setPrototype(object, c.Arg(1)) }); threw {
			m.outOfModel() // for a cycle it gives false, where Object's throws
		}
		return true
	})
	t.unmodelled("isExtensible preventExtensions", KindBoolean, anyEffect)
	t.tag("Reflect")
}

// The slots of a proxy.
const (
	proxyTarget = iota
	proxyHandler
)

// proxyConstructor makes Proxy. A proxy of a function, or with a trap that is not modelled, is Unknown.
func proxyConstructor(m *Machine) Value {
	class := m.NewFunction("Proxy", func(m *Machine, c Call) Value {
		target, handler := m.requireObject(c.Arg(0)), m.known(m.requireObject(c.Arg(1)))
		if target.function != nil {
			m.GiveUp()
		}
		for trap := range strings.FieldsSeq("getPrototypeOf setPrototypeOf isExtensible preventExtensions defineProperty") {
			if m.InUserCode() && m.Has(handler, trap) != false {
				m.GiveUp()
			}
		}
		if c.NewTarget == nil || (target.class == ClassProxy || handler.class == ClassProxy) && m.InUserCode() {
			m.outOfModel()
		}
		proxy := m.NewInstance(ClassProxy, nil, target, handler)
		proxy.byHost = !m.InUserCode()
		return proxy
	})
	class.function.constructs, class.members = true, members{}
	class.members.unmodelled("revocable", KindPlain, anyEffect)
	return class
}

// ProxyTarget gives the object behind any proxies.
func (o *Object) ProxyTarget() *Object {
	for o.class == ClassProxy {
		o = o.slots[proxyTarget].(*Object)
	}
	return o
}

// trap calls a proxy's trap, with the target before args. It is false if there is no such trap.
func (m *Machine) trap(proxy *Object, name string, args ...Value) (result Value, target *Object, trapped bool) {
	m.Spend(50)
	handler := proxy.slots[proxyHandler]
	target = proxy.slots[proxyTarget].(*Object)
	method := m.Get(handler, name)
	if isNullish(method) {
		return nil, target, false
	}
	result = m.Call(method, handler, append([]Value{target}, args...)...)
	// A real engine checks that a trap tells the truth about what cannot change.
	isFixed := func(each property) bool { return each.flags&configurable == 0 }
	if !proxy.byHost && (target.sealed || target.escaped && name != "get" && name != "set" || slices.ContainsFunc(target.properties, isFixed) || target.isList() && name != "get" && name != "set") {
		m.outOfModel()
	}
	return result, target, true
}

func (m *Machine) proxyGet(proxy *Object, key string, receiver Value) Value {
	result, target, trapped := m.trap(proxy, "get", m.keyValue(key), receiver)
	if !trapped {
		return m.getFrom(target, key, receiver)
	}
	return result
}

func (m *Machine) proxySet(proxy *Object, key string, value, receiver Value) bool {
	result, target, trapped := m.trap(proxy, "set", m.keyValue(key), value, receiver)
	if !trapped {
		return m.setOn(target, key, value, receiver)
	}
	return truthOf(result) != falsy
}

func (m *Machine) proxyHas(proxy *Object, key string) Value {
	result, target, trapped := m.trap(proxy, "has", m.keyValue(key))
	if !trapped {
		return m.Has(target, key)
	}
	return toBoolean(result)
}

func (m *Machine) proxyDelete(proxy *Object, key string) bool {
	result, target, trapped := m.trap(proxy, "deleteProperty", m.keyValue(key))
	if !trapped {
		return m.remove(target, key)
	}
	return truthOf(result) != falsy
}

func (m *Machine) proxyOwn(proxy *Object, key string) (property, bool) {
	result, target, trapped := m.trap(proxy, "getOwnPropertyDescriptor", m.keyValue(key))
	switch {
	case !trapped:
		return m.own(target, key)
	case result == nil:
		return property{}, false
	}
	found := m.describe(property{key: key}, result)
	if found.flags&configurable == 0 && !proxy.byHost {
		m.outOfModel()
	}
	return found, true
}

func (m *Machine) proxyKeys(proxy *Object) []string {
	result, target, trapped := m.trap(proxy, "ownKeys")
	if !trapped {
		return m.ownKeys(target)
	}
	var keys []string
	for _, key := range m.Elements(m.requireObject(result)) {
		if m.Spend(len(keys) / 8); KindsOf(key)&(KindString|KindSymbol) == 0 || slices.Contains(keys, m.key(key)) {
			m.throwTypeError()
		}
		keys = append(keys, m.key(key))
	}
	return keys
}
