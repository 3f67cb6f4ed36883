package compile

import (
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/catalog"
)

// How many variables a step shows. Of the local ones, those declared last are kept.
const (
	maxLocalVariables = 12
	maxOuterVariables = 6
)

// show notes that the variables of a binding are initialised from here on, so hooks can read them.
func (r *rewriter) show(binding js_ast.Binding) {
	if !r.input.Traced {
		return
	}
	js_ast.ForEachIdentifierBinding(binding, func(_ loc, identifier *js_ast.BIdentifier) {
		ref := r.follow(identifier.Ref)
		if strings.HasPrefix(r.NameForSymbol(ref), Prefix) {
			return
		}
		r.owners[ref] = r.current
		r.hideName(ref)
		visible := r.current.visible
		r.current.visible = append(slices.Clone(visible[max(0, len(visible)-maxLocalVariables+1):]), ref)
	})
}

// isData reports whether a variable with this initialiser is worth showing: functions and modules are not.
func (r *rewriter) isData(value expr) bool {
	switch value := value.Data.(type) {
	case *js_ast.EArrow, *js_ast.EFunction, *js_ast.EClass:
		return false
	case *js_ast.ECall:
		callee, ok := value.Target.Data.(*js_ast.EIdentifier)
		if ok {
			api := catalog.Global(r.originalName(callee.Ref))
			return api == nil || api.Role != catalog.Require
		}
	}
	return true
}

func (r *rewriter) hideName(ref ast.Ref) {
	sameName := func(other ast.Ref) bool { return r.originalName(other) == r.originalName(ref) }
	if slices.ContainsFunc(r.current.visible, sameName) {
		r.current.visible = slices.DeleteFunc(slices.Clone(r.current.visible), sameName)
	}
}

// hideShadowed hides the variables whose names the statements declare anew. Reading one would throw:
//
//	let x = 1; { hook(x); let x = 2 }
func (r *rewriter) hideShadowed(stmts ...stmt) {
	for _, s := range stmts {
		switch s := s.Data.(type) {
		case *js_ast.SLocal:
			if s.Kind != js_ast.LocalVar {
				js_ast.ForEachIdentifierBindingInDecls(s.Decls, func(_ loc, b *js_ast.BIdentifier) { r.hideName(b.Ref) })
			}
		case *js_ast.SClass:
			r.hideName(s.Class.Name.Ref)
		}
	}
}

// openScope gives a function that forgets the variables shown since.
func (r *rewriter) openScope() (closeScope func()) {
	fn, visible := r.current, r.current.visible
	return func() { fn.visible = visible }
}

func (r *rewriter) visibleVariables() (names []string, values []expr) {
	if !r.current.hasFrame {
		return nil, nil
	}
	for _, ref := range r.current.visible {
		names = append(names, r.originalName(ref))
		values = append(values, r.read(ref))
	}
	return names, values
}

// resolveOuterVariables runs after the walk, because a function may use a variable that is declared below it.
func (r *rewriter) resolveOuterVariables() {
	for _, fn := range r.traced {
		site := r.site(fn.site)
		r.loc = loc{Start: site.Offset}
		var values []expr
		for _, ref := range fn.uses {
			owner, name := r.owners[ref], r.originalName(ref)
			if owner != nil && owner != fn && len(values) < maxOuterVariables && !slices.Contains(site.Outer, name) {
				site.Outer = append(site.Outer, name)
				values = append(values, r.read(ref))
			}
		}
		if len(values) > 0 {
			*fn.outerGetter = r.binary(js_ast.BinOpLogicalAnd, r.name(WantsVariables), r.arrow(r.array(values...)))
		}
	}
}
