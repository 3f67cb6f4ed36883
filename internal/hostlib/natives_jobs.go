package hostlib

import (
	"math"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// usualIOLatency is the milliseconds that I/O usually takes, where the library gives no other figure.
const usualIOLatency = 1

func (r *Realm[V]) jobNative(name string) native[V] {
	switch name {
	case "setTimer": // setTimer(label, callback, args, this, ms, repeats[, given]) returns a handle.
		return r.setTimer
	case "timerDelay": // timerDelay(ms) is the delay that setTimer would use.
		return func(args arguments[V]) (any, error) {
			if delay := r.timerDelay(args.data(0)); delay.Min == delay.Max {
				return delay.Usual, nil
			}
			return args.value(0), nil
		}
	// These take (label, callback[, args[, this[, shown]]]) and return a handle. A tick or microtask cannot be cancelled.
	case "nextTick":
		return r.queueing(eventloop.Tick)
	case "queueMicrotask":
		return r.queueing(eventloop.Microtask)
	case "queueImmediate":
		return r.queueing(eventloop.Immediate)
	case "queueClose":
		return r.queueing(eventloop.Close)
	case "requestFrame":
		return r.queueing(eventloop.Frame)
	case "requestIdle":
		return r.queueing(eventloop.Idle)
	case "queueTask": // queueTask(source, label, callback[, minMs, maxMs[, urgent[, nextPoll]]]) returns a handle.
		return func(args arguments[V]) (any, error) {
			work := r.work(eventloop.Task, args.text(1), args.value(2), r.engine.Undefined(), nil)
			work.Source, work.Urgent, work.NextPoll = args.text(0), args.flag(5), args.flag(6)
			work.Delay = eventloop.Range{Min: args.number(3), Usual: args.number(3), Max: max(args.number(3), args.number(4))}
			return r.Loop.Add(work).Handle, nil
		}
	case "queuePrioritized": // queuePrioritized(label, callback) is for a page's task that usually overtakes the others.
		return func(args arguments[V]) (any, error) {
			work := r.work(eventloop.Task, args.text(0), args.value(1), r.engine.Undefined(), nil)
			work.Source, work.Prioritized = name, true
			return r.Loop.Add(work).Handle, nil
		}
	case "io": // io(label, callback[, usualMs[, turns[, source[, shown]]]]) returns a handle. See eventloop.Work.
		return func(args arguments[V]) (any, error) {
			work := r.work(eventloop.IO, args.text(0), args.value(1), r.engine.Undefined(), nil)
			work.Delay.Usual, work.Turns, work.Source = usualIOLatency, args.integer(3), args.text(4)
			r.showAs(&work, args.value(5))
			if ms, given := args.data(2).(float64); given {
				work.Delay.Usual = ms
			}
			return r.Loop.Add(work).Handle, nil
		}
	}
	return r.loopNative(name)
}

func (r *Realm[V]) loopNative(name string) native[V] {
	var act func(args arguments[V])
	switch name {
	case "cancel": // cancel(handle)
		act = func(args arguments[V]) { r.Loop.Cancel(args.integer(0)) }
	case "setRef": // setRef(handle, keepsAlive)
		act = func(args arguments[V]) { r.Loop.SetRef(args.integer(0), args.flag(1)) }
	case "hold": // hold(1) keeps Node alive, as a listening server does, until hold(-1).
		act = func(args arguments[V]) { r.Loop.Hold(args.integer(0)) }
	case "onInput": // onInput(deliver) has each input passed to deliver, as eventloop.Input's JSON. onInput() stops that.
		act = func(args arguments[V]) { r.Loop.OnInput(r.inputDeliverer(args.value(0))) }
	case "loaded": // loaded() says that the page's load event is over.
		act = func(arguments[V]) { r.Loop.Loaded() }
	case "setContext": // setContext(value) sets what getContext() returns, here and in the jobs added from here on.
		act = func(args arguments[V]) { r.Loop.Context = args.value(0) }
	case "getContext":
		return func(arguments[V]) (any, error) { return r.Loop.Context, nil }
	case "isPending": // isPending(handle) says whether a task has yet to end.
		return func(args arguments[V]) (any, error) { return r.Loop.Job(args.integer(0)) != nil, nil }
	case "activeKinds": // activeKinds() has the phase of each pending job that keeps Node alive.
		return func(arguments[V]) (any, error) {
			kinds := []any{}
			for _, job := range r.Loop.Pending() {
				if job.KeepsAlive() {
					kinds = append(kinds, job.Kind.String())
				}
			}
			return kinds, nil
		}
	case "checkpoint": // checkpoint() runs the ticks and microtasks, unless one is running.
		return func(arguments[V]) (any, error) { return nil, r.Loop.Checkpoint() }
	default:
		return nil
	}
	return func(args arguments[V]) (any, error) {
		act(args)
		return nil, nil
	}
}

func (r *Realm[V]) queueing(kind eventloop.Kind) native[V] {
	return func(args arguments[V]) (any, error) {
		work := r.call(kind, args)
		r.showAs(&work, args.value(4))
		return r.Loop.Add(work).Handle, nil
	}
}

// showAs has a job named after the program's own function, where the library has wrapped that.
func (r *Realm[V]) showAs(work *eventloop.Work, shown V) {
	if r.engine.IsFunction(shown) {
		work.Callback = shown
	}
}

// call reads (label, callback, args, this).
func (r *Realm[V]) call(kind eventloop.Kind, args arguments[V]) eventloop.Work {
	var passed []V
	if r.engine.IsObject(args.value(2)) {
		passed = r.engine.Elements(args.value(2))
	}
	callback, this := args.value(1), args.value(3)
	if finder, ok := r.engine.(ThisFinder[V]); ok && finder.IgnoresThis(callback) {
		this = r.engine.Undefined()
	}
	return r.work(kind, args.text(0), callback, this, passed)
}

func (r *Realm[V]) work(kind eventloop.Kind, label string, callback, this V, args []V) eventloop.Work {
	return eventloop.Work{Kind: kind, Label: label, Callback: callback, Run: func() error {
		_, err := r.engine.Call(callback, this, args...)
		return err
	}}
}

// setTimer coerces the number ms. Node warns of one that is out of range, if the program gave one: given is the value
// that it passed.
func (r *Realm[V]) setTimer(args arguments[V]) (any, error) {
	work := r.call(eventloop.Timer, args)
	work.Delay, work.Repeats = r.timerDelay(args.data(4)), args.flag(5)
	ms, known := args.data(4).(float64)
	work.AskedZero = known && (ms < 1 || math.IsNaN(ms))
	if known && args.data(6) != nil && (ms < 0 || ms > math.MaxInt32 || math.IsNaN(ms)) {
		if _, err := r.Invoke(Export{"core/warnings", "warnOfDelay"}, args.value(4)); err != nil {
			return nil, err
		}
	}
	return r.Loop.Add(work).Handle, nil
}

// timerDelay coerces a delay as the host does. It is a number, a range of numbers, or unknown.
func (r *Realm[V]) timerDelay(requested any) eventloop.Range {
	shortest := 1.0
	if r.config.Host == syntax.Browser {
		shortest = 0
	}
	switch ms := requested.(type) {
	case float64:
		if r.config.Host == syntax.Browser && !math.IsNaN(ms) && !math.IsInf(ms, 0) {
			// A browser takes the delay modulo 2**32, as a signed integer.
			ms = float64(int32(int64(math.Mod(ms, 1<<32))))
		}
		if ms >= shortest && ms <= math.MaxInt32 {
			return eventloop.Exactly(math.Trunc(ms))
		}
		return eventloop.Exactly(shortest)
	case eventloop.Range:
		if ms.Min >= math.MinInt32 && ms.Max <= math.MaxInt32 {
			coerce := func(ms float64) float64 { return max(shortest, math.Trunc(ms)) }
			return eventloop.Range{Min: coerce(ms.Min), Usual: coerce(ms.Usual), Max: coerce(ms.Max)}
		}
	}
	return eventloop.Range{Min: shortest, Usual: shortest, Max: eventloop.Forever}
}

func (r *Realm[V]) inputDeliverer(deliver V) func(eventloop.Input) error {
	if !r.engine.IsFunction(deliver) {
		return nil
	}
	return func(input eventloop.Input) error {
		headers := make([]any, len(input.Headers))
		for i, header := range input.Headers {
			headers[i] = []any{header[0], header[1]}
		}
		_, err := r.engine.Call(deliver, r.engine.Undefined(), r.engine.ToValue(map[string]any{
			"kind": string(input.Kind), "selector": input.Selector, "key": input.Key, "replaces": !input.Follows,
			"method": input.Method, "path": input.Path, "headers": headers, "body": input.Body,
			"atMs": r.Loop.Current().ReadyAt,
		}))
		return err
	}
}
