package ir

import "slices"

// resolveSlots gives each use of a variable its slot, and each variable its list of uses.
// It runs last, because a function can use a variable that is declared after it.
func resolveSlots(file *File) {
	type capture struct {
		by   *Func
		slot int32
	}
	captures := make([]capture, len(file.Vars))
	slotIn := func(fn *Func, variable *Var) int32 {
		if variable.Owner == fn {
			return variable.Slot
		}
		known := &captures[variable.Index]
		if known.by != fn {
			*known = capture{fn, -1}
			// In a page, a variable may belong to another script.
			if variable.Owner != nil && (len(file.Scripts) == 1 || fn.Within(variable.Owner)) {
				known.slot = int32(len(fn.Slots))
				fn.Slots = append(fn.Slots, variable)
			}
			variable.Captured = true
		}
		return known.slot
	}

	counts := make([]useCount, len(file.Vars))
	var uses []Node
	for _, fn := range slices.Backward(file.Funcs) { // inner functions first: what they capture, so does their parent
		fn.Own = len(fn.Slots)
		for v := len(fn.Code) - 1; v >= 0; v-- {
			switch in := &fn.Code[v]; {
			case in.Op.hasVar():
				variable := file.Vars[fn.lists[in.X]]
				fn.lists[in.X+1] = Value(slotIn(fn, variable))
				if counts[variable.Index].add(in.Op) {
					uses = append(uses, Node{fn, Value(v)})
				}
			case in.Op == Closure:
				inner := file.Funcs[in.X]
				inner.Captures = make([]int32, len(inner.Slots)-inner.Own)
				for i, variable := range inner.Slots[inner.Own:] {
					inner.Captures[i] = slotIn(fn, variable)
				}
			}
		}
	}
	listUses(file, counts, uses)
}

type useCount struct{ loads, stores int32 }

func (c *useCount) add(op Op) bool {
	switch op {
	case Load:
		c.loads++
	case Init, Store:
		c.stores++
	default:
		return false
	}
	return true
}

// listUses sorts uses, which are in reverse order, into lists that share one allocation.
func listUses(file *File, counts []useCount, uses []Node) {
	free := make([]Node, len(uses))
	for i, variable := range file.Vars {
		variable.Loads, free = free[:0:counts[i].loads], free[counts[i].loads:]
		variable.Stores, free = free[:0:counts[i].stores], free[counts[i].stores:]
	}
	for _, use := range slices.Backward(uses) {
		if variable := use.Var(); use.Op() == Load {
			variable.Loads = append(variable.Loads, use)
		} else {
			variable.Stores = append(variable.Stores, use)
		}
	}
}
