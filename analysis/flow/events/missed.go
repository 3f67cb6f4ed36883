package events

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Missed is a listener that is added when its event may have passed.
type Missed struct {
	Listen ir.Node // the call, the Set or the Iterate
	Target ir.Node
	Event  string
	Start  ir.Node // what sets the object going; the zero Node for a page, and for a handler's argument
	Await  ir.Node // or the call whose callback has the listener
	// IsSlight is set where missing the event only wastes some work.
	IsSlight bool
}

// listening is an instruction that starts to listen.
type listening struct {
	node, target ir.Node
	event        string
	// site is where that happens in the async function: node itself, or the `new Promise` that has it inside.
	site ir.Node
	// isOnce is set where only the first such event is wanted.
	isOnce bool
	// cause is the awaited act on a page that brings the event, where that is known.
	cause ir.Node
}

// MissedEvents lists the listeners that an async function adds too late, one for each object.
func (p Events) MissedEvents(fn *ir.Func) (found []Missed) {
	all := p.listenings(fn, ir.Node{})
	for _, l := range all {
		isKnown := func(missed Missed) bool { return flow.SameObject(missed.Target, l.target) }
		if !flow.HasAwait(fn.Code[:l.site.V]) || slices.ContainsFunc(found, isKnown) {
			continue
		}
		start, canMiss := p.startOf(l)
		if !canMiss {
			continue
		}
		await := p.awaitBetween(start, l)
		if !await.Valid() || p.isCaused(l, await) || p.checksState(fn, l) {
			continue
		}
		// An earlier listener sees the event, so this one is for its repeats, or for where it has not come yet.
		isSeen := slices.ContainsFunc(all, func(other listening) bool {
			return other.site.V < await.V && other.event == l.event && flow.SameObject(other.target, l.target)
		})
		if isSeen || actOn(l.target, fn, ir.Range{End: await.V}, catalog.Names{catalog.Pause: true}).Valid() {
			continue
		}
		found = append(found, Missed{l.node, l.target, l.event, start, await, l.cause.Valid() || p.isSlight(l)})
	}
	return found
}

// MissedInCallback finds where an object that fn makes, or a socket that it has accepted, gets its listener only in
// the callback of some other work.
func (p Events) MissedInCallback(fn *ir.Func) (Missed, bool) {
	for n := range fn.All() {
		if object := n.Var(); n.Op() == ir.Init && object.Captured && len(object.Stores) == 1 {
			if missed, ok := p.firstListenedLate(fn, object); ok {
				return missed, true
			}
		}
	}
	return Missed{}, false
}

func (p Events) firstListenedLate(fn *ir.Func, object *ir.Var) (Missed, bool) {
	made := object.Stores[0].A()
	isAccepted := made.Op() == ir.Argument && flow.EnclosingCall(fn).Arg(0).Name() == catalog.ConnectionEvent
	if !isAccepted && !made.Op().IsCall() {
		return Missed{}, false
	}
	for _, load := range object.Loads {
		l := listening{node: flow.MethodCallOn(load), target: load}
		_, l.event = p.ListenerAt(l.node)
		if isAccepted && l.event != catalog.MessageEvent || !isAccepted && !catalog.ClosingEvents[l.event] && !catalog.SuccessEvents[l.event] {
			continue
		}
		notice, isListed := catalog.NoticeOf(p.MakerOf(made), l.event)
		if isAccepted && !p.isLostOnGiven(l, object) || !isAccepted && (!isListed || len(notice.After) > 0) {
			continue
		}
		runs := p.Since(fn, l.node)
		if len(runs) != 1 || !runs[0].Site.Op().IsCall() {
			break
		}
		run := runs[0]
		isLate := run.When == catalog.IO || run.When == catalog.Timer || run.When == catalog.Microtask && !p.WaitOf(run).WithoutLoop()
		isExcused := p.isCaused(l, run.Site) || p.checksState(fn, l) || flow.SameObject(flow.RootOf(run.Site.B()), load)
		return Missed{Listen: l.node, Target: load, Event: l.event, Await: run.Site}, isLate && !isExcused
	}
	return Missed{}, false
}

// listeningsInCallee sees through a helper such as `waitForExit(child)`.
func (p Events) listeningsInCallee(call *flow.Call) (found []listening) {
	n := call.Node
	if !flow.HasAwait(n.Fn.Code[:n.V]) || !slices.ContainsFunc(n.List(), func(v ir.Value) bool { return p.HostOf(p.ValueOf(n.Fn.Node(v))) != nil }) {
		return nil
	}
	for _, inner := range p.listenings(call.Func, n) {
		index := slices.IndexFunc(call.Func.Params, func(param ir.Param) bool { return param.Var != nil && param.Var == inner.target.Var() })
		if index >= 0 && call.Arg(index).Valid() && !p.checksState(call.Func, inner) {
			found = append(found, listening{node: n, target: call.Arg(index), event: inner.event, site: n, isOnce: true})
		}
	}
	return found
}

func (p Events) listenings(fn *ir.Func, site ir.Node) (found []listening) {
	for n := range fn.All() {
		l := listening{node: n, site: site}
		if !site.Valid() {
			l.site = n
		}
		switch op := n.Op(); {
		case op == ir.Iterate && n.Has(ir.Async):
			l.target, l.event = n.A(), catalog.IteratedEvent
		case op == ir.New && n.Arg(0).Op() == ir.Closure && p.CallAt(n).Role() == catalog.NewPromise:
			found = append(found, p.listenings(n.Arg(0).Func(), l.site)...)
		case op == ir.Call && !site.Valid() && p.CallAt(n).Func != nil:
			found = append(found, p.listeningsInCallee(p.CallAt(n))...)
		case op == ir.Call && catalog.PageWaits[flow.CalleeName(n)] != "":
			l.target, l.cause = n.B(), actBefore(n)
			if l.cause.Valid() {
				l.event = catalog.PageWaits[flow.CalleeName(n)]
			}
			if l.event == catalog.NamedEvent {
				l.event = n.Arg(0).Name()
			}
		case op == ir.Call && len(n.List()) == 1 && catalog.WakingEvents[n.B().Name()] && flow.CalleeName(n) == catalog.ExtensionListen:
			l.target, l.event = n.B().A(), n.B().Name()
		case op == ir.Call && len(n.List()) >= 2 || op == ir.Set:
			l.isOnce = site.Valid() || op == ir.Call && p.CallAt(n).API != nil && !p.CallAt(n).API.Repeats
			if call := p.CallAt(n); call != nil && call.API != nil && call.API.Settles == catalog.Listener { // events.once
				l.target = call.Arg(0)
				l.event, _ = p.ValueOf(call.Arg(1)).Text()
			} else {
				l.target, l.event = p.ListenerAt(n)
			}
		}
		for l.target.Op() == ir.Call && flow.RoleByName(l.target) == catalog.Listen { // `child.on(…).on(…)`
			l.target = l.target.B()
		}
		if l.event != "" && l.target.Valid() {
			found = append(found, l)
		}
	}
	return found
}

// actBefore finds the click in `await page.click(…); await page.waitForResponse(…)`.
func actBefore(wait ir.Node) ir.Node {
	awaits, atOnce := flow.LastAwaits(wait)
	if atOnce || len(awaits) != 1 || wait.User().Op() != ir.Await || !catalog.PageActs[flow.CalleeName(awaits[0].A())] {
		return ir.Node{}
	}
	return awaits[0].A()
}

// awaitBetween finds a wait for something else that comes after start and before the listener.
func (p Events) awaitBetween(start ir.Node, l listening) ir.Node {
	for await := range l.site.Fn.Nodes(ir.Range{Start: start.V, End: l.site.V}) {
		if await.Op() != ir.Await || !p.MayTakeTime(await.A()) || !await.Reaches(l.site, nil) || start.Valid() && !start.Reaches(await, nil) {
			continue
		}
		// After `await once(socket, 'open')` no time has passed in which the next event could come.
		if await.A() == start || !p.isAbout(await.A(), l.target) || p.onlyLooksAt(await.A(), l) {
			return await
		}
	}
	return ir.Node{}
}

// onlyLooksAt recognises `await authenticate(socket)` for a socket that has been accepted, where the callee does not
// listen, to go by its code or else its name.
func (p Events) onlyLooksAt(promise ir.Node, l listening) bool {
	call, v := p.CallAt(promise), l.target.Var()
	if v == nil || v.Kind != ir.Parameter || call == nil || p.HandlerOf(v.Owner).Event != catalog.ConnectionEvent {
		return false
	}
	if call.Func == nil {
		return naming.Check.Matches(flow.CalleeName(promise)) || naming.Lookup.Matches(flow.CalleeName(promise))
	}
	return !p.HasCall(call.Func, func(inner *flow.Call) bool {
		return inner.Role() == catalog.Listen || inner.API != nil && inner.API.Settles == catalog.Listener || flow.CalleeName(inner.Node) == catalog.Pause
	})
}

// isAbout reports whether a promise is made from an object itself, or in an executor that mentions it.
func (p Events) isAbout(promise, object ir.Node) bool {
	return slices.ContainsFunc(flow.Ingredients(promise), func(part ir.Node) bool {
		if fn := part.Func(); fn != nil {
			return slices.ContainsFunc(p.Reads(object), func(read ir.Node) bool { return read.Fn.Within(fn) })
		}
		// `child.pid` is only a number.
		user := part.User()
		return flow.SameObject(part, object) && (user.Op() != ir.Get || user.User().B() == part && !catalog.StreamedEvents[user.Name()])
	})
}

// isCaused reports whether the function itself brings the event about, after the wait: `child.kill()`, `socket.send(…)`.
func (p Events) isCaused(l listening, await ir.Node) bool {
	causes := func(name string) bool { return catalog.Teardowns[name] || catalog.Requests[name] }
	if l.event != catalog.ErrorEvent && !catalog.ClosingEvents[l.event] && !catalog.StreamedEvents[l.event] && !catalog.SuccessEvents[l.event] ||
		l.target.Var() != nil && l.target.Var().Kind == ir.Parameter {
		return false
	}
	object := l.target
	if catalog.ChildOutputs[object.Name()] {
		object = object.A()
	}
	return slices.ContainsFunc(p.Reads(object), func(read ir.Node) bool {
		if read.Fn != l.node.Fn && read.Fn != await.Fn || read.Fn == await.Fn && read.V < await.V {
			return false
		}
		// `child.stdin.end()` lets the child finish.
		call := flow.MethodCallOn(read)
		if !call.Valid() && read.User().Op() == ir.Get {
			call = flow.MethodCallOn(read.User())
		}
		return l.event != catalog.ErrorEvent && call.Valid() && causes(flow.CalleeName(call))
	})
}

// checksState reports whether the function asks whether the event has passed: `child.exitCode`, `document.readyState`.
func (p Events) checksState(within *ir.Func, l listening) bool {
	for _, fn := range flow.Nested(within) {
		for n := range fn.All() {
			if n.Op() == ir.Get && catalog.EventState[n.Name()] && (flow.SameObject(flow.RootOf(n), flow.RootOf(l.target)) || catalog.PageEvents[l.event] || l.event == catalog.CloseEvent) {
				return true
			}
		}
	}
	return false
}
