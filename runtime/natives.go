package runtime

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/trace"
)

// native is a function that the library calls as binding.NAME, and that only a real run has.
// To throw, it panics with a value, or calls realm.check.
type native func(r *realm, call goja.FunctionCall) goja.Value

var natives = map[string]native{}

// registerNatives is called from the init function of the file that has them.
func registerNatives(added map[string]native) { maps.Copy(natives, added) }

// stateOf gives the realm's one value of type T, in which natives keep their state.
func stateOf[T any](r *realm) *T {
	key := reflect.TypeFor[T]()
	if r.states[key] == nil {
		r.states[key] = new(T)
	}
	return r.states[key].(*T)
}

// nativeTable is the object `binding`. It makes each function on first use.
type nativeTable struct {
	realm *realm
	made  map[string]goja.Value
}

func (t *nativeTable) Get(name string) goja.Value {
	function, ok := t.made[name]
	if ok {
		return function
	}
	if own := natives[name]; own != nil {
		function = t.realm.newFunction(name, func(call goja.FunctionCall) goja.Value { return own(t.realm, call) })
	} else if shared := t.realm.library.Native(name); shared != nil {
		function = t.realm.NewFunction(shared)
	}
	t.made[name] = function
	return function
}

func (t *nativeTable) Has(name string) bool        { return t.Get(name) != nil }
func (t *nativeTable) Keys() []string              { return slices.Sorted(maps.Keys(natives)) }
func (t *nativeTable) Set(string, goja.Value) bool { return false }
func (t *nativeTable) Delete(string) bool          { return false }

func init() {
	registerNatives(map[string]native{
		// note(message, isAnswer) adds a remark about the current line to the trace.
		"note": func(r *realm, call goja.FunctionCall) goja.Value {
			if message := call.Argument(0).String(); call.Argument(1).ToBoolean() {
				r.recorder.Answer(message)
			} else {
				r.recorder.Note(message)
			}
			return goja.Undefined()
		},
		// listen({event, target, text, click, request}) enters a listener in the trace, and gives what unlisten takes.
		"listen": func(r *realm, call goja.FunctionCall) goja.Value {
			fields := call.Argument(0).ToObject(r.vm)
			r.noteSilentEvent(textField(fields, "event"))
			return r.vm.ToValue(r.recorder.Listen(trace.Listener{
				Event: textField(fields, "event"), Target: textField(fields, "target"), Text: textField(fields, "text"),
				Click: textField(fields, "click"), Request: textField(fields, "request"),
			}))
		},
		"unlisten": func(r *realm, call goja.FunctionCall) goja.Value {
			r.recorder.Unlisten(int32(call.Argument(0).ToInteger()))
			return goja.Undefined()
		},
	})
}

// textField gives a property that is a string, and otherwise "".
func textField(object *goja.Object, name string) string {
	if text, ok := object.Get(name).(goja.String); ok {
		return text.String()
	}
	return ""
}
