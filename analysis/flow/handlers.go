package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// HandlerKind says what a handler answers.
type HandlerKind uint8

// The kinds of handler. Start-up and shutdown listeners are none of them.
const (
	NoHandler      HandlerKind = iota
	RequestHandler             // of a server's requests, connections or messages
	EventHandler               // of a DOM or JSX event
	RepeatingTimer             // an interval, or a timer or frame that sets itself again
)

// Handler is a function that the host runs again and again while others wait.
type Handler struct {
	Kind HandlerKind
	Func *ir.Func
	// Site is what registers it: a call, a Set, a Define or a decorator. It is the zero Node where only the name of
	// an export, or the names of the parameters, show that it is a handler.
	Site  ir.Node
	Event string
	// Configured is set where the project's own rows make it a handler. Its Kind is then RequestHandler.
	Configured bool
}

// HandlerOf says whether fn itself is a handler, as far as its own file shows.
func (p *Program) HandlerOf(fn *ir.Func) Handler {
	q := p.ask()
	defer q.done()
	return q.handlerOf(fn)
}

// KindOfRun says what kind of handler a run makes of its function.
func (p *Program) KindOfRun(run Run) HandlerKind {
	q := p.ask()
	defer q.done()
	return q.kindOfRun(run)
}

// ReachedFrom finds the nearest handler in fn's file that leads to fn, by calls and by callbacks. The chain has each
// call or scheduling site on the way, starting in the handler. It is empty where fn is the handler itself.
func (p *Program) ReachedFrom(fn *ir.Func) (handler Handler, chain []ir.Node) {
	q := p.ask()
	defer q.done()
	type link struct {
		site ir.Node
		to   *ir.Func
	}
	leadsTo := map[*ir.Func]link{fn: {}}
	for queue := []*ir.Func{fn}; len(queue) > 0 && len(leadsTo) < maxCallers; queue = queue[1:] {
		if handler := q.handlerOf(queue[0]); handler.Kind != NoHandler {
			for step := leadsTo[queue[0]]; step.to != nil; step = leadsTo[step.to] {
				chain = append(chain, step.site)
			}
			return handler, chain
		}
		for _, run := range q.runs(queue[0]) {
			if _, seen := leadsTo[run.Site.Fn]; !seen && run.Site.Op().IsCall() && !isShutdown(run) {
				leadsTo[run.Site.Fn] = link{run.Site, queue[0]}
				queue = append(queue, run.Site.Fn)
			}
		}
	}
	return Handler{}, nil
}

func isShutdown(run Run) bool { return catalog.KindOfEvent(nil, run.Event) == catalog.ShutdownEvent }

func (q *query) kindOfRun(run Run) HandlerKind {
	switch run.When {
	case catalog.Request:
		return RequestHandler
	case catalog.Unknown:
		// A component could call its onClick at any time, but it is there for the clicks.
		if _, ok := catalog.EventOfAttribute(run.Site.Name()); ok && run.Site.Op() == ir.Define && isProps(run.Site.A()) {
			return EventHandler
		}
	case catalog.Timer:
		if run.API != nil && run.API.Repeats {
			return RepeatingTimer
		}
	case catalog.Event:
		if catalog.KindOfEvent(nil, run.Event) < catalog.StartEvent {
			return EventHandler
		}
	case catalog.Listener:
		emitter := q.hostOf(q.value(q.callAt(run.Origin).Receiver()))
		if run.Repeats && catalog.KindOfEvent(emitter, run.Event) == catalog.RequestEvent {
			return RequestHandler
		}
		if emitter == nil && catalog.IsUserEvent(run.Event) { // jQuery's on
			return EventHandler
		}
	}
	return NoHandler
}

func (q *query) handlerOf(fn *ir.Func) Handler {
	if fn.Parent == nil {
		return Handler{}
	}
	return remember(q, &q.factsOf(fn).handler, &noHandler, func() Handler { return q.findHandler(fn) })
}

var noHandler Handler

func (q *query) findHandler(fn *ir.Func) Handler {
	for _, run := range q.runs(fn) {
		kind := q.kindOfRun(run)
		if kind == NoHandler && q.setsItself(fn, run) {
			kind = RepeatingTimer
		}
		if kind == NoHandler && run.When != catalog.Now && run.Site.Op() == ir.Call {
			kind, run = q.wrappedHandler(run)
		}
		if kind != NoHandler {
			return Handler{Kind: kind, Func: fn, Site: run.Site, Event: run.Event, Configured: run.API != nil && run.API.Configured}
		}
	}
	for _, decorator := range fn.Decorators {
		if call := q.callAt(decorator); call != nil && call.Role() == catalog.RouteDecorator {
			return Handler{Kind: RequestHandler, Func: fn, Site: decorator}
		}
	}
	if q.isHandlerExport(fn) || looksLikeHandler(fn) && !slices.ContainsFunc(q.runs(fn), isDirect) {
		return Handler{Kind: RequestHandler, Func: fn}
	}
	return Handler{}
}

// wrappedHandler sees through `app.get('/', guarded(handler))`, where run is that of the call of guarded.
func (q *query) wrappedHandler(run Run) (HandlerKind, Run) {
	wrapper := q.callAt(run.Site)
	if wrapper.API != nil {
		return NoHandler, run
	}
	result := tracker{query: q}
	result.follow(run.Site)
	for _, registered := range result.found {
		// A wrapper from a package may be `once` or `memoize`, but not on a route.
		kind := q.kindOfRun(registered)
		if kind == RequestHandler && registered.Site == run.Site.User() || kind != NoHandler && wrapper.Func != nil {
			return kind, registered
		}
	}
	return NoHandler, run
}

func isProps(object ir.Node) bool {
	for user := range object.Users() {
		if user.Op() == ir.JSX {
			return true
		}
	}
	return false
}

func isDirect(run Run) bool { return run.Direct }

// setsItself reports whether run is fn's own way to come round again, on every path: `setTimeout(poll, 100)`
// or `setTimeout(() => poll(), 100)`, inside poll.
func (q *query) setsItself(fn *ir.Func, run Run) bool {
	if run.Direct && run.Site.Fn.Parent == fn {
		if outer := q.runs(run.Site.Fn); len(outer) == 1 {
			run = outer[0]
		}
	}
	return (run.When == catalog.Timer || run.When == catalog.Frame) && run.Site.Fn == fn && Unavoidable(run.Site)
}

func (q *query) isHandlerExport(fn *ir.Func) bool {
	if fn.Parent.Parent != nil {
		return false
	}
	declared := fn.Parent.Node(fn.Site.V + 1).Var()
	return declared != nil && slices.ContainsFunc(q.facts(fn.File).names().exported[declared], func(name string) bool {
		return catalog.IsHandlerExport(fn.File.Path, name)
	})
}

// looksLikeHandler goes by the names of the parameters, or by the key in a table of routes.
func looksLikeHandler(fn *ir.Func) bool {
	if len(fn.Params) == 0 {
		return false
	}
	if define := fn.Parent.Node(fn.Site.V + 1); define.Op() == ir.Define && catalog.IsRouteKey(define.Name()) {
		return true
	}
	names := make([]string, 0, 4)
	for _, param := range fn.Params {
		if param.Var == nil {
			return false
		}
		names = append(names, param.Var.Name)
	}
	return fn.Kind != ir.Constructor && catalog.IsHandlerSignature(names)
}

// RunsInWorker reports whether a file shows that some of it runs off the main thread.
// It looks at every name in the file, so ask it last.
func (p *Program) RunsInWorker(file *ir.File) bool {
	q := p.ask()
	defer q.done()
	return remember(q, &q.facts(file).isWorker, new(bool), func() bool { return q.namesWorkerAPI(file) || answersParent(file) })
}

func (q *query) namesWorkerAPI(file *ir.File) bool {
	for _, fn := range file.Funcs {
		for n := range fn.All() {
			if n.Op() != ir.Load && n.Op() != ir.Get {
				continue
			}
			if v := q.value(n); v.Kind == Host && v.API.Role == catalog.Worker {
				return true
			}
		}
	}
	return false
}
