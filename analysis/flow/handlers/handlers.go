// Package handlers finds the functions that the host runs again and again while others wait, the code that they
// reach, and the thread that it runs on.
package handlers

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Handlers answers questions about the handlers of a program.
type Handlers struct{ *flow.Program }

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

// ReachedFrom finds the nearest handler in fn's file that leads to fn, by calls and by callbacks. The chain has each
// call or scheduling site on the way, starting in the handler. It is empty where fn is the handler itself.
func (p Handlers) ReachedFrom(fn *ir.Func) (handler Handler, chain []ir.Node) {
	return p.nearest(fn, p.HandlerOf, p.Runs)
}

// ReachedFromAnywhere is ReachedFrom over the whole project. It may read many files, so ask it last.
func (p Handlers) ReachedFromAnywhere(fn *ir.Func) (handler Handler, chain []ir.Node) {
	if handler, chain = p.ReachedFrom(fn); handler.Kind != NoHandler {
		return handler, chain
	}
	return p.nearest(fn, p.HandlerAnywhere, p.RunsAnywhere)
}

func (p Handlers) nearest(fn *ir.Func, handlerOf func(*ir.Func) Handler, runsOf func(*ir.Func) []flow.Run) (handler Handler, chain []ir.Node) {
	type link struct {
		site ir.Node
		to   *ir.Func
	}
	leadsTo := map[*ir.Func]link{fn: {}}
	for queue := []*ir.Func{fn}; len(queue) > 0 && len(leadsTo) < flow.MaxCallers; queue = queue[1:] {
		if handler := handlerOf(queue[0]); handler.Kind != NoHandler {
			for step := leadsTo[queue[0]]; step.to != nil; step = leadsTo[step.to] {
				chain = append(chain, step.site)
			}
			return handler, chain
		}
		for _, run := range runsOf(queue[0]) {
			if _, seen := leadsTo[run.Site.Fn]; !seen && run.Site.Op().IsCall() && !isShutdown(run) {
				leadsTo[run.Site.Fn] = link{run.Site, queue[0]}
				queue = append(queue, run.Site.Fn)
			}
		}
	}
	return Handler{}, nil
}

func isShutdown(run flow.Run) bool {
	return catalog.KindOfEvent(nil, run.Event) == catalog.ShutdownEvent
}

// KindOfRun says what kind of handler a run makes of its function.
func (p Handlers) KindOfRun(run flow.Run) HandlerKind {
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
		emitter := p.HostOf(p.Given(p.ValueOf(p.CallAt(run.Origin).Receiver())))
		if run.Repeats && catalog.KindOfEvent(emitter, run.Event) == catalog.RequestEvent {
			return RequestHandler
		}
		if emitter == nil && catalog.UserEvents[run.Event] { // jQuery's on
			return EventHandler
		}
	}
	return NoHandler
}

// HandlerOf says whether fn itself is a handler, as far as its own file shows.
func (p Handlers) HandlerOf(fn *ir.Func) Handler {
	if fn.Parent == nil {
		return Handler{}
	}
	return knownHandlers.Of(p.Program, fn, func() Handler { return p.findHandler(fn) })
}

var knownHandlers flow.PerFunc[Handler]

// HandlerAnywhere is HandlerOf, but also sees that another file registers fn: `app.get('/', controller.list)`.
func (p Handlers) HandlerAnywhere(fn *ir.Func) Handler {
	if handler := p.HandlerOf(fn); handler.Kind != NoHandler {
		return handler
	}
	return p.registeredBy(fn, p.RunsElsewhere(fn))
}

func (p Handlers) registeredBy(fn *ir.Func, runs []flow.Run) Handler {
	for _, run := range runs {
		kind := p.KindOfRun(run)
		if kind == NoHandler && p.setsItself(fn, run) {
			kind = RepeatingTimer
		}
		if kind == NoHandler && run.When != catalog.Now && run.Site.Op() == ir.Call {
			kind, run = p.wrappedHandler(run)
		}
		if kind != NoHandler {
			return Handler{Kind: kind, Func: fn, Site: run.Site, Event: run.Event, Configured: run.API != nil && run.API.Configured}
		}
	}
	return Handler{}
}

func (p Handlers) findHandler(fn *ir.Func) Handler {
	if handler := p.registeredBy(fn, p.Runs(fn)); handler.Kind != NoHandler {
		return handler
	}
	for _, decorator := range fn.Decorators {
		if call := p.CallAt(decorator); call != nil && call.Role() == catalog.RouteDecorator {
			return Handler{Kind: RequestHandler, Func: fn, Site: decorator}
		}
	}
	if p.isHandlerExport(fn) || looksLikeHandler(fn) && !slices.ContainsFunc(p.Runs(fn), isDirect) {
		return Handler{Kind: RequestHandler, Func: fn}
	}
	return Handler{}
}

// wrappedHandler sees through `app.get('/', guarded(handler))`, where run is that of the call of guarded.
func (p Handlers) wrappedHandler(run flow.Run) (HandlerKind, flow.Run) {
	wrapper := p.CallAt(run.Site)
	if wrapper.API != nil {
		return NoHandler, run
	}
	for _, registered := range p.RunsFrom(run.Site) {
		// A wrapper from a package may be `once` or `memoize`, but not on a route.
		kind := p.KindOfRun(registered)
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

func isDirect(run flow.Run) bool { return run.Direct }

// setsItself reports whether run is fn's own way to come round again, on every path: `setTimeout(poll, 100)`
// or `setTimeout(() => poll(), 100)`, inside poll.
func (p Handlers) setsItself(fn *ir.Func, run flow.Run) bool {
	if run.Direct && run.Site.Fn.Parent == fn {
		if outer := p.Runs(run.Site.Fn); len(outer) == 1 {
			run = outer[0]
		}
	}
	return (run.When == catalog.Timer || run.When == catalog.Frame) && run.Site.Fn == fn && flow.Unavoidable(run.Site)
}

func (p Handlers) isHandlerExport(fn *ir.Func) bool {
	if fn.Parent.Parent != nil {
		return false
	}
	declared := fn.Parent.Node(fn.Site.V + 1).Var()
	return declared != nil && slices.ContainsFunc(p.ExportNames(declared, fn.File), func(name string) bool {
		return catalog.IsHandlerExport(fn.File.Path, name)
	})
}

// looksLikeHandler goes by the names of the parameters, or by the key in a table of routes.
func looksLikeHandler(fn *ir.Func) bool {
	if len(fn.Params) == 0 {
		return false
	}
	if define := fn.Parent.Node(fn.Site.V + 1); define.Op() == ir.Define && isRouteKey(define.Name()) {
		return true
	}
	names := make([]string, 0, 4)
	for _, param := range fn.Params {
		if param.Var == nil {
			return false
		}
		names = append(names, param.Var.Name)
	}
	return fn.Kind != ir.Constructor && naming.IsHandlerSignature(names)
}

// isRouteKey reports whether a key is written as in a table of routes: "/users" or "GET /users".
func isRouteKey(key string) bool {
	method, _, found := strings.Cut(key, " /")
	return strings.HasPrefix(key, "/") || found && catalog.HTTPMethods[strings.ToLower(method)]
}
