package runtime

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
)

// The bounds of previews.
const (
	maxPreviewDepth = 2
	maxProperties   = 8
	maxValueLength  = 60
	// previewBudget is the number of values and keys that a run's previews may look at. Later steps have no variables.
	previewBudget = 60_000
)

// previewer describes values without running any of the program's code: no getter, trap or toString.
type previewer struct {
	vm        *goja.Runtime
	program   *program
	promiseOf func(goja.Value) *eventloop.Promise[goja.Value]
	// These are taken before the program can replace them.
	describeProperty, lookUpGetter, mapForEach, setForEach goja.Callable

	budget  int
	scopes  []trace.Scope
	objects []trace.Object
	seen    map[*goja.Object]*seenObject
}

// seenObject has an object's latest state at each depth, so that one that has not changed is recorded once.
type seenObject struct {
	identity int32
	states   [maxPreviewDepth]trace.ObjectID
}

// newPreviewer returns a previewer for a runtime in which no program has run yet.
func newPreviewer(vm *goja.Runtime, program *program, promiseOf func(goja.Value) *eventloop.Promise[goja.Value]) *previewer {
	builtin := func(path ...string) goja.Callable {
		owner := vm.GlobalObject()
		for _, name := range path {
			owner = owner.Get(name).ToObject(vm)
		}
		function, _ := goja.AssertFunction(owner)
		return function
	}
	return &previewer{
		vm: vm, program: program, promiseOf: promiseOf, budget: previewBudget, seen: map[*goja.Object]*seenObject{},
		describeProperty: builtin("Object", "getOwnPropertyDescriptor"),
		lookUpGetter:     builtin("Object", "prototype", "__lookupGetter__"),
		mapForEach:       builtin("Map", "prototype", "forEach"),
		setForEach:       builtin("Set", "prototype", "forEach"),
	}
}

// HasRoom implements build.Previewer, as the next three do.
func (p *previewer) HasRoom() bool { return p.budget > 0 }

func (p *previewer) Tables() ([]trace.Scope, []trace.Object) { return p.scopes, p.objects }

func (p *previewer) NameOf(callback any) string {
	if function, ok := callback.(*goja.Object); ok {
		return p.nameOf(function)
	}
	return ""
}

func (p *previewer) Scope(site int32, values []goja.Value, function int32, outer goja.Value, previous trace.ScopeID) trace.ScopeID {
	names, outerNames := p.program.Site(site).Variables, p.program.Site(function).Outer
	if len(names)+len(outerNames) == 0 {
		return 0
	}
	scope := make(trace.Scope, 0, len(names)+len(outerNames))
	for i, name := range names {
		scope = append(scope, p.variable(name, values[i], 0))
	}
	if read, ok := goja.AssertFunction(outer); ok {
		// This throws while one of the variables is not yet initialised.
		if array, err := read(nil); err == nil {
			for i, name := range outerNames {
				variable := p.variable(name, array.(*goja.Object).GetIdx(int64(i)), 0)
				variable.Outer = true
				scope = append(scope, variable)
			}
		}
	}
	if previous != 0 && slices.Equal(scope, p.scopes[previous-1]) {
		return previous
	}
	p.scopes = append(p.scopes, scope)
	return trace.ScopeID(len(p.scopes))
}

func (p *previewer) variable(name string, value goja.Value, depth int) trace.Variable {
	p.budget--
	object, ok := value.(*goja.Object)
	if !ok {
		variable := trace.Variable{Name: name, Value: previewPrimitive(value)}
		if text, ok := value.(goja.String); ok && text.Length() > maxValueLength {
			variable.Length = text.Length()
		}
		return variable
	}
	variable := trace.Variable{Name: name, Value: p.class(object)}
	if depth < maxPreviewDepth && !isFunction(object) {
		variable.Object = p.object(object, variable.Value, depth)
	}
	return variable
}

func isFunction(object *goja.Object) bool {
	_, ok := goja.AssertFunction(object)
	return ok
}

func previewPrimitive(value goja.Value) string {
	switch value := value.(type) {
	case nil:
		return "empty"
	case goja.String:
		if value.Length() > maxValueLength {
			return strconv.Quote(value.Substring(0, maxValueLength).String() + "…")
		}
		return strconv.Quote(value.String())
	case *goja.Symbol:
		return "Symbol(" + shortenPreview(value.String()) + ")"
	}
	if goja.IsBigInt(value) {
		return shortenPreview(value.String()) + "n"
	}
	return value.String()
}

func shortenPreview(text string) string {
	for offset := range text {
		if offset >= maxValueLength {
			return text[:offset] + "…"
		}
	}
	return text
}

var (
	proxyType = reflect.TypeFor[goja.Proxy]()
	mapType   = reflect.TypeFor[[][2]any]()
	listType  = reflect.TypeFor[[]any]()
)

// own gives the value of an own data property, or nil.
func (p *previewer) own(object *goja.Object, name string) goja.Value {
	if object == nil || object.ExportType() == proxyType {
		return nil
	}
	descriptor, err := p.describeProperty(nil, object, p.vm.ToValue(name))
	if fields, ok := descriptor.(*goja.Object); ok && err == nil {
		return fields.Get("value")
	}
	return nil
}

// nameOf is called for every job, so it does without the descriptor that own would allocate.
func (p *previewer) nameOf(function *goja.Object) string {
	if function.ExportType() == proxyType {
		return ""
	}
	if getter, err := p.lookUpGetter(function, p.vm.ToValue("name")); err != nil || !goja.IsUndefined(getter) {
		return ""
	}
	if name, ok := function.Get("name").(goja.String); ok {
		return shortenPreview(name.String())
	}
	return ""
}

func (p *previewer) class(object *goja.Object) string {
	if object.ExportType() == proxyType {
		return "Proxy"
	}
	if isFunction(object) {
		return "function " + p.nameOf(object) + "()"
	}
	if promise := p.promiseOf(object); promise != nil {
		return "Promise <" + promise.State.String() + ">"
	}
	if object.ClassName() == "Array" {
		return "Array(" + object.Get("length").String() + ")"
	}
	if constructor, ok := p.own(object.Prototype(), "constructor").(*goja.Object); ok && isFunction(constructor) && p.nameOf(constructor) != "" {
		return p.nameOf(constructor)
	}
	return "Object"
}

func (p *previewer) object(object *goja.Object, class string, depth int) trace.ObjectID {
	seen := p.seen[object]
	if seen == nil {
		seen = &seenObject{identity: int32(len(p.seen) + 1)}
		p.seen[object] = seen
	}
	state := trace.Object{Identity: seen.identity, Class: class}
	p.addProperties(&state, object, depth+1)
	if id := seen.states[depth]; id != 0 {
		if old := p.objects[id-1]; old.Class == class && old.More == state.More && slices.Equal(old.Properties, state.Properties) {
			return id
		}
	}
	p.objects = append(p.objects, state)
	seen.states[depth] = trace.ObjectID(len(p.objects))
	return seen.states[depth]
}

func (p *previewer) addProperties(state *trace.Object, object *goja.Object, depth int) {
	add := func(name string, value goja.Value) {
		if len(state.Properties) < maxProperties {
			state.Properties = append(state.Properties, p.variable(shortenPreview(name), value, depth))
		} else {
			p.budget--
			state.More++
		}
	}
	if promise := p.promiseOf(object); promise != nil && promise.State != eventloop.Pending {
		add("result", promise.Value)
	}
	switch kind := object.ExportType(); {
	case kind == proxyType:
	case object.ClassName() == "Array":
		length := int(object.Get("length").ToInteger())
		for i := range min(length, maxProperties) {
			add(strconv.Itoa(i), p.own(object, strconv.Itoa(i)))
		}
		state.More = length - len(state.Properties)
	case kind == mapType:
		p.forEach(p.mapForEach, object, func(value, key goja.Value) { add(p.variable("", key, maxPreviewDepth).Value, value) })
	case kind == listType:
		p.forEach(p.setForEach, object, func(value, _ goja.Value) { add(strconv.Itoa(len(state.Properties)), value) })
	case kind != nil && kind.Kind() == reflect.Slice || object.ClassName() == "String":
		// A typed array or a string object has a key for each element, too many to list.
	default:
		if message := p.own(object, "message"); message != nil && object.ClassName() == "Error" {
			add("message", message)
		}
		for _, key := range object.Keys() {
			if len(state.Properties) == maxProperties {
				add(key, nil)
			} else if value := p.own(object, key); value != nil {
				add(key, value)
			}
		}
	}
}

func (p *previewer) forEach(method goja.Callable, collection *goja.Object, visit func(value, key goja.Value)) {
	// It fails only for an object of another kind, which then shows no entries.
	_, _ = method(collection, p.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		visit(call.Argument(0), call.Argument(1))
		return goja.Undefined()
	}))
}
