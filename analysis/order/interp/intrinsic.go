package interp

import (
	"strings"
	"sync"
)

// intrinsic numbers the built-in objects. Each is made on first use, as is each of its members.
type intrinsic uint8

const (
	objectPrototype intrinsic = iota
	functionPrototype
	arrayPrototype
	stringPrototype
	numberPrototype
	booleanPrototype
	symbolPrototype
	datePrototype
	regExpPrototype
	mapPrototype
	setPrototype
	weakMapPrototype
	weakSetPrototype
	weakRefPrototype
	iteratorPrototype
	arrayIteratorPrototype
	mapIteratorPrototype
	setIteratorPrototype
	textIteratorPrototype // stands for those of strings and of matchAll
	asyncIteratorPrototype
	generatorPrototype
	asyncGeneratorPrototype
	asyncFunctionPrototype
	generatorFunctionPrototype
	asyncGeneratorFunctionPrototype
	errorPrototype
	typeErrorPrototype
	rangeErrorPrototype
	referenceErrorPrototype
	syntaxErrorPrototype
	evalErrorPrototype
	uriErrorPrototype
	aggregateErrorPrototype
	mathObject
	jsonObject
	reflectObject
	globalObject
	intrinsicCount
)

// builtin is a function written in Go, and what to assume of it if it gives up.
type builtin struct {
	call     Native
	gives    Kinds
	effect   effect
	variadic bool
}

type effect uint8

const (
	anyEffect effect = iota // it may change, keep or return parts of its inputs
	mayThrow                // it only reads them, but may throw
	harmless
)

// members makes the properties of a built-in object.
type members map[string]func(m *Machine) property

func (t members) function(name string, native builtin) {
	t[name] = func(m *Machine) property {
		return property{value: m.newFunctionObject(&function{name: m.functionName(name), builtin: &native}), flags: hidden}
	}
}

// method adds a function that may do anything to its inputs.
func (t members) method(name string, call Native) {
	t.function(name, builtin{call: call, gives: KindAny})
}

// pure adds a function that only computes a primitive.
func (t members) pure(name string, gives Kinds, call Native) {
	t.function(name, builtin{call: call, gives: gives, effect: harmless})
}

// inLibrary adds functions that the host has in JavaScript.
func (t members) inLibrary(names string) {
	for name := range strings.FieldsSeq(names) {
		t.method(name, func(m *Machine, c Call) Value { return m.Apply(m.host.Builtin(name), c) })
	}
}

// unmodelled adds functions that exist, but always give up.
func (t members) unmodelled(names string, gives Kinds, does effect) {
	for name := range strings.FieldsSeq(names) {
		t.function(name, builtin{call: alwaysGiveUp, gives: gives, effect: does})
	}
}

// beyond adds members that exist, but whose very use ends the prediction. An @ stands for `Symbol.`.
func (t members) beyond(names string) {
	for name := range strings.FieldsSeq(names) {
		t[strings.Replace(name, "@", symbolPrefix, 1)] = func(m *Machine) property {
			stop := m.NewVariadic(name, func(m *Machine, _ Call) Value {
				m.outOfModel()
				return nil
			})
			return property{value: stop, setter: stop, flags: accessor | configurable}
		}
	}
}

func alwaysGiveUp(m *Machine, _ Call) Value {
	m.GiveUp()
	return nil
}

func (t members) getter(name string, gives Kinds, get Native) {
	t[name] = func(m *Machine) property {
		native := &builtin{call: get, gives: gives, effect: harmless}
		getter := m.newFunctionObject(&function{name: "get " + name, builtin: native})
		return property{value: getter, flags: accessor | configurable}
	}
}

func (t members) lazy(name string, value func(m *Machine) Value) {
	t[name] = func(m *Machine) property { return property{value: value(m), flags: hidden} }
}

func (t members) constant(name string, value Value) {
	t[name] = func(*Machine) property { return property{value: value} }
}

func (t members) tag(name string) {
	t[KeyToStringTag] = func(*Machine) property { return property{value: name, flags: configurable} }
}

// alias adds another name for a member of an intrinsic.
func (t members) alias(name string, owner intrinsic, key string) {
	t.lazy(name, func(m *Machine) Value { return m.materialise(m.intrinsic(owner), key).value })
}

// constructor adds the class that a prototype belongs to.
func (t members) constructor(name string, proto intrinsic, call Native, statics members) {
	t.lazy("constructor", func(m *Machine) Value {
		class := m.newFunctionObject(&function{name: name, constructs: true, builtin: &builtin{call: call, gives: KindAny}})
		class.members = statics
		if parent := parentOf(proto); parent != objectPrototype {
			class.proto = m.materialise(m.intrinsic(parent), "constructor").value.(*Object)
		}
		m.put(class, property{key: "prototype", value: m.intrinsic(proto)})
		return class
	})
}

func returnThis(_ *Machine, c Call) Value { return c.This }

func (m *Machine) materialise(o *Object, key string) *property {
	if made, ok := o.made[key]; ok {
		return made
	}
	var made *property
	if create := o.members[key]; create != nil {
		m.Shared(func() { made = new(create(m)) })
		m.attachSignature(o, key, made.value)
	} else if o.Missing != nil {
		m.Shared(func() {
			if value, ok := o.Missing(key); ok {
				made = &property{value: value, flags: hidden}
			}
		})
	}
	if made == nil {
		return nil
	}
	if made.key = key; o.made == nil {
		o.made = map[string]*property{}
	}
	o.made[key] = made
	return made
}

func (m *Machine) intrinsic(id intrinsic) *Object {
	if m.intrinsics[id] == nil {
		object := &Object{class: ClassObject, shared: true, members: membersOf(id), isPrototype: id < mathObject}
		if id == functionPrototype {
			object.class, object.function = ClassFunction, &function{builtin: &builtin{call: func(*Machine, Call) Value { return nil }}}
		}
		if id != objectPrototype {
			object.proto = m.intrinsic(parentOf(id))
		}
		m.intrinsics[id] = object
	}
	return m.intrinsics[id]
}

func parentOf(id intrinsic) intrinsic {
	switch {
	case id > errorPrototype && id <= aggregateErrorPrototype:
		return errorPrototype
	case id >= asyncFunctionPrototype && id <= asyncGeneratorFunctionPrototype:
		return functionPrototype
	case id >= arrayIteratorPrototype && id <= textIteratorPrototype, id == generatorPrototype:
		return iteratorPrototype
	case id == asyncGeneratorPrototype:
		return asyncIteratorPrototype
	}
	return objectPrototype
}

var memberTables [intrinsicCount]struct {
	once  sync.Once
	table members
}

// membersOf gives the table of an intrinsic, which all machines share.
func membersOf(id intrinsic) members {
	entry := &memberTables[id]
	entry.once.Do(func() {
		entry.table = members{}
		entry.table.fill(id)
	})
	return entry.table
}

func (t members) fill(id intrinsic) {
	switch id {
	case objectPrototype:
		t.addObject()
	case functionPrototype:
		t.addFunction()
	case arrayPrototype:
		t.addArray()
	case stringPrototype:
		t.addString()
	case numberPrototype:
		t.addNumber()
	case booleanPrototype:
		t.addBoolean()
	case symbolPrototype:
		t.addSymbol()
	case datePrototype:
		t.addDate()
	case regExpPrototype:
		t.addRegExp()
	case mapPrototype, setPrototype:
		t.addCollection(id)
	case weakMapPrototype, weakSetPrototype:
		t.addWeakCollection(id)
	case weakRefPrototype:
		t.addWeakRef()
	case mathObject:
		t.addMath()
	case jsonObject:
		t.addJSON()
	case reflectObject:
		t.addReflect()
	case globalObject:
		t.addGlobals()
	default:
		if id >= errorPrototype {
			t.addError(id)
		} else {
			t.addIteration(id)
		}
	}
}
