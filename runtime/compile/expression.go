package compile

import (
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"
)

// value rewrites an expression that gives its name to a function or a class.
func (r *rewriter) value(node *expr, called naming) {
	switch e := node.Data.(type) {
	case *js_ast.EFunction:
		isAsync := e.Fn.IsAsync
		if r.functionNode(&e.Fn, node.Loc, called); isAsync {
			called.inStackOnly = called.inStackOnly || e.Fn.Name != nil
			*node = r.markLowered(*node, called)
		}
	case *js_ast.EArrow:
		isAsync := e.IsAsync
		if r.arrowNode(e, node.Loc, called); isAsync {
			*node = r.markLowered(*node, called)
		}
	case *js_ast.EClass:
		r.class(&e.Class, called)
	case *js_ast.EAnnotation: // esbuild puts one around a class that has no side effects
		*node = e.Value
		r.value(node, called)
	default:
		r.expression(node)
	}
}

func (r *rewriter) expressions(nodes []expr) {
	for i := range nodes {
		r.expression(&nodes[i])
	}
}

func (r *rewriter) expression(node *expr) {
	r.furthest = max(r.furthest, node.Loc.Start)
	r.tally.count(node.Data)
	switch e := node.Data.(type) {
	case *js_ast.EFunction, *js_ast.EArrow, *js_ast.EClass:
		r.value(node, naming{})
	case *js_ast.EIdentifier:
		r.identifier(node, e.Ref)
	case *js_ast.EImportIdentifier:
		r.identifier(node, e.Ref)
	case *js_ast.EThis:
		r.current.inherited(func(f *function) { f.usesThis = true })
	case *js_ast.ESuper:
		r.current.inherited(func(f *function) { f.usesSuper = true })
	case *js_ast.EDot:
		r.furthest = max(r.furthest, e.NameLoc.Start)
		r.memberTarget(&e.Target, e.OptionalChain)
	case *js_ast.EIndex:
		r.memberTarget(&e.Target, e.OptionalChain)
		r.expression(&e.Index)
		r.furthest = max(r.furthest, e.CloseBracketLoc.Start)
	case *js_ast.ECall:
		r.callNode(node.Loc, e)
		r.regExpNode(node, e.Target, e.Args)
	case *js_ast.ENew:
		r.newNode(node.Loc, e)
		r.regExpNode(node, e.Target, e.Args)
	case *js_ast.EObject:
		r.objectNode(node, e)
	case *js_ast.EBinary:
		if r.binaryNode(e); e.Op == js_ast.BinOpPow && r.input.Traced {
			r.loc = node.Loc
			*node = r.call(HookPower, e.Left, e.Right)
		}
	case *js_ast.EAwait:
		r.expression(&e.Value)
		*node = r.await(node.Loc, e.Value)
	case *js_ast.EYield:
		*node = r.yieldNode(node.Loc, e)
	case *js_ast.EImportMeta, *js_ast.EImportString, *js_ast.EImportCall:
		*node = r.importExpression(*node)
	default:
		r.operands(node.Data)
	}
}

// operands rewrites the parts of an expression that needs no change itself.
func (r *rewriter) operands(node js_ast.E) {
	switch e := node.(type) {
	case *js_ast.EArray:
		r.expressions(e.Items)
	case *js_ast.ETemplate:
		r.expression(&e.TagOrNil)
		for i := range e.Parts {
			r.expression(&e.Parts[i].Value)
		}
	case *js_ast.ESpread:
		r.noteOperand(Iterated, e.Value, r.describeIterable(e.Value))
		r.expression(&e.Value)
	case *js_ast.EUnary:
		r.expression(&e.Value)
	case *js_ast.EIf:
		r.expression(&e.Test)
		defer r.branches(2)()
		r.expression(&e.Yes)
		r.expression(&e.No)
	case *js_ast.EAnnotation:
		r.expression(&e.Value)
	}
}

func (r *rewriter) objectNode(node *expr, object *js_ast.EObject) {
	hasAsync := slices.ContainsFunc(object.Properties, isAsyncMethod)
	for i := range object.Properties {
		property := &object.Properties[i]
		called := r.namingOfProperty(property, "Object")
		r.expression(&property.Key)
		r.propertyValue(property, called)
		r.value(&property.InitializerOrNil, called)
	}
	if hasAsync {
		*node = r.markLowered(*node, naming{})
	}
}

func (r *rewriter) identifier(node *expr, ref ast.Ref) {
	ref = r.follow(ref)
	if name, ok := r.imported[ref]; ok {
		r.loc = node.Loc
		*node = r.readImport(name)
		return
	}
	if r.originalName(ref) == "arguments" && r.arguments(node, ref) {
		return
	}
	if r.input.Traced {
		r.current.uses = append(r.current.uses, ref)
	}
}

func (r *rewriter) binaryNode(e *js_ast.EBinary) {
	if key, ok := e.Left.Data.(*js_ast.EString); ok && e.Op == js_ast.BinOpIn {
		quoted := "'" + helpers.UTF16ToString(key.Value) + "'"
		r.noteSubject(Searched, e.Left.Loc, quoted)
		r.noteOperand(Searched, e.Right, quoted)
	}
	var called naming
	if e.Op == js_ast.BinOpAssign || e.Op >= js_ast.BinOpNullishCoalescingAssign {
		switch target := e.Left.Data.(type) {
		case *js_ast.EIdentifier:
			called.name = r.originalName(target.Ref)
		case *js_ast.EDot:
			called = naming{name: r.describe(e.Left), inStackOnly: true}
			r.noteSubject(Assigned, target.NameLoc, target.Name)
		}
	}
	if method, ok := e.Left.Data.(*js_ast.EDot); ok && e.Op == js_ast.BinOpAssign && r.isBuiltin(method.Target) {
		r.loc = e.Left.Loc
		method.Target = r.call(HookReplace, method.Target, r.string(method.Name))
	} else {
		r.expression(&e.Left)
	}
	r.value(&e.Right, called)
}

// sharedBuiltins have methods that the host's library calls, and that programs like to write again.
var sharedBuiltins = []string{"Array", "Function", "JSON", "Map", "Object", "Set", "String"}

// isBuiltin reports whether node is one of sharedBuiltins, or its prototype.
func (r *rewriter) isBuiltin(node expr) bool {
	if dot, ok := node.Data.(*js_ast.EDot); ok && dot.Name == "prototype" {
		node = dot.Target
	}
	return slices.ContainsFunc(sharedBuiltins, func(name string) bool { return r.isGlobal(node, name) })
}

// memberTarget lets the engine see whether a failing target is null or undefined, which goja's error
// does not say: a.b becomes (a ?? HookNullish(a)).b.
func (r *rewriter) memberTarget(target *expr, chain js_ast.OptionalChain) {
	r.expression(target)
	if !r.input.Traced || chain != js_ast.OptionalChainNone {
		return
	}
	r.loc = target.Loc
	switch target.Data.(type) {
	case *js_ast.EIdentifier, *js_ast.ENull:
		*target = r.binary(js_ast.BinOpNullishCoalescing, *target, r.call(HookNullish, *target))
	case *js_ast.EDot, *js_ast.EIndex, *js_ast.ECall:
		saved := r.binary(js_ast.BinOpAssign, r.name(Temporary), *target)
		*target = r.binary(js_ast.BinOpNullishCoalescing, saved, r.call(HookNullish, r.name(Temporary)))
	}
}

func (r *rewriter) callNode(at loc, call *js_ast.ECall) {
	site := Site{Kind: SiteCall, Offset: at.Start, Name: r.describe(call.Target)}
	calleeEnd := lastToken(call.Target)
	if dot, ok := call.Target.Data.(*js_ast.EDot); ok && !isDottedName(dot.Target) {
		site.Offset = calleeEnd.Start // each link of a chain has a place of its own
	}
	r.noteSubject(Called, calleeEnd, site.Name)
	r.expression(&call.Target)
	r.expressions(call.Args)
	r.meterExec(call)
	r.furthest = max(r.furthest, call.CloseParenLoc.Start)
	isInChain := call.OptionalChain != js_ast.OptionalChainNone
	if isInChain && slices.ContainsFunc(call.Args, func(arg expr) bool { return is[*js_ast.ESpread](arg.Data) }) {
		r.spreadsInChain = true
	}
	if !r.input.Traced {
		return
	}

	// The hook must come last, just before the call itself, and leave `this` as it is.
	r.loc = calleeEnd
	dot, isDot := call.Target.Data.(*js_ast.EDot)
	switch isPlain := len(call.Args) == 0; {
	case isPlain && isInChain:
		if call.OptionalChain == js_ast.OptionalChainContinue || !isDot {
			r.hookChain(site, &call.Target)
		} else if !js_ast.IsOptionalChain(dot.Target) && !is[*js_ast.ESuper](dot.Target.Data) {
			site.Method = dot.Name
			dot.Target = r.hookAt(HookMayCall, site, dot.Target)
		}
	case isPlain && is[*js_ast.EIdentifier](call.Target.Data):
		call.Target = r.hookAt(HookCall, site, call.Target)
	case isPlain && isDot && dot.OptionalChain == js_ast.OptionalChainNone && !is[*js_ast.ESuper](dot.Target.Data):
		dot.Target = r.hookAt(HookCall, site, dot.Target)
	default:
		call.Args = r.hookLastArgument(site, call.Args)
	}
}

// hookChain is for a call without arguments in an optional chain, where a spread would upset goja.
// It hooks what the chain's last `?.` tests: a?.b() becomes ((t = a) && HookCall(t))?.b().
func (r *rewriter) hookChain(site Site, link *expr) {
	if dot, ok := link.Data.(*js_ast.EDot); ok && dot.OptionalChain == js_ast.OptionalChainContinue {
		r.hookChain(site, &dot.Target)
		return
	} else if ok && dot.OptionalChain == js_ast.OptionalChainStart && !js_ast.IsOptionalChain(dot.Target) {
		link = &dot.Target
	} else if !is[*js_ast.EIdentifier](link.Data) {
		return
	}
	saved := r.binary(js_ast.BinOpAssign, r.name(Temporary), *link)
	*link = r.binary(js_ast.BinOpLogicalAnd, saved, r.hookAt(HookCall, site, r.name(Temporary)))
}

// regExpNode takes over a call of RegExp with flags, which is also what esbuild makes of a literal with the flag d.
func (r *rewriter) regExpNode(node *expr, callee expr, args []expr) {
	if r.isGlobal(callee, "RegExp") && len(args) == 2 {
		r.loc = node.Loc
		*node = r.call(HookRegExp, args...)
	}
}

func (r *rewriter) isGlobal(node expr, name string) bool {
	identifier, ok := node.Data.(*js_ast.EIdentifier)
	return ok && r.originalName(identifier.Ref) == name && r.symbols[r.follow(identifier.Ref).InnerIndex].Kind == ast.SymbolUnbound
}

func (r *rewriter) newNode(at loc, construct *js_ast.ENew) {
	name := r.describe(construct.Target)
	r.noteSubject(Constructed, at, name)
	r.expression(&construct.Target)
	r.expressions(construct.Args)
	r.furthest = max(r.furthest, construct.CloseParenLoc.Start)
	if r.input.Traced {
		r.loc = at
		construct.Args = r.hookLastArgument(Site{Kind: SiteCall, Offset: at.Start, Name: "new " + name}, construct.Args)
	}
}

func (r *rewriter) hookLastArgument(site Site, args []expr) []expr {
	if len(args) == 0 || is[*js_ast.ESpread](args[len(args)-1].Data) {
		return append(args, r.spread(r.hookAt(HookCall, site, r.array())))
	}
	args[len(args)-1] = r.hookAt(HookCall, site, args[len(args)-1])
	return args
}

func isDottedName(node expr) bool {
	if dot, ok := node.Data.(*js_ast.EDot); ok {
		return isDottedName(dot.Target)
	}
	return is[*js_ast.EIdentifier](node.Data) || is[*js_ast.EImportIdentifier](node.Data) || is[*js_ast.EThis](node.Data)
}
