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

// withChoices adds the tests that choose what a write shows: `show(taken ? 'Taken' : ”)`, `if (ok) label.textContent = 'Valid'`.
func withChoices(write ir.Node, values []ir.Node) []ir.Node {
	if len(values) != 1 {
		return values
	}
	chosen := values[0].Arg(0)
	if values[0].Op() == ir.String && write.Op() == ir.Set && catalog.TextProperties[write.Name()] {
		chosen = write
	} else if values[0].Op() != ir.Phi {
		return values
	}
	for _, test := range flow.Guards(chosen, nil) {
		values = append(values, test.A())
	}
	return values
}

// mayKeepOrder recognises the import of a small chunk, and the `execute` of `const { execute } = useRequest()`, which
// commonly aborts its last request.
func mayKeepOrder(request ir.Node) bool {
	start := flow.ChainStart(flow.Definition(request))
	callee := flow.Definition(start.A())
	return start.Op() == ir.Import || start.B().Op() == ir.Import || !start.B().Valid() && callee.Op() == ir.Get && callee.A().Op() == ir.Call &&
		flow.RoleByName(callee.A()) != catalog.Require
}

// writesItem reports whether a reply goes to the clicked item, which has it for itself.
func (s staleFinder) writesItem(write ir.Node) bool {
	place := write.A()
	if write.Op() == ir.Call {
		place = write.B()
	}
	return write.Op() != ir.Store && slices.ContainsFunc(flow.Ingredients(place), func(part ir.Node) bool {
		v := part.Var()
		return part.Op() == ir.Argument || s.isItem(part, s.trigger.Func) || v != nil && v.Owner != nil && len(v.Stores) == 1 && v.Owner.LoopOf(v.Stores[0].V) != nil
	})
}

// cancels reports whether fn can give up a request, or reads the files that a user has chosen.
func (p Reruns) cancels(fn *ir.Func) bool {
	for _, inner := range flow.Nested(fn) {
		for n := range inner.All() {
			if n.Op() == ir.Define && catalog.CancelOptions[n.Name()] ||
				n.Op() == ir.Get && (n.Name() == catalog.ChosenFiles || catalog.CancelOptions[n.Name()]) ||
				n.Op() == ir.Call && naming.Abort.Matches(flow.CalleeName(n)) && !naming.Delayer.Matches(flow.NameOf(n.B())) && !isUnconnected(n.B()) {
				return true
			}
		}
	}
	return false
}

// isUnconnected recognises a controller that is made and aborted, but given to no request.
func isUnconnected(controller ir.Node) bool {
	return controller.Var() != nil && len(controller.Var().Loads) == 1 && flow.Definition(controller).Op() == ir.New && len(flow.Definition(controller).List()) == 0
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
		if s.isShower(n.A()) {
			if updater := call.Arg(0).Func(); updater != nil {
				return replacedBy(updater)
			}
			return []ir.Node{call.Arg(0)}
		}
		if call.Func == nil && catalog.ShowingMethods[flow.CalleeName(n)] && s.isInPage(call.Receiver()) {
			return []ir.Node{call.Arg(0)}
		}
	default:
	}
	return nil
}

// replacedBy lists the values that an updater such as `(old) => ({ ...old, quote })` does not merge with what is there.
func replacedBy(updater *ir.Func) (values []ir.Node) {
	result := firstResult(updater)
	if result.Op() != ir.Object || len(updater.Blocks) > 1 {
		return nil
	}
	for _, define := range result.Args() {
		isMerged := slices.ContainsFunc(flow.Ingredients(define.B()), func(part ir.Node) bool { return part.Op() == ir.Argument })
		if !isMerged && !define.C().Valid() {
			values = append(values, define.B())
		}
	}
	return values
}

func (s staleFinder) isReplacement(write ir.Node, within *ir.Func) bool {
	_, isShared := s.WrittenPlace(within, write)
	return (isShared || catalog.TextProperties[write.Name()] && s.isInPage(write.A())) && !write.C().Valid() && !write.A().C().Valid() && !write.Has(ir.Update)
}

// isInPage reports whether an element is looked up, by the DOM or by jQuery, or was there before the run.
func (s staleFinder) isInPage(element ir.Node) bool {
	if call := s.CallAt(flow.Definition(element)); call != nil {
		return element.Var() != nil && element.Var().TopLevel || call.Role() == catalog.FindByID || call.Role() == catalog.FindBySelector || catalog.Library(flow.CalleeName(call.Node)) != nil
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
		return naming.Setter.Matches(name) && len(n.User().List()) == 1 && (n.Op() == ir.Load || s.isInPage(n.A()) || flow.RootOf(n).Op() == ir.This)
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

// isChecked reports whether, once the reply has come, a test of something else than the reply decides about the write:
// `if (!cancelled)`, `if (id === latest)`. The test may be in an earlier link of the same chain.
func (s staleFinder) isChecked(write, request ir.Node) bool {
	var tests []ir.Node
	for n := write; ; n = n.Fn.Site {
		for _, test := range flow.Guards(n, nil) {
			// A test before `await reply.json()` will do, but not one before a second request.
			if test.Fn != request.Fn || flow.HasAwait(test.Fn.Code[:test.V]) && test.V > s.askedBy(request).V {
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

// askedBy is the request whose body `reply.json()` reads, or else the request itself.
func (s staleFinder) askedBy(request ir.Node) ir.Node {
	if reply := flow.Definition(request.B()); len(request.List()) == 0 && reply.Op() == ir.Await && reply.Fn == request.Fn {
		return reply
	}
	return request
}

// looksAround reports whether a test reads something that is neither a constant nor made from a reply.
func (s staleFinder) looksAround(test ir.Node) bool {
	switch op := test.Op(); {
	case op == ir.Binary, op == ir.Unary, op == ir.Phi:
		return slices.ContainsFunc(slices.Collect(test.Operands()), s.looksAround)
	case flow.Definition(test).Op().IsLiteral(), op == ir.Done: // also a flag that nothing ever sets
		return false
	case s.isSharedFlag(test):
		return false
	}
	return !s.requestBehind(test).Valid()
}

// isSharedFlag recognises a boolean that all runs share, such as `mounted.current`, which cannot tell one from another.
func (s staleFinder) isSharedFlag(test ir.Node) bool {
	root := flow.RootOf(test).Var()
	if test.Op() != ir.Get || root == nil || root.Owner == nil || root.Owner.Within(s.trigger.Func) || slices.Contains(s.funcs, root.Owner) {
		return false
	}
	writes := s.Writes(test)
	return (len(writes) > 0 || naming.Mounted.Matches(root.Name)) && !slices.ContainsFunc(writes, func(write ir.Node) bool {
		return write.B().Op() != ir.True && write.B().Op() != ir.False
	})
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
