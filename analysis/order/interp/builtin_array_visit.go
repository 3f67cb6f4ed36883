package interp

import "iter"

// visit is one call of the callback of forEach, map or their like.
type visit struct {
	index           int
	element, result Value
}

// walk says how a method goes through an array.
type walk struct{ backwards, withHoles bool }

func (w walk) indexes(m *Machine, list *Object) iter.Seq2[int, Value] {
	length := m.lengthOf(list)
	return func(yield func(int, Value) bool) {
		for i := range length {
			if w.backwards {
				i = length - 1 - i
			}
			if element := m.elementAt(list, i); (element != absent || w.withHoles) && !yield(i, filled(element)) {
				return
			}
		}
	}
}

func (w walk) visits(m *Machine, c Call) iter.Seq[visit] {
	list, callback := m.toObject(c.This), m.callback(c.Arg(0))
	return func(yield func(visit) bool) {
		for i, element := range w.indexes(m, list) {
			if !yield(visit{i, element, m.Call(callback, c.Arg(1), element, float64(i), list)}) {
				return
			}
		}
	}
}

// first gives the first visit whose result has the wanted truth, or one with index -1.
func (w walk) first(m *Machine, c Call, wanted bool) visit {
	for each := range w.visits(m, c) {
		if m.Decide(each.result) == wanted {
			return each
		}
	}
	return visit{index: -1}
}

func (w walk) reduce(m *Machine, c Call) Value {
	list, callback, total := m.toObject(c.This), m.callback(c.Arg(0)), absent
	if len(c.Args) > 1 {
		total = c.Args[1]
	}
	for i, element := range w.indexes(m, list) {
		if total == absent {
			total = element
		} else {
			total = m.Call(callback, nil, total, element, float64(i), list)
		}
	}
	if total == absent {
		m.typeError("Reduce of empty array with no initial value")
	}
	return total
}

func (t members) addArrayVisits() {
	t.method("forEach", func(m *Machine, c Call) Value {
		for range (walk{}).visits(m, c) { //nolint:revive // the visits are the effect
		}
		return nil
	})
	t.method("map", func(m *Machine, c Call) Value { return m.copyOf(c.This, m.mapped(c)) })
	t.method("flatMap", func(m *Machine, c Call) Value { return m.copyOf(c.This, m.flatten(nil, m.mapped(c), 1, false)) })
	t.method("filter", arrayFilter)
	t.method("some", func(m *Machine, c Call) Value { return walk{}.first(m, c, true).index >= 0 })
	t.method("every", func(m *Machine, c Call) Value { return walk{}.first(m, c, false).index < 0 })
	for name, w := range map[string]walk{"find": {false, true}, "findLast": {true, true}} {
		t.method(name, func(m *Machine, c Call) Value { return w.first(m, c, true).element })
		t.method(name+"Index", func(m *Machine, c Call) Value { return float64(w.first(m, c, true).index) })
	}
	t.method("reduce", walk{}.reduce)
	t.method("reduceRight", walk{backwards: true}.reduce)
}

func (m *Machine) mapped(c Call) []Value {
	results := m.NewArray()
	m.resize(results, m.lengthOf(m.toObject(c.This)))
	for each := range (walk{}).visits(m, c) {
		results.slots[each.index] = each.result
	}
	return results.slots
}

// arrayFilter gives an array of unknown contents where a test is unknown, which needs no fork.
func arrayFilter(m *Machine, c Call) Value {
	var kept []Value
	certain := true
	for each := range (walk{}).visits(m, c) {
		result := truthOf(each.result)
		if certain = certain && result != undecided; result != falsy {
			kept = append(kept, each.element)
		}
	}
	array := m.copyOf(c.This, kept)
	if !certain {
		m.Escape(array)
	}
	return array
}
