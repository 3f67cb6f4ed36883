package compile

import (
	"math"
	"slices"

	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/cost"
)

// tally estimates the work of one call of a function, or one round of a loop, from its text.
// The functions and loops inside it have tallies of their own.
type tally struct {
	work cost.Nanos
	// share is how often the code being walked is taken to run: each branch halves it.
	share float64
	// calls says that the code calls, suspends or makes a function.
	calls bool
}

// measure walks some code, and gives its tally, on top of what entering it takes.
func (r *rewriter) measure(entry cost.Nanos, walk func()) tally {
	outer := r.tally
	r.tally = tally{work: entry, share: 1}
	walk()
	measured := r.tally
	measured.work = max(measured.work, cost.Iteration)
	r.tally = outer
	return measured
}

// branches says that what is walked next is one of several ways, until the result is called.
func (r *rewriter) branches(ways int) (rejoin func()) {
	share := r.tally.share
	r.tally.share /= float64(ways)
	return func() { r.tally.share = share }
}

func (t *tally) count(node js_ast.E) {
	var work cost.Nanos
	switch e := node.(type) {
	case *js_ast.EBinary, *js_ast.EUnary:
		work = cost.Operator
	case *js_ast.EDot, *js_ast.EIndex:
		work = cost.Member
	case *js_ast.EArray:
		work = cost.Allocation
	case *js_ast.EObject:
		if work = cost.Allocation; slices.ContainsFunc(e.Properties, isSpread) {
			work = cost.Spread
		}
	case *js_ast.ESpread:
		work = cost.Spread
	case *js_ast.ECall, *js_ast.EAwait, *js_ast.EYield, *js_ast.EImportCall, *js_ast.EImportString:
		work, t.calls = cost.Call, true
	case *js_ast.ENew, *js_ast.ETemplate, *js_ast.EFunction, *js_ast.EArrow, *js_ast.EClass:
		work, t.calls = cost.Allocation, true
	}
	t.work += work * cost.Nanos(t.share)
}

func isSpread(property js_ast.Property) bool { return property.Kind == js_ast.PropertySpread }

// spendEvery is the work that adds up between two calls of HookSpend.
const spendEvery = cost.Millisecond / 100

// spend charges work where there is no other hook, as in a package:
//
//	(Spent += work) > spendEvery && (Spent = HookSpend(Spent))
func (r *rewriter) spend(work cost.Nanos) stmt {
	sum := r.binary(js_ast.BinOpAddAssign, r.name(Spent), r.number(math.Round(float64(work))))
	pay := r.binary(js_ast.BinOpAssign, r.name(Spent), r.call(HookSpend, r.name(Spent)))
	return r.evaluate(r.binary(js_ast.BinOpLogicalAnd, r.binary(js_ast.BinOpGt, sum, r.number(float64(spendEvery))), pay))
}

// isMetered is false for the host's own code, whose work is no part of the program's.
func (r *rewriter) isMetered() bool { return !r.input.Traced && !r.input.OfHost }

// soleResult gives the value of a body that is one return statement. Once that is rewritten, the value is inside a hook.
func soleResult(body []stmt) *expr {
	if len(body) == 1 {
		if s, ok := body[0].Data.(*js_ast.SReturn); ok {
			return &s.ValueOrNil
		}
	}
	return nil
}

// shortcut lets a callback such as `(q) => q.id === id`, which a scan may call millions of times, skip its hooks.
func (r *rewriter) shortcut(hooked expr, work cost.Nanos) stmt {
	const value = 2
	return r.when(r.name(SkipsLeaves), r.spend(work), r.returning(hooked.Data.(*js_ast.ECall).Args[value]))
}

// meterExec lets the engine charge for a.exec(b). It cannot wrap that method without slowing all of goja's matching.
func (r *rewriter) meterExec(call *js_ast.ECall) {
	dot, ok := call.Target.Data.(*js_ast.EDot)
	if ok && dot.Name == "exec" && len(call.Args) == 1 && !r.input.OfHost &&
		dot.OptionalChain == js_ast.OptionalChainNone && !is[*js_ast.ESuper](dot.Target.Data) {
		r.loc = dot.Target.Loc
		dot.Target = r.call(HookExec, dot.Target)
	}
}
