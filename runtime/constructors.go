package runtime

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

func init() {
	registerNatives(map[string]native{
		// addFunctionConstructor(prototype, name, keywords)
		"addFunctionConstructor": func(r *realm, call goja.FunctionCall) goja.Value {
			r.addFunctionConstructor(call.Argument(0).ToObject(r.vm), call.Argument(1).String(), call.Argument(2).String())
			return goja.Undefined()
		},
	})
}

var gojaAsyncPrototype = goja.MustCompile(libraryCode, "(async function () {}).__proto__", false)

type asyncFunctions struct{ prototype *goja.Object }

func (r *realm) asyncFunctionPrototype() *goja.Object {
	state := stateOf[asyncFunctions](r)
	if state.prototype == nil {
		state.prototype = r.must(r.runProgram(gojaAsyncPrototype)).ToObject(r.vm)
		r.addFunctionConstructor(state.prototype, "AsyncFunction", "async function")
	}
	return state.prototype
}

// addFunctionConstructor makes a class such as AsyncFunction. Its code is lowered like a file's, since goja's own
// async functions would not wait in our event loop.
func (r *realm) addFunctionConstructor(prototype *goja.Object, name, keywords string) {
	class := r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		parts := []string{""}
		if len(call.Arguments) > 0 {
			parts = make([]string, len(call.Arguments))
		}
		for i, argument := range call.Arguments {
			parts[i] = argument.ToString().String()
		}
		last := len(parts) - 1
		return r.evaluateFunction("(" + keywords + " anonymous(" + strings.Join(parts[:last], ",") + "\n) {\n" + parts[last] + "\n})")
	}).(*goja.Object)
	r.check(class.SetPrototype(r.builtin("Function")))
	r.check(class.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.check(class.DefineDataProperty("length", r.vm.ToValue(1), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	r.check(class.DefineDataProperty("prototype", prototype, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	r.check(prototype.DefineDataProperty("constructor", class, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (r *realm) evaluateFunction(text string) *goja.Object {
	compiled, err := compile.Compile(compile.Input{Path: "anonymous", Text: text, Span: syntax.Span{End: int32(len(text))}, Kind: compile.Script})
	r.check(err)
	code, err := assemble("<eval>", compiled.Code)
	if err != nil {
		panic(r.newError("SyntaxError", err.Error()))
	}
	function := r.must(r.runProgram(code)).ToObject(r.vm)
	r.program.madeTexts[r.must(r.Call(r.functionText, function)).String()] = text[1 : len(text)-1]
	return function
}
