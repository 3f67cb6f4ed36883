package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/fixes"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

func init() {
	register(Rule{
		Name: "missing-await", Severity: Error, call: checkMissingAwait, function: checkImportCalls,
		Summary: "a promise is used as its value",
	})
}

func checkMissingAwait(p *pass, n ir.Node) {
	next := n.Fn.Node(n.V + 1)
	if n.Has(ir.Unused) || next.A() == n && (next.Op() == ir.Await || next.Op() == ir.Return) {
		return
	}
	call := p.CallAt(n)
	switch promised := p.PromiseOf(call); {
	case promised.Kind == catalog.NoThenable:
	case p.isPlainPromise(call):
		checkUses(p, n, true)
	case promised.Kind == catalog.LazyQuery, promised.Kind == catalog.NativePromise && !promised.Proven:
		checkUses(p, n, false)
	}
}

func checkImportCalls(p *pass, fn *ir.Func) {
	for v := range fn.Code {
		if fn.Code[v].Op == ir.Import {
			checkUses(p, fn.Node(ir.Value(v)), true)
		}
	}
}

// checkUses reports the first use of the promise n that wants its value. One that is not proven to be a plain
// promise gets a warning at most.
func checkUses(p *pass, n ir.Node, isPlain bool) {
	uses := p.usesOf(n)
	// Code that also treats it as a promise, and tests it, is making sure that it is one.
	isHandled := slices.ContainsFunc(uses, func(use ir.Node) bool {
		user := use.User()
		return user.Op() == ir.Await || user.Op() == ir.Get && catalog.PromiseMembers[user.Name()] ||
			user.Op() == ir.Binary && user.Operator() == ir.InstanceOf || user.Op() == ir.Unary && user.Operator() == ir.TypeOf
	})
	if slices.ContainsFunc(uses, func(use ir.Node) bool { return use.User().Op() == ir.Set && use.User().A() == use }) {
		return // it is given properties of its own
	}
	wrong := slices.DeleteFunc(slices.Clone(uses), func(use ir.Node) bool {
		misuse := p.misuseOf(use)
		if !isPlain && misuse != alwaysTrue && misuse != neverEqual && misuse != holdsNoData {
			return true // `query.where(…)` and `for await (const row of query)` use methods of its own
		}
		return misuse == "" || isHandled && (misuse == alwaysTrue || misuse == neverEqual) || misuse == alwaysTrue && (use.Fn != n.Fn || use.Op() == ir.Get)
	})
	if len(wrong) == 0 {
		return
	}
	use := wrong[0]
	finding := p.report(use.Span(), "%s is a promise, not its value, %s. Add `await`.", quote(use), p.misuseOf(use))
	if !isPlain {
		finding.Severity = Warning
	}
	if use != n {
		finding.relate(n, "the promise is made here")
	}
	finding.offer(p.fix.AwaitMisused(fixes.Misuse{Made: n, Reads: uses, Wrong: wrong, IsHandled: isHandled})...)
	if finding.Severity != Error {
		finding.doubt("it may be a query, which awaiting runs")
	}
}

const (
	alwaysTrue  = "so it always counts as true"
	holdsNoData = "so none of the data is in it"
	neverEqual  = "so it is never equal"
)
