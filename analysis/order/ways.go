package order

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/realm"
)

// Way is one way in which a function is called, as seen from where it was made.
type Way = realm.Way

// keepCalls keeps what the runs saw of each function's calls, if that is all that can happen. Other files may be
// used by more than this program, and so be in a state that it never sees.
func (p *Prediction) keepCalls(program *realm.Program, runs []run) {
	isCut := func(each run) bool {
		return each.Lost || each.Repeats != "" || slices.ContainsFunc(each.Gaps, func(gap realm.Gap) bool { return gap.Ends })
	}
	if !p.Stopped && program.IsSelfContained() && !slices.ContainsFunc(runs, isCut) {
		p.calls = program.Calls
	}
}

// Ways lists every way in which the whole program calls a function. It is false where the program could not be
// followed to its end, never makes the function, or lets code that is not followed reach it.
func (o *Outline) Ways(code *ir.Func) (ways []Way, known bool) {
	program, _ := o.predict(nil)
	if program.calls == nil {
		return nil, false
	}
	for outer := code; outer != nil; outer = outer.Parent {
		if program.calls.Lost[outer] {
			return nil, false
		}
	}
	ways, known = program.calls.Ways[code]
	return ways, known
}
