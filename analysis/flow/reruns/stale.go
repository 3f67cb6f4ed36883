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
			for _, value := range withChoices(n, s.shownBy(n)) {
				if request := s.requestBehind(value); request.Valid() && s.varies(request) && !s.isChecked(n, request) {
					if trigger.isChoice && (s.sends(request) || s.writesItem(n)) {
						continue
					}
					s.trigger.inputs = slices.DeleteFunc(slices.Clone(trigger.inputs), func(input ir.Node) bool { return !p.isLively(input) })
					isLively := trigger.isLively || trigger.Site != trigger.Func.Site && len(s.trigger.inputs) > 0 && s.varies(request)
					return Stale{n, request, isLively && !s.sends(request) && !mayKeepOrder(request)}, true
				}
			}
		}
	}
	return Stale{}, false
}

type staleFinder struct {
	Reruns
	run
	trigger Trigger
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
		for _, load := range v.Loads { // `item.textContent = title`
			for user := range load.Users() {
				if user.Op() == ir.Set && user.A() == load && catalog.TextProperties[user.Name()] {
					s.trace(user.B(), seen, visit)
				}
			}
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
	if s.trigger.isChoice {
		return n.Op() == ir.Get && n.Name() == catalog.ItemData || s.isItem(n, s.trigger.Func)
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
			n.Op() == ir.String && catalog.ChangingMethods[strings.ToLower(n.Name())]
		return !sends
	})
	return sends
}
