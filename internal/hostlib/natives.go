package hostlib

import (
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Native returns the function that modules call as binding.NAME, or nil. Each is documented as JavaScript calls it.
// A label names the API in traces and orders. A handle is a number.
func (r *Realm[V]) Native(name string) eventloop.Native[V] {
	native := r.jobNative(name)
	if native == nil {
		native = r.hostNative(name)
	}
	if native == nil {
		native = r.promiseNative(name)
	}
	if native == nil {
		native = r.pageNative(name)
	}
	if native == nil {
		return nil
	}
	return func(args []V) (V, error) {
		result, err := native(arguments[V]{r.engine, args})
		return r.engine.ToValue(result), err
	}
}

// native returns plain data, as Engine.ToValue takes it.
type native[V any] func(args arguments[V]) (any, error)

type arguments[V any] struct {
	engine Engine[V]
	values []V
}

func (a arguments[V]) value(index int) V {
	if index < len(a.values) {
		return a.values[index]
	}
	return a.engine.Undefined()
}

func (a arguments[V]) data(index int) any { return a.engine.ToGo(a.value(index)) }

func (a arguments[V]) text(index int) string {
	text, _ := a.data(index).(string)
	return text
}

func (a arguments[V]) number(index int) float64 {
	number, _ := a.data(index).(float64)
	return number
}

func (a arguments[V]) integer(index int) int { return int(a.number(index)) }

func (a arguments[V]) flag(index int) bool { return a.data(index) == true }

func (r *Realm[V]) hostNative(name string) native[V] {
	switch name {
	case "now": // now() is the milliseconds since the start.
		return func(arguments[V]) (any, error) { return r.engine.ReadClock(), nil }
	case "block": // block(label, ms) charges a blocking call that usually takes ms.
		return func(args arguments[V]) (any, error) {
			r.Loop.Block(args.text(0), cost.BlockingCall(args.number(1)))
			return nil, nil
		}
	case "costOf": // costOf(name) is the milliseconds for which the catalog has a call block.
		return func(args arguments[V]) (any, error) {
			return cost.Nanos(catalog.Lookup(args.text(0)).Cost).Ms(), nil
		}
	case "slow": // slow() marks a host call that is usually instant, but may take some milliseconds.
		return func(arguments[V]) (any, error) {
			r.Loop.Slow()
			return nil, nil
		}
	case "write": // write(fd, text)
		return func(args arguments[V]) (any, error) {
			err := r.engine.Write(args.integer(0), args.value(1))
			r.Loop.Wrote()
			return nil, err
		}
	case "exit": // exit(how, code) ends the run at once. How is "done", "exited" or "crashed".
		return func(args arguments[V]) (any, error) { return nil, r.Loop.Exit(ends[args.text(0)], args.integer(1)) }
	case "reportError": // reportError(error) treats an error as uncaught, and returns if the program survives that.
		return func(args arguments[V]) (any, error) { return nil, hooks[V]{r}.Uncaught(args.value(0), false) }
	case "noteUncaught": // noteUncaught(error) enters an error in the trace's list of uncaught ones.
		return func(args arguments[V]) (any, error) {
			r.engine.NoteUncaught(args.value(0))
			return nil, nil
		}
	case "isBrowser":
		return func(arguments[V]) (any, error) { return r.config.Host == syntax.Browser, nil }
	case "mainArguments":
		return func(arguments[V]) (any, error) { return listOf(r.config.Args, asData), nil }
	case "mainPath":
		return func(arguments[V]) (any, error) { return r.config.Path, nil }
	case "cwd":
		return func(arguments[V]) (any, error) { return r.config.Dir, nil }
	}
	return nil
}

var ends = map[string]eventloop.End{"done": eventloop.Done, "exited": eventloop.Exited, "crashed": eventloop.Crashed}
