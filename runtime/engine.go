package runtime

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
)

// This file implements hostlib.Engine, whose documentation describes each method.

func (r *realm) Undefined() goja.Value { return goja.Undefined() }

func (r *realm) Call(function, this goja.Value, args ...goja.Value) (goja.Value, error) {
	if r.fatal != nil {
		return goja.Undefined(), r.fatal
	}
	callable, ok := goja.AssertFunction(function)
	if !ok {
		return goja.Undefined(), &eventloop.Thrown[goja.Value]{Value: r.NewTypeError("The callback is not a function")}
	}
	result, err := callable(this, args...)
	if err = r.fromGoja(err); err != nil || result == nil {
		return goja.Undefined(), err
	}
	return result, nil
}

func (r *realm) IsFunction(value goja.Value) bool {
	_, ok := goja.AssertFunction(value)
	return ok
}

func (r *realm) IsObject(value goja.Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}

func (r *realm) Get(object goja.Value, name string) (goja.Value, error) {
	return r.Call(r.reflectGet, nil, object, r.vm.ToValue(name))
}

func (r *realm) NewFunction(native eventloop.Native[goja.Value]) goja.Value {
	function := r.newFunction("", func(call goja.FunctionCall) goja.Value { return r.must(native(call.Arguments)) })
	// The only ones that programs see are a promise's resolve and reject.
	r.check(function.DefineDataProperty("length", r.vm.ToValue(1), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// newFunction wraps a Go function, which would otherwise show its Go name.
func (r *realm) newFunction(name string, body func(goja.FunctionCall) goja.Value) *goja.Object {
	function := r.vm.ToValue(body).(*goja.Object)
	r.check(function.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

func (r *realm) NewTypeError(message string) goja.Value {
	return r.polish(r.vm.NewTypeError("%s", message))
}

// promiseSlot carries our state as the result of one of goja's promises, where no program can see it,
// and where it is collected with the object.
type promiseSlot struct {
	goja.Value
	state *promise
}

var gojaPromiseType = reflect.TypeFor[*goja.Promise]()

func (r *realm) NewPromise(state *promise, prototype goja.Value) goja.Value {
	carrier, fulfil, _ := r.vm.NewPromise()
	r.check(fulfil(promiseSlot{goja.Undefined(), state}))
	object := r.vm.ToValue(carrier).(*goja.Object)
	r.check(object.SetPrototype(prototype.ToObject(r.vm)))
	return object
}

func (r *realm) PromiseOf(value goja.Value) *promise {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() != gojaPromiseType {
		return nil
	}
	slot, _ := object.Export().(*goja.Promise).Result().(promiseSlot)
	return slot.state
}

func (r *realm) Site() eventloop.Site {
	if site := r.recorder.CurrentSite(); site != 0 {
		return site
	}
	return nil
}

func (r *realm) Evaluate(module string) (goja.Value, error) {
	code, err := r.program.libraryModule(module)
	if err != nil {
		return goja.Undefined(), engineFault(err)
	}
	return r.runProgram(code)
}

func (r *realm) runProgram(code *goja.Program) (goja.Value, error) {
	value, err := r.vm.RunProgram(code)
	return value, r.fromGoja(err)
}

func (r *realm) Binding() goja.Value { return r.binding }

func (r *realm) ToValue(data any) goja.Value {
	switch data := data.(type) {
	case nil:
		return goja.Undefined()
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = r.ToValue(item)
		}
		return r.vm.NewArray(items...)
	case map[string]any:
		object := r.vm.NewObject()
		for _, key := range slices.Sorted(maps.Keys(data)) {
			r.check(object.DefineDataProperty(key, r.ToValue(data[key]), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
		return object
	}
	return r.vm.ToValue(data)
}

func (r *realm) ToGo(value goja.Value) any {
	switch {
	case goja.IsNumber(value):
		return value.ToFloat()
	case goja.IsString(value):
		return value.String()
	case value == r.vm.ToValue(true) || value == r.vm.ToValue(false):
		return value.ToBoolean()
	}
	return nil
}

func (r *realm) SameObject(a, b goja.Value) bool { return r.IsObject(a) && a == b }

func (r *realm) Elements(array goja.Value) []goja.Value {
	object, ok := array.(*goja.Object)
	if !ok {
		return nil
	}
	elements := make([]goja.Value, object.Get("length").ToInteger())
	for i := range elements {
		if elements[i] = object.GetIdx(int64(i)); elements[i] == nil {
			elements[i] = goja.Undefined()
		}
	}
	return elements
}

func (r *realm) ReadClock() goja.Value { return r.vm.ToValue(r.readClock()) }

func (r *realm) Write(fd int, value goja.Value) error {
	stream, written := trace.Stdout, value.String()
	if fd == 2 {
		stream = trace.Stderr
	}
	if r.printed += len(written); r.printed > maxOutputBytes {
		return errOutput
	}
	if written != "" {
		if r.writes++; r.request.MostWrites > 0 && r.writes > r.request.MostWrites {
			return writeLimit(r.request)
		}
		text, endsLine := strings.CutSuffix(written, "\n")
		r.print(r.recorder.Output(stream, text, !endsLine))
	}
	return nil
}

func (r *realm) NoteUncaught(exception goja.Value) {
	r.recorder.Uncaught(r.headline(r.polish(exception)), r.originOf(exception))
	if excuse := r.excuse(exception); excuse != "" {
		r.recorder.Lacks(stateOf[lacks](r).last, excuse)
	}
}
