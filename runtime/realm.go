package runtime

import (
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/runtime/internal/overlayfs"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/build"
)

type (
	promise  = eventloop.Promise[goja.Value]
	recorder = build.Recorder[goja.Value]
)

// realm is one run of a program: goja, the library and the event loop.
type realm struct {
	vm       *goja.Runtime
	request  Request
	program  *program
	library  *hostlib.Realm[goja.Value]
	loop     *eventloop.Loop[goja.Value]
	recorder *recorder
	print    func(trace.Output)

	originals
	binding *goja.Object
	states  map[reflect.Type]any
	// fatal is what ends the run. Once it is set, no more JavaScript runs.
	fatal   error
	printed int
	writes  int
	// ranCallback says that a job which the user's code scheduled has started.
	ranCallback bool
	// callers is reused by claimDirectCall.
	callers []goja.StackFrame

	clock    clock
	activity activity
	chooser  eventloop.Chooser
	// draws is nil until the program calls Math.random.
	draws     *rand.Rand
	awaits    awaits
	errors    errorState
	modules   map[string]*module
	evaluator esm.Evaluator[goja.Value]
}

// originals are built-ins, taken before the program can replace them.
type originals struct {
	reflectGet, ownKeys, describeProperty, functionText, sort, toSpliced goja.Value
}

func newRealm(p *program, options runOptions, print func(trace.Output)) *realm {
	r := &realm{
		vm: goja.New(), request: p.request, program: p, print: print,
		states: map[reflect.Type]any{}, modules: map[string]*module{},
		awaits: awaits{awaiters: map[*promise]*activation{}}, clock: clock{waits: map[int32]*wait{}, heat: map[int32]int{}},
		activity: activity{startMs: -1},
		chooser:  options.chooser,
	}
	recording := build.Options[goja.Value]{Sites: p, Now: func() float64 { return r.loop.Now() }, OutputOnly: options.outputOnly}
	if !options.outputOnly {
		recording.Previewer = newPreviewer(r.vm, p, r.PromiseOf)
	}
	r.recorder = build.New(recording)
	var watching eventloop.Observer = observer{r.recorder, r}
	if options.watcher != nil {
		watching = watched{watching, options.watcher}
	}
	r.library = hostlib.NewRealm[goja.Value](r, hostlib.Config{
		Host: r.request.Host, Chooser: options.chooser, Observer: watching, Inputs: r.request.Inputs,
		Path: overlayfs.FromHost(r.request.Path), Dir: overlayfs.FromHost(r.request.Dir), Args: r.request.Args,
	})
	r.loop = r.library.Loop
	r.evaluator = esm.Evaluator[goja.Value]{Loop: r.loop, Undefined: goja.Undefined()}

	r.vm.SetParserOptions(parser.WithDisableSourceMaps)
	r.vm.SetMaxCallStackSize(maxEngineDepth)
	r.vm.SetTimeSource(r.wallClock)
	r.vm.SetRandSource(r.random)
	r.binding = r.vm.NewDynamicObject(&nativeTable{realm: r, made: map[string]goja.Value{}})
	r.originals = originals{
		reflectGet:       r.builtin("Reflect", "get"),
		ownKeys:          r.builtin("Reflect", "ownKeys"),
		describeProperty: r.builtin("Reflect", "getOwnPropertyDescriptor"),
		sort:             r.builtin("Array", "prototype", "sort"),
		toSpliced:        r.builtin("Array", "prototype", "toSpliced"),
		functionText:     r.builtin("Function", "prototype", "toString"),
	}
	r.installHooks()
	r.installErrors()
	r.installGaps()
	r.installMeters()
	r.installLacks()
	if r.request.Host == syntax.Node {
		r.define(r.vm.GlobalObject(), "global", r.vm.GlobalObject())
	}
	globals := hostlib.Globals(r.request.Host)
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		r.defineLazily(r.vm.GlobalObject(), name, globals[name])
	}
	return r
}

// observer is the recorder, and also stops an endless interval.
type observer struct {
	*recorder
	realm *realm
}

func (o observer) Started(job *eventloop.Job) {
	o.recorder.Started(job)
	o.realm.ranCallback = o.realm.ranCallback || job.Site != nil
	if job.Round >= endlessRounds && o.realm.loop.Now() > endlessMs {
		o.realm.halt(errRepeat)
	}
}

// defineLazily makes a property that loads its module when it is first read.
func (r *realm) defineLazily(owner *goja.Object, name string, export hostlib.Export) {
	settle := func(value goja.Value) goja.Value {
		// On a frozen object this fails, and the accessor goes on serving.
		_ = owner.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_NOT_SET)
		return value
	}
	get := func(goja.FunctionCall) goja.Value { return settle(r.must(r.library.Load(export))) }
	r.check(r.defineAccessor(owner, name, get, func(value goja.Value) { settle(value) }))
}

// defineAccessor makes a property that acts as a built-in's data property: assigning it on an heir leaves the owner alone.
func (r *realm) defineAccessor(owner *goja.Object, name string, get func(goja.FunctionCall) goja.Value, store func(goja.Value)) error {
	set := func(call goja.FunctionCall) goja.Value {
		if heir, ok := call.This.(*goja.Object); ok && heir != owner {
			r.check(heir.DefineDataProperty(name, call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		} else {
			store(call.Argument(0))
		}
		return goja.Undefined()
	}
	return owner.DefineAccessorProperty(name, r.vm.ToValue(get), r.vm.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE)
}

// run runs the program to its end. If something else stopped it, the result's Err is a *limitCause.
func (r *realm) run() (result eventloop.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result.Err = engineFault(fault)
			if cause, isLimit := errors.AsType[*limitCause](r.fatal); isLimit {
				result.Err = cause
			}
		}
	}()
	main := eventloop.Main{Run: r.runPage}
	if r.request.Host == syntax.Node {
		main = eventloop.Main{Run: r.runNodeEntry, Module: r.program.entry.Kind == compile.Module}
	}
	r.enterCalls()
	if result = r.loop.Run(main); result.Err == nil {
		result.Err = r.notePageText()
	}
	if exception, threw := eventloop.Caught[goja.Value](result.Err); threw {
		result.Err = errors.New(r.headline(exception)) // the library failed while it reported another error
	}
	if _, isLimit := errors.AsType[*limitCause](result.Err); result.Err != nil && !isLimit {
		result.Err = engineFault(result.Err)
	}
	return result
}

func (r *realm) runNodeEntry() error {
	defer func() { r.activity.startMs = r.loop.Now() }()
	if r.program.entry.Kind != compile.Module {
		exports, err := r.library.Invoke(commonJS("runMain"), r.vm.ToValue(r.request.Path))
		if err == nil {
			r.startCalls(exports)
		}
		return err
	}
	evaluation, err := r.runModule(r.program.entry)
	if err != nil {
		return err
	}
	if evaluation.State != eventloop.Fulfilled {
		r.loop.AwaitMain(evaluation)
	}
	return r.callWhenEvaluated(r.modules[r.program.entry.moduleID()])
}

// halt unwinds goja without running any catch or finally block.
func (r *realm) halt(cause error) {
	if r.fatal == nil {
		r.fatal = cause
	}
	r.vm.Interrupt(r.fatal)
}

// check throws an error in JavaScript. It is for natives, and never returns unless err is nil.
func (r *realm) check(err error) {
	if err == nil {
		return
	}
	err = r.fromGoja(err)
	if exception, ok := eventloop.Caught[goja.Value](err); ok {
		panic(exception)
	}
	r.halt(err)
	panic(&goja.InterruptedError{})
}

// must is check for a call with a result.
func (r *realm) must(value goja.Value, err error) goja.Value {
	r.check(err)
	return value
}

// fromGoja converts an error of goja's to what the loop expects, and leaves any other as it is.
func (r *realm) fromGoja(err error) error {
	if r.fatal != nil {
		return r.fatal
	}
	switch err := err.(type) { //nolint:errorlint // goja does not wrap these, and an Exception unwraps to what was thrown
	case *goja.Exception:
		return &eventloop.Thrown[goja.Value]{Value: r.polish(err.Value())}
	case *goja.StackOverflowError:
		r.halt(errStack)
		return errStack
	case *syntax.Error:
		return r.syntaxError(err)
	}
	return err
}

// builtin follows a path from the global object, such as "Array", "prototype".
func (r *realm) builtin(path ...string) *goja.Object {
	object := r.vm.GlobalObject()
	for _, name := range path {
		object = object.Get(name).ToObject(r.vm)
	}
	return object
}

// define adds a property as the built-ins have them: writable and configurable, but not enumerable.
func (r *realm) define(owner *goja.Object, name string, value goja.Value) {
	r.check(owner.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// ownValue gives the value of an own data property, or nil. It calls no getter.
func (r *realm) ownValue(object *goja.Object, key goja.Value) goja.Value {
	if descriptor, ok := r.must(r.Call(r.describeProperty, nil, object, key)).(*goja.Object); ok {
		r.check(descriptor.SetPrototype(nil))
		return descriptor.Get("value")
	}
	return nil
}
