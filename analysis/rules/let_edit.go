package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// varToLet is possible where each variable of the declaration is declared once, in the loop, and used only after that
// and inside the block or loop that would become its scope.
func varToLet(v *ir.Var, loop *loops.Loop) (Edit, bool) {
	file := loop.Fn.File
	code := syntax.Code(file.Text)
	scope := loop.Span
	if loop.Block.Contains(v.Span.Start) {
		scope = loop.Block
	}
	keyword := code.SkipTriviaBack(v.Span.Start) - int32(len("var"))
	if v.Kind != ir.Hoisted || !scope.Covers(v.Span) || keyword < 0 || file.Text[keyword:keyword+3] != "var" {
		return Edit{}, false
	}
	if scope == loop.Block && !standsInBody(v, loop) {
		return Edit{}, false
	}
	for _, other := range loop.Fn.Slots[:loop.Fn.Own] {
		isSibling := other.Kind == ir.Hoisted && other.Span.Start >= v.Span.Start && scope.Covers(other.Span) &&
			(other == v || code.At(code.SkipTriviaBack(other.Span.Start)-1) == ',')
		if isSibling && !fitsScope(other, scope) {
			return Edit{}, false
		}
	}
	return replace(keyword, keyword+3, "let"), true
}

// standsInBody reports whether a variable is declared in the loop's own braces, and not under a further condition.
func standsInBody(v *ir.Var, loop *loops.Loop) bool {
	guards := func(n ir.Node) int { return len(flow.Guards(n, loop.Loop)) }
	hasBraces := loop.Fn.File.Text[loop.Block.Start] == '{'
	return hasBraces && len(v.Stores) > 0 && guards(v.Stores[0]) <= guards(loop.Fn.Node(loop.Body.Start))
}

func fitsScope(v *ir.Var, scope syntax.Span) bool {
	scope.Start = v.Span.Start
	return !slices.ContainsFunc(slices.Concat(v.Loads, v.Stores), func(use ir.Node) bool {
		return !scope.Covers(use.Span()) || use.Op() == ir.Init && use.Span() != v.Span
	})
}
