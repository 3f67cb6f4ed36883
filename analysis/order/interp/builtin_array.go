package interp

import (
	"slices"
	"sort"

	"github.com/runswhen/runswhen/internal/cost"
)

func (t members) addArray() {
	statics := members{}
	statics.pure("isArray", KindBoolean, func(m *Machine, c Call) Value {
		if KindsOf(c.Arg(0))&KindPlain == 0 {
			return false
		}
		return isArray(m.Known(c.Arg(0)))
	})
	statics.method("of", func(m *Machine, c Call) Value { return m.NewArray(slices.Clone(c.Args)...) })
	statics.method("from", arrayFrom)
	statics.inLibrary("fromAsync")
	statics.beyond("@species")
	t.beyond("@unscopables")
	t.constructor("Array", arrayPrototype, arrayConstructor, statics)
	t.lazy("length", func(*Machine) Value { return 0.0 })
	t.addArrayChanges()
	t.addArrayCopies()
	t.addArraySearches()
	t.addArrayVisits()
	t.function("join", builtin{gives: KindString, effect: mayThrow, call: arrayJoin})
	t.function("toString", builtin{gives: KindString, effect: mayThrow, call: func(m *Machine, c Call) Value {
		if join := m.Get(c.This, "join"); KindsOf(join)&KindFunction != 0 {
			return m.Call(join, c.This)
		}
		return objectToString(m, c)
	}})
	t.unmodelled("toLocaleString", KindString, mayThrow)
	t.unmodelled("copyWithin", KindPlain, anyEffect)
	for name, project := range map[string]projection{
		"keys":   func(_ *Machine, _ *Object, index int) Value { return float64(index) },
		"values": func(_ *Machine, list *Object, index int) Value { return filled(list.slots[index]) },
		"entries": func(m *Machine, list *Object, index int) Value {
			return m.NewArray(float64(index), filled(list.slots[index]))
		},
	} {
		t.method(name, func(m *Machine, c Call) Value {
			list := m.toObject(c.This)
			if !list.isList() {
				list = m.NewArray(m.Elements(list)...)
			}
			return m.newListIterator(list, project)
		})
	}
	t.alias(keyIterator, arrayPrototype, "values")
}

func isArray(value Value) bool {
	object, ok := value.(*Object)
	return ok && object.ProxyTarget().class == ClassArray
}

func arrayConstructor(m *Machine, c Call) Value {
	array := m.instanceFor(c.NewTarget, ClassArray, arrayPrototype)
	if len(c.Args) == 1 && KindsOf(c.Args[0])&KindNumber != 0 {
		m.resize(array, m.arrayLength(c.Args[0]))
	} else {
		array.slots = slices.Clone(c.Args)
	}
	return array
}

func arrayFrom(m *Machine, c Call) Value {
	if c.Arg(1) != nil {
		m.callback(c.Arg(1))
	}
	var values []Value
	add := func(value Value) {
		if c.Arg(1) != nil {
			value = m.Call(c.Arg(1), c.Arg(2), value, float64(len(values)))
		}
		values = append(values, value)
	}
	if source := m.Known(c.Arg(0)); isNullish(m.Get(source, keyIterator)) {
		for _, value := range m.Elements(source) {
			add(value)
		}
	} else {
		m.iterate(source, add)
	}
	return m.NewArray(values...)
}

// changing readies an array to be changed in place.
func (m *Machine) changing(this Value) *Object {
	array := m.known(m.toObject(this))
	if !array.isList() || len(array.slots) > maxElements {
		m.GiveUp()
	}
	if array.frozen {
		m.throwTypeError()
	}
	m.touch(array)
	return array
}

// copyOf makes the array that a method of another returns. That of a subclass is not modelled.
func (m *Machine) copyOf(original Value, elements []Value) *Object {
	if isArray(original) && m.prototypeOf(original.(*Object)) != m.intrinsic(arrayPrototype) {
		m.escapeContents(&Object{contents: contents{slots: elements}})
		m.GiveUp()
	}
	return m.NewArray(elements...)
}

// position resolves an index that counts from the end where it is negative.
func (m *Machine) position(value Value, length, fallback int) int {
	if value == nil {
		return fallback
	}
	index := m.integer(value)
	if index < 0 {
		return max(0, length+index)
	}
	return min(index, length)
}

func (t members) addArrayChanges() {
	t.method("push", func(m *Machine, c Call) Value {
		array := m.changing(c.This)
		array.slots = append(array.slots, c.Args...)
		return float64(len(array.slots))
	})
	t.method("unshift", func(m *Machine, c Call) Value {
		array := m.changing(c.This)
		m.Spend(len(array.slots) / 16)
		array.slots = slices.Concat(c.Args, array.slots)
		return float64(len(array.slots))
	})
	t.method("pop", func(m *Machine, c Call) (last Value) {
		if array := m.changing(c.This); len(array.slots) > 0 {
			last, array.slots = array.slots[len(array.slots)-1], array.slots[:len(array.slots)-1]
		}
		return filled(last)
	})
	t.method("shift", func(m *Machine, c Call) (first Value) {
		if array := m.changing(c.This); len(array.slots) > 0 {
			first, array.slots = array.slots[0], array.slots[1:]
		}
		return filled(first)
	})
	t.method("splice", func(m *Machine, c Call) Value {
		array := m.changing(c.This)
		kept, removed := m.splice(array.slots, c)
		array.slots = kept
		return m.copyOf(array, removed)
	})
	t.method("reverse", func(m *Machine, c Call) Value {
		m.Spend(len(m.changing(c.This).slots) / 16)
		slices.Reverse(m.changing(c.This).slots)
		return c.This
	})
	t.method("fill", func(m *Machine, c Call) Value {
		slots := m.changing(c.This).slots
		m.Spend(len(slots) / 8)
		for i, end := m.position(c.Arg(1), len(slots), 0), m.position(c.Arg(2), len(slots), len(slots)); i < end; i++ {
			slots[i] = c.Arg(0)
		}
		return c.This
	})
	t.method("sort", func(m *Machine, c Call) Value {
		sorted := m.sorted(m.sparseElements(c.This), c.Arg(0))
		m.changing(c.This).slots = sorted
		return c.This
	})
}

func (m *Machine) splice(elements []Value, c Call) (kept, removed []Value) {
	m.Spend(len(elements) / 16)
	start, end := m.position(c.Arg(0), len(elements), 0), len(elements)
	if len(c.Args) != 1 {
		end = start + min(end-start, max(0, m.integer(c.Arg(1))))
	}
	return slices.Concat(elements[:start], c.from(2), elements[end:]), slices.Clone(elements[start:end])
}

// sorted calls the comparator as V8 does for a short array: along the first run, then by binary insertion.
func (m *Machine) sorted(elements []Value, comparator Value) []Value {
	if comparator != nil {
		m.callback(comparator)
	}
	before := func(a, b Value) bool {
		m.Spend(2)
		m.owe(1, cost.StringComparison)
		if comparator == nil {
			return compareStrings(m.String(a), m.String(b)) < 0
		}
		return m.Number(m.Call(comparator, nil, a, b)) < 0
	}
	values := slices.DeleteFunc(slices.Clone(elements), func(value Value) bool { return filled(value) == nil })
	run := min(2, len(values))
	descending := run == 2 && before(values[1], values[0])
	for run < len(values) && before(values[run], values[run-1]) == descending {
		run++
	}
	if descending {
		slices.Reverse(values[:run])
	}
	for ; run < len(values); run++ {
		pivot := values[run]
		at := sort.Search(run, func(i int) bool { return before(pivot, values[i]) })
		m.Spend((run - at) / 32)
		copy(values[at+1:run+1], values[at:run])
		values[at] = pivot
	}
	for _, last := range []Value{nil, absent} {
		for _, element := range elements {
			if element == last {
				values = append(values, last)
			}
		}
	}
	return values
}

func (t members) addArrayCopies() {
	t.method("slice", func(m *Machine, c Call) Value {
		elements := m.sparseElements(c.This)
		start := m.position(c.Arg(0), len(elements), 0)
		return m.copyOf(c.This, slices.Clone(elements[start:max(start, m.position(c.Arg(1), len(elements), len(elements)))]))
	})
	t.method("concat", func(m *Machine, c Call) Value {
		return m.copyOf(c.This, m.flatten(nil, append([]Value{c.This}, c.Args...), 1, true))
	})
	t.method("flat", func(m *Machine, c Call) Value {
		depth := 1
		if c.Arg(0) != nil {
			depth = min(m.integer(c.Arg(0)), maxDepth)
		}
		return m.copyOf(c.This, m.flatten(nil, m.sparseElements(c.This), depth, false))
	})
	t.method("toSorted", func(m *Machine, c Call) Value { return m.NewArray(m.sorted(m.Elements(c.This), c.Arg(0))...) })
	t.method("toSpliced", func(m *Machine, c Call) Value {
		kept, _ := m.splice(m.Elements(c.This), c)
		return m.NewArray(kept...)
	})
	t.method("toReversed", func(m *Machine, c Call) Value {
		elements := slices.Clone(m.Elements(c.This))
		slices.Reverse(elements)
		return m.NewArray(elements...)
	})
	t.method("with", func(m *Machine, c Call) Value {
		elements := slices.Clone(m.Elements(c.This))
		index, ok := m.relativeIndex(c.Arg(0), len(elements))
		if !ok {
			m.Throw(m.NewError("RangeError", NewUnknown(KindString)))
		}
		elements[index] = c.Arg(1)
		return m.NewArray(elements...)
	})
}

func (m *Machine) relativeIndex(value Value, length int) (index int, inside bool) {
	if index = m.integer(value); index < 0 {
		index += length
	}
	return index, index >= 0 && index < length
}

// flatten is FlattenIntoArray.
func (m *Machine) flatten(flat, elements []Value, depth int, keepHoles bool) []Value {
	for _, element := range elements {
		switch {
		case depth > 0 && KindsOf(element)&KindPlain != 0 && isArray(m.Known(element)):
			flat = m.flatten(flat, m.sparseElements(element), depth-1, keepHoles)
		case element != absent || keepHoles:
			flat = append(flat, element)
		}
	}
	if m.Spend(1 + len(elements)/4); len(flat) > maxElements {
		m.GiveUp()
	}
	return flat
}

func (t members) addArraySearches() {
	t.method("at", func(m *Machine, c Call) Value {
		list := m.toObject(c.This)
		if index, ok := m.relativeIndex(c.Arg(0), m.lengthOf(list)); ok {
			return filled(m.elementAt(list, index))
		}
		return nil
	})
	search := func(m *Machine, elements []Value, c Call, equal func(a, b Value) Value) int {
		m.owe(len(elements), cost.SearchedElement)
		for i := m.position(c.Arg(1), len(elements), 0); i < len(elements); i++ {
			if m.Known(equal(elements[i], c.Arg(0))) == true {
				return i
			}
		}
		return -1
	}
	t.pure("includes", KindBoolean, func(m *Machine, c Call) Value {
		return search(m, m.Elements(c.This), c, sameValueZero) >= 0
	})
	t.pure("indexOf", KindNumber, func(m *Machine, c Call) Value {
		return float64(search(m, m.sparseElements(c.This), c, strictlyEqual))
	})
	t.pure("lastIndexOf", KindNumber, func(m *Machine, c Call) Value {
		elements := m.sparseElements(c.This)
		if len(c.Args) > 1 {
			m.GiveUp()
		}
		for i, element := range slices.Backward(elements) {
			if m.Known(strictlyEqual(element, c.Arg(0))) == true {
				return float64(i)
			}
		}
		return -1.0
	})
}

func arrayJoin(m *Machine, c Call) Value {
	var separator Value = ","
	if c.Arg(0) != nil {
		separator = m.toText(c.Arg(0))
	}
	var parts []Value
	for i, element := range m.Elements(c.This) {
		if i > 0 {
			parts = append(parts, separator)
		}
		if !isNullish(element) {
			parts = append(parts, m.toText(element))
		}
	}
	m.Spend(len(parts))
	return m.concat(parts...)
}
