package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

func (t members) addObject() {
	t.constructor("Object", objectPrototype, func(m *Machine, c Call) Value {
		if class, ok := c.NewTarget.(*Object); isNullish(c.Arg(0)) || ok && !class.shared {
			return m.instanceFor(c.NewTarget, ClassObject, objectPrototype)
		}
		return m.toObject(c.Arg(0))
	}, objectStatics())
	t.pure("hasOwnProperty", KindBoolean, func(m *Machine, c Call) Value {
		if c.This == m.Global && m.Global.find(m.key(c.Arg(0))) >= 0 {
			return m.Has(m.Global, m.key(c.Arg(0))) // the program has set it
		}
		_, ok := m.own(m.reflectedOn(c.This), m.key(c.Arg(0)))
		return ok
	})
	t.pure("propertyIsEnumerable", KindBoolean, func(m *Machine, c Call) Value {
		found, ok := m.own(m.reflectedOn(c.This), m.key(c.Arg(0)))
		return ok && found.flags&enumerable != 0
	})
	t.pure("isPrototypeOf", KindBoolean, func(m *Machine, c Call) Value { return m.inherits(c.Arg(0), c.This) })
	t.method("valueOf", returnThis)
	t.pure("toString", KindString, objectToString)
	t.unmodelled("toLocaleString", KindString, mayThrow)
	t.unmodelled("__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__", KindAny, anyEffect)
	t["__proto__"] = func(m *Machine) property {
		return property{
			flags: accessor | configurable,
			value: m.NewFunction("get __proto__", func(m *Machine, c Call) Value { return m.prototypeValue(c.This) }),
			setter: m.NewFunction("set __proto__", func(m *Machine, c Call) Value {
				if KindsOf(c.Arg(0))&(KindObject|KindNull) != 0 {
					m.setPrototype(m.toObject(c.This), c.Arg(0))
				}
				return nil
			}),
		}
	}
}

var builtinTags = []Class{
	ClassArray, ClassArguments, ClassFunction, ClassError, ClassBoolean, ClassNumber, ClassString, ClassDate, ClassRegExp,
}

func objectToString(m *Machine, c Call) Value {
	switch c.This {
	case nil:
		return "[object Undefined]"
	case Null:
		return "[object Null]"
	}
	object := m.toObject(c.This)
	if object == m.Global {
		m.GiveUp()
	}
	tag, ok := m.Known(m.Get(object, KeyToStringTag)).(string)
	if class := object.ProxyTarget().class; !ok && slices.Contains(builtinTags, class) {
		tag = string(class)
	} else if !ok {
		tag = "Object"
	}
	return "[object " + tag + "]"
}

func (m *Machine) prototypeOf(o *Object) *Object { return o.ProxyTarget().proto }

func (m *Machine) prototypeValue(value Value) Value {
	object := m.toObject(value)
	if object.openEnded {
		m.GiveUp()
	}
	if proto := m.prototypeOf(object); proto != nil {
		return proto
	}
	return Null
}

func objectStatics() members {
	t := members{}
	listing := func(name string, does effect, item func(m *Machine, o *Object, key string) Value) {
		t.function(name, builtin{gives: KindPlain, effect: does, call: func(m *Machine, c Call) Value {
			object := m.listed(c.Arg(0))
			var items []Value
			m.eachEnumerable(object, false, func(key string) { items = append(items, item(m, object, key)) })
			return m.NewArray(items...)
		}})
	}
	listing("keys", harmless, func(_ *Machine, _ *Object, key string) Value { return key })
	listing("values", anyEffect, func(m *Machine, o *Object, key string) Value { return m.Get(o, key) })
	listing("entries", anyEffect, func(m *Machine, o *Object, key string) Value { return m.NewArray(key, m.Get(o, key)) })
	t.method("getOwnPropertyNames", func(m *Machine, c Call) Value { return m.keyList(c.Arg(0), KindString) })
	t.method("getOwnPropertySymbols", func(m *Machine, c Call) Value { return m.keyList(c.Arg(0), KindSymbol) })
	t.method("assign", objectAssign)
	t.method("fromEntries", func(m *Machine, c Call) Value {
		object := m.NewObject()
		m.iterate(c.Arg(0), func(entry Value) {
			m.Define(object, m.key(m.Get(m.requireObject(entry), "0")), m.Get(entry, "1"))
		})
		return object
	})
	t.pure("is", KindBoolean, func(m *Machine, c Call) Value {
		return KindsOf(c.Arg(0))&KindsOf(c.Arg(1)) != 0 && identical(m.Known(c.Arg(0)), m.Known(c.Arg(1)))
	})
	t.pure("hasOwn", KindBoolean, func(m *Machine, c Call) Value {
		_, ok := m.own(m.reflectedOn(c.Arg(0)), m.key(c.Arg(1)))
		return ok
	})
	t.method("getPrototypeOf", func(m *Machine, c Call) Value { return m.prototypeValue(c.Arg(0)) })
	t.method("setPrototypeOf", func(m *Machine, c Call) Value {
		m.setPrototype(m.toObject(c.Arg(0)).ProxyTarget(), c.Arg(1))
		return c.Arg(0)
	})
	t.method("groupBy", func(m *Machine, c Call) Value {
		groups, callback, index := m.NewInstance(ClassObject, nil), m.callback(c.Arg(1)), 0.0
		m.iterate(c.Arg(0), func(item Value) {
			key := m.key(m.Call(callback, nil, item, index))
			if index++; groups.find(key) < 0 {
				m.Define(groups, key, m.NewArray())
			}
			m.Invoke(m.Get(groups, key), "push", item)
		})
		return groups
	})
	t.addDescriptors()
	t.addIntegrity()
	return t
}

func objectAssign(m *Machine, c Call) Value {
	target := m.toObject(c.Arg(0))
	for _, source := range c.from(1) {
		if !isNullish(source) {
			object := m.toObject(source)
			m.eachEnumerable(object, true, func(key string) { m.Set(target, key, m.Get(object, key)) })
		}
	}
	return target
}

func (m *Machine) keyList(value Value, kinds Kinds) *Object {
	object := m.reflectedOn(m.listed(value))
	// V8 gives a sloppy function `arguments` and `caller` too.
	if code := object.Code(); object.members != nil || code != nil && !code.Strict && code.Kind == ir.Ordinary {
		m.GiveUp()
	}
	var keys []Value
	for _, key := range m.ownKeys(object) {
		if each := m.keyValue(key); KindsOf(each)&kinds != 0 {
			keys = append(keys, each)
		}
	}
	return m.NewArray(keys...)
}

func (t members) addIntegrity() {
	for _, level := range []struct {
		set, test string
		removes   flags
	}{{"preventExtensions", "", 0}, {"seal", "isSealed", configurable}, {"freeze", "isFrozen", configurable | writable}} {
		t.method(level.set, func(m *Machine, c Call) Value {
			if object, ok := m.Known(c.Arg(0)).(*Object); ok {
				m.restrict(object, level.removes)
			}
			return c.Arg(0)
		})
		if level.test == "" {
			continue
		}
		t.pure(level.test, KindBoolean, func(m *Machine, c Call) Value {
			object, ok := m.Known(c.Arg(0)).(*Object)
			if ok && object.class == ClassProxy {
				m.outOfModel()
			}
			return !ok || m.known(object).sealed && !slices.ContainsFunc(m.ownKeys(object), func(key string) bool {
				found, _ := m.own(object, key)
				return found.flags&level.removes != 0
			})
		})
	}
	t.pure("isExtensible", KindBoolean, func(m *Machine, c Call) Value {
		object, ok := m.Known(c.Arg(0)).(*Object)
		return ok && !m.known(object.ProxyTarget()).sealed
	})
}

// restrict is SetIntegrityLevel.
func (m *Machine) restrict(o *Object, removes flags) {
	if o.members != nil && o.shared || o.class == ClassProxy && !o.byHost {
		m.outOfModel()
	}
	if o.class == ClassProxy || o.isList() && removes&writable == 0 {
		m.GiveUp()
	}
	m.stored(m.known(o), "name")
	m.touch(o)
	o.sealed, o.frozen = true, o.frozen || removes&writable != 0
	for i := range o.properties {
		if !isPrivateKey(o.properties[i].key) {
			o.properties[i].flags &^= removes
		}
	}
}

func (t members) addDescriptors() {
	t.method("create", func(m *Machine, c Call) Value {
		object := m.NewInstance(ClassObject, nil)
		m.setPrototype(object, c.Arg(0))
		if c.Arg(1) != nil {
			m.defineProperties(object, c.Arg(1))
		}
		return object
	})
	t.method("defineProperty", func(m *Machine, c Call) Value {
		m.defineOrThrow(m.requireObject(c.Arg(0)), m.key(c.Arg(1)), c.Arg(2))
		return c.Arg(0)
	})
	t.method("defineProperties", func(m *Machine, c Call) Value {
		m.defineProperties(m.requireObject(c.Arg(0)), c.Arg(1))
		return c.Arg(0)
	})
	t.method("getOwnPropertyDescriptor", getOwnPropertyDescriptor)
	t.method("getOwnPropertyDescriptors", func(m *Machine, c Call) Value {
		descriptors := m.NewObject()
		for _, key := range m.keyList(c.Arg(0), KindAny).slots {
			m.Define(descriptors, m.key(key), getOwnPropertyDescriptor(m, Call{Args: []Value{c.Arg(0), key}}))
		}
		return descriptors
	})
}

// getOwnPropertyDescriptor ends in FromPropertyDescriptor.
func getOwnPropertyDescriptor(m *Machine, c Call) Value {
	found, ok := m.own(m.reflectedOn(m.listed(c.Arg(0))), m.key(c.Arg(1)))
	if !ok {
		return nil
	}
	if c.Arg(1) == "callee" && m.toObject(c.Arg(0)).class == ClassArguments {
		m.outOfModel()
	}
	pairs := []Value{"value", found.value, "writable", found.flags&writable != 0}
	if found.flags&accessor != 0 {
		pairs = []Value{"get", found.value, "set", found.setter}
	}
	return m.NewObject(append(pairs, "enumerable", found.flags&enumerable != 0, "configurable", found.flags&configurable != 0)...)
}

func (m *Machine) defineProperties(o *Object, descriptors Value) {
	source := m.toObject(descriptors)
	m.eachEnumerable(source, true, func(key string) { m.defineOrThrow(o, key, m.Get(source, key)) })
}

func (m *Machine) defineOrThrow(o *Object, key string, descriptor Value) {
	if !m.defineOwn(o, key, descriptor) {
		m.throwTypeError()
	}
}

// defineOwn is ValidateAndApplyPropertyDescriptor.
func (m *Machine) defineOwn(o *Object, key string, descriptor Value) bool {
	o = o.ProxyTarget()
	if isElement := key == "length" || arrayIndex(key) >= 0; isElement && (o.isList() || o.class == ClassString) && m.InUserCode() {
		m.outOfModel()
	}
	// A lazy global need not be made just to be replaced.
	current, exists := property{key: key, flags: hidden}, true
	if o.Missing == nil || o.find(key) >= 0 {
		current, exists = m.own(o, key)
	}
	if !exists {
		current = property{key: key}
	}
	next := m.describe(current, descriptor)
	if exists && current.flags&configurable == 0 {
		keepsShape := next.flags == current.flags || next.flags == current.flags&^writable
		keepsValue := current.flags&writable != 0 || identical(next.value, current.value) && next.setter == current.setter
		if !keepsShape || !keepsValue {
			return false
		}
	}
	if !exists && o.sealed {
		return false
	}
	m.put(o, next)
	return true
}

// describe applies the fields of a descriptor to a property.
func (m *Machine) describe(p property, descriptor Value) property {
	fields := m.known(m.requireObject(descriptor))
	has := func(name string) bool { return m.Known(m.Has(fields, name)) == true }
	isAccessor := has("get") || has("set")
	isData := has("value") || has("writable")
	if isAccessor && isData {
		m.throwTypeError()
	}
	if (isAccessor || isData) && isAccessor != (p.flags&accessor != 0) {
		p = property{key: p.key, flags: p.flags&^writable ^ accessor}
	}
	for _, field := range []struct {
		name  string
		value *Value
	}{{"value", &p.value}, {"get", &p.value}, {"set", &p.setter}} {
		if has(field.name) {
			*field.value = m.Get(fields, field.name)
			if isAccessor && KindsOf(*field.value)&(KindFunction|KindUndefined) == 0 {
				m.throwTypeError()
			}
		}
	}
	for bit, name := range []string{"writable", "enumerable", "configurable"} {
		if has(name) {
			p.flags &^= 1 << bit
			if truthOf(m.Known(m.Get(fields, name))) == truthy {
				p.flags |= 1 << bit
			}
		}
	}
	return p
}
