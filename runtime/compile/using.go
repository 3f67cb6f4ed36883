package compile

import (
	"cmp"

	"github.com/ije/esbuild-internal/js_ast"
)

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
	r.loc = stmts[0].Loc
	step := r.try([]stmt{r.evaluate(r.await(r.loc, r.member(r.name(disposal), "pending")))}, r.failDisposal(), nil)
	hasError := call.Args[2]
	finally.Block.Stmts = []stmt{
		r.constant(disposal, r.call(HookDispose, call.Args...)),
		r.evaluate(r.binary(js_ast.BinOpAssign, hasError, r.undefined())), // a var, which a loop's next round would see
		r.stmt(&js_ast.SWhile{Test: r.disposalCall("advance"), Body: step}),
	}
	return true
}

const disposal = Prefix + "disposal"

func (r *rewriter) disposalCall(method string, args ...expr) expr {
	return r.callMethod(r.name(disposal), method, args...)
}

func (r *rewriter) failDisposal() []stmt {
	return []stmt{r.evaluate(r.disposalCall("fail", r.name(exceptionName)))}
}

// lowerUsingInFor rewrites `for (using a = b; test; update)`, which esbuild leaves as it is:
//
//	const it = dispose([])
//	try { for (const a = it.add(b); test; update) … } catch (e) { it.fail(e) } finally { it.advance() }
//
// Where the loop has a function in it, Node 24 copies the declaration for each round, and disposes of each copy too.
func (r *rewriter) lowerUsingInFor(node stmt, local *js_ast.SLocal, label func(stmt) stmt) stmt {
	functions := len(r.unit.functions)
	local.Kind = js_ast.LocalConst
	lowered := r.labelled(node, label)
	r.loc = node.Loc
	for i := range local.Decls {
		value := &local.Decls[i].ValueOrNil
		*value = r.disposalCall("add", *value)
	}
	if loop := node.Data.(*js_ast.SFor); len(r.unit.functions) > functions {
		loop.TestOrNil = js_ast.JoinWithComma(r.disposalCall("startRound"), cmp.Or(loop.TestOrNil, r.number(1)))
		loop.UpdateOrNil = js_ast.JoinWithComma(r.disposalCall("endRound"), loop.UpdateOrNil)
	}
	finish := r.evaluate(r.disposalCall("advance"))
	return r.block(r.constant(disposal, r.call(HookDispose, r.array())), r.try([]stmt{lowered}, r.failDisposal(), []stmt{finish}))
}

func (r *rewriter) isHelper(node expr, name string) bool {
	identifier, ok := node.Data.(*js_ast.EIdentifier)
	if !ok {
		return false
	}
	imported, ok := r.imported[r.follow(identifier.Ref)]
	return ok && imported.index == helperIndex && imported.name == name
}
