package loops

import (
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
)

// MayBeLarge is a quick test of an argument, which spares the files of most callees from being read.
func MayBeLarge(n ir.Node) bool {
	const smallestSide = 100 // of four nested loops
	if v := n.Var(); v != nil && v.TopLevel && len(v.Stores) == 1 {
		n = v.Stores[0].A()
	}
	return n.Op() == ir.Number && n.Number() >= smallestSide || n.Op() == ir.Binary && n.A().Op() == ir.Number
}

// MostIterations is the most that a loop runs. It also gives the call whose arguments make the count, where it takes one.
func (p Loops) MostIterations(loop *Loop) (most float64, via *flow.Call) {
	if most = p.Iterations(loop, nil); most >= HeavyIterations || !p.DependsOnArguments(loop) {
		return most, nil
	}
	for _, caller := range p.Callers(loop.Fn) {
		if count := p.Iterations(loop, p.CallAt(caller)); count > most {
			most, via = count, p.CallAt(caller)
		}
	}
	return most, via
}
