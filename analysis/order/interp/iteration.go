package interp

import (
	"slices"
	"strconv"

	"github.com/runswhen/runswhen/analysis/ir"
)

// The slots of an iterator record. It is an object, so that a speculation can undo its changes.
const (
	recordIterator = iota
	recordNext
	recordDone
)

// getIterator is GetIterator. It gives a record, or an Unknown.
func (m *Machine) getIterator(iterable Value, async bool) Value {
	if unknown, ok := iterable.(*Unknown); ok {
		return derive(KindPlain, unknown)
	}
	if isEscaped(iterable) {
		if iterable.(*Object).IsTypedArray() {
			return NewUnknown(KindPlain)
		}
		return NewForeign("")
	}
	var method Value
	if async && !isNullish(iterable) {
		if method = m.Get(iterable, keyAsyncIterator); isNullish(method) {
			return m.newRecord(m.asyncFromSync(m.getIterator(iterable, false)))
		}
	} else if !isNullish(iterable) {
		method = m.Get(iterable, keyIterator)
	}
	return m.newRecord(m.Call(method, iterable))
}

func (m *Machine) newRecord(iterator Value) Value {
	if isUnknown(iterator) {
		return iterator
	}
	return m.NewInstance(ClassObject, nil, m.requireObject(iterator), m.Get(iterator, "next"), false)
}

func (m *Machine) setSlot(o *Object, slot int, value Value) {
	if !identical(o.slots[slot], value) {
		m.touch(o)
		o.slots[slot] = value
	}
	if o.reached {
		m.Escape(value)
	}
}

func (m *Machine) evaluateIteration(f *frame, in *ir.Instr) Value {
	subject := f.registers[in.A]
	if in.Op == ir.Iterate {
		if in.Has(ir.Keys) {
			subject = m.enumerate(subject)
		}
		record := m.getIterator(subject, in.Has(ir.Async))
		if in.Has(ir.Pattern) {
			m.checkPattern(f, record)
		}
		return record
	}
	record, ok := subject.(*Object)
	switch {
	case (!ok || record.escaped) && in.Op == ir.Done:
		return derive(KindBoolean, subject)
	case !ok:
		return derive(KindAny, subject)
	case in.Op == ir.Step:
		return m.step(record)
	case in.Op == ir.Done:
		return m.isDone(record, f.registers[in.B])
	case in.Op == ir.Element:
		return m.element(record, f.registers[in.B])
	case in.Has(ir.Rest):
		var rest []Value
		for value, ok := m.take(record); ok; value, ok = m.take(record) {
			rest = append(rest, value)
		}
		return m.NewArray(rest...)
	}
	value, _ := m.take(record)
	return value
}

// step calls next. The record counts as done meanwhile, since an iterator that throws is not closed.
func (m *Machine) step(record *Object, args ...Value) Value {
	m.setSlot(m.known(record), recordDone, true)
	return m.Call(record.slots[recordNext], record.slots[recordIterator], args...)
}

func (m *Machine) isDone(record *Object, result Value) Value {
	if KindsOf(result)&KindObject == 0 {
		m.throwTypeError()
	}
	done := toBoolean(m.Get(result, "done"))
	m.setSlot(record, recordDone, done)
	return done
}

// take is IteratorStepValue. It gives up where it cannot tell whether there is a value.
func (m *Machine) take(record *Object) (value Value, ok bool) {
	if m.Known(record.slots[recordDone]) == true {
		return nil, false
	}
	result := m.step(record)
	if m.Known(m.isDone(record, result)) == true {
		return nil, false
	}
	return m.element(record, result), true
}

// element reads the value of an iterator's result. An iterator whose result throws is not closed.
func (m *Machine) element(record *Object, result Value) Value {
	if object, ok := result.(*Object); !ok || object.class != ClassProxy && len(object.properties) == 2 && (object.properties[0].flags|object.properties[1].flags)&accessor == 0 {
		return m.Get(result, "value")
	}
	done := record.slots[recordDone]
	m.setSlot(record, recordDone, true)
	value := m.Get(result, "value")
	m.setSlot(record, recordDone, done)
	return value
}

// closeIteration is IteratorClose, without its await. Called says that there is a result to await.
func (m *Machine) closeIteration(subject Value, quiet bool) (result Value, called bool) {
	record, ok := subject.(*Object)
	if !ok || record.escaped {
		return derive(KindAny, subject), true
	}
	closeIterator := func() {
		iterator := record.slots[recordIterator]
		if record.slots[recordDone] == true {
			return
		}
		if method := m.Get(iterator, "return"); !isNullish(method) && !m.Decide(record.slots[recordDone]) {
			m.setSlot(record, recordDone, true)
			result = m.Call(method, iterator)
			called = true
		}
	}
	if quiet {
		m.Try(closeIterator)
	} else {
		closeIterator()
	}
	return result, called
}

// iterate visits the values of an iterable.
func (m *Machine) iterate(iterable Value, visit func(value Value)) {
	record := m.Known(m.getIterator(iterable, false)).(*Object)
	for value, ok := m.take(record); ok; value, ok = m.take(record) {
		if exception, threw := m.Try(func() { visit(value) }); threw {
			m.closeIteration(record, true)
			m.Throw(exception)
		}
	}
}

// collect lists the values of an iterable. The caller must not change the result.
func (m *Machine) collect(iterable Value) []Value {
	array, ok := iterable.(*Object)
	if ok && array.proto == m.intrinsic(arrayPrototype) && array.isList() && len(array.properties) == 0 {
		return m.Elements(array)
	}
	var values []Value
	m.iterate(iterable, func(value Value) { values = append(values, value) })
	return values
}

// enumerate gives an iterable of the keys that for-in visits.
func (m *Machine) enumerate(subject Value) Value {
	if isUnknown(subject) || isEscaped(subject) {
		return NewUnknown(KindPlain)
	}
	if isNullish(subject) {
		return m.NewArray()
	}
	object := m.toObject(subject)
	var keys []Value
	for holder := object; holder != nil; holder = holder.proto {
		if holder.openEnded {
			return NewUnknown(KindPlain)
		}
		for _, key := range m.Keys(holder) {
			if holder == object || !slices.Contains(keys, Value(key)) {
				keys = append(keys, key)
			}
		}
	}
	return m.newListIterator(m.NewArray(keys...), func(m *Machine, list *Object, index int) Value {
		if m.Has(object, list.slots[index].(string)) == false {
			return absent
		}
		return list.slots[index]
	})
}

func (m *Machine) iteratorResult(value, done Value) *Object {
	return m.NewObject("value", value, "done", done)
}

// projection gives what an iterator yields for one index of a list, or absent to skip it.
type projection func(m *Machine, list *Object, index int) Value

// listIteration is the fixed part of an iterator over the slots of an array, a map or a set.
type listIteration struct {
	project projection
	stride  int
	pairs   bool
}

// The slots of a list iterator.
const (
	iteratedList = iota
	iteratedIndex
)

func (m *Machine) newListIterator(list *Object, project projection) *Object {
	iterator := m.NewInstance(ClassIterator, m.intrinsic(arrayIteratorPrototype), list, 0.0)
	iterator.Internal = listIteration{project: project, stride: 1}
	return iterator
}

// newTextIterator goes through the characters or the matches of a string.
func (m *Machine) newTextIterator(parts []Value) *Object {
	iterator := m.newListIterator(m.NewArray(parts...), func(_ *Machine, list *Object, index int) Value { return list.slots[index] })
	iterator.proto = m.intrinsic(textIteratorPrototype)
	return iterator
}

func listIteratorNext(m *Machine, c Call) Value {
	iterator := m.known(m.toObject(c.This))
	iteration, ok := iterator.Internal.(listIteration)
	if !ok {
		m.throwTypeError()
	}
	list := m.known(iterator.slots[iteratedList].(*Object))
	position, ok := iterator.slots[iteratedIndex].(float64)
	if !ok {
		m.escapeContents(list)
		return m.iteratorResult(NewForeign(""), NewUnknown(KindBoolean))
	}
	for index := int(position); index >= 0 && index < len(list.slots); index += iteration.stride {
		if value := iteration.project(m, list, index); value != absent {
			m.setSlot(iterator, iteratedIndex, float64(index+iteration.stride))
			return m.iteratorResult(value, false)
		}
	}
	m.setSlot(iterator, iteratedIndex, -1.0)
	return m.iteratorResult(nil, true)
}

// Remaining lists what a map's or set's iterator has yet to yield, without moving it.
func (m *Machine) Remaining(iterator *Object) *Object {
	twin := m.NewInstance(iterator.class, iterator.proto, slices.Clone(m.known(iterator).slots)...)
	twin.Internal = iterator.Internal
	items := m.NewArray(m.collect(twin)...)
	m.Define(items, "arePairs", iterator.Internal.(listIteration).pairs)
	return items
}

func indexKey(index int) string { return strconv.Itoa(index) }
