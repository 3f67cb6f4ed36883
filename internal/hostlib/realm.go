package hostlib

import (
	"fmt"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Engine runs the library. Errors follow eventloop.Engine's rule.
type Engine[V any] interface {
	eventloop.Engine[V]

	// Evaluate returns the function of Parameters whose body is Source(module). Its frames are the library's.
	Evaluate(module string) (V, error)
	// Binding returns the object that modules see as `binding`: every Realm.Native, and the engine's own.
	Binding() V

	// ToValue converts plain data: nil (undefined), bool, int, float64, string, a V, []any or map[string]any.
	ToValue(data any) V
	// ToGo converts a boolean to bool, a number to float64 and a string to string. For any other value, and for one
	// that the engine does not know, it returns nil. A number that is known within bounds is an eventloop.Range.
	ToGo(value V) any
	// SameObject reports whether a and b are one object.
	SameObject(a, b V) bool
	// Elements returns the elements of an array that the library made.
	Elements(array V) []V

	// ReadClock returns the milliseconds since the start, as a program that asks is told them.
	ReadClock() V
	// Write prints a string, with any newline that it has, to file descriptor 1 or 2.
	Write(fd int, text V) error
	// NoteUncaught is told of an exception or rejection that ends Node, or that a page reports.
	NoteUncaught(exception V)
}

// ThisFinder is an Engine that can tell functions that ignore `this`. For those, a timer's job need not keep its Timeout.
type ThisFinder[V any] interface {
	IgnoresThis(function V) bool
}

// Config describes a run.
type Config struct {
	Host     syntax.Host
	Chooser  eventloop.Chooser
	Observer eventloop.Observer
	Inputs   []eventloop.Input
	// Path is the main file and Dir the working directory, as process.argv and process.cwd show them.
	Path, Dir string
	// Args follow Path in process.argv.
	Args []string
}

// Realm is the library and the event loop of one run. It is cheap to make, and loads nothing until asked.
type Realm[V any] struct {
	Loop *eventloop.Loop[V]

	engine  Engine[V]
	config  Config
	modules map[string]V
	require *V
	// promise is the class Promise and its prototype, once loaded.
	promise *promiseClass[V]
}

// NewRealm returns a realm for engine, which it does not call yet.
func NewRealm[V any](engine Engine[V], config Config) *Realm[V] {
	r := &Realm[V]{engine: engine, config: config, modules: map[string]V{}}
	r.Loop = eventloop.New[V](engine, hooks[V]{r}, eventloop.Options{
		Browser: config.Host == syntax.Browser, Chooser: config.Chooser, Observer: config.Observer, Inputs: config.Inputs,
	})
	return r
}

// Load returns the value of a global or of one of Node's modules.
func (r *Realm[V]) Load(export Export) (V, error) {
	exports, err := r.Require(export.Module)
	if err != nil || export.Name == "" {
		return exports, err
	}
	return r.engine.Get(exports, export.Name)
}

// Require returns a module's exports, evaluating it the first time.
func (r *Realm[V]) Require(name string) (V, error) {
	module, loaded := r.modules[name]
	if !loaded {
		body, err := r.engine.Evaluate(name)
		if err != nil {
			return body, err
		}
		exports := r.engine.ToValue(map[string]any{})
		module = r.engine.ToValue(map[string]any{"exports": exports})
		r.modules[name] = module
		if _, err := r.engine.Call(body, exports, module, exports, r.requireFunction(), r.engine.Binding()); err != nil {
			delete(r.modules, name)
			return r.engine.Undefined(), err
		}
	}
	return r.engine.Get(module, "exports")
}

// Loaded reports whether a module has been required.
func (r *Realm[V]) Loaded(name string) bool {
	_, loaded := r.modules[name]
	return loaded
}

// Invoke calls a function that a module exports.
func (r *Realm[V]) Invoke(export Export, args ...V) (V, error) {
	function, err := r.Load(export)
	if err != nil {
		return function, err
	}
	return r.engine.Call(function, r.engine.Undefined(), args...)
}

func (r *Realm[V]) requireFunction() V {
	if r.require == nil {
		r.require = new(r.engine.NewFunction(func(args []V) (V, error) {
			name := arguments[V]{r.engine, args}.text(0)
			if !r.Loaded(name) && !exists(name) {
				return r.engine.Undefined(), fmt.Errorf("the library has no module %q", name)
			}
			return r.Require(name)
		}))
	}
	return *r.require
}
