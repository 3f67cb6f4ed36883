package events

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Missed is a listener that is added when its event may have passed.
type Missed struct {
	Listen ir.Node // the call, the Set or the Iterate
	Target ir.Node
	Event  string
	Start  ir.Node // what sets the object going; the zero Node for a page, and for a handler's argument
	Await  ir.Node
}

// listening is an instruction that starts to listen.
type listening struct {
	node, target ir.Node
	event        string
	// site is where that happens in the async function: node itself, or the `new Promise` that has it inside.
	site ir.Node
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
		if !await.Valid() || p.isCaused(l, await) || p.checksState(l) {
			continue
		}
		// An earlier listener has seen the event, so this one is for its repeats, or is a second way to learn of it.
		if l.event == catalog.ErrorEvent || catalog.StreamedEvents[l.event] {
			if slices.ContainsFunc(all, func(other listening) bool {
				return other.site.V < await.V && other.event == l.event && flow.SameObject(other.target, l.target)
			}) {
				continue
			}
		}
		found = append(found, Missed{l.node, l.target, l.event, start, await})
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
		case op == ir.Call && len(n.List()) >= 2 || op == ir.Set:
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

// startOf finds the instruction from which an event can come. It is the zero Node where that is so from the start.
func (p Events) startOf(l listening) (start ir.Node, canMiss bool) {
	fn, value := l.site.Fn, p.ValueOf(l.target)
	if catalog.PageEvents[l.event] && l.target.Var() != nil && l.target.Var().Kind == ir.Global {
		return ir.Node{}, value.Kind == flow.Host
	}
	if v := l.target.Var(); v != nil && v.Kind == ir.Parameter && v.Owner == fn {
		return ir.Node{}, p.isLostOnAccepted(fn, v, l.event)
	}
	for _, write := range p.Writes(l.target) {
		made := write.B()
		if write.Var() != nil {
			made = write.A()
		}
		if write.Fn != fn || !write.Dominates(l.site) || !made.Op().IsCall() {
			continue
		}
		notice, ok := catalog.NoticeOf(p.CallAt(made).API, l.event)
		if !ok || len(notice.After) == 0 {
			return made, ok
		}
		start = p.actOn(l.target, ir.Range{Start: write.V, End: l.site.V}, fn, func(name string) bool { return notice.After[name] })
		return start, start.Valid()
	}
	return ir.Node{}, false
}

// isLostOnAccepted judges the socket that a server's connection handler is given.
func (p Events) isLostOnAccepted(fn *ir.Func, socket *ir.Var, event string) bool {
	handler := p.HandlerOf(fn)
	if handler.Kind != handlers.RequestHandler || fn.Params[0].Var != socket || handler.Event != catalog.ConnectionEvent {
		return false
	}
	return catalog.IsLostOnAccepted(p.HostOf(p.ValueOf(handler.Site.B())), event)
}

// actOn finds, in a range, a call of one of an object's methods or a write of one of its properties.
func (p Events) actOn(object ir.Node, within ir.Range, fn *ir.Func, matches func(name string) bool) ir.Node {
	for n := range fn.Nodes(within) {
		switch op := n.Op(); {
		case op == ir.Call && flow.SameObject(n.B(), object) && matches(flow.CalleeName(n)),
			op == ir.Call && flow.SameObject(n.Arg(0), object) && flow.CalleeName(n) == catalog.Pipe && matches(catalog.PipedInto),
			op == ir.Set && flow.SameObject(n.A(), object) && matches(n.Name()):
			return n
		}
	}
	return ir.Node{}
}

// awaitBetween finds a wait for something else that comes after start and before the listener.
func (p Events) awaitBetween(start ir.Node, l listening) ir.Node {
	for await := range l.site.Fn.Nodes(ir.Range{Start: start.V, End: l.site.V}) {
		if await.Op() != ir.Await || !p.MayTakeTime(await.A()) || !await.Reaches(l.site, nil) || start.Valid() && !start.Reaches(await, nil) {
			continue
		}
		// After `await once(socket, 'open')` no time has passed in which the next event could come.
		if !p.isAbout(await.A(), l.target) {
			return await
		}
	}
	return ir.Node{}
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
	return slices.ContainsFunc(p.Reads(l.target), func(read ir.Node) bool {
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
func (p Events) checksState(l listening) bool {
	for _, fn := range flow.Nested(l.site.Fn) {
		for n := range fn.All() {
			if n.Op() == ir.Get && catalog.EventState[n.Name()] && (flow.SameObject(n.A(), l.target) || catalog.PageEvents[l.event]) {
				return true
			}
		}
	}
	return false
}
