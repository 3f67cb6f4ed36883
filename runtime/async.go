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
		r.check(r.drive(generator.(*goja.Object), result, finish))
	}
	return result.Object
}

func (r *realm) startDisposal(call goja.FunctionCall) goja.Value {
	return r.must(r.library.Invoke(hostlib.Export{Module: "runtime/disposal", Name: "start"}, call.Arguments...))
}

// activation is a call of an async function, or a module with a top-level await.
type activation struct {
	result *promise
	// site is that of the await at which it is suspended, or 0 in code that is not traced.
	site int32
}

// awaits knows who waits for whom, for the "at async" frames of a stack.
type awaits struct {
	// resumed is the activation that the running microtask continues.
	resumed  *activation
	awaiters map[*promise]*activation
}

// drive runs a generator, and awaits each value that it yields. finish gets its outcome, and must settle result.
func (r *realm) drive(generator *goja.Object, result *promise, finish func(goja.Value, error) error) error {
	self := &activation{result: result}
	var awaited *promise
	var advance eventloop.Continuation[goja.Value]
	resume := func(value goja.Value, rejected bool) error {
		delete(r.awaits.awaiters, awaited)
		r.awaits.resumed = self
		defer func() { r.awaits.resumed = nil }()
		return advance(value, rejected)
	}
	advance = func(value goja.Value, rejected bool) error {
		method := "next"
		if rejected {
			method = "throw"
		}
		step, err := r.Call(generator.Get(method), generator, value)
		if err != nil {
			return finish(goja.Undefined(), err)
		}
		yielded := step.(*goja.Object).Get("value")
		if step.(*goja.Object).Get("done").ToBoolean() {
			return finish(yielded, nil)
		}
		self.site = r.recorder.AwaitSite()
		if awaited = r.PromiseOf(yielded); awaited != nil && awaited.State == eventloop.Pending {
			r.awaits.awaiters[awaited] = self
		}
		err = r.loop.Await(yielded, resume)
		r.recorder.Awaited()
		if exception, threw := eventloop.Caught[goja.Value](err); threw {
			return advance(exception, true)
		}
		return err
	}
	return advance(goja.Undefined(), false)
}

// asyncFrames are the awaits that wait, each for the one before, for the function that was resumed.
func (r *realm) asyncFrames(limit int64) (frames []stackFrame) {
	if r.awaits.resumed == nil {
		return nil
	}
	for waiter := r.awaits.awaiters[r.awaits.resumed.result]; waiter != nil && limit > 0; waiter = r.awaits.awaiters[waiter.result] {
		if limit--; waiter.site != 0 {
			at := r.program.sites[waiter.site]
			frames = append(frames, stackFrame{unit: at.unit, offset: at.Offset, isAsync: true})
		}
	}
	return frames
}
