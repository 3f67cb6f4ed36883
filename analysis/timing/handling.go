package timing

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// handling says whether the built-in at an Unknown run only stores the function, or only inspects it.
func (l labeller) handling(site ir.Node) catalog.Traits {
	call := l.CallAt(flow.TakerOf(site))
	switch {
	case call == nil || call.API == nil:
		return 0
	case site.Op() == ir.Define && site.Operator() == ir.DefineGetter:
		return 0 // copying a property runs its getter
	case call.API.Mutates:
		return catalog.StoresFunction
	}
	return call.API.Traits & (catalog.StoresFunction | catalog.InspectsFunction)
}

// withoutInspections leaves out the places that only look at a function, such as Error.captureStackTrace.
func (l labeller) withoutInspections(runs []flow.Run) []flow.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run flow.Run) bool {
		return run.When == catalog.Unknown && run.Origin.Op().IsCall() && l.handling(run.Origin) == catalog.InspectsFunction
	})
}
