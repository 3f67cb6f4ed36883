package compile

import "github.com/ije/esbuild-internal/js_ast"

// lowerDisposal rewrites the finally block that esbuild makes of `await using`, which takes a microtask too many:
//
//	var promise = __callDispose(stack, error, hasError); promise && await promise
//
// It becomes a loop with one await for each resource:
//
//	const it = dispose(stack, error, hasError)
//	while (it.advance()) try { await it.pending } catch (e) { it.fail(e) }
func (r *rewriter) lowerDisposal(finally *js_ast.Finally) (ok bool) {
	stmts := finally.Block.Stmts
	if len(stmts) != 2 {
		return false
	}
	local, ok := stmts[0].Data.(*js_ast.SLocal)
	if !ok {
		return false
	}
	call, ok := local.Decls[0].ValueOrNil.Data.(*js_ast.ECall)
	if !ok || !r.isHelper(call.Target, "__callDispose") {
		return false
	}
	const disposal = Prefix + "disposal"
	r.loc = stmts[0].Loc
	step := r.try(
		[]stmt{r.evaluate(r.await(r.loc, r.member(r.name(disposal), "pending")))},
		[]stmt{r.evaluate(r.callMethod(r.name(disposal), "fail", r.name(exceptionName)))},
		nil,
	)
	hasError := call.Args[2]
	finally.Block.Stmts = []stmt{
		r.constant(disposal, r.call(HookDispose, call.Args...)),
		r.evaluate(r.binary(js_ast.BinOpAssign, hasError, r.undefined())), // a var, which a loop's next round would see
		r.stmt(&js_ast.SWhile{Test: r.callMethod(r.name(disposal), "advance"), Body: step}),
	}
	return true
}

func (r *rewriter) isHelper(node expr, name string) bool {
	identifier, ok := node.Data.(*js_ast.EIdentifier)
	if !ok {
		return false
	}
	imported, ok := r.imported[r.follow(identifier.Ref)]
	return ok && imported.index == helperIndex && imported.name == name
}
