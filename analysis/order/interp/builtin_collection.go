package interp

// The slots of a map or a set hold each key and then its value. A deleted entry stays, as absent,
// so that iterators keep their place.
const entrySize = 2

// newerThanNode are the methods that maps have in Chromium, and not in Node 24.
const newerThanNode = "getOrInsert getOrInsertComputed"

func (m *Machine) collection(this Value, class Class) *Object {
	object := m.known(m.toObject(this))
	if object.class != class {
		m.throwTypeError()
	}
	return object
}

func (m *Machine) findEntry(o *Object, key Value) int {
	m.Spend(len(o.slots) / 8)
	for i := 0; i < len(o.slots); i += entrySize {
		if o.slots[i] != absent && m.Known(sameValueZero(o.slots[i], key)) == true {
			return i
		}
	}
	return -1
}

func (m *Machine) setEntry(o *Object, key, value Value) *Object {
	if key == 0.0 {
		if key = 0.0; o.class == ClassSet { // not -0
			value = key
		}
	}
	at := m.findEntry(o, key)
	m.touch(o)
	if at < 0 {
		o.slots = append(o.slots, key, value)
	} else {
		o.slots[at+1] = value
	}
	return o
}

// collectionConstructor fills a new collection through its own set or add.
func collectionConstructor(class Class, proto intrinsic, keyed bool) Native {
	return func(m *Machine, c Call) Value {
		if c.NewTarget == nil {
			m.typeError("Constructor %s requires 'new'", class)
		}
		made := m.instanceFor(c.NewTarget, class, proto)
		if class == ClassWeakMap || class == ClassWeakSet {
			made.slots = []Value{m.newSymbol(privatePrefix, nil)}
		}
		if isNullish(c.Arg(0)) {
			return made
		}
		if keyed {
			set := m.callback(m.Get(made, "set"))
			m.iterate(c.Arg(0), func(item Value) { m.Call(set, made, m.Get(m.requireObject(item), "0"), m.Get(item, "1")) })
		} else {
			add := m.callback(m.Get(made, "add"))
			m.iterate(c.Arg(0), func(item Value) { m.Call(add, made, item) })
		}
		return made
	}
}

func (t members) addCollection(id intrinsic) {
	class, statics := ClassSet, members{}
	statics.beyond("@species")
	if id == mapPrototype {
		class = ClassMap
		statics.unmodelled("groupBy", KindPlain, anyEffect)
		t.beyond(newerThanNode)
		t.method("get", func(m *Machine, c Call) Value {
			if at := m.findEntry(m.collection(c.This, class), c.Arg(0)); at >= 0 {
				return c.This.(*Object).slots[at+1]
			}
			return nil
		})
		t.method("set", func(m *Machine, c Call) Value {
			return m.setEntry(m.collection(c.This, class), c.Arg(0), c.Arg(1))
		})
		t.alias(keyIterator, id, "entries")
	} else {
		t.method("add", func(m *Machine, c Call) Value {
			return m.setEntry(m.collection(c.This, class), c.Arg(0), c.Arg(0))
		})
		t.unmodelled("union intersection difference symmetricDifference", KindPlain, anyEffect)
		t.unmodelled("isSubsetOf isSupersetOf isDisjointFrom", KindBoolean, anyEffect)
		t.alias(keyIterator, id, "values")
	}
	t.constructor(string(class), id, collectionConstructor(class, id, class == ClassMap), statics)
	t.tag(string(class))
	t.pure("has", KindBoolean, func(m *Machine, c Call) Value {
		return m.findEntry(m.collection(c.This, class), c.Arg(0)) >= 0
	})
	t.method("delete", func(m *Machine, c Call) Value {
		object := m.collection(c.This, class)
		at := m.findEntry(object, c.Arg(0))
		if at >= 0 {
			m.setSlot(object, at, absent)
			m.setSlot(object, at+1, absent)
		}
		return at >= 0
	})
	t.method("clear", func(m *Machine, c Call) Value {
		object := m.collection(c.This, class)
		for i := range object.slots {
			m.setSlot(object, i, absent)
		}
		return nil
	})
	t.addCollectionVisits(class)
	if class == ClassSet {
		t.alias("keys", id, "values")
	}
}

func (t members) addCollectionVisits(class Class) {
	t.getter("size", KindNumber, func(m *Machine, c Call) Value {
		slots, size := m.collection(c.This, class).slots, 0.0
		m.Spend(len(slots) / 16)
		for i := 0; i < len(slots); i += entrySize {
			if slots[i] != absent {
				size++
			}
		}
		return size
	})
	t.method("forEach", func(m *Machine, c Call) Value {
		object, callback := m.collection(c.This, class), m.callback(c.Arg(0))
		for i := 0; i < len(m.known(object).slots); i += entrySize {
			if object.slots[i] != absent {
				m.Call(callback, c.Arg(1), object.slots[i+1], object.slots[i], object)
			}
		}
		return nil
	})
	for name, project := range map[string]projection{
		"keys":   func(_ *Machine, list *Object, index int) Value { return list.slots[index] },
		"values": func(_ *Machine, list *Object, index int) Value { return list.slots[index+1] },
		"entries": func(m *Machine, list *Object, index int) Value {
			if list.slots[index] == absent {
				return absent
			}
			return m.NewArray(list.slots[index], list.slots[index+1])
		},
	} {
		t.method(name, func(m *Machine, c Call) Value {
			iterator := m.NewInstance(ClassSetIterator, m.intrinsic(setIteratorPrototype), m.collection(c.This, class), 0.0)
			if class == ClassMap {
				iterator.class, iterator.proto = ClassMapIterator, m.intrinsic(mapIteratorPrototype)
			}
			iterator.Internal = listIteration{project, entrySize, name == "entries"}
			return iterator
		})
	}
}

// addWeakCollection keeps each entry on its key, as a private member, so that it escapes with the key.
func (t members) addWeakCollection(id intrinsic) {
	class, adder := ClassWeakSet, "add"
	if id == weakMapPrototype {
		class, adder = ClassWeakMap, "set"
	}
	lookUp := func(m *Machine, c Call) (holder *Object, entry property, found bool) {
		entry.key = m.collection(c.This, class).slots[0].(*Symbol).key
		holder, ok := m.Known(c.Arg(0)).(*Object)
		if !ok {
			return nil, entry, false
		}
		if at := m.known(holder).find(entry.key); at >= 0 && holder.properties[at].flags&deleted == 0 {
			return holder, holder.properties[at], true
		}
		return holder, entry, false
	}
	t.constructor(string(class), id, collectionConstructor(class, id, class == ClassWeakMap), nil)
	t.tag(string(class))
	t.method(adder, func(m *Machine, c Call) Value {
		holder, entry, _ := lookUp(m, c)
		if holder == nil && KindsOf(c.Arg(0)) != KindSymbol {
			m.throwTypeError()
		}
		if holder == nil {
			m.GiveUp()
		}
		m.Define(holder, entry.key, c.Arg(1))
		if collection := c.This.(*Object); !collection.shared {
			m.touch(collection)
			collection.slots = append(collection.slots, c.Arg(1))
		}
		return c.This
	})
	t.pure("has", KindBoolean, func(m *Machine, c Call) Value {
		_, _, found := lookUp(m, c)
		return found
	})
	t.method("delete", func(m *Machine, c Call) Value {
		holder, entry, found := lookUp(m, c)
		if found {
			m.put(holder, property{key: entry.key, flags: deleted})
		}
		return found
	})
	if class == ClassWeakMap {
		t.beyond(newerThanNode)
		t.method("get", func(m *Machine, c Call) Value {
			_, entry, _ := lookUp(m, c)
			return entry.value
		})
	}
}

func (t members) addWeakRef() {
	t.constructor("WeakRef", weakRefPrototype, func(m *Machine, c Call) Value {
		if c.NewTarget == nil {
			m.throwTypeError()
		}
		return m.instanceFor(c.NewTarget, ClassWeakRef, weakRefPrototype, c.Arg(0))
	}, nil)
	t.method("deref", func(m *Machine, c Call) Value { return m.collection(c.This, ClassWeakRef).slots[0] })
	t.tag("WeakRef")
}
