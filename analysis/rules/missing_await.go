package rules

import (
	"slices"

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
	if n.Has(ir.Unused) || next.A() == n && (next.Op() == ir.Await || next.Op() == ir.Return) || !p.isPlainPromise(p.CallAt(n)) {
		return
	}
	checkUses(p, n)
}

func checkImportCalls(p *pass, fn *ir.Func) {
	for v := range fn.Code {
		if fn.Code[v].Op == ir.Import {
			checkUses(p, fn.Node(ir.Value(v)))
		}
	}
}

// checkUses reports the first use of the promise n that wants its value.
func checkUses(p *pass, n ir.Node) {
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
	for _, use := range uses {
		misuse := p.misuseOf(use)
		if misuse == "" || isHandled && (misuse == alwaysTrue || misuse == neverEqual) || misuse == alwaysTrue && (use.Fn != n.Fn || use.Op() == ir.Get) {
			continue
		}
		finding := p.report(use.Span(), "%s is a promise, not its value, %s. Add `await`.", quote(use), misuse)
		if use != n {
			finding.relate(n, "the promise is made here")
		}
		if !isHandled && use.Op() != ir.Get {
			finding.fixByAwaiting("Add await", n.Fn, awaiting(n)...)
		} else {
			finding.fixByAwaiting("Add await", use.Fn, awaiting(use)...)
		}
		return
	}
}

const (
	alwaysTrue = "so it always counts as true"
	neverEqual = "so it is never equal"
)
