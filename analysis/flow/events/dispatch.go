package events

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// LateUse is a read of an event's member after the dispatch has ended.
type LateUse struct {
	Get   ir.Node
	After ir.Node // the Await, or the call that defers the code
}

// LateUses lists the members of fn's event that are read too late, each once.
func (p Events) LateUses(fn *ir.Func) (found []LateUse) {
	if len(fn.Params) == 0 {
		return nil
	}
	for _, param := range fn.Params {
		if param.Var == nil || len(param.Var.Stores) != 1 {
			continue
		}
		var inTime []ir.Node
		for _, load := range param.Var.Loads {
			get := load.Fn.Node(load.V + 1)
			if get.Op() == ir.Branch { // `event?.preventDefault()`
				get = flow.MethodCallOn(load).A()
			}
			if get.Op() != ir.Get || get.A() != load || catalog.DispatchMembers[get.Name()] == "" {
				continue
			}
			// An object of the project may have a flag of such a name.
			if catalog.DispatchMethods[get.Name()] && !flow.MethodCallOn(load).Valid() {
				continue
			}
			isRepeat := func(other ir.Node) bool { return other.Name() == get.Name() }
			switch after := p.endOfDispatch(fn, get); {
			case !after.Valid():
				inTime = append(inTime, get)
			case flow.MethodCallOn(load).Valid() && slices.ContainsFunc(inTime, func(other ir.Node) bool { return isRepeat(other) && precedes(other, get) }):
				// The first call has done the work.
			case !slices.ContainsFunc(found, func(use LateUse) bool { return isRepeat(use.Get) }):
				found = append(found, LateUse{get, after})
			}
		}
	}
	return found
}

// precedes reports whether first always runs before n, which may be in a function inside that of first.
func precedes(first, n ir.Node) bool {
	for n.Fn != first.Fn && n.Fn.Parent != nil {
		n = n.Fn.Site
	}
	return first.Dominates(n)
}

// endOfDispatch finds what lets the event loop turn between the call of a listener and n.
func (p Events) endOfDispatch(listener *ir.Func, n ir.Node) ir.Node {
	if wrapper := flow.EnclosingCall(listener); wrapper.Valid() && naming.Delayer.Matches(flow.CalleeName(wrapper)) && len(wrapper.List()) < 3 {
		return wrapper // a third argument may ask for the leading edge
	}
	for _, run := range p.Since(listener, n) {
		switch {
		case run.Site.Op() == ir.Await:
			// Microtasks run before the next listener, while the dispatch goes on.
			for await := range run.Site.Fn.Nodes(ir.Range{End: run.Site.V + 1}) {
				if await.Op() == ir.Await && (await == run.Site || await.Dominates(run.Site)) && p.MayTakeTime(await.A()) {
					return await
				}
			}
		case run.When == catalog.Microtask && run.API != nil && run.API.Promise && !p.WaitOf(run).WithoutLoop(),
			run.When.TurnsLoop(),
			run.API != nil && run.API.Role == catalog.SetState && n.Name() == catalog.CurrentTarget: // React may call an updater later
			return run.Site
		}
	}
	return ir.Node{}
}
