package promises

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Caller is a part of the host or of a framework that ignores the promise of the function that it calls.
type Caller uint8

// The callers.
const (
	NoCaller Caller = iota
	Timer
	Listener
	Server // Node's own
	Express4
)

// CarelessCaller says who runs the callbacks of a call, where that ignores their promises and a rejection ends Node.
func (p Promises) CarelessCaller(call *flow.Call) Caller {
	api, file := call.API, call.Node.Fn.File
	switch {
	case api.Configured:
	case api.When == catalog.Timer && !api.Promise:
		// A failure in a timer that runs once may well be meant to end a script.
		if p.HostOfFile(file) != syntax.Node {
			break
		}
		if api.Repeats || slices.ContainsFunc(p.Runs(call.Node.Fn), func(run flow.Run) bool { return run.Repeats && run.When.Later() }) {
			return Timer
		}
		if handler, _ := p.ReachedFromAnywhere(call.Node.Fn); handler.Kind != handlers.NoHandler {
			return Timer
		}
	case api.Role == catalog.Listen && api.When == catalog.Listener && flow.RoleByName(call.Node) == catalog.Listen:
		if strings.Contains(file.Text, catalog.CapturingOption) {
			return NoCaller
		}
		run := flow.Run{When: api.When, Origin: call.Node, Repeats: api.Repeats, Event: p.EventOf(call)}
		isFromOutside := naming.Arrival.Matches(run.Event) && run.Repeats || p.HandlerOf(call.Node.Fn).Kind == handlers.RequestHandler
		if p.KindOfRun(run) == handlers.RequestHandler || isFromOutside && p.HostOfFile(file) == syntax.Node {
			return Listener
		}
	case api.When == catalog.IO && api.Repeats && api.Host == syntax.Node: // fs.watch
		return Listener
	case api.Role == catalog.Route && api.Module() != "":
		return Server
	case api.Role == catalog.Route && p.usesExpress4(call):
		return Express4
	}
	return NoCaller
}

func (p Promises) usesExpress4(route *flow.Call) bool {
	// The project may have another framework too.
	maker := p.CallAt(p.ValueOf(route.Receiver()).Node)
	if maker != nil && maker.API != nil && maker.API.Role != catalog.Route && maker.API.Module() != catalog.Express {
		return false
	}
	file := route.Node.Fn.File
	return p.Manifest(file).Version(catalog.Express) != "" && p.DropsRejections(file)
}

// UnhandledIn finds a promise whose rejection leaves fn: one that it awaits, returns or drops with no catch. It prefers
// one that is sure to fail some day, and says whether it is: it goes to the network, parses input, or has a throw.
func (p Promises) UnhandledIn(fn *ir.Func) (failure ir.Node, isLikely bool) {
	return p.unhandledIn(fn, maxLayers)
}

func (p Promises) unhandledIn(fn *ir.Func, depth int) (failure ir.Node, isLikely bool) {
	for n := range fn.All() {
		var call *flow.Call
		switch {
		case n.Op() != ir.Await && n.Op() != ir.Call && n.Op() != ir.Throw, n.Has(ir.Implicit), flow.Caught(n):
		case n.Op() == ir.Throw:
			// Further down, a throw statement more often checks for what cannot happen.
			if fn.Async && depth >= maxLayers-1 {
				return n, true
			}
		case n.Op() == ir.Call && fn.Async && depth >= maxLayers-1 && p.parsesInput(p.CallAt(n)):
			return n, true
		case n.Op() == ir.Await:
			call = p.CallAt(flow.Definition(n.A()))
		case (n.Has(ir.Unused) || n.User().Op() == ir.Return) && p.isEager(p.CallAt(n)):
			call = p.CallAt(n)
		}
		switch {
		case call == nil:
		case p.isLikelyToFail(call, depth):
			return call.Node, true
		case !failure.Valid() && p.MayReject(call):
			failure = call.Node
		}
	}
	return failure, false
}

func (p Promises) isLikelyToFail(call *flow.Call, depth int) bool {
	for call.IsChained() {
		if call.Role() == catalog.Catch || call.ArgCount() > 1 {
			return false
		}
		if call = p.CallAt(call.Receiver()); call == nil {
			return false
		}
	}
	if call.Func != nil && depth > 0 {
		_, isLikely := p.unhandledIn(call.Func, depth-1)
		return isLikely
	}
	if call.API.Has(catalog.WritesAnyFile) { // of fs, whose own files are there
		return call.API.Has(catalog.ReadsPath) && slices.ContainsFunc(flow.Ingredients(call.Arg(0)), func(part ir.Node) bool {
			return part.Op() == ir.Argument && depth == maxLayers
		})
	}
	return call.API != nil && call.API.Settles == catalog.IO && call.API.CanFail(0)
}

// SurvivesRejections reports whether a file's project may listen for unhandled rejections, so that none ends it.
func (p Promises) SurvivesRejections(file *ir.File) bool {
	return survivors.Of(p.Program, file, func() bool {
		return slices.ContainsFunc([]string{catalog.RejectionEvent, catalog.UncaughtEvent}, func(event string) bool {
			calls, complete := p.CallsGiven(file, event)
			return !complete || slices.ContainsFunc(calls, func(call *flow.Call) bool {
				return call.Role() == catalog.Listen && !flow.IsTestCode(call.Node.Fn) && !p.exitsAfter(call)
			})
		})
	})
}

var survivors flow.PerFile[bool]

// exitsAfter recognises a listener that only logs the failure before it ends the process.
func (p Promises) exitsAfter(listen *flow.Call) bool {
	listener := p.ValueOf(listen.Arg(1)).Func()
	return listener != nil && slices.ContainsFunc(p.Calls(listener), func(call flow.Call) bool {
		return call.Role() == catalog.Exit && flow.Unavoidable(call.Node)
	})
}

// AsksDatabase reports whether a promise is that of a query, to go by its names, or of a function that awaits one.
func (p Promises) AsksDatabase(promise ir.Node) bool {
	call := p.CallAt(promise)
	if call != nil && call.Func != nil {
		inner, _ := p.UnhandledIn(call.Func)
		call = p.CallAt(inner)
	}
	return call != nil && call.Func == nil && isQuery(call) && call.Role() == catalog.Plain
}

// parsesInput recognises JSON.parse of what a function is given, waits for or gathers.
func (p Promises) parsesInput(call *flow.Call) bool {
	if maker := p.CallAt(flow.Definition(call.Arg(0))); maker != nil && maker.API.Has(catalog.Serializes) {
		return false // a copy: `JSON.parse(JSON.stringify(settings))`
	}
	return call.API.Has(catalog.ThrowsOnBadInput) && call.API.Has(catalog.Serializes) &&
		slices.ContainsFunc(flow.Ingredients(call.Arg(0)), func(part ir.Node) bool {
			v := part.Var()
			return part.Op() == ir.Argument || part.Op() == ir.Await || v != nil && (len(v.Stores) > 1 || len(p.Mutations(part)) > 0)
		})
}

// IsWrapped reports whether the function that an argument gives has gone through a wrapper, as in `asyncHandler(list)`,
// which flow sees through.
func (p Promises) IsWrapped(callback *ir.Func, argument ir.Node) bool {
	isWrapper := func(n ir.Node) bool { return n.Op() == ir.Call && p.CallAt(n).Role() == catalog.Identity }
	uses := []ir.Node{callback.Site}
	if v := callback.Site.User().Var(); v != nil {
		uses = v.Loads
	}
	return isWrapper(flow.Definition(argument)) || slices.ContainsFunc(uses, func(use ir.Node) bool { return isWrapper(use.User()) })
}
