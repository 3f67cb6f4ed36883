package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// aliasesArguments reports whether a sloppy function can change a parameter through `arguments`, or
// the reverse. That link is not modelled, so the arguments of such a function are unknown.
func aliasesArguments(code *ir.Func) bool {
	if code.Strict || len(code.Params) == 0 {
		return false
	}
	at := slices.IndexFunc(code.Slots[:code.Own], func(variable *ir.Var) bool { return variable.Name == "arguments" })
	if at < 0 {
		return false
	}
	isAssigned := func(param ir.Param) bool { return param.Var != nil && len(param.Var.Stores) > 1 }
	return slices.ContainsFunc(code.Params, isAssigned) || slices.ContainsFunc(code.Slots[at].Loads, isChanged)
}

// isChanged reports whether a value is assigned into, or given to a method as in `[].shift.call(list)`.
func isChanged(list ir.Node) bool {
	for user := range list.Users() {
		if (user.Op() == ir.Set || user.Op() == ir.Delete) && user.A() == list {
			return true
		}
		if user.Op() == ir.Call && user.Arg(0) == list && user.B().Op() == ir.Get {
			if method := catalog.Method(user.B().Name()); method != nil && method.Mutates {
				return true
			}
		}
	}
	return false
}
