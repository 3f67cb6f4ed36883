package compile

import (
	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

// statements rewrites a list whose variables stay visible afterwards.
func (r *rewriter) statements(stmts []stmt) []stmt {
	r.nameBlockFunctions(stmts)
	r.hideShadowed(stmts...)
	rewritten, stmts := splitDirectives(stmts)
	rewritten = append(rewritten, r.markDeclarations(stmts)...)
	for _, node := range stmts {
		if r.input.Traced && r.current.hasFrame && isLine(node) {
			hook := r.hook(HookLine, node.Loc, r.undefined())
			rewritten = append(rewritten, r.evaluate(r.binary(js_ast.BinOpLogicalAnd, r.name(WantsLines), hook)))
		}
		r.statement(&node)
		rewritten = append(rewritten, node)
	}
	return rewritten
}

// isLine reports whether a reader who steps through a trace would stop at a statement.
func isLine(node stmt) bool {
	switch node.Data.(type) {
	case *js_ast.SFunction, *js_ast.SBlock, *js_ast.STry, *js_ast.SEmpty, *js_ast.SDirective, *js_ast.SComment, *js_ast.STypeScript:
		return false
	}
	return true
}

func (r *rewriter) blockScope(block *js_ast.SBlock) {
	defer r.openScope()()
	block.Stmts = r.statements(block.Stmts)
}

func (r *rewriter) statement(node *stmt) {
	r.furthest = max(r.furthest, node.Loc.Start)
	switch s := node.Data.(type) {
	case *js_ast.SExpr:
		r.expression(&s.Value)
	case *js_ast.SLocal:
		r.local(s)
	case *js_ast.SFunction:
		r.functionNode(&s.Fn, node.Loc, naming{})
	case *js_ast.SClass:
		r.class(&s.Class, naming{})
	case *js_ast.SBlock:
		r.blockScope(s)
	case *js_ast.SIf:
		r.condition(&s.Test)
		defer r.branches(2)()
		r.statement(&s.Yes)
		r.statement(&s.NoOrNil)
	case *js_ast.SWith:
		r.expression(&s.Value)
		r.statement(&s.Body)
	case *js_ast.SSwitch:
		r.switchNode(s)
	case *js_ast.STry:
		r.tryNode(s)
	case *js_ast.SThrow:
		r.expression(&s.Value)
		s.Value = r.hook(HookAt, node.Loc, s.Value)
	case *js_ast.SReturn:
		r.expression(&s.ValueOrNil)
		if r.current.isAsync && r.current.isGenerator && s.ValueOrNil.Data != nil {
			s.ValueOrNil = r.await(node.Loc, s.ValueOrNil)
		}
		r.loc = node.Loc
		s.ValueOrNil = r.hook(HookAt, node.Loc, r.orUndefined(s.ValueOrNil))
	case *js_ast.SLabel, *js_ast.SFor, *js_ast.SForIn, *js_ast.SForOf, *js_ast.SWhile, *js_ast.SDoWhile:
		*node = r.labelled(*node, func(inner stmt) stmt { return inner })
	}
}

// condition keeps goja from folding a test. When it drops a branch that has a break or a continue, it
// patches the jump into whatever other code is at that place:
//
//	for (;;) if (false) { if (a) continue }
func (r *rewriter) condition(test *expr) {
	if r.expression(test); mayBeConstant(*test) {
		r.loc = test.Loc
		*test = r.binary(js_ast.BinOpAssign, r.name(Temporary), *test)
	}
}

func mayBeConstant(node expr) bool {
	switch e := node.Data.(type) {
	case *js_ast.EUnary:
		return mayBeConstant(e.Value)
	case *js_ast.EBinary:
		return mayBeConstant(e.Left)
	}
	return js_ast.IsPrimitiveLiteral(node.Data)
}

func (r *rewriter) local(local *js_ast.SLocal) {
	for i := range local.Decls {
		declaration := &local.Decls[i]
		isData := r.isData(declaration.ValueOrNil)
		r.notePattern(declaration.Binding, declaration.ValueOrNil)
		if is[*js_ast.BObject](declaration.Binding.Data) {
			r.memberTarget(&declaration.ValueOrNil, js_ast.OptionalChainNone)
		} else {
			r.value(&declaration.ValueOrNil, r.namingOf(declaration.Binding))
		}
		r.binding(declaration.Binding)
		if isData {
			r.show(declaration.Binding)
		}
	}
}

func (r *rewriter) binding(binding js_ast.Binding) {
	switch pattern := binding.Data.(type) {
	case *js_ast.BArray:
		for i := range pattern.Items {
			item := &pattern.Items[i]
			r.value(&item.DefaultValueOrNil, r.namingOf(item.Binding))
			r.binding(item.Binding)
		}
	case *js_ast.BObject:
		for i := range pattern.Properties {
			property := &pattern.Properties[i]
			r.expression(&property.Key)
			r.value(&property.DefaultValueOrNil, r.namingOf(property.Value))
			r.binding(property.Value)
		}
	}
}

func (r *rewriter) switchNode(s *js_ast.SSwitch) {
	r.expression(&s.Test)
	defer r.openScope()()
	defer r.branches(max(1, len(s.Cases)))()
	for _, clause := range s.Cases {
		r.hideShadowed(clause.Body...)
	}
	for i := range s.Cases {
		// A clause can be entered without the declarations of the one before.
		closeScope := r.openScope()
		r.expression(&s.Cases[i].ValueOrNil)
		s.Cases[i].Body = r.statements(s.Cases[i].Body)
		closeScope()
	}
}

func (r *rewriter) tryNode(s *js_ast.STry) {
	r.blockScope(&s.Block)
	if s.Catch != nil {
		r.catchClause(s.Catch)
	}
	if s.Finally != nil && !r.lowerDisposal(s.Finally) {
		r.blockScope(&s.Finally.Block)
	}
}

func (r *rewriter) catchClause(catch *js_ast.Catch) {
	defer r.openScope()()
	binding := catch.BindingOrNil
	if binding.Data == nil {
		r.blockScope(&catch.Block)
		return
	}
	r.hideShadowed(r.declare(js_ast.LocalLet, binding, expr{}))
	r.binding(binding)
	r.show(binding)
	r.blockScope(&catch.Block)

	r.loc = catch.Loc
	if identifier, ok := binding.Data.(*js_ast.BIdentifier); ok {
		catch.Block.Stmts = append([]stmt{r.evaluate(r.caught(r.read(identifier.Ref)))}, catch.Block.Stmts...)
		return
	}
	catch.BindingOrNil = r.bind(r.symbol(exceptionName))
	catch.Block.Stmts = []stmt{
		r.declare(js_ast.LocalLet, binding, r.caught(r.name(exceptionName))),
		r.block(catch.Block.Stmts...),
	}
}

func (r *rewriter) caught(exception expr) expr {
	if !r.input.Traced {
		return r.call(HookCaught, r.number(0), exception)
	}
	return r.call(HookCaught, r.frame(), exception)
}

// nameBlockFunctions mends what esbuild makes of a function declared in a block of sloppy code.
// It expects one of the two variables to be renamed, and the function must keep its name:
//
//	{ let f = function () {}; var f = f }
func (r *rewriter) nameBlockFunctions(stmts []stmt) {
	if len(stmts) < 2 {
		return
	}
	lets, ok := stmts[0].Data.(*js_ast.SLocal)
	vars, ok2 := stmts[1].Data.(*js_ast.SLocal)
	if !ok || !ok2 || lets.Kind != js_ast.LocalLet || vars.Kind != js_ast.LocalVar {
		return
	}
	for _, declaration := range lets.Decls {
		name, ok := declaration.Binding.Data.(*js_ast.BIdentifier)
		value, isFunction := declaration.ValueOrNil.Data.(*js_ast.EFunction)
		if ok && isFunction && r.symbols[name.Ref.InnerIndex].Kind.IsFunction() {
			r.renamed[r.follow(name.Ref)] = true
			value.Fn.Name = &ast.LocRef{Loc: declaration.Binding.Loc, Ref: r.symbol(r.originalName(name.Ref))}
		}
	}
}
