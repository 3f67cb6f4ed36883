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
		Name: "unawaited-callback", Severity: Warning, call: checkUnawaitedCallback,
		Summary:    "an async function is given to forEach, filter, some, sort and the like",
		Supersedes: []string{"read-before-ready"},
	})
}

var unawaitedMessages = map[catalog.Results]string{
	catalog.Ignored: "`%s` does not wait for this async function: the code after it runs first, and a failure goes unhandled. " +
		"Use `for…of`, or `Promise.all` with `map`.",
	catalog.Tested: "`%s` gets a promise from this function, and a promise always counts as true. " +
		"Await the answers first, with `Promise.all` and `map`.",
	catalog.Compared:  "`%s` gets a promise from this function, not a number, so the order is arbitrary. Await the keys first.",
	catalog.Converted: "`%s` turns this function's promise into \"[object Promise]\". Await the values first.",
	catalog.Collected: "`%s` gives an array of promises, and nothing waits for them. Await `Promise.all` of it.",
	catalog.Flattened: "`%s` gives an array of promises, and nothing waits for them. Await `Promise.all` of it, then flatten that.",
	catalog.Accumulated: "`%s` passes this function's promise on as the next accumulator, which is used without `await`. " +
		"Await it, or use `for…of`.",
}

func checkUnawaitedCallback(p *pass, n ir.Node) {
	call := p.CallAt(n)
	if !p.dropsPromises(call) {
		return
	}
	callback := callbackOf(call)
	span := callback.Span()
	if fn := callback.Func(); fn != nil {
		span = fn.Head()
	}
	// The method's name starts the range, so that it is on the line of the call in a long chain.
	span.Start = min(span.Start, n.A().Span().End-int32(len(call.API.ShortName())))
	finding := p.report(span, unawaitedMessages[call.API.Results], call.API.ShortName()).restsOn(n)
	switch call.API.Results {
	case catalog.Ignored:
		finding.offer(p.fix.ForOf(call)...)
	case catalog.Collected:
		finding.offer(p.fix.AwaitAll(n, p.ValueOf(callback).Func(), p.usesOf(n))...)
	default:
	}
}

func callbackOf(call *flow.Call) ir.Node { return call.Arg(call.API.Callbacks.Index(call.ArgCount())) }

// dropsPromises reports whether a call iterates with a function that returns promises, and none is waited for.
func (p *pass) dropsPromises(call *flow.Call) bool {
	if call.API == nil || call.API.Results == catalog.NotIterated || call.Node.Has(ir.Voided) {
		return false
	}
	fn := p.ValueOf(callbackOf(call)).Func()
	if fn == nil || !p.ReturnsPromise(fn) || p.mayWaitItself(call) {
		return false
	}
	switch n := call.Node; call.API.Results {
	case catalog.Ignored:
		return flow.HasAwait(fn.Code) && !isLeftOnPurpose(fn, n) && !p.isCollectedInside(fn)
	case catalog.Collected, catalog.Flattened:
		if n.Has(ir.Unused) {
			return flow.HasAwait(fn.Code) && !isLeftOnPurpose(fn, n)
		}
		return p.awaitsOnlyArray(n) || p.readsAsValues(n)
	case catalog.Accumulated:
		return len(fn.Params) > 0 && fn.Params[0].Var != nil && len(fn.Params[0].Var.Stores) == 1 &&
			slices.ContainsFunc(fn.Params[0].Var.Loads, func(load ir.Node) bool { return p.misuseOf(load) != "" })
	default:
		return true
	}
}

// mayWaitItself reports whether the receiver may be a stream, a cursor or a library, whose methods of these names wait.
func (p *pass) mayWaitItself(call *flow.Call) bool {
	if !call.API.ByName() {
		return false
	}
	n, receiver := call.Node, call.Receiver()
	switch value := p.ValueOf(receiver); value.Kind {
	case flow.Host, flow.Instance, flow.Object, flow.Module, flow.Promise:
		return true
	case flow.External:
		return receiver.Var() != nil && receiver.Var().Kind != ir.Global
	default:
	}
	if end, _ := p.ChainEnd(n); end != n || naming.IsStream(flow.NameOf(receiver)) {
		return true
	}
	// A method that follows, such as toArray, shows that this was no array.
	if next := p.CallAt(flow.MethodCallOn(n)); next != nil && catalog.Lookup(catalog.ArrayInstance).Member(flow.CalleeName(next.Node)) == nil {
		return true
	}
	made := p.madeBy(receiver)
	switch {
	case made == nil || made.Func != nil:
		return false
	case made.API != nil && made.API.Results != catalog.NotIterated && !p.isMisnamed(made):
		return p.mayWaitItself(made)
	case made.API != nil && !p.isMisnamed(made):
		return false
	default: // a query or a stream, to judge by who makes it or by what is done with the result
		taker := p.lastInChain(n).User().Op()
		return p.ValueOf(made.Receiver()).Kind == flow.Host || taker == ir.Await || taker == ir.Return
	}
}

// madeBy is the call that gives n, directly or through a constant, or nil.
func (p *pass) madeBy(n ir.Node) *flow.Call {
	if v := n.Var(); v != nil && len(v.Stores) == 1 && v.Stores[0].A().Span().End <= n.Span().Start {
		n = v.Stores[0].A()
	}
	return p.CallAt(n)
}

// isMisnamed reports whether a method only shares its name with an array's, as a query's find does.
func (p *pass) isMisnamed(call *flow.Call) bool {
	return call.API.ByName() && call.API.Results != catalog.NotIterated && p.ValueOf(callbackOf(call)).Kind != flow.Function
}

// isLeftOnPurpose reports whether each await in the callback has a catch, and nothing comes after the call.
func isLeftOnPurpose(fn *ir.Func, call ir.Node) bool {
	for n := range fn.All() {
		if n.Op() == ir.Await && !flow.Caught(n) {
			return false
		}
	}
	return flow.IsLastAct(call) && !call.Fn.Async
}

// isCollectedInside reports whether the callback reports its own end, by settling a promise.
func (p *pass) isCollectedInside(fn *ir.Func) bool {
	return slices.ContainsFunc(p.Calls(fn), func(call flow.Call) bool {
		return call.Callee == flow.Parameter && p.isSettler(call.Node.A())
	})
}

// awaitsOnlyArray reports whether an array of promises is awaited as it is, and never reaches anything that could wait for them.
func (p *pass) awaitsOnlyArray(array ir.Node) bool {
	user := array.User()
	if user.Op() == ir.Init && len(user.Var().Loads) == 1 && len(user.Var().Stores) == 1 {
		user = user.Var().Loads[0].User()
	}
	if user.Op() != ir.Await {
		return false
	}
	uses := []ir.Node{user}
	if store := user.User(); store.Op() == ir.Init {
		uses = store.Var().Loads
	}
	return !slices.ContainsFunc(uses, func(use ir.Node) bool {
		taker := use.User()
		return taker.Op().IsCall() && p.CallAt(taker).Role() == catalog.Combine || taker.Op() == ir.Iterate && taker.Fn.Async &&
			(taker.Has(ir.Async) || awaitsElement(taker))
	})
}

// readsAsValues reports whether an array of promises is only serialized, or has its elements looked into.
func (p *pass) readsAsValues(array ir.Node) bool {
	isMisused := false
	for _, use := range p.usesOf(array) {
		member := use.User()
		switch method := p.CallAt(flow.MethodCallOn(use)); {
		case member.Op() == ir.Get && member.Name() == catalog.Length, p.CallAt(member) != nil && p.CallAt(member).Role() == catalog.Print:
		case p.isSerialized(use), member.Op() == ir.Template, member.Op() == ir.Get && member.C().Valid() && p.misuseOf(member) != "",
			method != nil && p.looksIntoElements(method):
			isMisused = true
		default:
			return false
		}
	}
	return isMisused
}

func (p *pass) looksIntoElements(method *flow.Call) bool {
	if method.API == nil || method.API.Results == catalog.NotIterated {
		return method.API.Has(catalog.Joins)
	}
	callback, element := p.ValueOf(callbackOf(method)), 0
	if method.API.Results == catalog.Accumulated {
		element = 1
	}
	fn := callback.Func()
	return callback.Kind == flow.Host && method.API.Results == catalog.Tested ||
		fn != nil && element < len(fn.Params) && p.onlyLooksInto(fn, fn.Params[element])
}

func awaitsElement(iterate ir.Node) bool {
	for user := range iterate.Users() {
		if user.Op() == ir.Element && user.User().Var() != nil {
			return slices.ContainsFunc(user.User().Var().Loads, func(load ir.Node) bool { return load.User().Op() == ir.Await })
		}
	}
	return false
}
