package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// forEachToForOf rewrites a statement `list.forEach(async (item) => { … })`. It keeps away from what would change its
// meaning: a Map, a var, a return inside a loop, and this or arguments in a function.
func (p *pass) forEachToForOf(call *flow.Call) ([]Edit, bool) {
	n, fn := call.Node, call.Arg(0).Func()
	file, list := n.Fn.File, call.Receiver()
	code := syntax.Code(file.Text)
	if fn == nil || len(fn.Params) == 0 || len(fn.Params) > 2 || call.ArgCount() != 1 || n.Has(ir.Optional) || !isStatement(n) ||
		!call.API.ByName() && !p.ValueOf(list).IsArray() {
		return nil, false
	}
	names, keyword := make([]string, len(fn.Params)), "const"
	for i, param := range fn.Params {
		if names[i] = fn.Node(param.Value).Source(); param.Rest || fn.Node(param.Value).User().Op() == ir.Branch {
			return nil, false
		}
	}
	var edits []Edit
	for inner := range fn.All() {
		switch op := inner.Op(); {
		case op == ir.Store && inner.Var().Kind == ir.Parameter && inner.Var().Owner == fn:
			keyword = "let"
		case op == ir.Init && inner.Var().Kind == ir.Hoisted, op == ir.Callee, op == ir.Arguments, op == ir.This && fn.Kind != ir.Arrow:
			return nil, false
		case op == ir.Return && !inner.Has(ir.Implicit) && !fn.Concise:
			if !inner.A().Has(ir.Implicit) || fn.LoopOf(inner.V) != nil || inner.Source() != "return" {
				return nil, false
			}
			edits = append(edits, Edit{Span: inner.Span(), Text: "continue"})
		}
	}
	// `for (const item of item.children)` would read the new variable.
	if slices.ContainsFunc(parts(list), func(part ir.Node) bool { return part.Op() == ir.Load && declares(fn, part.Var().Name) }) {
		return nil, false
	}
	source := file.Text[n.Span().Start:code.SkipTriviaBack(code.SkipTriviaBack(n.A().Span().End-int32(len(n.A().Name())))-1)]
	head := "for (" + keyword + " " + names[0] + " of " + source + ") "
	if len(names) == 2 {
		head = "for (" + keyword + " [" + names[1] + ", " + names[0] + "] of " + source + ".entries()) "
	}
	end := code.StatementEnd(n.Span().End)
	if fn.Concise {
		if result := fn.Terminator(ir.BlockID(len(fn.Blocks) - 1)).A(); result.Op() != ir.Await {
			return nil, false
		}
		return []Edit{replace(n.Span().Start, fn.Body.Start, head), replace(fn.Body.End, end, ";")}, true
	}
	return slices.Concat([]Edit{replace(n.Span().Start, fn.Body.Start, head)}, edits, []Edit{replace(fn.Body.End, end, "")}), true
}

func declares(fn *ir.Func, name string) bool {
	return slices.ContainsFunc(fn.Slots[:fn.Own], func(v *ir.Var) bool { return v.Name == name && v.Kind == ir.Parameter })
}

// isStatement reports whether an expression is a whole statement.
func isStatement(n ir.Node) bool {
	code, span := syntax.Code(n.Fn.File.Text), n.Span()
	before, after := code.At(code.SkipTriviaBack(span.Start)-1), code.At(code.SkipTrivia(span.End))
	return n.Has(ir.Unused) && !strings.ContainsRune("&|?:,(>", rune(before)) && !strings.ContainsRune("&|?:,)", rune(after))
}

// isSeenAsArray reports whether n is made as an array, is typed as one, or has its length read.
func (p *pass) isSeenAsArray(n ir.Node) bool {
	if v := n.Var(); v != nil && arrayType.MatchString(n.Fn.File.Text[v.Span.End:]) {
		return true
	}
	return p.ValueOf(n).IsArray() || slices.ContainsFunc(p.Reads(n), func(read ir.Node) bool { return read.User().Name() == catalog.Length })
}

var arrayType = regexp.MustCompile(`^\s*:\s*(readonly\s+)?([\w.]+\[\]|(Readonly)?Array<[\w.]+>)\s*[,)=;]`)
