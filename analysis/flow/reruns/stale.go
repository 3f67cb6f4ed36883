package reruns

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Stale shows that a reply is shown with no check that it is still the latest.
type Stale struct {
	Write, Request ir.Node
	// IsLikely is set where the input is seen to change quickly. A prop such as an ID may never change at all.
	IsLikely bool
}

// StaleOf finds where an older run of a trigger's function can overwrite what a newer one has shown.
func (p Reruns) StaleOf(trigger Trigger) (Stale, bool) {
	if p.cancels(trigger.Func) || waitsForKey(trigger.Func) {
		return Stale{}, false
	}
	r := p.runOf(trigger.Func, func(fn *ir.Func) bool { return fn.File == trigger.Func.File && !p.cancels(fn) })
	if trigger.subscriber != nil {
		r.funcs = append(r.funcs, trigger.subscriber)
	}
	s := staleFinder{p, r, trigger}
	for _, fn := range r.funcs {
		for n := range fn.All() {
			for _, value := range s.shownBy(n) {
				if request := s.requestBehind(value); request.Valid() && s.varies(request) && !s.isChecked(n, request) {
					s.trigger.inputs = slices.DeleteFunc(slices.Clone(trigger.inputs), func(input ir.Node) bool { return !p.isLively(input) })
					return Stale{n, request, (trigger.isLively || len(s.trigger.inputs) > 0 && s.varies(request)) && !s.sends(request)}, true
				}
			}
		}
	}
	return Stale{}, false
}

// cancels reports whether fn can give up a request, or reads the files that a user has chosen.
func (p Reruns) cancels(fn *ir.Func) bool {
	for _, inner := range flow.Nested(fn) {
		for n := range inner.All() {
			if n.Op() == ir.Define && catalog.CancelOptions[n.Name()] ||
				n.Op() == ir.Get && (n.Name() == catalog.ChosenFiles || catalog.CancelOptions[n.Name()]) ||
				n.Op() == ir.Call && naming.Abort.Matches(flow.CalleeName(n)) && !naming.Delayer.Matches(flow.NameOf(n.B())) {
				return true
			}
		}
	}
	return false
}

type staleFinder struct {
	Reruns
	run
	trigger Trigger
}

// shownBy lists the values with which n replaces a piece of state, or of the page.
func (s staleFinder) shownBy(n ir.Node) []ir.Node {
	switch n.Op() {
	case ir.Store, ir.Set:
		// `cache[key] = …` has a place for each reply.
		if !s.isReplacement(n, s.outermost(n.Fn)) {
			return nil
		}
		if n.Op() == ir.Store {
			return []ir.Node{n.A()}
		}
		return []ir.Node{n.B()}
	case ir.Call:
		call := s.CallAt(n)
		if call.Role() == catalog.Then && call.Arg(0).Op() != ir.Closure && s.isShower(call.Arg(0)) { // `.then(setResults)`
			return []ir.Node{n}
		}
		if s.isShower(n.A()) && call.Arg(0).Op() != ir.Closure { // an updater merges with what is there
			return []ir.Node{call.Arg(0)}
		}
		if call.Func == nil && catalog.ShowingMethods[flow.CalleeName(n)] && s.isInPage(call.Receiver()) {
			return []ir.Node{call.Arg(0)}
		}
	default:
	}
	return nil
}

func (s staleFinder) isReplacement(write ir.Node, within *ir.Func) bool {
	_, isShared := s.WrittenPlace(within, write)
	return (isShared || catalog.TextProperties[write.Name()] && s.isInPage(write.A())) && !write.C().Valid() && !write.A().C().Valid() && !write.Has(ir.Update)
}

// isInPage reports whether an element is looked up, by the DOM or by jQuery, or was there before the run.
func (s staleFinder) isInPage(element ir.Node) bool {
	if call := s.CallAt(flow.Definition(element)); call != nil {
		return call.Role() == catalog.FindByID || call.Role() == catalog.FindBySelector || catalog.Library(flow.CalleeName(call.Node)) != nil
	}
	return element.Var() != nil && element.Var().TopLevel || element.A().Op() == ir.This
}

// outermost is the function of the run that fn is written in.
func (s staleFinder) outermost(fn *ir.Func) *ir.Func {
	for slices.Contains(s.funcs, fn.Parent) {
		fn = fn.Parent
	}
	return fn
}

// isShower reports whether calling n replaces state: it is a setter, or a function such as `render` that asks nothing.
func (s staleFinder) isShower(n ir.Node) bool {
	value := s.ValueOf(n)
	fn := value.Func()
	switch {
	case n.Var() != nil && len(n.Var().Stores) > 1:
		return false // a clean-up may put a function that does nothing in its place
	case value.Kind == flow.Host:
		return value.API.Role == catalog.SetState
	case fn == nil:
		name := flow.NameOf(n)
		return naming.Setter.Matches(name) && len(n.User().List()) == 1 && (n.Op() == ir.Load || flow.RootOf(n).Op() == ir.This)
	case fn.Async || len(fn.Params) != 1:
		return false // a second argument may be the ticket that it checks
	}
	if naming.Showing.Matches(fn.Name) {
		return !slices.ContainsFunc(slices.Collect(fn.All()), func(n ir.Node) bool {
			return n.Op() == ir.Branch && n.A().Op() == ir.Binary && n.A().Operator().IsEquality() && s.ReadsSharedState(n.A())
		})
	}
	for write := range fn.All() {
		isShown := (write.Op() == ir.Set || write.Op() == ir.Store) && s.isReplacement(write, fn) ||
			write.Op() == ir.Call && s.CallAt(write).Role() == catalog.SetState && write.Arg(0).Op() != ir.Closure
		if isShown && slices.Contains(flow.Ingredients(write), fn.Node(fn.Params[0].Value)) {
			return !s.IsGuarded(write)
		}
	}
	return false
}

// trace visits what a value is made from, through variables and callbacks, until visit is false.
func (s staleFinder) trace(n ir.Node, seen map[ir.Node]bool, visit func(ir.Node) bool) {
	const most = 300
	if !n.Valid() || seen[n] || len(seen) > most {
		return
	}
	if seen[n] = true; !visit(n) {
		return
	}
	for operand := range n.Operands() {
		s.trace(operand, seen, visit)
	}
	switch v := n.Var(); {
	case n.Op() == ir.Object:
		for _, define := range n.Args() {
			s.trace(define, seen, visit)
		}
	case n.Op() == ir.Load && slices.Contains(s.funcs, v.Owner):
		for _, store := range v.Stores {
			s.trace(store.A(), seen, visit)
		}
		// `url.searchParams.set('page', page)` puts its arguments into url.
		for _, call := range s.Calls(v.Owner) {
			if call.Node.Has(ir.Unused) && flow.RootOf(call.Node.B()).Var() == v && len(v.Stores) == 1 && v.Stores[0].A().Op() == ir.New {
				s.trace(call.Arg(call.ArgCount()-1), seen, visit)
			}
		}
	}
}

// requestBehind finds the request whose reply a value is made from.
func (s staleFinder) requestBehind(value ir.Node) (request ir.Node) {
	s.trace(value, map[ir.Node]bool{}, func(n ir.Node) bool {
		var waited ir.Node
		switch {
		case n.Op() == ir.Await:
			waited = n.A()
		case n.Op() == ir.Argument && n.Fn == s.trigger.subscriber:
			waited = firstResult(s.trigger.Func)
		case n.Op() == ir.Argument && n.Fn != s.trigger.Func && value.Fn.Within(n.Fn):
			waited = s.replyTo(n.Fn)
		case n == value && n.Op() == ir.Call && s.CallAt(n).Role() == catalog.Then:
			waited = n.B()
		case n.Op() == ir.Define && n.C().Valid(): // `{ ...byID, [id]: reply }` has a place for each reply
			return false
		}
		if !request.Valid() && waited.Valid() && s.isRequest(waited) {
			request = waited
		}
		return !request.Valid()
	})
	return request
}

// varies reports whether what a request asks for differs from run to run.
func (s staleFinder) varies(request ir.Node) (varies bool) {
	seen := map[ir.Node]bool{}
	var visit func(n ir.Node) bool
	visit = func(n ir.Node) bool {
		switch {
		case n.Op().IsCall() && naming.Change.Matches(flow.CalleeName(n)) && s.isRequest(n):
			return false // the reply to a save is no answer to a question
		case n.Op() == ir.Argument && s.callers[n.Fn] != nil:
			s.trace(s.callers[n.Fn].Arg(int(n.Instr().X)), seen, visit)
		case n.Op() == ir.Argument && n.Fn != s.trigger.Func:
			s.trace(s.replyTo(n.Fn), seen, visit)
		case n.User().Op().IsCall() && n.User().A() == n && !flow.RootOf(n).Op().IsCall() && s.isRequest(n.User()):
			return false // the function that is called, and its object, are not what is asked
		default:
			varies = varies || s.isInput(n)
		}
		return !varies
	}
	s.trace(request, seen, visit)
	return varies
}

func (s staleFinder) isInput(n ir.Node) bool {
	if user := n.User(); user.Op() == ir.Get && user.A() == n && user.User().B() == n && s.isRequest(user.User()) {
		return false
	}
	if len(s.trigger.inputs) > 0 {
		return slices.ContainsFunc(s.trigger.inputs, func(input ir.Node) bool { return flow.SameObject(input, n) })
	}
	switch v := n.Var(); {
	case n.Op() == ir.Argument:
		return true
	case n.Op() == ir.Get:
		return n.User().A() != n && s.ValueOf(n).Kind != flow.Constant && !naming.Session.Matches(n.Name()) ||
			n.User().Op() == ir.Get && catalog.InputValues[n.Name()]
	default:
		return n.Op() == ir.Load && !slices.Contains(s.funcs, v.Owner) && (v.Kind == ir.Let || v.Kind == ir.Hoisted)
	}
}

// isChecked reports whether, once the reply has come, a test of something else than the reply decides about the write:
// `if (!cancelled)`, `if (id === latest)`. The test may be in an earlier link of the same chain.
func (s staleFinder) isChecked(write, request ir.Node) bool {
	var tests []ir.Node
	for n := write; ; n = n.Fn.Site {
		for _, test := range flow.Guards(n, nil) {
			if test.Fn != request.Fn || flow.HasAwait(test.Fn.Code[:test.V]) {
				tests = append(tests, test.A())
			}
		}
		if n.Fn == request.Fn || !slices.Contains(s.funcs, n.Fn.Parent) {
			break
		}
	}
	for link := request; link.Op() == ir.Call; link = link.B() {
		if fn := link.Arg(0).Func(); fn != nil {
			for b := range fn.Blocks {
				if branch := fn.Terminator(ir.BlockID(b)); branch.Op() == ir.Branch {
					tests = append(tests, branch.A())
				}
			}
		}
	}
	return slices.ContainsFunc(tests, s.looksAround)
}

// looksAround reports whether a test reads something that is neither a constant nor made from a reply.
func (s staleFinder) looksAround(test ir.Node) bool {
	switch op := test.Op(); {
	case op == ir.Binary, op == ir.Unary, op == ir.Phi:
		return slices.ContainsFunc(slices.Collect(test.Operands()), s.looksAround)
	case op.IsLiteral(), op == ir.Done:
		return false
	case op == ir.Get && naming.Mounted.Matches(flow.NameOf(test.A())):
		// `mounted.current` tells of the component, and not of the run, unless the run sets it.
		return slices.ContainsFunc(s.Writes(test), func(write ir.Node) bool { return write.Fn.Within(s.trigger.Func) })
	}
	return !s.requestBehind(test).Valid()
}

func firstResult(fn *ir.Func) ir.Node {
	for exit := range flow.Exits(fn) {
		return exit.A()
	}
	return ir.Node{}
}

// waitsForKey recognises a handler that acts on one key, as in `if (event.key === 'Enter') submit()`.
func waitsForKey(handler *ir.Func) bool {
	return len(handler.Params) > 0 && handler.Params[0].Var != nil && slices.ContainsFunc(handler.Params[0].Var.Loads, func(load ir.Node) bool {
		return catalog.KeyMembers[load.User().Name()]
	})
}

// sends reports whether a request is a POST or its like, which more often acts than asks.
func (s staleFinder) sends(request ir.Node) (sends bool) {
	s.trace(request, map[ir.Node]bool{}, func(n ir.Node) bool {
		sends = sends || n.Op() == ir.Call && naming.Sending.Matches(flow.CalleeName(n)) ||
			n.Op() == ir.Define && n.Name() == catalog.MethodOption && catalog.ChangingMethods[strings.ToLower(n.B().Name())]
		return !sends
	})
	return sends
}
