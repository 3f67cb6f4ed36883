package flow

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// tracker follows a function, or a parameter, forwards to each place where it is called or handed over.
type tracker struct {
	*query
	fn         *ir.Func // the function that is followed; nil for a parameter
	owner      *ir.Func // the function whose parameter is followed
	param      int
	seen       []any // variables, properties and returns that it has been followed through
	found      []Run
	recursions []ir.Node // calls in which owner gives the parameter to itself
	// intoStores lets it guess its way through lists, maps and properties, the first of which is store.
	intoStores bool
	store      ir.Node
}

func (t *tracker) firstVisit(through any) bool {
	if slices.Contains(t.seen, through) {
		return false
	}
	t.seen = append(t.seen, through)
	return true
}

func (t *tracker) lose(at ir.Node) { t.found = append(t.found, Run{Site: at, Origin: at}) }

func (t *tracker) follow(n ir.Node) {
	for user := range n.Users() {
		switch user.Op() {
		case ir.Branch, ir.Unary, ir.Binary, ir.Template:
		case ir.Init, ir.Store:
			t.followVar(user.Var(), n.Fn.File)
		case ir.Phi:
			if t.firstVisit(user.Instr()) {
				t.follow(user)
			}
		case ir.Call, ir.New, ir.SuperCall:
			t.followCall(t.callAt(user), n)
		case ir.Get: // f.name does not run f, and f.call(…) has f as its receiver
		case ir.Set, ir.Define:
			if user.B() == n {
				t.followProperty(user)
			}
		case ir.Class:
			t.lose(user) // a subclass calls it by another way
			if user.B() == n {
				t.follow(user)
			}
		case ir.Array:
			if call := t.callAt(user.User()); call != nil && call.Role() == catalog.Route { // a list of middleware
				t.follow(user)
			} else if run, ok := t.heldRun(user, catalog.AnyKey); ok {
				t.found = append(t.found, run)
			} else {
				t.lose(user)
			}
		case ir.Return:
			t.followReturn(user)
		default:
			t.lose(user)
		}
	}
}

func (t *tracker) followVar(v *ir.Var, file *ir.File) {
	if !t.firstVisit(v) {
		return
	}
	// In a page or a component, the markup and other scripts can call it too.
	if v.Kind == ir.Global || v.TopLevel && (file.Kind != syntax.Plain || len(t.facts(file).names().exported[v]) > 0) {
		t.lose(ir.Node{})
	}
	for _, load := range v.Loads {
		t.follow(load)
	}
}

func (t *tracker) followCall(call *Call, n ir.Node) {
	site := call.Node
	role := call.Role()
	switch {
	case site.A() == n, site.B() == n && call.skipped > 0:
		t.found = append(t.found, Run{When: catalog.Now, Direct: true, Site: site, Origin: site})
		return
	case site.B() == n && role == catalog.Bind,
		call.Arg(0) == n && (role == catalog.Identity || role == catalog.Promisify):
		t.follow(site)
		return
	case site.B() == n:
		return
	}
	for index := range call.ArgCount() {
		if call.Arg(index) != n {
			continue
		}
		if t.owner != nil && call.Func == t.owner && index == t.param {
			t.recursions = append(t.recursions, site)
		} else {
			t.found = append(t.found, t.argumentRuns(call, index)...)
		}
		return
	}
	t.lose(site)
}

func (t *tracker) followProperty(write ir.Node) {
	if run, ok := t.handlerProperty(write); ok {
		t.found = append(t.found, run)
		return
	}
	if run, ok := t.heldRun(write.A(), write.Name()); ok && write.Op() == ir.Define {
		t.found = append(t.found, run)
		return
	}
	if runs, ok := t.optionRuns(write); ok {
		t.found = append(t.found, runs...)
		return
	}
	if row := t.overriddenRow(write); row != nil {
		t.found = append(t.found, t.runBy(row, write))
	} else {
		t.lose(write)
	}
	if t.fn != nil && t.firstVisit(write.Name()) {
		for _, read := range t.references(t.fn, write.Name()) {
			t.follow(read)
		}
	}
}

// heldRun recognises a function in a literal that a library is given: `$.ajax({ success: f })`, `async.series([f])`.
func (q *query) heldRun(literal ir.Node, key string) (Run, bool) {
	if literal.Op() != ir.Object && literal.Op() != ir.Array {
		return Run{}, false
	}
	for user := range literal.Users() {
		if call := q.callAt(user); call != nil && call.API != nil && call.Receiver() != literal {
			if row := cmp.Or(call.API.Held[key], call.API.Held[catalog.AnyKey]); row != nil {
				return q.runBy(row, user), true
			}
		}
	}
	return Run{}, false
}

// overriddenRow is the row of a method that a class defines for its base class to call: `componentDidMount`.
func (q *query) overriddenRow(define ir.Node) *catalog.API {
	if class := define.A(); define.Op() == ir.Define && class.Op() == ir.Class && class.A().Valid() && !define.Has(ir.Static) {
		if row := q.hostOf(Value{Kind: Instance, Node: class}).Member(define.Name()); row.Has(catalog.Overridden) {
			return row
		}
	}
	return nil
}

// handlerProperty recognises `button.onclick = f`, `<button onClick={f}>` and `app.route({ handler: f })`.
func (q *query) handlerProperty(write ir.Node) (Run, bool) {
	run := Run{When: catalog.Event, Site: write, Origin: write, Repeats: true}
	var ok bool
	if write.Op() == ir.Set {
		if run.Event, ok = catalog.EventOfProperty(write.Name()); !ok {
			return run, false
		}
		owner := q.value(write.A())
		return run, owner.Kind < Function || owner.Kind > Module
	}
	run.Event, ok = catalog.EventOfAttribute(write.Name())
	if !ok && !catalog.IsRouteOption(write.Name()) || write.A().Op() != ir.Object {
		return run, false
	}
	for user := range write.A().Users() {
		if user.Op() == ir.JSX {
			// A component may call its props whenever it likes.
			return run, ok && user.A().Op() == ir.String
		}
		if call := q.callAt(user); call != nil && call.Role() == catalog.Route {
			return Run{When: catalog.Request, Site: user, Origin: user, API: call.API, Repeats: true}, true
		}
	}
	return run, false
}

// followReturn follows a function that a factory returns, to the results of the factory's calls.
func (t *tracker) followReturn(exit ir.Node) {
	factory := exit.Fn
	if t.fn == nil || factory.Async || factory.Generator || factory == t.fn {
		t.lose(exit)
		return
	}
	if !t.firstVisit(&factory.Code) {
		return
	}
	runs := t.runs(factory)
	isLost := len(runs) == 0
	for _, run := range runs {
		switch {
		case run.Direct:
			t.follow(run.Site)
		case run.API != nil && run.API.Returned != nil: // an effect's clean-up
			t.found = append(t.found, t.runBy(run.API.Returned, run.Site))
		default:
			isLost = true
		}
	}
	if isLost {
		t.lose(exit)
	}
}
