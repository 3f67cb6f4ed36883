package realm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// The file descriptors of the standard streams.
const stdout, stderr = 1, 2

// engine is the interpreter as the event loop and the library see it. It implements hostlib.Engine.
type engine struct{ *realm }

func (engine) Undefined() value { return nil }

func (e engine) Call(function, this value, args ...value) (result value, err error) {
	if len(args) == 2 {
		pairResolvers(args[0], args[1])
	}
	err = e.try(func() { result = e.m.Call(function, this, args...) })
	return result, err
}

func (engine) IsFunction(v value) bool { return interp.KindsOf(v)&interp.KindFunction != 0 }

func (engine) IsObject(v value) bool { return interp.KindsOf(v)&interp.KindObject != 0 }

func (e engine) Get(object value, name string) (result value, err error) {
	err = e.try(func() { result = e.m.Get(object, name) })
	e.adopting = name == "then" && promiseOf(object) != nil
	if _, unknown := result.(*interp.Unknown); unknown && name == "then" {
		result = e.unknownThen(object)
	}
	return result, err
}

func (e engine) NewFunction(native eventloop.Native[value]) value {
	state := &resolver{}
	function := e.m.NewFunction("", func(m *interp.Machine, c interp.Call) value {
		// The library's own require is made this way too, and is never paired.
		if state.pair != nil {
			m.Commit()
			state.pair.used = true
		}
		return e.must(native(c.Args))
	})
	function.Internal = state
	return function
}

func (e engine) NewTypeError(message string) value { return e.m.NewError("TypeError", message) }

func (e engine) NewPromise(state *eventloop.Promise[value], prototype value) value {
	proto, _ := prototype.(*interp.Object)
	promise := e.m.NewInstance(interp.ClassPromise, proto)
	promise.Internal = state
	return promise
}

func (engine) PromiseOf(v value) *eventloop.Promise[value] { return promiseOf(v) }

func promiseOf(v value) *eventloop.Promise[value] { return internalOf[*eventloop.Promise[value]](v) }

// internalOf gives the host's state of an object, or the zero T.
func internalOf[T any](v value) (state T) {
	if object, ok := v.(*interp.Object); ok {
		state, _ = object.Internal.(T)
	}
	return state
}

func (e engine) Site() eventloop.Site {
	if node := e.m.Site(); node.Valid() {
		return siteOf(node)
	}
	return nil
}

func (e engine) ToValue(data any) value {
	switch data := data.(type) {
	case int:
		return float64(data)
	case []any:
		elements := make([]value, len(data))
		for i, element := range data {
			elements[i] = e.ToValue(element)
		}
		return e.m.NewArray(elements...)
	case map[string]any:
		object := e.m.NewObject()
		for _, key := range slices.Sorted(maps.Keys(data)) {
			e.m.Define(object, key, e.ToValue(data[key]))
		}
		return object
	}
	return data
}

func (e engine) ToGo(v value) any {
	switch v.(type) {
	case bool, float64, string:
		return v
	}
	if bounds, ok := interp.BoundsOf(v); ok {
		usual := bounds.Min
		if deadline, ok := e.m.DeadlineOf(v); ok {
			usual = min(max(deadline.UsualDelay, bounds.Min), bounds.Max)
		}
		return eventloop.Range{Min: bounds.Min, Usual: usual, Max: bounds.Max}
	}
	return nil
}

func (engine) SameObject(a, b value) bool { return a == b }

func (e engine) Elements(array value) []value { return slices.Clone(e.m.Elements(array)) }

func (e engine) ReadClock() value { return e.m.ReadClock(false) }

func (e engine) Write(fd int, text value) error {
	event := Event{Kind: Prints, Site: e.here(), Stderr: fd == stderr, openLine: true}
	if known, ok := text.(string); ok {
		if known == "" {
			return nil
		}
		line, ended := strings.CutSuffix(known, "\n")
		event.Text, event.openLine = &line, !ended
	} else if e.m.GiveUpAttempt(); !event.Stderr {
		e.hidesLines()
	}
	e.emit(event)
	return nil
}

func (r *realm) hidesLines() {
	r.gap(Gap{
		Site: r.here(), Cause: "unknown text", Hides: true,
		Message: "the text is not known, and may be several lines",
	})
}

func (e engine) NoteUncaught(value) {
	if e.failureSurfaced {
		e.m.Stop(errExcluded)
	}
	if e.Ending == "" && e.Host != syntax.Browser {
		e.Ending = "ends with an uncaught error"
		if site := e.here(); site.File != nil {
			e.Ending += fmt.Sprintf(", in what line %d scheduled", site.Line())
		}
	}
}
