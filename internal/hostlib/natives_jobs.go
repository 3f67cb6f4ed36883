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
	case "setTimer": // setTimer(label, callback, args, this, ms, repeats) returns a handle. It coerces the number ms.
		return func(args arguments[V]) (any, error) {
			work := r.call(eventloop.Timer, args)
			work.Delay, work.Repeats = r.timerDelay(args.data(4)), args.flag(5)
			return r.Loop.Add(work).Handle, nil
		}
	case "timerDelay": // timerDelay(ms) is the delay that setTimer would use.
		return func(args arguments[V]) (any, error) {
			if delay := r.timerDelay(args.data(0)); delay.Min == delay.Max {
				return delay.Usual, nil
			}
			return args.value(0), nil
		}
	// These take (label, callback[, args[, this]]) and return a handle. A tick or microtask cannot be cancelled.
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
	case "io": // io(label, callback[, usualMs[, turns[, source[, shown]]]]) returns a handle. See eventloop.Work.
		return func(args arguments[V]) (any, error) {
			work := r.work(eventloop.IO, args.text(0), args.value(1), r.engine.Undefined(), nil)
			work.Delay.Usual, work.Turns, work.Source = usualIOLatency, args.integer(3), args.text(4)
			if shown := args.value(5); r.engine.IsFunction(shown) {
				work.Callback = shown
			}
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
	return func(args arguments[V]) (any, error) { return r.Loop.Add(r.call(kind, args)).Handle, nil }
}

// call reads (label, callback, args, this).
func (r *Realm[V]) call(kind eventloop.Kind, args arguments[V]) eventloop.Work {
	var passed []V
	if r.engine.IsObject(args.value(2)) {
		passed = r.engine.Elements(args.value(2))
	}
	return r.work(kind, args.text(0), args.value(1), args.value(3), passed)
}

func (r *Realm[V]) work(kind eventloop.Kind, label string, callback, this V, args []V) eventloop.Work {
	return eventloop.Work{Kind: kind, Label: label, Callback: callback, Run: func() error {
		_, err := r.engine.Call(callback, this, args...)
		return err
	}}
}

// timerDelay coerces a delay as the host does. One that the engine does not know can be any.
func (r *Realm[V]) timerDelay(requested any) eventloop.Range {
	shortest := 1.0
	ms, known := requested.(float64)
	if r.config.Host == syntax.Browser {
		// A browser takes the delay modulo 2**32, as a signed integer.
		shortest = 0
		if ms = math.Mod(math.Trunc(ms), 1<<32); !math.IsNaN(ms) {
			ms = float64(int32(int64(ms)))
		}
	}
	switch {
	case !known:
		return eventloop.Range{Min: shortest, Usual: shortest, Max: eventloop.Forever}
	case ms >= shortest && ms <= math.MaxInt32:
		return eventloop.Exactly(math.Trunc(ms))
	}
	return eventloop.Exactly(shortest)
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
			"kind": string(input.Kind), "selector": input.Selector,
			"method": input.Method, "path": input.Path, "headers": headers, "body": input.Body,
			"atMs": r.Loop.Current().ReadyAt,
		}))
		return err
	}
}
