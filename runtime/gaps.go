package runtime

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
)

// gaps are the built-ins that goja lacks, or has only in a form that ignores the locale.
var gaps = []struct{ path, module, export string }{
	{"Array.fromAsync", "core/from-async", "fromAsync"},
	{"WeakRef", "runtime/builtins", "WeakRef"},
	{"FinalizationRegistry", "runtime/builtins", "FinalizationRegistry"},
	{"SuppressedError", "runtime/builtins", "SuppressedError"},
	{"SharedArrayBuffer", "runtime/atomics", "SharedArrayBuffer"},
	{"Atomics", "runtime/atomics", "Atomics"},
	{"DisposableStack", "runtime/disposable-stack", "DisposableStack"},
	{"AsyncDisposableStack", "runtime/disposable-stack", "AsyncDisposableStack"},
	{"WebAssembly", "runtime/missing-builtins", "WebAssembly"},
	{"Intl", "runtime/intl", "Intl"},
	{"Number.prototype.toLocaleString", "runtime/intl", "numberToLocaleString"},
	{"BigInt.prototype.toLocaleString", "runtime/intl", "numberToLocaleString"},
	{"Array.prototype.toLocaleString", "runtime/intl", "arrayToLocaleString"},
	{"Date.prototype.toLocaleString", "runtime/intl", "toLocaleString"},
	{"Date.prototype.toLocaleDateString", "runtime/intl", "toLocaleDateString"},
	{"Date.prototype.toLocaleTimeString", "runtime/intl", "toLocaleTimeString"},
}

func init() {
	registerNatives(map[string]native{
		// requireEngine(name) is require for the modules of this package.
		"requireEngine": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.must(r.library.Require("runtime/" + call.Argument(0).String()))
		},
	})
}

func (r *realm) installGaps() {
	for _, name := range []string{"dispose", "asyncDispose"} {
		symbol := goja.NewSymbol("Symbol." + name)
		r.check(r.builtin("Symbol").DefineDataProperty(name, symbol, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	dispose, _ := r.builtin("Symbol").Get("dispose").(*goja.Symbol)
	closing := r.newFunction("[Symbol.dispose]", r.closeIterator)
	r.check(r.builtin("Iterator", "prototype").DefineDataPropertySymbol(dispose, closing, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	for _, gap := range gaps {
		path := strings.Split(gap.path, ".")
		r.defineLazily(r.builtin(path[:len(path)-1]...), path[len(path)-1], hostlib.Export{Module: gap.module, Name: gap.export})
	}
	r.disguiseFunctions()
	r.mendProxies()
	r.wrap(r.builtin("Array", "prototype"), "sort", r.sortLikeV8)
	r.wrap(r.builtin("Array", "prototype"), "toSorted", r.toSortedLikeV8)
	r.wrap(r.builtin("String", "prototype"), "repeat", r.repeatNamingCount)
	r.wrap(r.builtin("Math"), "pow", r.mathPow)
	r.wrap(r.builtin("JSON"), "parse", r.explainingFailure("explainParse"))
	r.wrap(r.builtin("JSON"), "parse", r.parseWithSources)
	r.wrap(r.builtin("JSON"), "stringify", r.explainingFailure("explainStringify"))
	r.wrap(r.builtin("String", "prototype"), "localeCompare", r.compareWithOptions)
	r.wrap(r.builtin("String", "prototype"), "toLocaleLowerCase", r.changeCaseInLocale)
	r.wrap(r.builtin("String", "prototype"), "toLocaleUpperCase", r.changeCaseInLocale)
	for _, name := range []string{"toString", "toTimeString"} {
		r.wrap(r.builtin("Date", "prototype"), name, func(original goja.Value, call goja.FunctionCall) goja.Value {
			text := r.must(r.Call(original, call.This)).String()
			return r.vm.ToValue(strings.Replace(text, "(UTC)", "(Coordinated Universal Time)", 1))
		})
	}
}

// closeIterator is what `using rows = generate()` calls at the end of its scope.
func (r *realm) closeIterator(call goja.FunctionCall) goja.Value {
	if method := r.must(r.Get(call.This, "return")); !goja.IsUndefined(method) && !goja.IsNull(method) {
		r.must(r.Call(method, call.This))
	}
	return goja.Undefined()
}

type wrapper func(original goja.Value, call goja.FunctionCall) goja.Value

// wrap replaces a built-in method.
func (r *realm) wrap(owner *goja.Object, name string, body wrapper) {
	original := owner.Get(name)
	r.define(owner, name, r.imitate(original, func(call goja.FunctionCall) goja.Value { return body(original, call) }))
}

// imitate makes a function with the name and length of a built-in.
func (r *realm) imitate(original goja.Value, body func(goja.FunctionCall) goja.Value) goja.Value {
	model := original.ToObject(r.vm)
	function := r.newFunction(textField(model, "name"), body)
	r.check(function.DefineDataProperty("length", model.Get("length"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

func (r *realm) newRegExp(call goja.FunctionCall) goja.Value {
	return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/match-indices"}, call.Argument(0), call.Argument(1)))
}

// explainingFailure lets js/json-errors.js word the error of a JSON function.
func (r *realm) explainingFailure(explain string) wrapper {
	return func(original goja.Value, call goja.FunctionCall) goja.Value {
		result, err := r.Call(original, call.This, call.Arguments...)
		if exception, threw := eventloop.Caught[goja.Value](err); threw {
			return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/json-errors", Name: explain}, exception, call.Argument(0)))
		}
		return r.must(result, err)
	}
}

// parseWithSources takes the slower way only for a reviver that may look at its third argument.
func (r *realm) parseWithSources(original goja.Value, call goja.FunctionCall) goja.Value {
	reviver := call.Argument(1)
	if _, ok := goja.AssertFunction(reviver); ok {
		if count := r.must(r.Get(reviver, "length")).ToInteger(); count == 0 || count > 2 {
			return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/json-source"}, call.Argument(0), reviver))
		}
	}
	return r.must(r.Call(original, call.This, call.Arguments...))
}

func (r *realm) compareWithOptions(original goja.Value, call goja.FunctionCall) goja.Value {
	if goja.IsUndefined(call.Argument(1)) && goja.IsUndefined(call.Argument(2)) {
		return r.must(r.Call(original, call.This, call.Argument(0)))
	}
	return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/intl", Name: "compare"}, call.This, call.Argument(0), call.Argument(1), call.Argument(2)))
}

func (r *realm) changeCaseInLocale(original goja.Value, call goja.FunctionCall) goja.Value {
	if !goja.IsUndefined(call.Argument(0)) {
		r.must(r.library.Invoke(hostlib.Export{Module: "runtime/intl", Name: "checkCasing"}, call.Argument(0)))
	}
	return r.must(r.Call(original, call.This))
}

func (r *realm) repeatNamingCount(original goja.Value, call goja.FunctionCall) goja.Value {
	if count := call.Argument(0); goja.IsNumber(count) && (count.ToFloat() <= -1 || goja.IsInfinity(count)) {
		panic(r.newError("RangeError", "Invalid count value: "+count.String()))
	}
	return r.must(r.Call(original, call.This, call.Arguments...))
}
