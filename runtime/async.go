package runtime

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/runtime/compile"
)

// asyncIteration is the module with async generators and `for await`.
const asyncIteration = "runtime/async-iteration"

func init() {
	registerNatives(map[string]native{
		// awaitValue(value, resume) is `await value`: it calls resume(rejected, result) in a microtask.
		"awaitValue": func(r *realm, call goja.FunctionCall) goja.Value {
			resume := call.Argument(1)
			r.check(r.loop.Await(call.Argument(0), func(value goja.Value, rejected bool) error {
				_, err := r.Call(resume, nil, r.vm.ToValue(rejected), value)
				return err
			}))
			r.recorder.Awaited()
			return goja.Undefined()
		},
	})
}

// startAsync runs the call of an async function, whose body compile has turned into a generator.
func (r *realm) startAsync(call goja.FunctionCall) goja.Value {
	last := len(call.Arguments) - 1
	body, this, marker := call.Arguments[0], call.Arguments[1], call.Arguments[last]
	args := slices.Concat(call.Arguments[2:last-1], r.Elements(call.Arguments[last-1]))
	if marker.String() == compile.MarkerAsyncGenerator {
		generator := r.must(r.Call(body, this, args...))
		return r.must(r.library.Invoke(hostlib.Export{Module: asyncIteration, Name: "createAsyncGenerator"}, generator))
	}
	r.claimDirectCall()
	result, err := r.loop.NewPromise()
	r.check(err)
	finish := func(value goja.Value, err error) error { return r.loop.Complete(result, value, err) }
	if generator, err := r.Call(body, this, args...); err != nil {
		r.check(finish(goja.Undefined(), err))
	} else {
		r.check(r.drive(generator.(*goja.Object), finish))
	}
	return result.Object
}

// drive runs a generator, and awaits each value that it yields. finish gets its result or its error.
func (r *realm) drive(generator *goja.Object, finish func(goja.Value, error) error) error {
	var resume eventloop.Continuation[goja.Value]
	resume = func(value goja.Value, rejected bool) error {
		method := "next"
		if rejected {
			method = "throw"
		}
		step, err := r.Call(generator.Get(method), generator, value)
		if err != nil {
			return finish(goja.Undefined(), err)
		}
		result := step.(*goja.Object)
		if result.Get("done").ToBoolean() {
			return finish(result.Get("value"), nil)
		}
		err = r.loop.Await(result.Get("value"), resume)
		r.recorder.Awaited()
		if exception, threw := eventloop.Caught[goja.Value](err); threw {
			return resume(exception, true)
		}
		return err
	}
	return resume(goja.Undefined(), false)
}
