package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// OutputSite gives the instruction that the output being printed belongs to: in `say('A')`, that call and not the
// console.log inside say. Where the outermost of the user's functions is itself such a helper, it gives that too.
func (m *Machine) OutputSite() (site ir.Node, outermost *Object) {
	f := m.top
	for f != nil && f.library {
		f = f.caller
	}
	for ; f != nil; f = f.caller {
		site = f.node()
		switch caller := f.caller; {
		case !PassesOn(site):
			return site, nil
		case caller == nil:
			return site, f.callee
		case caller.library || caller.code == f.code || caller.node().Op() != ir.Call || caller.registers[caller.node().A().V] != Value(f.callee):
			return site, nil // as in `names.forEach((name) => console.log(name))`
		}
	}
	return site, nil
}

// PassesOn reports whether a call is all that its function is for: it is given what the function was, and the function
// neither waits nor calls anything else for its effect.
func PassesOn(call ir.Node) bool {
	const longestHelper = 200
	code := call.Fn
	if call.Op() != ir.Call || code.Async || code.Generator || len(code.Code) > longestHelper {
		return false
	}
	for other := range code.All() {
		// `if (failed) console.error(text); else console.log(text)` is still one purpose.
		isAlike := other.B().Var() != nil && other.B().Var() == call.B().Var()
		if other.Op().IsCall() && other != call && !isAlike && (other.Has(ir.Unused) || other.User().Op() == ir.Return) {
			return false
		}
	}
	seen := map[ir.Node]bool{}
	for _, argument := range call.Args() {
		if usesArgument(argument, seen) {
			return true
		}
	}
	return false
}

func usesArgument(node ir.Node, seen map[ir.Node]bool) bool {
	if seen[node] {
		return false
	}
	seen[node] = true
	sources := slices.Collect(node.Operands())
	if node.Op() == ir.Load && node.Var().Owner == node.Fn {
		sources = node.Var().Stores
	}
	return node.Op() == ir.Argument || node.Op() == ir.Arguments ||
		slices.ContainsFunc(sources, func(source ir.Node) bool { return usesArgument(source, seen) })
}
