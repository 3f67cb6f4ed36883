package runtime

import (
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/runtime/compile"
)

// gaps are the built-ins that goja lacks, or has only in a form that ignores the locale.
var gaps = []struct{ path, module, export string }{
	{"Array.fromAsync", "runtime/builtins", "fromAsync"},
	{"WeakRef", "runtime/builtins", "WeakRef"},
	{"FinalizationRegistry", "runtime/builtins", "FinalizationRegistry"},
	{"SuppressedError", "runtime/builtins", "SuppressedError"},
	{"SharedArrayBuffer", "runtime/atomics", "SharedArrayBuffer"},
	{"Atomics", "runtime/atomics", "Atomics"},
	{"DisposableStack", "runtime/missing-builtins", "DisposableStack"},
	{"AsyncDisposableStack", "runtime/missing-builtins", "AsyncDisposableStack"},
	{"WebAssembly", "runtime/missing-builtins", "WebAssembly"},
	{"Intl", "runtime/intl", "Intl"},
	{"Number.prototype.toLocaleString", "runtime/intl", "numberToLocaleString"},
	{"BigInt.prototype.toLocaleString", "runtime/intl", "numberToLocaleString"},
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
	for _, gap := range gaps {
		path := strings.Split(gap.path, ".")
		r.defineLazily(r.builtin(path[:len(path)-1]...), path[len(path)-1], hostlib.Export{Module: gap.module, Name: gap.export})
	}
	r.disguiseFunctions()
	r.wrap(r.builtin("JSON"), "parse", r.explainingFailure("explainParse"))
	r.wrap(r.builtin("JSON"), "stringify", r.explainingFailure("explainStringify"))
	r.wrap(r.builtin("String", "prototype"), "localeCompare", r.compareWithOptions)
	for _, name := range []string{"toString", "toTimeString"} {
		r.wrap(r.builtin("Date", "prototype"), name, func(original goja.Value, call goja.FunctionCall) goja.Value {
			text := r.must(r.Call(original, call.This)).String()
			return r.vm.ToValue(strings.Replace(text, "(UTC)", "(Coordinated Universal Time)", 1))
		})
	}
}

type wrapper func(original goja.Value, call goja.FunctionCall) goja.Value

// wrap replaces a built-in method.
func (r *realm) wrap(owner *goja.Object, name string, body wrapper) {
	original := owner.Get(name)
	r.define(owner, name, r.newFunction(name, func(call goja.FunctionCall) goja.Value { return body(original, call) }))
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

func (r *realm) compareWithOptions(original goja.Value, call goja.FunctionCall) goja.Value {
	if !r.IsObject(call.Argument(2)) {
		return r.must(r.Call(original, call.This, call.Argument(0)))
	}
	return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/intl", Name: "compare"}, call.This, call.Argument(0), call.Argument(2)))
}

// disguiseFunctions hides the rewriting from a program that looks at its own functions: they show their
// original text, and lowered ones still have the prototype of an async function.
func (r *realm) disguiseFunctions() {
	prototype, class := r.builtin("Function", "prototype"), r.builtin("Function")
	toString := prototype.Get("toString")
	textOf := func(function goja.Value) string { return r.must(r.Call(toString, function)).String() }
	inherited := func(name goja.Value, fallback goja.Value) goja.Value {
		return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			if r.IsFunction(call.This) {
				if real := r.loweredPrototype(textOf(call.This)); real != nil {
					return r.must(r.Call(r.reflectGet, nil, real, name))
				}
			}
			return fallback
		})
	}
	shadow := r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		r.check(call.This.ToObject(r.vm).DefineDataProperty("constructor", call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		return goja.Undefined()
	})
	shadowTag := r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		r.check(call.This.ToObject(r.vm).DefineDataPropertySymbol(goja.SymToStringTag, call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		return goja.Undefined()
	})
	r.check(prototype.DefineAccessorProperty("constructor", inherited(r.vm.ToValue("constructor"), class), shadow, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.check(prototype.DefineAccessorPropertySymbol(goja.SymToStringTag, inherited(goja.SymToStringTag, goja.Undefined()), shadowTag, goja.FLAG_TRUE, goja.FLAG_FALSE))

	r.wrap(r.builtin("Object"), "getPrototypeOf", func(original goja.Value, call goja.FunctionCall) goja.Value {
		found := r.must(r.Call(original, nil, call.Argument(0)))
		if found == prototype && r.IsFunction(call.Argument(0)) {
			if real := r.loweredPrototype(textOf(call.Argument(0))); real != nil {
				return real
			}
		}
		return found
	})
	r.wrap(prototype, "toString", func(_ goja.Value, call goja.FunctionCall) goja.Value {
		return r.vm.ToValue(r.program.originalText(textOf(call.This)))
	})
}

var asyncFunctionPrototype = goja.MustCompile(libraryCode, "(async function () {}).__proto__", false)

// loweredPrototype gives the prototype that a function with this compiled text should have, or nil for the usual one.
func (r *realm) loweredPrototype(text string) goja.Value {
	beforeEnd := strings.TrimRight(strings.TrimSuffix(text, "}"), " \n);\"")
	switch {
	case strings.HasSuffix(beforeEnd, compile.MarkerAsync):
		return r.must(r.runProgram(asyncFunctionPrototype))
	case strings.HasSuffix(beforeEnd, compile.MarkerAsyncGenerator):
		return r.must(r.library.Load(hostlib.Export{Module: asyncIteration, Name: "functionPrototype"}))
	}
	return nil
}

// originalText finds a traced function by the site in its last hook. A class keeps its compiled text.
func (p *program) originalText(compiled string) string {
	start := strings.LastIndex(compiled, compile.HookLeave+"(")
	if start < 0 || strings.HasPrefix(compiled, "class ") {
		return compiled
	}
	arguments, _, _ := strings.Cut(compiled[start:], ")")
	_, number, _ := strings.Cut(arguments, ", ")
	id, err := strconv.ParseFloat(number, 64) // the printer writes 1000 as 1e3
	if err != nil || id < 1 || int(id) >= len(p.sites) {
		return compiled
	}
	function := p.sites[int(id)]
	return function.unit.text[function.Offset:max(function.Offset, function.End)]
}
