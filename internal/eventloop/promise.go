package eventloop

// State is the state of a promise.
type State uint8

// The states of a promise.
const (
	Pending State = iota
	Fulfilled
	Rejected
)

var stateNames = [...]string{Pending: "pending", Fulfilled: "fulfilled", Rejected: "rejected"}

func (s State) String() string { return stateNames[s] }

// Promise is the internal state of a JavaScript promise.
type Promise[V any] struct {
	// Object is the promise as JavaScript sees it.
	Object V
	// Value is the value or the reason, once settled.
	Value V
	State State
	// RejectedAt is where the user's code was when the promise was rejected.
	RejectedAt Site

	handled   bool
	reported  bool
	reactions []reaction[V]
	// onRejected is set on the main module's promise.
	onRejected func()
}

// Continuation receives the outcome of a promise, in a microtask.
type Continuation[V any] func(value V, rejected bool) error

type reaction[V any] struct {
	label   string
	site    Site
	context any
	// callbacks are for the observer: what runs on fulfilment, and on rejection.
	callbacks [2]any
	resume    Continuation[V]
}

// NewPromise returns a pending promise of the class Promise.
func (l *Loop[V]) NewPromise() (*Promise[V], error) {
	prototype, err := l.host.PromisePrototype()
	if err != nil {
		return nil, err
	}
	return l.NewPromiseWith(prototype), nil
}

// NewPromiseWith returns a pending promise with the given prototype.
func (l *Loop[V]) NewPromiseWith(prototype V) *Promise[V] {
	promise := &Promise[V]{}
	promise.Object = l.engine.NewPromise(promise, prototype)
	return promise
}

// Resolve does what a promise's resolve function does the first time: it follows a thenable, and fulfils with any
// other value. It never returns a *Thrown.
func (l *Loop[V]) Resolve(promise *Promise[V], value V) error {
	if !l.engine.IsObject(value) {
		l.settle(promise, Fulfilled, value)
		return nil
	}
	if l.engine.PromiseOf(value) == promise {
		l.Reject(promise, l.engine.NewTypeError("Chaining cycle detected for promise #<Promise>"))
		return nil
	}
	then, err := l.engine.Get(value, "then")
	if err != nil {
		return l.Complete(promise, then, err)
	}
	if !l.engine.IsFunction(then) {
		l.settle(promise, Fulfilled, value)
		return nil
	}
	l.Add(Work{Kind: Microtask, Label: "resolve with a promise", Run: func() error {
		return l.Execute(promise, then, value)
	}})
	return nil
}

// Reject rejects a pending promise.
func (l *Loop[V]) Reject(promise *Promise[V], reason V) {
	promise.RejectedAt = l.site()
	if !promise.handled {
		l.rejections.unhandled = append(l.rejections.unhandled, promise)
	}
	l.settle(promise, Rejected, reason)
	if promise.onRejected != nil {
		promise.onRejected()
	}
}

// Complete resolves a promise with the result of a call, or rejects it with what the call threw.
func (l *Loop[V]) Complete(promise *Promise[V], value V, err error) error {
	if err == nil {
		return l.Resolve(promise, value)
	}
	exception, thrown := Caught[V](err)
	if !thrown {
		return err
	}
	l.Reject(promise, exception)
	return nil
}

// Execute calls an executor, or a thenable's then, with functions that resolve and reject promise.
func (l *Loop[V]) Execute(promise *Promise[V], executor, this V) error {
	resolved := false
	once := func(settle func(V) error) V {
		return l.engine.NewFunction(func(args []V) (V, error) {
			undefined := l.engine.Undefined()
			if resolved {
				return undefined, nil
			}
			resolved = true
			if len(args) == 0 {
				return undefined, settle(undefined)
			}
			return undefined, settle(args[0])
		})
	}
	resolve := once(func(value V) error { return l.Resolve(promise, value) })
	reject := once(func(reason V) error {
		l.Reject(promise, reason)
		return nil
	})
	_, err := l.engine.Call(executor, this, resolve, reject)
	exception, thrown := Caught[V](err)
	if !thrown {
		return err
	}
	if !resolved {
		resolved = true
		l.Reject(promise, exception)
	}
	return nil
}

func (l *Loop[V]) settle(promise *Promise[V], state State, value V) {
	reactions := promise.reactions
	promise.State, promise.Value, promise.reactions = state, value, nil
	for _, each := range reactions {
		l.queueReaction(each, value, state == Rejected)
	}
}

func (l *Loop[V]) queueReaction(r reaction[V], value V, rejected bool) {
	callback, resume := r.callbacks[0], r.resume
	if rejected {
		callback = r.callbacks[1]
	}
	run := func() error { return resume(value, rejected) }
	l.addAt(r.site, Work{Kind: Microtask, Label: r.label, Callback: callback, Run: run}).context = r.context
}

// React calls resume in a microtask once promise has settled.
func (l *Loop[V]) React(promise *Promise[V], label string, resume Continuation[V]) {
	l.react(promise, reaction[V]{label: label, site: l.site(), resume: resume})
}

func (l *Loop[V]) react(promise *Promise[V], r reaction[V]) {
	if promise.reported && !promise.handled {
		l.rejections.handledLate = append(l.rejections.handledLate, promise)
	}
	promise.handled, r.context = true, l.Context
	if promise.State == Pending {
		promise.reactions = append(promise.reactions, r)
		return
	}
	l.queueReaction(r, promise.Value, promise.State == Rejected)
}

// Then is the specification's PerformPromiseThen: derived gets the outcome of the handler that runs.
func (l *Loop[V]) Then(promise *Promise[V], label string, onFulfilled, onRejected V, derived *Promise[V]) {
	r := reaction[V]{label: label, site: l.site()}
	if l.engine.IsFunction(onFulfilled) {
		r.callbacks[0] = onFulfilled
	}
	if l.engine.IsFunction(onRejected) {
		r.callbacks[1] = onRejected
	}
	r.resume = func(value V, rejected bool) error {
		handler := onFulfilled
		if rejected {
			handler = onRejected
		}
		var err error
		switch {
		case l.engine.IsFunction(handler):
			value, err = l.engine.Call(handler, l.engine.Undefined(), value)
		case rejected:
			err = &Thrown[V]{Value: value}
		}
		return l.Complete(derived, value, err)
	}
	l.react(promise, r)
}

// PromiseResolve is Promise.resolve(value).
func (l *Loop[V]) PromiseResolve(value V) (*Promise[V], error) {
	if promise := l.engine.PromiseOf(value); promise != nil {
		if plain, err := l.host.IsPlainPromise(value); plain || err != nil {
			return promise, err
		}
	}
	promise, err := l.NewPromise()
	if err != nil {
		return nil, err
	}
	return promise, l.Resolve(promise, value)
}

// Await is `await value`. An error is thrown at the await, and then resume is never called.
func (l *Loop[V]) Await(value V, resume Continuation[V]) error {
	if !l.engine.IsObject(value) {
		l.queueReaction(reaction[V]{label: "await", site: l.site(), context: l.Context, resume: resume}, value, false)
		return nil
	}
	promise, err := l.PromiseResolve(value)
	if err == nil {
		l.React(promise, "await", resume)
	}
	return err
}
