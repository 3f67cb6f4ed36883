package interp

import "slices"

// mostSearched bounds the objects that leadsToThrow looks at.
const mostSearched = 200

// leadsToThrow reports whether a value is, holds or uses a function of the user's that has a throw statement.
func (m *Machine) leadsToThrow(value Value) bool {
	seen := map[*Object]bool{}
	var search func(Value) bool
	search = func(value Value) bool {
		if unknown, ok := value.(*Unknown); ok {
			return unknown.Throws
		}
		o, _ := value.(*Object)
		if o == nil || o.shared || seen[o] || len(seen) >= mostSearched {
			return false
		}
		seen[o] = true
		m.Steps += 1 + (len(o.properties)+len(o.slots))/4
		if code := o.Code(); code != nil && m.analyses.footprintOf(code).throws {
			return true
		}
		if o.Code() != nil && slices.ContainsFunc(o.function.captured, func(cell *Cell) bool { return search(cell.value) }) {
			return true
		}
		return search(o.proto) || slices.ContainsFunc(o.slots, search) ||
			slices.ContainsFunc(o.properties, func(each property) bool { return search(each.value) })
	}
	return search(value)
}
