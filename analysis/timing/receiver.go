package timing

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// doubtedList names the receiver on which a run that is Now depends, as in `rows.map(f)` where rows may be a stream or
// an iterator. It is empty where the callee is known.
func (l labeller) doubtedList(run flow.Run) string {
	if run.API == nil || !run.API.ByName() || run.When != catalog.Now {
		return ""
	}
	call := l.CallAt(run.Origin)
	if !isAlsoLazy(run.API.ShortName()) || l.isUsedAsArray(call.Receiver()) {
		return ""
	}
	return l.nameFor(call.Receiver(), "the receiver")
}

// isAlsoLazy reports whether iterators, and so streams and observables, have a method of this name too.
func isAlsoLazy(method string) bool {
	return catalog.Lookup(catalog.IteratorInstance).Member(method) != nil
}

// isUsedAsArray reports whether other code does with a value what only an array allows: `rows.length`, `rows.push(…)`.
func (l labeller) isUsedAsArray(n ir.Node) bool {
	isArraysAlone := func(name string) bool {
		return name == catalog.Length || catalog.Lookup(catalog.ArrayInstance).Member(name).Has(catalog.Grows|catalog.Joins)
	}
	if call := l.CallAt(n); call != nil && call.API != nil && call.API.ByName() {
		return call.API.Results != catalog.NotIterated && l.isUsedAsArray(call.Receiver())
	}
	return slices.ContainsFunc(l.Reads(n), func(read ir.Node) bool {
		return read.User().Op() == ir.Get && isArraysAlone(read.User().Name())
	})
}

// onlyForArray makes an answer of "runs now" depend on what list is.
func (label *Label) onlyForArray(list string) *Label {
	if list != "" && label.Answer == runsNow {
		label.Answer += " if " + list + " is an array"
		label.Reason += "; a stream, an iterator or an observable would call back later"
	}
	return label
}
