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

	const usualCaptures = 4
	for _, fn := range file.Funcs {
		fn.Slots = make([]*Var, fn.Own, fn.Own+usualCaptures)
	}
	for _, variable := range file.Vars {
		if variable.Owner != nil {
			variable.Owner.Slots[variable.Slot] = variable
		}
	}

	counts, total := make([]useCount, len(file.Vars)), 0
	for _, fn := range slices.Backward(file.Funcs) { // inner functions first: what they capture, so does their parent
		for v := range fn.Code {
			switch in := &fn.Code[v]; {
			case in.Op.hasVar():
				variable := file.Vars[fn.lists[in.X]]
				fn.lists[in.X+1] = Value(slotIn(fn, variable))
				counts[variable.Index].add(in.Op)
				total++
			case in.Op == Closure:
				inner := file.Funcs[in.X]
				inner.Captures = make([]int32, len(inner.Slots)-inner.Own)
				for i, variable := range inner.Slots[inner.Own:] {
					inner.Captures[i] = slotIn(fn, variable)
				}
			}
		}
	}
	listUses(file, counts, total)
}

type useCount struct{ loads, stores int32 }

func (c *useCount) add(op Op) {
	if op == Load {
		c.loads++
	} else if op >= Init {
		c.stores++
	}
}

// listUses fills lists that share one allocation.
func listUses(file *File, counts []useCount, total int) {
	free := make([]Node, total)
	for i, variable := range file.Vars {
		variable.Loads, free = free[:0:counts[i].loads], free[counts[i].loads:]
		variable.Stores, free = free[:0:counts[i].stores], free[counts[i].stores:]
	}
	for _, fn := range file.Funcs {
		for v := range fn.Code {
			switch use := (Node{fn, Value(v)}); fn.Code[v].Op {
			case Load:
				variable := use.Var()
				variable.Loads = append(variable.Loads, use)
			case Init, Store:
				variable := use.Var()
				variable.Stores = append(variable.Stores, use)
			default:
			}
		}
	}
}
