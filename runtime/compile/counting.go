package compile

import (
	"math"
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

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
