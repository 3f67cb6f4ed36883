package compile

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

// lowerAsync moves a function's parameters and body into a generator, in which each await is a yield:
//
//	function f(p0) { return HookAsync(function* (a) { … }, this, p0, undefined, marker) }
//
// The parameters move too, so that an error in one of them rejects the promise.
func (r *rewriter) lowerAsync(state *function, fn *js_ast.Fn) {
	inner := js_ast.Fn{Args: fn.Args, HasRestArg: fn.HasRestArg, Body: fn.Body, IsGenerator: true}
	this, rest := r.undefined(), r.undefined()
	if state.usesThis || state.usesSuper || !state.isArrow {
		this = r.expr(js_ast.EThisShared)
	}
	// An array or an arguments object is costly, so plain parameters are passed one by one.
	names := placeholders(fn)
	var leading []expr
	switch isPlain := len(names) == len(fn.Args); {
	case state.usesArguments:
		fn.Args, fn.HasRestArg, rest = r.params(names...), false, r.name("arguments")
	default:
		for _, name := range names {
			leading = append(leading, r.name(name))
		}
		if !isPlain {
			names, rest = append(names, Prefix+"rest"), r.name(Prefix+"rest")
		}
		fn.Args, fn.HasRestArg = r.params(names...), !isPlain
	}

	generator, marker := r.function(inner), MarkerAsync
	if state.usesSuper {
		generator = r.withSuper(generator)
	}
	if state.isGenerator {
		marker = MarkerAsyncGenerator
	}
	directives, _ := splitDirectives(fn.Body.Block.Stmts)
	start := r.call(HookAsync, slices.Concat([]expr{generator, this}, leading, []expr{rest, r.string(marker)})...)
	if !state.isArrow {
		directives = append(directives, r.refuseNew(state.name))
	}
	if state.keepsArguments {
		directives = append(directives, r.declare(js_ast.LocalLet, r.bind(r.symbol(keptArguments)), r.name("arguments")))
	}
	fn.Body = r.body(append(directives, r.returning(start))...)
	fn.IsAsync, fn.IsGenerator = false, false
}

const keptArguments = Prefix + "arguments"

// arguments notes a use of that name, and reports whether it replaced it. An async arrow's body moves into a generator,
// which has arguments of its own, so the arrow keeps the outer ones in a variable.
func (r *rewriter) arguments(node *expr, ref ast.Ref) (replaced bool) {
	var keeper *function
	owner := r.current
	for ; owner.isArrow; owner = owner.parent {
		if owner.isAsync {
			keeper = owner
		}
	}
	owner.usesArguments = true
	if kind := r.symbols[ref.InnerIndex].Kind; keeper == nil || kind != ast.SymbolArguments && kind != ast.SymbolUnbound {
		return false
	}
	keeper.keepsArguments, r.loc = true, node.Loc
	*node = r.name(keptArguments)
	return true
}

// refuseNew is needed since a lowered function, unlike an async one, is a constructor.
func (r *rewriter) refuseNew(name string) stmt {
	message := r.string(cmp.Or(name, "(intermediate value)") + " is not a constructor")
	return r.when(r.expr(&js_ast.ENewTarget{}), r.throw(r.call("TypeError", message)))
}

// markLowered lets the engine give a lowered function, or an object's lowered methods, an async function's prototype.
// A function inside a call gets no name from its place, so the hook names it.
func (r *rewriter) markLowered(value expr, called naming) expr {
	if called.isComputed {
		return value // its name matters more than its prototype
	}
	if called.name == "" || called.inStackOnly {
		return r.call(HookLowered, value)
	}
	return r.call(HookLowered, value, r.string(called.name))
}

func isAsyncMethod(property js_ast.Property) bool {
	method, ok := property.ValueOrNil.Data.(*js_ast.EFunction)
	return ok && property.Kind == js_ast.PropertyMethod && method.Fn.IsAsync
}

func (r *rewriter) markLoweredMethods(class *js_ast.Class) {
	this := r.expr(js_ast.EThisShared)
	marks := r.staticBlock(r.evaluate(r.markLowered(this, naming{})), r.evaluate(r.markLowered(r.member(this, "prototype"), naming{})))
	class.Properties = slices.Insert(class.Properties, 0, marks)
}

// markDeclarations gives a statement for each async function that a list declares.
func (r *rewriter) markDeclarations(stmts []stmt) (marks []stmt) {
	for _, node := range stmts {
		if s, ok := node.Data.(*js_ast.SFunction); ok && s.Fn.IsAsync {
			marks = append(marks, r.evaluate(r.markLowered(r.read(s.Fn.Name.Ref), naming{})))
		}
	}
	return marks
}

// placeholders names as many parameters as count towards the function's length.
func placeholders(fn *js_ast.Fn) []string {
	var names []string
	for i, arg := range fn.Args {
		if arg.DefaultOrNil.Data != nil || fn.HasRestArg && i == len(fn.Args)-1 {
			break
		}
		names = append(names, Prefix+"p"+strconv.Itoa(i))
	}
	return names
}

// withSuper makes the generator a method of an object whose prototype forwards to the outer super.
func (r *rewriter) withSuper(generator expr) expr {
	const key, value = Prefix + "key", Prefix + "value"
	member := r.expr(&js_ast.EIndex{Target: r.expr(js_ast.ESuperShared), Index: r.name(key)})
	prototype := r.call(HookSuper, r.arrow(member, key), r.arrow(r.binary(js_ast.BinOpAssign, member, r.name(value)), key, value))
	return r.member(r.expr(&js_ast.EObject{Properties: []js_ast.Property{
		{Loc: r.loc, Key: r.string("__proto__"), ValueOrNil: prototype},
		{Loc: r.loc, Key: r.string("body"), ValueOrNil: generator, Kind: js_ast.PropertyMethod},
	}}), "body")
}

// suspension wraps a yield in the hooks that pop the frame and push it again.
func (r *rewriter) suspension(at loc, value expr, yield func(expr) expr) expr {
	r.loc = at
	site := Site{Offset: at.Start, Name: r.current.name}
	return r.hookAt(HookResume, site, yield(r.hookAt(HookSuspend, site, value)))
}

func (r *rewriter) await(at loc, value expr) expr {
	if r.current.parent == nil {
		r.unit.Awaits = true
	}
	return r.suspension(at, value, r.yield)
}

// yieldNode rewrites a yield. An async generator's driver takes a plain yield for an await, so there it
// delegates to a helper, which makes the awaits that the specification asks for.
func (r *rewriter) yieldNode(at loc, yield *js_ast.EYield) expr {
	r.expression(&yield.ValueOrNil)
	r.loc = at
	return r.suspension(at, r.orUndefined(yield.ValueOrNil), func(value expr) expr {
		if !r.current.isAsync {
			return r.expr(&js_ast.EYield{ValueOrNil: value, IsStar: yield.IsStar})
		}
		helper := "yieldValue"
		if yield.IsStar {
			helper = "yieldAll"
		}
		return r.expr(&js_ast.EYield{ValueOrNil: r.callMethod(r.call(HookAsyncIteration), helper, value), IsStar: true})
	})
}

func (r *rewriter) orUndefined(value expr) expr {
	if value.Data == nil {
		return r.undefined()
	}
	return value
}

// lowerForAwait rewrites a loop whose parts have been walked. label puts the loop's labels back.
//
//	const it = iterate(value)
//	try { while (it.take(await it.next())) { const x = it.value; … } }
//	catch (e) { try { if (it.mustClose()) await it.close() } catch {} throw e }
//	finally { if (it.mustClose()) it.check(await it.close()) }
func (r *rewriter) lowerForAwait(at loc, loop *js_ast.SForOf, subject string, label func(stmt) stmt) stmt {
	const iteration = Prefix + "iteration"
	r.loc = at
	method := func(name string, args ...expr) expr { return r.callMethod(r.name(iteration), name, args...) }

	var assign stmt
	value := r.member(r.name(iteration), "value")
	if local, ok := loop.Init.Data.(*js_ast.SLocal); ok {
		assign = r.declare(local.Kind, local.Decls[0].Binding, value)
	} else {
		assign = r.evaluate(r.binary(js_ast.BinOpAssign, loop.Init.Data.(*js_ast.SExpr).Value, value))
	}
	while := r.stmt(&js_ast.SWhile{Test: method("take", r.await(at, method("next"))), Body: r.block(assign, loop.Body)})
	closeQuietly := r.try([]stmt{r.when(method("mustClose"), r.evaluate(r.await(at, method("close"))))}, nil, nil)
	return r.block(
		r.constant(iteration, r.callMethod(r.call(HookAsyncIteration), "iterate", loop.Value, r.string(subject))),
		r.try(
			[]stmt{label(while)},
			[]stmt{closeQuietly, r.throw(r.name(exceptionName))},
			[]stmt{r.when(method("mustClose"), r.evaluate(method("check", r.await(at, method("close")))))},
		),
	)
}
