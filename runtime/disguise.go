package runtime

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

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
	if text, ok := function.unit.functionText(function.Offset); ok {
		return text
	}
	return compiled
}

// functionText asks package ir, since esbuild's tree does not say where an arrow function ends.
func (u *unit) functionText(offset int32) (text string, ok bool) {
	if u.lowered == nil {
		parsed, err := syntax.Parse(u.path, u.text)
		if err != nil {
			return "", false
		}
		u.lowered = ir.Lower(parsed)
	}
	for _, function := range slices.Backward(u.lowered.Funcs) {
		if function.Parent != nil && function.Span.Contains(offset) {
			return u.text[function.Span.Start:function.Span.End], true
		}
	}
	return "", false
}
