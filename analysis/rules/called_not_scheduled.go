package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "called-not-scheduled", Severity: Error, call: checkCalledNotScheduled,
		Summary: "a function is called where it should be passed, as in setTimeout(f(), ms)",
	})
}

func checkCalledNotScheduled(p *pass, n ir.Node) {
	if n.Op() != ir.Call || n.Has(ir.Unused|ir.Implicit) || !mayBeCallback(n) {
		return
	}
	taker := n.User()
	if !p.wantsCallback(taker, n) || !p.givesNoFunction(p.CallAt(n), taker) {
		return
	}
	p.report(n.Span(), "%s runs at once, and what it returns is taken as the callback. Pass a function that calls it.", quote(n)).
		offer(p.fix.PassCallback(n)...)
}

// mayBeCallback is false where the next instruction shows that a value is stored, tested, returned or looked into.
// That spares most functions an index of users.
func mayBeCallback(n ir.Node) bool {
	next := n.Fn.Node(n.V + 1)
	if next.Op() == ir.Set || next.Op() == ir.Define {
		_, isProperty := catalog.EventOfProperty(next.Name())
		_, isAttribute := catalog.EventOfAttribute(next.Name())
		return next.B() == n && (isProperty || isAttribute)
	}
	return next.A() != n
}

// wantsCallback reports whether taker would run a function later, if that were what it got as given.
func (p *pass) wantsCallback(taker, given ir.Node) bool {
	call := p.CallAt(taker)
	if call == nil {
		return taker.B() == given && p.IsHandlerProperty(taker)
	}
	for index := range call.ArgCount() {
		if call.Arg(index) != given {
			continue
		}
		if mayTakeData(call.API) && (call.API.Role != catalog.Listen || index != 1) {
			return call.API.Role == catalog.Plain && call.Takes(index) && p.returnsNothing(p.CallAt(given))
		}
		if call.Takes(index) && call.API.When == catalog.Framework {
			return call.API.Role == catalog.Plain
		}
		runs := p.ArgumentRuns(call, index)
		return flow.AllLater(runs) && !slices.ContainsFunc(runs, func(run flow.Run) bool {
			return mayTakeData(run.API) && run.API.Role != catalog.Listen
		})
	}
	return false
}

// mayTakeData reports whether an API's callback has no fixed place, so that data or a path may stand there instead.
func mayTakeData(api *catalog.API) bool {
	return api != nil && api.Callbacks&(catalog.Last|catalog.Every) != 0 || api.Has(catalog.OrData)
}

func (p *pass) returnsNothing(call *flow.Call) bool {
	if call.Func != nil {
		return !call.Func.Generator && !call.Func.Async && !call.Promisified && p.Returns(call.Func).IsNullish()
	}
	return call.Role() == catalog.Print || call.Role() == catalog.Emit || call.Role() == catalog.SetState || call.Role() == catalog.Exit || call.Role() == catalog.Cancel
}

func (p *pass) givesNoFunction(call *flow.Call, taker ir.Node) bool {
	owner, method := flow.NameOf(call.Receiver()), flow.CalleeName(call.Node)
	isKnownByName := call.Func == nil && (catalog.ActingMethods[method] || owner == catalog.ClassList || naming.IsReply(owner, method))
	if isKnownByName || p.returnsNothing(call) || p.isSettler(call.Node.A()) {
		return true
	}
	result := p.ValueOf(call.Node)
	switch result.Kind {
	case flow.Promise:
		return true
	case flow.Constant, flow.Primitive:
		// A browser's timer takes a string as code, and a query builder's `on` takes a column.
		taking := p.CallAt(taker)
		if taking == nil {
			return true
		}
		_, isText := result.Text()
		return (taking.Role() != catalog.Listen || !taking.API.ByName()) && (!isText && !result.Nullable || taking.Role() != catalog.Plain)
	default:
		return false
	}
}

// isSettler reports whether n is the resolve or reject of a new promise.
func (p *pass) isSettler(n ir.Node) bool {
	value := p.ValueOf(n)
	return value.Kind == flow.Parameter && slices.ContainsFunc(p.Runs(value.Node.Fn), func(run flow.Run) bool {
		return run.API != nil && run.API.Role == catalog.NewPromise
	})
}
