package compile

import (
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

// labelled rewrites a statement that may be a loop, and gives it back inside its labels.
func (r *rewriter) labelled(node stmt, label func(stmt) stmt) stmt {
	defer r.openScope()()
	var site int32
	switch s := node.Data.(type) {
	case *js_ast.SLabel:
		return r.labelled(s.Stmt, func(inner stmt) stmt {
			s.Stmt = inner
			return label(node)
		})
	case *js_ast.SWhile:
		site = r.loop(node.Loc, r.loopKind(s.Test, expr{}, s.Body), &s.Test, &expr{}, &s.Body)
	case *js_ast.SDoWhile:
		site = r.loop(node.Loc, r.loopKind(s.Test, expr{}, s.Body), &s.Test, &expr{}, &s.Body)
	case *js_ast.SFor:
		if local, ok := s.InitOrNil.Data.(*js_ast.SLocal); ok && local.Kind == js_ast.LocalUsing {
			return r.lowerUsingInFor(node, local, label)
		}
		r.hideShadowed(s.InitOrNil)
		r.statement(&s.InitOrNil)
		site = r.loop(node.Loc, r.loopKind(s.TestOrNil, s.UpdateOrNil, s.Body), &s.TestOrNil, &s.UpdateOrNil, &s.Body)
	case *js_ast.SForIn:
		r.loopOver(node.Loc, &s.Init, &s.Value, &s.Body)
	case *js_ast.SForOf:
		subject := r.describe(s.Value)
		r.noteOperand(Iterated, s.Value, r.describeIterable(s.Value))
		r.loopOver(node.Loc, &s.Init, &s.Value, &s.Body)
		if s.Await.Len > 0 {
			r.hideShadowed(s.Init)
			return r.lowerForAwait(node.Loc, s, subject, label)
		}
	default:
		r.statement(&node)
	}
	if site == 0 || r.site(site).Kind == SiteCountedLoop {
		return label(node)
	}
	return r.block(r.evaluate(r.call(HookLoopStart, r.number(float64(site)))), label(node))
}

func (r *rewriter) loopOver(at loc, init *stmt, value *expr, body *stmt) {
	r.hideShadowed(*init)
	r.expression(value)
	r.statement(init)
	r.loop(at, SiteCountedLoop, &expr{}, &expr{}, body)
}

func (r *rewriter) loop(at loc, kind SiteKind, test, update *expr, body *stmt) (site int32) {
	counting := r.countingOf(*test, *update, *body)
	var computation *computation
	if r.input.Traced && test.Data != nil { // for-in and for-of have no test
		computation = r.computationOf(*test, *update, *body)
	}
	site = r.addSite(Site{Kind: kind, Offset: at.Start})
	round := r.measure(0, func() {
		r.condition(test)
		r.expression(update)
		r.statement(body)
	})
	r.loc = at
	if r.isMetered() {
		*body = r.block(r.spend(round.work), *body)
	}
	if !r.input.Traced {
		return 0
	}
	r.site(site).Last, r.site(site).Cost = r.lastSite(), round.work
	switch iterate := r.call(HookLoop, r.frame(), r.number(float64(site))); {
	case counting != nil:
		*body = r.block(append(r.skip(site, counting), *body)...)
	case computation != nil:
		*body = r.block(r.handOver(site, computation, iterate), *body)
	default:
		*body = r.block(r.evaluate(iterate), *body)
	}
	return site
}

// loopKind guesses whether the clock could end a loop: through its test, or through a plain statement of its body.
func (r *rewriter) loopKind(test, update expr, body stmt) SiteKind {
	switch {
	case isEmpty(body) && update.Data == nil:
		return SiteEmptyLoop
	case r.mayVary(test, r.block(r.evaluate(update), body)) || anyStatement(body, leaves):
		return SiteLoop
	}
	return SiteCountedLoop
}

// mayVary reports whether a test calls something, or reads a variable to which the body assigns.
func (r *rewriter) mayVary(test expr, body stmt) bool {
	switch e := test.Data.(type) {
	case *js_ast.ECall, *js_ast.ENew:
		return true
	case *js_ast.EUnary:
		return r.mayVary(e.Value, body)
	case *js_ast.EBinary:
		return r.mayVary(e.Left, body) || r.mayVary(e.Right, body)
	case *js_ast.EIdentifier:
		return anyStatement(body, func(node stmt) bool { return r.assigns(node, r.follow(e.Ref)) })
	}
	return false
}

func (r *rewriter) assigns(node stmt, ref ast.Ref) bool {
	if s, ok := node.Data.(*js_ast.SExpr); ok {
		if assignment, ok := s.Value.Data.(*js_ast.EBinary); ok && assignment.Op == js_ast.BinOpAssign {
			target, ok := assignment.Left.Data.(*js_ast.EIdentifier)
			return ok && r.follow(target.Ref) == ref
		}
	}
	return false
}

func leaves(node stmt) bool { return is[*js_ast.SBreak](node.Data) || is[*js_ast.SReturn](node.Data) }

// anyStatement looks through blocks and branches.
func anyStatement(node stmt, matches func(stmt) bool) bool {
	switch s := node.Data.(type) {
	case *js_ast.SBlock:
		return slices.ContainsFunc(s.Stmts, func(inner stmt) bool { return anyStatement(inner, matches) })
	case *js_ast.SIf:
		return anyStatement(s.Yes, matches) || anyStatement(s.NoOrNil, matches)
	}
	return matches(node)
}

func isEmpty(node stmt) bool {
	if block, ok := node.Data.(*js_ast.SBlock); ok {
		return len(block.Stmts) == 0
	}
	return is[*js_ast.SEmpty](node.Data)
}
