package runtime

import (
	"slices"

	"github.com/dop251/goja"
)

// mendProxies gives the traps apply and construct an array that they can keep. goja's is a view of its own stack:
//
//	new Proxy(f, { apply: (target, self, args) => setTimeout(() => target(...args)) })
func (r *realm) mendProxies() {
	class := r.builtin("Proxy")
	construct, _ := goja.AssertConstructor(class)
	r.wrap(class, "revocable", func(original goja.Value, call goja.FunctionCall) goja.Value {
		return r.must(r.Call(original, call.This, call.Argument(0), r.copyingHandler(call.Argument(0), call.Argument(1))))
	})
	r.define(r.vm.GlobalObject(), "Proxy", r.vm.ToValue(r.vm.NewProxy(class, &goja.ProxyTrapConfig{
		Construct: func(_ *goja.Object, args []goja.Value, _ *goja.Object) *goja.Object {
			call := goja.FunctionCall{Arguments: args}
			proxy, err := construct(nil, call.Argument(0), r.copyingHandler(call.Argument(0), call.Argument(1)))
			r.check(err)
			return proxy
		},
	})))
}

// copyingHandler stands in for the handler of a function's proxy. Its traps are looked up at each use, as ever.
func (r *realm) copyingHandler(target, value goja.Value) goja.Value {
	handler, ok := value.(*goja.Object)
	if !ok || !r.IsFunction(target) {
		return value
	}
	return r.vm.ToValue(r.vm.NewProxy(r.vm.NewObject(), &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, name string, _ goja.Value) goja.Value {
			trap := r.must(r.Get(handler, name))
			if !r.IsFunction(trap) {
				return trap
			}
			return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
				args := slices.Clone(call.Arguments)
				if list, hasList := listArguments[name]; hasList {
					args[list] = r.must(r.Call(r.toSpliced, args[list]))
				}
				return r.must(r.Call(trap, handler, args...))
			})
		},
	}))
}

// listArguments says which argument of a trap is the list of arguments.
var listArguments = map[string]int{"apply": 2, "construct": 1}
