package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// MayBeOverridden reports whether a call on this may go to a subclass instead: the method is an empty hook, or another
// class in its file that has a parent defines one of that name.
func MayBeOverridden(call *Call) bool {
	method := call.Func
	if method == nil || method.Class == nil || method.Kind != ir.Method || call.Node.B().Op() != ir.This || call.Node.A().Has(ir.Private) {
		return false
	}
	isHook := !slices.ContainsFunc(method.Code, func(in ir.Instr) bool {
		return in.Op.IsCall() || in.Op == ir.Get || in.Op == ir.Set || in.Op == ir.Store
	})
	return isHook || slices.ContainsFunc(method.File.Classes, func(class *ir.ClassInfo) bool {
		for _, define := range class.Node.Args() {
			if class != method.Class && class.Node.A().Valid() && define.Name() == method.Name {
				return true
			}
		}
		return false
	})
}
