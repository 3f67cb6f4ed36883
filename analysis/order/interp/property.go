package interp

import (
	"fmt"
	"math"
)

// Get reads a property of any value.
func (m *Machine) Get(target Value, key string) Value {
	switch value := target.(type) {
	case *Object:
		return m.getFrom(value, key, target)
	case *Unknown:
		return m.getOfUnknown(value, key)
	case string:
		m.Spend(len(value) / 64)
		if key == "length" {
			return float64(stringLength(value))
		}
		if index := arrayIndex(key); index >= 0 && index < stringLength(value) {
			return substring(value, index, index+1)
		}
	case nil, nullValue:
		m.trustLibrary()
		m.typeError("Cannot read properties of %s (reading '%s')", m.String(target), m.keyText(key))
	}
	return m.getFrom(m.wrapperPrototype(KindsOf(target)), key, target)
}

func (m *Machine) keyText(key string) string {
	if isSymbolKey(key) {
		return m.keyValue(key).(*Symbol).String()
	}
	return key
}

// getFrom is [[Get]].
func (m *Machine) getFrom(o *Object, key string, receiver Value) Value {
	doubtful := false
	for ; o != nil; o = o.proto {
		if o.class == ClassProxy {
			return m.proxyGet(o, key, receiver)
		}
		if o.IsTypedArray() {
			return m.getOfTypedArray(o, key)
		}
		found, ok := m.stored(o, key)
		doubtful = doubtful || o.escaped || !ok && o.openEnded || o == m.Global && m.volatileGlobals[key]
		switch {
		case !ok:
			continue
		case found.flags&accessor != 0 && found.value == nil:
			return nil
		case found.flags&accessor != 0 && !m.isLostToLibrary(found.value, receiver):
			return m.Call(found.value, receiver)
		case doubtful && (o == m.Global || !staysPut(o, found)):
			return m.changedMember(key)
		}
		return found.value
	}
	if doubtful {
		return m.changedMember(key)
	}
	return nil
}

// staysPut reports whether unknown code is taken to leave a property alone: it cannot be changed,
// or it is an inherited or static method, or a constructor's prototype.
func staysPut(holder *Object, found property) bool {
	if found.flags&accessor != 0 {
		return false
	}
	if holder.function != nil && (found.key == "prototype" || isCallable(found.value)) {
		return true
	}
	return found.flags&(writable|configurable) == 0 || !holder.escaped && isCallable(found.value)
}

func (m *Machine) changedMember(key string) *Unknown {
	member := NewForeign(printableKey(key))
	member.member = key
	return member
}

func printableKey(key string) string {
	if isSymbolKey(key) || isPrivateKey(key) {
		return "a member"
	}
	if arrayIndex(key) >= 0 {
		return "an element"
	}
	return key
}

const maxNameLength = 60

func (m *Machine) getOfUnknown(u *Unknown, key string) Value {
	if u.kinds&^KindNullish == 0 {
		m.throwTypeError()
	}
	if u.kinds&KindNullish != 0 && !u.Foreign {
		m.assumeNoThrow()
	}
	if proto := m.wrapperPrototype(u.kinds &^ KindNullish); proto != nil {
		if u.kinds&KindString != 0 && key == "length" {
			return derive(KindNumber, u)
		}
		if arrayIndex(key) < 0 {
			return m.getFrom(proto, key, u)
		}
	}
	if member, ok := m.host.Member(u, key); ok {
		return member
	}
	member := derive(KindAny, u)
	if member.member = key; key == "length" && !u.Foreign {
		member.kinds = KindNumber | KindUndefined
	}
	switch {
	case u.Name == "":
		member.Name = printableKey(key)
	case len(u.Name) >= maxNameLength:
	case arrayIndex(key) >= 0:
		member.Name += "[" + key + "]"
	case printableKey(key) == key:
		member.Name += "." + key
	}
	return member
}

// getComputed reads target[key].
func (m *Machine) getComputed(target, key Value) Value {
	object, isObject := target.(*Object)
	if index, ok := key.(float64); ok && isObject && object.isList() && !object.escaped {
		if i := int(index); float64(i) == index && i >= 0 && i < len(object.slots) && object.slots[i] != absent {
			return object.slots[i]
		}
	}
	m.checkHolder(target, key)
	key = m.toKey(key)
	if name, ok := key.(string); ok {
		return m.Get(target, name)
	}
	if !isObject {
		return derive(KindAny, target)
	}
	member := m.anyMember(object, key)
	member.Throws = m.leadsToThrow(object)
	return member
}

// anyMember stands for whichever member of an object an unknown key selects.
func (m *Machine) anyMember(o *Object, key Value) *Unknown {
	if o.IsTypedArray() && KindsOf(key) == KindNumber {
		return derive(KindNumber|KindUndefined, key)
	}
	if o.escaped || o.IsTypedArray() || o.shared && !o.isList() || o.class == ClassProxy {
		m.Escape(o)
		return NewForeign("a member")
	}
	m.escapeContents(o)
	if KindsOf(key) != KindNumber || !o.isList() {
		m.Escape(o.proto)
		return derive(KindAny, key)
	}
	member := derive(KindUndefined, key)
	for _, element := range o.slots {
		member.kinds |= KindsOf(element)
	}
	member.Foreign = member.kinds&KindObject != 0
	return member
}

// toKey is ToPropertyKey. It gives a string, or an Unknown.
func (m *Machine) toKey(value Value) Value {
	switch key := m.toPrimitive(value, "string").(type) {
	case *Symbol:
		return key.key
	case *Unknown:
		return key
	default:
		return m.String(key)
	}
}

// key is ToPropertyKey for code that needs to know the key.
func (m *Machine) key(value Value) string {
	key, ok := m.toKey(value).(string)
	if !ok {
		m.GiveUp()
	}
	return key
}

// Set assigns to a property, as strict code does.
func (m *Machine) Set(target Value, key string, value Value) { m.assign(target, key, value, true) }

func (m *Machine) assign(target Value, key string, value Value, strict bool) {
	switch object := target.(type) {
	case *Object:
		if !m.setOn(object, key, value, target) && strict {
			m.throwTypeError()
		}
	case *Unknown:
		if m.handOver("", value); object.lacking && m.InUserCode() && m.InTry() {
			m.host.MayFail(object.Name)
		}
	case nil, nullValue:
		m.typeError("Cannot set properties of %s (setting '%s')", m.String(target), m.keyText(key))
	default:
		if !m.setOn(m.wrapperPrototype(KindsOf(target)), key, value, target) && strict {
			m.throwTypeError()
		}
	}
}

// assignComputed assigns to target[key].
func (m *Machine) assignComputed(target, key, value Value, strict bool) {
	object, isObject := target.(*Object)
	if index, ok := key.(float64); ok && isObject && object.isList() && !object.reached && !object.frozen {
		if i := int(index); float64(i) == index && i >= 0 && i < len(object.slots) && (object.slots[i] != absent || object.proto != nil && object.proto.isPrototype) {
			m.touch(object)
			object.slots[i] = value
			return
		}
	}
	if isUnknown(target) {
		m.assign(target, "", value, strict)
		return
	}
	m.checkHolder(target, key)
	m.assign(target, m.key(key), value, strict)
}

// checkHolder throws for `null[object]`, which fails before the object is turned into a key.
func (m *Machine) checkHolder(target, key Value) {
	if _, isObject := key.(*Object); isObject && isNullish(target) {
		m.throwTypeError()
	}
}

// setOn is [[Set]].
func (m *Machine) setOn(o *Object, key string, value, receiver Value) bool {
	for holder := o; holder != nil; holder = holder.proto {
		if holder.class == ClassProxy {
			return m.proxySet(holder, key, value, receiver)
		}
		if holder == receiver && holder.IsTypedArray() {
			m.setOfTypedArray(holder, key, value)
			return true
		}
		found, ok := m.stored(holder, key)
		switch {
		case !ok:
			continue
		case found.flags&accessor != 0:
			if found.setter != nil {
				m.Call(found.setter, receiver, value)
			}
			return found.setter != nil
		case found.flags&writable == 0:
			return false
		case holder == receiver:
			found.value = value
			m.put(holder, found)
			return true
		}
		break
	}
	return m.setOwn(receiver, o, key, value)
}

func (m *Machine) setOwn(receiver Value, searched *Object, key string, value Value) bool {
	target, ok := m.Known(receiver).(*Object)
	if !ok {
		return false
	}
	if target.ProxyTarget().IsTypedArray() {
		m.setOfTypedArray(target.ProxyTarget(), key, value)
		return true
	}
	for target.class == ClassProxy {
		target = target.slots[0].(*Object)
	}
	if target != searched {
		if found, ok := m.stored(target, key); ok {
			if found.flags&writable != 0 {
				found.value = value
				m.put(target, found)
			}
			return found.flags&writable != 0
		}
	}
	if !target.sealed {
		m.Define(target, key, value)
	}
	return !target.sealed
}

// Has is HasProperty. It gives a boolean, or an Unknown.
func (m *Machine) Has(o *Object, key string) Value {
	for ; o != nil; o = o.proto {
		if o.class == ClassProxy {
			return m.proxyHas(o, key)
		}
		_, ok := m.stored(o, key)
		if o.escaped || !ok && o.openEnded {
			return NewUnknown(KindBoolean)
		}
		if ok {
			return true
		}
	}
	return false
}

// Invoke calls a method.
func (m *Machine) Invoke(target Value, key string, args ...Value) Value {
	return m.Call(m.Get(target, key), target, args...)
}

// Elements is CreateListFromArrayLike. The caller must not change the result.
func (m *Machine) Elements(value Value) []Value {
	elements := m.sparseElements(value)
	for i, element := range elements {
		if element == absent {
			dense := append([]Value(nil), elements...)
			for ; i < len(dense); i++ {
				dense[i] = filled(dense[i])
			}
			return dense
		}
	}
	return elements
}

func (m *Machine) sparseElements(value Value) []Value {
	object := m.known(m.toObject(value))
	if object.isList() {
		m.Spend(len(object.slots) / 8)
		return object.slots[:len(object.slots):len(object.slots)]
	}
	elements := make([]Value, m.lengthOf(object))
	for i := range elements {
		elements[i] = m.elementAt(object, i)
	}
	return elements
}

func (m *Machine) lengthOf(o *Object) int {
	length := max(0, m.integer(m.Get(o, "length")))
	if length > maxElements {
		m.giveUpOnSize()
	}
	return length
}

// elementAt gives an element of an array-like object, or absent.
func (m *Machine) elementAt(o *Object, index int) Value {
	m.Spend(1)
	if m.known(o).isList() {
		if index < len(o.slots) {
			return o.slots[index]
		}
		return absent
	}
	key := numberToString(float64(index))
	if m.Has(o, key) == false {
		return absent
	}
	return m.Get(o, key)
}

// integer is ToIntegerOrInfinity, clamped to what an int holds everywhere.
func (m *Machine) integer(value Value) int {
	number := m.Number(value)
	if math.IsNaN(number) {
		return 0
	}
	return int(max(math.MinInt32, min(math.MaxInt32, number)))
}

func (m *Machine) typeError(format string, args ...any) {
	m.ThrowError("TypeError", fmt.Sprintf(format, args...))
}

// throwTypeError throws an error whose wording is not modelled.
func (m *Machine) throwTypeError() { m.Throw(m.NewError("TypeError", NewUnknown(KindString))) }

// trustLibrary comes before an error that correct code never meets. In the library it can only mean
// that something is not modelled, so the run ends rather than predict a crash.
func (m *Machine) trustLibrary() {
	if m.top != nil && m.top.library {
		m.Halt(NotModelled)
	}
}
