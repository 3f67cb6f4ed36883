package timing

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// handling says what the built-in at an Unknown run does with the function.
func (l labeller) handling(site ir.Node) catalog.Handling {
	call := l.CallAt(flow.TakerOf(site))
	if call == nil || call.Func != nil {
		return catalog.MayCall
	}
	if site.Op() == ir.Define && site.Operator() == ir.DefineGetter {
		return catalog.MayCall // copying a property runs its getter
	}
	if call.API != nil && call.API.Mutates {
		return catalog.Stores
	}
	if call.Receiver().Valid() {
		if owner := l.ValueOf(call.Receiver()); owner.Kind == flow.Host {
			return catalog.HandlingOf(owner.API, flow.CalleeName(call.Node))
		}
	}
	return catalog.MayCall
}

// withoutInspections leaves out the places that only look at a function, such as Error.captureStackTrace.
func (l labeller) withoutInspections(runs []flow.Run) []flow.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run flow.Run) bool {
		return run.When == catalog.Unknown && run.Origin.Op().IsCall() && l.handling(run.Origin) == catalog.Inspects
	})
}
