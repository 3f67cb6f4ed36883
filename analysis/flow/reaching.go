package flow

import (
	"sort"

	"github.com/runswhen/runswhen/analysis/ir"
)

// LoadsOf lists the reads of a variable that certainly give what one store put there. In
// `p = a(); use(p); p = b(); use(p)`, each store has one.
func (p *Program) LoadsOf(store ir.Node) []ir.Node {
	key, reaching := varInFunc{store.Var(), store.Fn}, &indexOf(store.Fn.File).reaching
	loads, ok := reaching.Load(key)
	if !ok {
		loads, _ = reaching.LoadOrStore(key, loadsByStore(key.v, key.fn))
	}
	return loads.(map[ir.Value][]ir.Node)[store.V]
}

type varInFunc struct {
	v  *ir.Var
	fn *ir.Func
}

// What a variable holds at a place is the value of one store, or one of these.
const (
	unreached ir.Value = -2
	unsure    ir.Value = -1
)

// loadsByStore finds which store reaches each block of fn, for all the stores of v at once.
func loadsByStore(v *ir.Var, fn *ir.Func) map[ir.Value][]ir.Node {
	stores := map[ir.BlockID][]ir.Value{}
	for _, store := range v.Stores {
		if store.Fn == fn {
			stores[store.Block()] = append(stores[store.Block()], store.V)
		} else if store.Op() == ir.Store {
			return nil // any call may run that function
		}
	}
	held := make([]ir.Value, len(fn.Blocks))
	for b := range held {
		held[b] = unreached
	}
	var pending []ir.BlockID
	enter := func(b ir.BlockID, value ir.Value) {
		if b == ir.NoBlock || held[b] == value || held[b] == unsure {
			return
		}
		if held[b] != unreached {
			value = unsure
		}
		held[b], pending = value, append(pending, b)
	}
	for enter(0, unsure); len(pending) > 0; pending = pending[1:] {
		b := pending[0]
		value := held[b]
		// An exception may come before or after any store in the block.
		enter(fn.Blocks[b].Handler, value)
		for _, value = range stores[b] {
			enter(fn.Blocks[b].Handler, value)
		}
		for next := range fn.Successors(b) {
			enter(next, value)
		}
	}
	loads := map[ir.Value][]ir.Node{}
	for _, load := range v.Loads {
		if load.Fn != fn {
			continue
		}
		b := load.Block()
		value := held[b]
		if before := sort.Search(len(stores[b]), func(i int) bool { return stores[b][i] > load.V }); before > 0 {
			value = stores[b][before-1]
		}
		loads[value] = append(loads[value], load)
	}
	return loads
}
