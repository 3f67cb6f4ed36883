package realm

import (
	_ "embed"
	"slices"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/hostlib"
)

const builtinsModule = "order/builtins"

//go:embed builtins.js
var builtinsSource string

// Builtin implements interp.Host.
func (r *realm) Builtin(name string) value {
	export := hostlib.Export{Module: builtinsModule, Name: name}
	if name == "fromAsync" {
		export.Module = "core/from-async"
	}
	return r.must(r.library.Load(export))
}

// Visit implements interp.Host. A callback that schedules something is not followed, but handed over.
func (r *realm) Visit(method string, call interp.Call) bool {
	api := catalog.Method(method)
	if api == nil || api.When != catalog.Now || !api.Repeats || call.Open || interp.KindsOf(call.This)&interp.KindObject == 0 {
		return false
	}
	at := api.Callbacks.Index(len(call.Args))
	if at < 0 || len(r.m.FunctionsIn(call.Args[at])) != 1 || interp.KindsOf(call.Args[at]) != interp.KindFunction {
		return false
	}
	r.Assume("A method that is named like one of an array's, such as map, calls its callback before it returns.")
	if r.Calls != nil { // a hover must not repeat that guess as a fact
		r.Calls.Lost[r.m.FunctionsIn(call.Args[at])[0]] = true
	}
	list, isUnknown := call.This.(*interp.Unknown)
	unknown := r.m.NewFunction("", func(m *interp.Machine, c interp.Call) value {
		m.Escape(c.Arg(0))
		element := hostValue("an element", nil)
		element.Foreign = !isUnknown || list.Foreign
		return element
	})
	visit, others := r.Builtin("visitUnknown"), slices.Delete(slices.Clone(call.Args), at, at+1)
	r.handOver(method, api, others)
	if !r.m.Undoably(func() { r.m.Call(visit, nil, call.Args[at], unknown) }) {
		r.handOver(method, api, call.Args[at:at+1])
	}
	return true
}
