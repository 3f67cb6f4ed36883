package compile

import (
	"math"
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

// labelled rewrites a statement that may be a loop, and gives it back inside its labels.
func (r *rewriter) labelled(node stmt, label func(stmt) stmt) stmt {
	defer r.openScope()()
	switch s := node.Data.(type) {
	case *js_ast.SLabel:
		return r.labelled(s.Stmt, func(inner stmt) stmt {
			s.Stmt = inner
			return label(node)
		})
	case *js_ast.SWhile:
		r.loop(node.Loc, SiteLoop, &s.Test, &expr{}, &s.Body)
	case *js_ast.SDoWhile:
		r.loop(node.Loc, SiteLoop, &s.Test, &expr{}, &s.Body)
	case *js_ast.SFor:
		r.hideShadowed(s.InitOrNil)
		r.statement(&s.InitOrNil)
		r.loop(node.Loc, SiteLoop, &s.TestOrNil, &s.UpdateOrNil, &s.Body)
	case *js_ast.SForIn:
		r.loopOver(node.Loc, &s.Init, &s.Value, &s.Body)
	case *js_ast.SForOf:
		subject := r.describe(s.Value)
		r.noteSubject(Iterated, s.Value.Loc, subject)
		r.loopOver(node.Loc, &s.Init, &s.Value, &s.Body)
		if s.Await.Len > 0 {
			r.hideShadowed(s.Init)
			return r.lowerForAwait(node.Loc, s, subject, label)
		}
	default:
		r.statement(&node)
	}
	return label(node)
}

func (r *rewriter) loopOver(at loc, init *stmt, value *expr, body *stmt) {
	r.hideShadowed(*init)
	r.expression(value)
	r.statement(init)
	r.loop(at, SiteCountedLoop, &expr{}, &expr{}, body)
}

func (r *rewriter) loop(at loc, kind SiteKind, test, update *expr, body *stmt) {
	counting := r.countingOf(*test, *update, *body)
	switch {
	case kind == SiteLoop && isEmpty(*body) && update.Data == nil:
		kind = SiteEmptyLoop
	case canLeave(*body):
		kind = SiteLoop
	case r.comparesCounter(*test, *update):
		kind = SiteCountedLoop
	}
	id := r.addSite(Site{Kind: kind, Offset: at.Start})
	r.expression(test)
	r.expression(update)
	r.statement(body)
	if !r.input.Traced {
		return
	}
	r.site(id).Last = r.lastSite()
	r.loc = at
	if counting != nil {
		*body = r.block(append(r.skip(id, counting), *body)...)
	} else {
		*body = r.block(r.evaluate(r.call(HookLoop, r.frame(), r.number(float64(id)))), *body)
	}
}

func isEmpty(node stmt) bool {
	if block, ok := node.Data.(*js_ast.SBlock); ok {
		return len(block.Stmts) == 0
	}
	return is[*js_ast.SEmpty](node.Data)
}

// canLeave reports whether a loop's body has a plain way out, which may depend on the clock.
func canLeave(node stmt) bool {
	switch s := node.Data.(type) {
	case *js_ast.SBreak, *js_ast.SReturn:
		return true
	case *js_ast.SBlock:
		return slices.ContainsFunc(s.Stmts, canLeave)
	case *js_ast.SIf:
		return canLeave(s.Yes) || canLeave(s.NoOrNil)
	}
	return false
}

// comparesCounter reports whether a loop has the shape `i < n; i++`.
func (r *rewriter) comparesCounter(test, update expr) bool {
	comparison, ok := test.Data.(*js_ast.EBinary)
	return ok && update.Data != nil && direction(comparison.Op) != 0 &&
		is[*js_ast.EIdentifier](comparison.Left.Data) && r.isSteady(comparison.Right, nil)
}

func direction(op js_ast.OpCode) float64 {
	switch op {
	case js_ast.BinOpLt, js_ast.BinOpLe:
		return 1
	case js_ast.BinOpGt, js_ast.BinOpGe:
		return -1
	}
	return 0
}

// counting describes a loop that does nothing but count. Its first counter runs towards bound.
type counting struct {
	counters []counter
	bound    expr
}

type counter struct {
	ref  ast.Ref
	step float64
}

// countingOf recognises loops such as these, and gives nil for all others:
//
//	for (let i = 0; i < 1e9; i++) {}
//	while (i++ < n) count += 2
func (r *rewriter) countingOf(test, update expr, body stmt) *counting {
	comparison, ok := test.Data.(*js_ast.EBinary)
	if !ok || direction(comparison.Op) == 0 {
		return nil
	}
	loop := &counting{bound: comparison.Right}
	if tested, ok := comparison.Left.Data.(*js_ast.EIdentifier); ok {
		loop.counters = []counter{{ref: r.follow(tested.Ref)}}
	} else if !is[*js_ast.EUnary](comparison.Left.Data) || !r.counts(loop, comparison.Left) {
		return nil
	}
	if !r.counts(loop, update) || !r.onlyCounts(loop, body) || !r.isSteady(loop.bound, loop.counters) ||
		loop.counters[0].step*direction(comparison.Op) <= 0 {
		return nil
	}
	return loop
}

func (r *rewriter) onlyCounts(loop *counting, node stmt) bool {
	switch s := node.Data.(type) {
	case *js_ast.SBlock:
		return !slices.ContainsFunc(s.Stmts, func(inner stmt) bool { return !r.onlyCounts(loop, inner) })
	case *js_ast.SExpr:
		return r.counts(loop, s.Value)
	}
	return is[*js_ast.SEmpty](node.Data)
}

// counts reports whether node only adds whole numbers to variables, and adds those to the loop's counters.
func (r *rewriter) counts(loop *counting, node expr) bool {
	switch e := node.Data.(type) {
	case *js_ast.EUnary:
		switch e.Op {
		case js_ast.UnOpPreInc, js_ast.UnOpPostInc:
			return r.addStep(loop, e.Value, 1)
		case js_ast.UnOpPreDec, js_ast.UnOpPostDec:
			return r.addStep(loop, e.Value, -1)
		}
	case *js_ast.EBinary:
		amount, isNumber := e.Right.Data.(*js_ast.ENumber)
		switch {
		case e.Op == js_ast.BinOpComma:
			return r.counts(loop, e.Left) && r.counts(loop, e.Right)
		case e.Op == js_ast.BinOpAddAssign && isNumber:
			return r.addStep(loop, e.Left, amount.Value)
		case e.Op == js_ast.BinOpSubAssign && isNumber:
			return r.addStep(loop, e.Left, -amount.Value)
		}
	}
	return node.Data == nil
}

func (r *rewriter) addStep(loop *counting, target expr, step float64) bool {
	identifier, ok := target.Data.(*js_ast.EIdentifier)
	if !ok || step != math.Trunc(step) {
		return false
	}
	ref := r.follow(identifier.Ref)
	if index := slices.IndexFunc(loop.counters, func(c counter) bool { return c.ref == ref }); index >= 0 {
		loop.counters[index].step += step
	} else {
		loop.counters = append(loop.counters, counter{ref, step})
	}
	return true
}

// isSteady reports whether node is arithmetic on numbers and on variables other than the counters.
func (r *rewriter) isSteady(node expr, counters []counter) bool {
	switch e := node.Data.(type) {
	case *js_ast.ENumber:
		return true
	case *js_ast.EIdentifier:
		_, isImported := r.imported[r.follow(e.Ref)]
		return !isImported && !slices.ContainsFunc(counters, func(c counter) bool { return c.ref == r.follow(e.Ref) })
	case *js_ast.EDot:
		// A getter could do anything, so a member will not do for skipping.
		return counters == nil && r.isSteady(e.Target, nil)
	case *js_ast.EBinary:
		return e.Op >= js_ast.BinOpAdd && e.Op <= js_ast.BinOpPow && r.isSteady(e.Left, counters) && r.isSteady(e.Right, counters)
	}
	return false
}

// skip moves the counters past all but the last few iterations, which run as they are written.
func (r *rewriter) skip(site int32, loop *counting) []stmt {
	const skipped = Prefix + "skipped"
	args := []expr{r.frame(), r.number(float64(site)), loop.bound, r.number(loop.counters[0].step)}
	var jumps []stmt
	for _, counter := range loop.counters {
		args = append(args, r.read(counter.ref))
		distance := r.binary(js_ast.BinOpMul, r.name(skipped), r.number(counter.step))
		jumps = append(jumps, r.evaluate(r.binary(js_ast.BinOpAddAssign, r.read(counter.ref), distance)))
	}
	return []stmt{r.constant(skipped, r.call(HookSkip, args...)), r.when(r.name(skipped), jumps...)}
}
