package compile

import (
	"slices"
	"strconv"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/cost"
)

// function is the walk's state inside one function, class field or top level.
type function struct {
	parent                        *function
	isArrow, isAsync, isGenerator bool
	// hasFrame is false in parameters and class fields, which run before or without HookEnter.
	hasFrame bool

	usesThis, usesSuper, usesArguments bool
	// keepsArguments marks the outermost async arrow around a use of arguments.
	keepsArguments bool

	site int32
	name string
	// visible is never changed in place, so that a scope can keep the old one.
	visible     []ast.Ref
	uses        []ast.Ref
	outerGetter *expr
}

// inherited calls mark on each function through which this, super or arguments is reached.
func (f *function) inherited(mark func(*function)) {
	for mark(f); f.isArrow; mark(f) {
		f = f.parent
	}
}

// naming is how a function is called: name alone in the trace, and with its owner in a stack.
type naming struct {
	owner, name string
	// inStackOnly says that the function's name property stays empty, as in `a.b = () => {}`.
	inStackOnly bool
	// isComputed says that only the run can tell the name, as in `{ [key]: () => {} }`.
	isComputed bool
}

func (r *rewriter) functionNode(fn *js_ast.Fn, at loc, called naming) {
	if fn.Name != nil {
		called.name = r.originalName(fn.Name.Ref)
	}
	state := &function{isAsync: fn.IsAsync, isGenerator: fn.IsGenerator}
	r.functionBody(state, fn, at, called)
	if fn.IsAsync {
		r.lowerAsync(state, fn)
	}
}

func (r *rewriter) arrowNode(arrow *js_ast.EArrow, at loc, called naming) {
	state := &function{isArrow: true, isAsync: arrow.IsAsync}
	fn := js_ast.Fn{Args: arrow.Args, HasRestArg: arrow.HasRestArg, Body: arrow.Body}
	r.functionBody(state, &fn, at, called)
	if arrow.IsAsync {
		r.lowerAsync(state, &fn)
	}
	*arrow = js_ast.EArrow{Args: fn.Args, HasRestArg: fn.HasRestArg, Body: fn.Body}
}

func (r *rewriter) functionBody(state *function, fn *js_ast.Fn, at loc, called naming) {
	r.tally.calls = true
	state.parent, state.name, r.current = r.current, called.name, state
	defer func() { r.current = state.parent }()
	index := len(r.unit.functions)
	r.unit.functions = append(r.unit.functions, functionRange{start: at.Start, naming: called})
	outerFurthest := r.furthest
	r.furthest = at.Start

	for i := range fn.Args {
		r.notePattern(fn.Args[i].Binding, expr{Loc: at, Data: js_ast.EUndefinedShared})
		r.binding(fn.Args[i].Binding)
		r.parameterDefault(&fn.Args[i])
		r.show(fn.Args[i].Binding)
	}
	// The body may declare a name that a parameter's default takes from outside.
	state.hasFrame, state.uses = true, nil
	block := &fn.Body.Block
	if r.input.Traced {
		r.traceBody(block, at, called.name)
	} else {
		r.meterBody(block, at)
	}

	r.furthest = max(r.furthest, block.CloseBraceLoc.Start)
	r.unit.functions[index].end = r.furthest
	r.furthest = max(r.furthest, outerFurthest)
	r.loc = at
}

// parameterDefault names the function in `function run(onDone = () => {})`, which goja does not.
func (r *rewriter) parameterDefault(parameter *js_ast.Arg) {
	called, value := r.namingOf(parameter.Binding), &parameter.DefaultOrNil
	r.value(value, called)
	if called.name != "" && (is[*js_ast.EArrow](value.Data) || is[*js_ast.EFunction](value.Data) || is[*js_ast.EClass](value.Data)) {
		r.loc = value.Loc
		*value = r.named(called.name, *value)
	}
}

func (r *rewriter) meterBody(block *js_ast.SBlock, at loc) {
	directives, body := splitDirectives(block.Stmts)
	call := r.measure(cost.Entry, func() { body = r.statements(body) })
	if r.loc = at; r.isMetered() && len(body) > 0 {
		directives = append(directives, r.spend(call.work))
	}
	block.Stmts = append(directives, body...)
}

func (r *rewriter) traceBody(block *js_ast.SBlock, at loc, name string) {
	state := r.current
	r.loc = at
	names, values := r.visibleVariables()
	state.site = r.addSite(Site{Kind: SiteFunction, Offset: at.Start, Name: name, Variables: names})
	site := r.number(float64(state.site))
	enter := r.call(HookEnter, append([]expr{site, r.undefined()}, values...)...)
	state.outerGetter = &enter.Data.(*js_ast.ECall).Args[1]
	r.traced = append(r.traced, state)

	directives, body := splitDirectives(block.Stmts)
	result := soleResult(body)
	call := r.measure(cost.Entry, func() { body = r.hoistFunctions(r.statements(body)) })
	r.site(state.site).Cost = call.work
	if r.loc = at; result != nil && !call.calls && !state.isAsync && !state.isGenerator {
		directives = append(directives, r.shortcut(*result, call.work))
	}
	if block.CloseBraceLoc.Start > 0 {
		body = append(body, r.evaluate(r.hook(HookAt, block.CloseBraceLoc, r.undefined())))
	}
	r.loc = at
	block.Stmts = append(directives, r.constant(frameName, enter), r.try(
		body,
		[]stmt{r.throw(r.call(HookThrown, r.frame(), r.name(exceptionName)))},
		[]stmt{r.evaluate(r.call(HookLeave, r.frame(), site))},
	))
}

func splitDirectives(stmts []stmt) (directives, rest []stmt) {
	count := 0
	for count < len(stmts) && is[*js_ast.SDirective](stmts[count].Data) {
		count++
	}
	return slices.Clone(stmts[:count]), stmts[count:]
}

func is[T any](node any) bool {
	_, ok := node.(T)
	return ok
}

// hoistFunctions turns declarations into variables, which mean the same inside a try block as outside.
// Left as it is, this would be an error there:
//
//	var f; function f() {}
func (r *rewriter) hoistFunctions(stmts []stmt) []stmt {
	var hoisted, rest []stmt
	for _, s := range stmts {
		declaration, ok := s.Data.(*js_ast.SFunction)
		if !ok {
			rest = append(rest, s)
			continue
		}
		r.loc = s.Loc
		fn, name := declaration.Fn, declaration.Fn.Name.Ref
		fn.Name = nil
		hoisted = append(hoisted, r.declare(js_ast.LocalVar, r.bind(name), r.function(fn)))
	}
	return append(hoisted, rest...)
}

func (r *rewriter) class(class *js_ast.Class, called naming) {
	defer r.openScope()()
	if class.Name != nil {
		called.name = r.originalName(class.Name.Ref)
		r.hideName(class.Name.Ref)
	}
	r.expression(&class.ExtendsOrNil)
	if slices.ContainsFunc(class.Properties, isAsyncMethod) {
		defer r.markLoweredMethods(class)
	}
	for i := range class.Properties {
		property := &class.Properties[i]
		r.expression(&property.Key)
		member := r.namingOfProperty(property, called.name)
		if member.name == "constructor" {
			member = naming{name: "new " + called.name}
		}
		r.propertyValue(property, member)

		r.current = &function{parent: r.current}
		r.value(&property.InitializerOrNil, member)
		if static := property.ClassStaticBlock; static != nil {
			static.Block.Stmts = r.statements(static.Block.Stmts)
		}
		r.current = r.current.parent
	}
	if r.input.Traced && class.ClassKeyword.Len > 0 && class.CloseBraceLoc.Start > class.ClassKeyword.Loc.Start {
		site := r.addSite(Site{Offset: class.ClassKeyword.Loc.Start, End: class.CloseBraceLoc.Start + 1})
		class.Properties = append(class.Properties, r.staticBlock(r.evaluate(r.string(MarkerClass+strconv.Itoa(int(site))))))
	}
}

func (b *builder) staticBlock(stmts ...stmt) js_ast.Property {
	block := &js_ast.ClassStaticBlock{Loc: b.loc, Block: js_ast.SBlock{Stmts: stmts}}
	return js_ast.Property{Loc: b.loc, Kind: js_ast.PropertyClassStaticBlock, ClassStaticBlock: block}
}

func (r *rewriter) propertyValue(property *js_ast.Property, called naming) {
	if method, ok := property.ValueOrNil.Data.(*js_ast.EFunction); ok && property.Kind.IsMethodDefinition() {
		r.functionNode(&method.Fn, property.Loc, called)
		return
	}
	r.value(&property.ValueOrNil, called)
}

func (r *rewriter) namingOfProperty(property *js_ast.Property, owner string) naming {
	var name string
	switch key := property.Key.Data.(type) {
	case *js_ast.EString:
		name = helpers.UTF16ToString(key.Value)
	case *js_ast.EPrivateIdentifier:
		name = r.originalName(key.Ref)
	case nil:
	default:
		return naming{owner: owner, name: "[" + r.describe(property.Key) + "]", isComputed: true}
	}
	switch property.Kind {
	case js_ast.PropertyGetter:
		return naming{name: "get " + name}
	case js_ast.PropertySetter:
		return naming{name: "set " + name}
	}
	return naming{owner: owner, name: name}
}

func (r *rewriter) namingOf(binding js_ast.Binding) naming {
	if identifier, ok := binding.Data.(*js_ast.BIdentifier); ok {
		return naming{name: r.originalName(identifier.Ref)}
	}
	return naming{}
}
