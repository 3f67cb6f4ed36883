package runtime

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/trace"
)

// hooks are the functions that compiled code calls; package compile documents them.
func hooks() map[string]native {
	return map[string]native{
		compile.HookEnter:          (*realm).enter,
		compile.HookLeave:          (*realm).leave,
		compile.HookAt:             passing((*recorder).At),
		compile.HookResume:         passing((*recorder).At),
		compile.HookCall:           passing((*recorder).Call),
		compile.HookMayCall:        (*realm).mayCall,
		compile.HookSuspend:        passing((*recorder).Suspend),
		compile.HookLine:           (*realm).line,
		compile.HookLoopStart:      (*realm).startLoop,
		compile.HookLoop:           (*realm).iterate,
		compile.HookCompute:        (*realm).compute,
		compile.HookPower:          (*realm).power,
		compile.HookRegExp:         (*realm).newRegExp,
		compile.HookSkip:           (*realm).skip,
		compile.HookSpend:          (*realm).spend,
		compile.HookExec:           (*realm).meteringExec,
		compile.HookCaught:         catching((*recorder).Catches),
		compile.HookThrown:         catching((*recorder).Throws),
		compile.HookNullish:        (*realm).noteNullish,
		compile.HookAsync:          (*realm).startAsync,
		compile.HookLowered:        (*realm).markLowered,
		compile.HookSuper:          (*realm).forwardSuper,
		compile.HookImport:         (*realm).importDynamically,
		compile.HookAsyncIteration: func(r *realm, _ goja.FunctionCall) goja.Value { return r.must(r.library.Require(asyncIteration)) },
		compile.HookDispose:        (*realm).startDisposal,
		compile.HookReplace:        (*realm).keepForLibrary,
		compile.HookDecorators:     (*realm).decoratorHelpers,
		compile.HookHelpers:        (*realm).loweringHelpers,
	}
}

// installHooks makes the hooks global constants, which are no properties of the global object.
func (r *realm) installHooks() {
	table := r.vm.NewObject()
	for name, hook := range hooks() {
		r.define(table, name, r.newFunction(name, func(call goja.FunctionCall) goja.Value { return hook(r, call) }))
	}
	r.define(r.vm.GlobalObject(), compile.Prefix, table)
	r.must(r.vm.RunProgram(hookDeclarations()))
}

var (
	declarationsOnce sync.Once
	declarations     *goja.Program
)

func hookDeclarations() *goja.Program {
	declarationsOnce.Do(func() {
		names := strings.Join(slices.Sorted(maps.Keys(hooks())), ", ")
		declarations = goja.MustCompile(libraryCode, "const {"+names+"} = "+compile.Prefix+"; delete "+compile.Prefix+";"+
			"let "+compile.Temporary+", "+compile.WantsLines+" = true, "+compile.WantsVariables+" = true, "+
			compile.SkipsLeaves+" = false, "+compile.Spent+" = 0;", false)
	})
	return declarations
}

func integer(call goja.FunctionCall, index int) int32 {
	return int32(call.Arguments[index].ToInteger())
}

// passing makes a hook of (frame, site, value, ...variables) that gives value back.
func passing(note func(r *recorder, frame, site int32, variables []goja.Value)) native {
	return func(r *realm, call goja.FunctionCall) goja.Value {
		note(r.recorder, integer(call, 0), integer(call, 1), call.Arguments[3:])
		return call.Arguments[2]
	}
}

// mayCall records a call only where it can see the method without running a getter or a proxy's trap.
func (r *realm) mayCall(call goja.FunctionCall) goja.Value {
	site := integer(call, 1)
	name := r.vm.ToValue(r.program.sites[site].Method)
	holder, _ := call.Arguments[2].(*goja.Object)
	for ; holder != nil && holder.ExportType() != reflect.TypeFor[goja.Proxy](); holder = holder.Prototype() {
		if method := r.ownValue(holder, name); method != nil {
			if r.IsFunction(method) {
				r.recorder.Call(integer(call, 0), site, call.Arguments[3:])
			}
			break
		}
	}
	return call.Arguments[2]
}

func (r *realm) line(call goja.FunctionCall) goja.Value {
	if !r.recorder.Line(integer(call, 0), integer(call, 1), call.Arguments[3:]) {
		r.check(r.vm.Set(compile.WantsLines, false))
	}
	return goja.Undefined()
}

func (r *realm) enter(call goja.FunctionCall) goja.Value {
	if r.recorder.Depth() >= maxCallDepth {
		panic(r.newError("RangeError", "Maximum call stack size exceeded"))
	}
	if r.IsObject(call.Arguments[1]) && !r.recorder.WantsVariables() {
		r.check(r.vm.Set(compile.WantsVariables, false))
	}
	if !r.clock.skipsLeaves && !r.recorder.Recording() {
		r.clock.skipsLeaves = true
		r.check(r.vm.Set(compile.SkipsLeaves, true))
	}
	r.claimDirectCall()
	site := integer(call, 0)
	r.chargeRounds(1, r.program.Site(site).Cost)
	return r.vm.ToValue(r.recorder.Enter(site, call.Arguments[1], call.Arguments[2:]))
}

// claimDirectCall is for a hook at the start of a function. It tells the recorder if traced code called traced code.
func (r *realm) claimDirectCall() {
	if !r.recorder.IsCalling() {
		return
	}
	const hook, function, caller = 0, 1, 2
	r.callers = r.vm.CaptureCallStack(caller+1, r.callers[:hook])
	isTraced := func(index int) bool { return strings.HasPrefix(r.callers[index].SrcName(), tracedCode) }
	if len(r.callers) > caller && isTraced(function) && isTraced(caller) {
		r.recorder.ClaimCall()
	}
}

func (r *realm) leave(call goja.FunctionCall) goja.Value {
	r.recorder.Leave(integer(call, 0))
	return goja.Undefined()
}

// catching makes a hook of (frame, exception).
func catching(note func(r *recorder, frame int32)) native {
	return func(r *realm, call goja.FunctionCall) goja.Value {
		note(r.recorder, integer(call, 0))
		return r.polish(call.Argument(1))
	}
}

// enterTopLevel pushes the frame of a unit's top level, and gives the function that pops it, with what it threw.
func (r *realm) enterTopLevel(u *unit) (leave func(error)) {
	if u.firstSite == 0 {
		return func(error) {}
	}
	r.recorder.AddSource(trace.Source{File: u.file, Text: u.text})
	r.recorder.EnterTopLevel(u.firstSite)
	return func(err error) {
		if err != nil {
			r.recorder.Throws(-u.firstSite)
		}
		// After an exit or a limit, the stack stays as it was.
		if r.fatal == nil {
			r.recorder.Leave(-u.firstSite)
		}
	}
}

func (r *realm) forwardSuper(call goja.FunctionCall) goja.Value {
	get, set := call.Argument(0), call.Argument(1)
	return r.vm.ToValue(r.vm.NewProxy(r.vm.NewObject(), &goja.ProxyTrapConfig{
		Get: func(_ *goja.Object, key string, _ goja.Value) goja.Value {
			return r.must(r.Call(get, nil, r.vm.ToValue(key)))
		},
		GetSym: func(_ *goja.Object, key *goja.Symbol, _ goja.Value) goja.Value { return r.must(r.Call(get, nil, key)) },
		Set: func(_ *goja.Object, key string, value, _ goja.Value) bool {
			r.must(r.Call(set, nil, r.vm.ToValue(key), value))
			return true
		},
	}))
}
