package realm

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Of the library's modules, those are interpreted that start with a followed name and with no
// simulated one. The rest stand in for a machine, a network or a user, so they are Unknown here,
// and the catalog says what they schedule.
var (
	followed = strings.Fields(`order/ core/ web/ node/assert node/async node/console node/diagnostics-channel node/errors
 node/events node/format
		node/inherits node/inspect node/lacking node/lazy node/perf-hooks node/placeholders node/port-delivery node/promisify
		node/stream node/table node/ticks node/util node/validate node/worker-threads`)
	simulated = strings.Fields(`core/process-facts core/signals web/fetch/fetch web/fetch/request web/fetch/response
		web/fetch/xhr web/navigator`)
)

func isFollowed(module string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(module, prefix) }
	return module == bufferModule || slices.ContainsFunc(followed, starts) && !slices.ContainsFunc(simulated, starts)
}

// lowered holds a function that gives each library module's code. Every prediction shares it.
var lowered sync.Map

func lowerLibrary(module string) (*ir.File, error) {
	lower, ok := lowered.Load(module)
	if !ok {
		lower, _ = lowered.LoadOrStore(module, sync.OnceValues(func() (*ir.File, error) {
			text, _ := hostlib.Source(module)
			if module == builtinsModule {
				text = builtinsSource
			}
			parsed, err := syntax.Parse(module+".cjs", text)
			if err != nil {
				return nil, fmt.Errorf("the library module %s: %w", module, err)
			}
			return ir.Lower(parsed), nil
		}))
	}
	return lower.(func() (*ir.File, error))()
}

var libraryParameters = strings.Split(hostlib.Parameters, ", ")

func (e engine) Evaluate(module string) (value, error) {
	if module == bufferModule || !isFollowed(module) && !slices.Contains(urlModules, module) {
		return e.m.NewFunction(module, func(m *interp.Machine, c interp.Call) value {
			m.Shared(func() { m.Set(c.Arg(0), "exports", e.standInExports(module)) })
			return nil
		}), nil
	}
	file, err := lowerLibrary(module)
	if err != nil {
		return nil, err
	}
	return e.m.NewFunction(module, func(m *interp.Machine, c interp.Call) value {
		m.Shared(func() {
			m.SetShared(c.Arg(0).(*interp.Object), true)
			m.SetShared(c.Arg(1).(*interp.Object), true)
			for i, name := range libraryParameters {
				m.Provide(file, name, c.Arg(i))
			}
			m.Evaluate(m.Load(file.Scripts[0].Body, c.This, true))
			e.adapt(module, c.Arg(0))
		})
		return nil
	}), nil
}

func (r *realm) standInExports(module string) value {
	if module == bufferModule {
		return r.bufferExports()
	}
	return hostValue("", nil)
}

// standardStream marks process.stdout and process.stderr.
type standardStream struct{}

// adapt changes what a module that has just loaded does only for a real run.
func (r *realm) adapt(name string, module value) {
	switch exports := r.m.Get(module, "exports"); name {
	case "node/inspect":
		r.wrap(module, "exports", r.formatter)
		r.m.Get(module, "exports").(*interp.Object).Missing = func(key string) (value, bool) {
			return r.m.Get(exports, key), r.m.Has(exports.(*interp.Object), key) == true
		}
	case "web/console-format":
		r.wrap(exports, "formatValue", r.formatter)
	case "node/console", "web/console":
		for _, name := range strings.Fields("log info debug dir dirxml table") {
			r.wrap(exports, name, r.printer(false))
		}
		for _, name := range strings.Fields("warn error trace") {
			r.wrap(exports, name, r.printer(true))
		}
	case "node/errors":
		r.wrap(exports, "unsupported", func(_ value, c interp.Call) value {
			name, _ := c.Arg(0).(string)
			r.gap(Gap{Site: r.here(), Cause: string(interp.NotModelled), Message: name + " is not modelled", Hides: true})
			r.m.GiveUpCall()
			return nil
		})
	case "core/lifecycle", "web/errors":
		r.wrap(exports, "reportException", r.watchForFailure)
		r.wrap(exports, "unhandledRejection", r.watchForFailure)
	case "web/structured-clone":
		r.wrap(exports, "structuredClone", func(original value, c interp.Call) value {
			if clone, ok := r.m.CloneTypedArray(c); ok {
				return clone
			}
			return r.m.Apply(original, c)
		})
	case "node/stream/operators":
		// These print what Node's do, but not after the same number of microtasks.
		r.stopAt(exports, "map filter reduce flatMap drop take some find every forEach")
	case "node/stream/compose":
		r.stopAt(exports, "compose duplexOf")
	case "node/stream/base":
		// Node's streams list their events in an order of their own.
		r.m.DefineHidden(r.m.Get(exports, "prototype").(*interp.Object), "eventNames", r.m.NewFunction("eventNames", givesUp))
	case "core/type-errors":
		// To name an object, the library would run its getters.
		r.wrap(exports, "incompatibleReceiver", func(original value, c interp.Call) value {
			if interp.KindsOf(c.Arg(1))&interp.KindObject != 0 {
				return r.m.NewError("TypeError", interp.NewText(false))
			}
			return r.m.Apply(original, c)
		})
	case "core/process":
		r.forgetMachine(exports.(*interp.Object))
	case "core/standard-streams":
		for _, stream := range []string{"stdout", "stderr"} {
			object := r.m.Get(exports, stream).(*interp.Object)
			object.Internal = &standardStream{}
			r.forget(object, "isTTY columns rows")
		}
	}
}

func (r *realm) wrap(exports value, name string, wrapper func(original value, c interp.Call) value) {
	original := r.m.Get(exports, name)
	r.m.Set(exports, name, r.m.NewVariadic(name, func(_ *interp.Machine, c interp.Call) value {
		return wrapper(original, c)
	}))
}

// attempt calls a function that formats values, unless it needs something unknown.
func (r *realm) attempt(format value, c interp.Call) (result value, ok bool) {
	known := !c.Open && !slices.ContainsFunc(c.Args, interp.IsVague)
	ok = known && r.m.Attempt(c.Args, func() { result = r.m.Apply(format, c) })
	return result, ok
}

// formatter makes a function give an unknown text where formatting needs something unknown.
func (r *realm) formatter(original value, c interp.Call) value {
	if text, ok := r.attempt(original, c); ok {
		return text
	}
	return interp.NewText(interp.SpansLines(c.Arg(0)))
}

// printer makes a console method print an unknown text where formatting needs something unknown.
func (r *realm) printer(stderr bool) func(value, interp.Call) value {
	return func(original value, c interp.Call) value {
		if _, ok := r.attempt(original, c); ok {
			return nil
		}
		if !stderr && slices.ContainsFunc(c.Args, interp.SpansLines) {
			r.hidesLines()
		}
		r.emit(Event{Kind: Prints, Site: r.here(), Stderr: stderr})
		r.wrote()
		return nil
	}
}

// wrote lets an output take its time. One that may not happen must not use up the first output's.
func (r *realm) wrote() {
	if speculating, _ := r.m.Speculating(); speculating && !r.hasWritten {
		r.loop.Slow()
		return
	}
	r.hasWritten = true
	r.loop.Wrote()
}

// stopAt makes a call of some methods end the prediction.
func (r *realm) stopAt(object value, names string) {
	for name := range strings.FieldsSeq(names) {
		r.m.Define(object.(*interp.Object), name, r.m.NewVariadic(name, func(m *interp.Machine, _ interp.Call) value {
			m.Halt(interp.NotModelled)
			return nil
		}))
	}
}

func (r *realm) forget(object *interp.Object, names string) {
	for name := range strings.FieldsSeq(names) {
		r.m.Define(object, name, hostValue(name, nil))
	}
}

// forgetMachine makes unknown what process says of the machine and the command line.
func (r *realm) forgetMachine(process *interp.Object) {
	r.forget(process, "argv argv0 execArgv execPath title version platform arch pid ppid cwd chdir")
	r.stopAt(process, "kill abort")
	for _, name := range []string{"on", "once"} {
		original := r.m.Get(process, name)
		r.m.DefineHidden(process, name, r.m.NewVariadic(name, func(m *interp.Machine, c interp.Call) value {
			if c.Arg(0) == catalog.MultipleResolvesEvent {
				m.Halt(interp.NotModelled)
			}
			return m.Apply(original, c)
		}))
	}
	env := r.m.NewObject()
	env.Missing = func(name string) (value, bool) {
		variable := interp.NewUnknown(interp.KindString | interp.KindUndefined)
		variable.Name = "process.env." + name
		return variable, r.m.Has(r.m.NewObject(), name) == false
	}
	env.TextOnly = true
	r.m.SetShared(env, false)
	r.m.Define(process, "env", env)
	emitter := r.m.Get(process, "__proto__").(*interp.Object)
	process.Missing = func(name string) (value, bool) {
		return hostValue("process."+name, nil), r.m.InUserCode() && r.m.Has(emitter, name) == false
	}
}
