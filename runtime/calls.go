package runtime

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/trace"
)

// Call is an expression to evaluate once the file has loaded, with its exports in scope.
type Call struct {
	// Text is the expression, and Name the name that it starts with, if it does.
	Text, Name string
	// AtEnd makes it wait until all other calls have settled. Without it, they start together.
	AtEnd bool
}

// Code gives the call as the body of a function of $exports. The keyword default may start it, as in default(1).
func (c Call) Code() string {
	text := c.Text
	if c.Name == "default" {
		text = "$" + text
	}
	return "with ($aliases) with ($exports) return (" + text + "\n)"
}

// pendingCall is a call that has its place among the trace's results.
type pendingCall struct {
	Call
	report func(trace.Result)
}

// callState is what a run knows of the file's exports.
type callState struct {
	calls, atEnd []pendingCall
	unsettled    int
	exports      goja.Value
	// suggestion is a call that would run some of the file.
	suggestion string
}

func init() {
	registerNatives(map[string]native{
		// loaded() is the library's own, after which a page's script can be called.
		"loaded": func(r *realm, _ goja.FunctionCall) goja.Value {
			r.loop.Loaded()
			if entry := r.program.entry; entry != nil && r.modules[entry.moduleID()] != nil {
				r.check(r.callWhenEvaluated(r.modules[entry.moduleID()]))
			} else {
				r.startCalls(r.vm.NewObject())
			}
			return goja.Undefined()
		},
	})
}

func (r *realm) enterCalls() {
	state := stateOf[callState](r)
	for _, call := range r.request.Calls {
		state.calls = append(state.calls, pendingCall{call, r.recorder.AddResult(trace.Result{Kind: trace.ResultSkipped, Call: call.Text})})
	}
}

// callWhenEvaluated waits for the top-level awaits of a module that has started.
func (r *realm) callWhenEvaluated(m *module) error {
	if len(r.request.Calls) == 0 {
		r.startCalls(m.namespace)
		return nil
	}
	evaluation, err := r.evaluate(m)
	if err != nil {
		return err
	}
	r.loop.React(evaluation, importLabel, func(_ goja.Value, rejected bool) error {
		if !rejected {
			r.startCalls(m.namespace)
		}
		return nil
	})
	return nil
}

// startCalls has the calls start in one task, as under Promise.all. An exploration also lets each start in a later task,
// as a second request would.
func (r *realm) startCalls(exports goja.Value) {
	state := stateOf[callState](r)
	if state.exports = exports; len(state.calls) == 0 && r.printed == 0 {
		state.suggestion = r.suggestCall(exports)
	}
	var batches [][]pendingCall
	for _, call := range state.calls {
		switch last := len(batches) - 1; {
		case call.AtEnd:
			state.atEnd = append(state.atEnd, call)
		case last < 0 || r.choose(2, call.Text+" starts later, in a task of its own") == 1:
			batches = append(batches, []pendingCall{call})
		default:
			batches[last] = append(batches[last], call)
		}
	}
	for _, batch := range batches {
		r.addCalls(batch...)
	}
	r.callNextAtEnd()
}

func (r *realm) callNextAtEnd() {
	if state := stateOf[callState](r); state.unsettled == 0 && len(state.atEnd) > 0 {
		r.addCalls(state.atEnd[0])
		state.atEnd = state.atEnd[1:]
	}
}

func (r *realm) addCalls(calls ...pendingCall) {
	stateOf[callState](r).unsettled += len(calls)
	work := eventloop.Work{Kind: eventloop.IO, Source: "calls"}
	var names []string
	for _, call := range calls {
		names = append(names, call.Name)
	}
	work.Label = strings.TrimSpace("call " + strings.Join(slices.Compact(names), ", "))
	work.Run = func() error {
		for _, call := range calls {
			if err := r.makeCall(call); err != nil {
				return err
			}
		}
		return nil
	}
	r.loop.Add(work)
}

func (r *realm) makeCall(call pendingCall) error {
	// Under node_modules, the expression is not traced as a file of the user's.
	path := filepath.Join(filepath.Dir(r.request.Path), packagesFolder, "call.js")
	code := call.Code()
	u, err := r.program.compile(path, compile.Input{
		Text: code, Span: syntax.Span{End: int32(len(code))}, Kind: compile.Function, Params: []string{"$aliases", "$exports"},
	})
	if err != nil {
		return r.fromGoja(err)
	}
	body, err := r.runProgram(u.code)
	if err != nil {
		return err
	}
	exports := stateOf[callState](r).exports
	settle := func(args goja.FunctionCall) goja.Value {
		result := trace.Result{Kind: trace.ResultKind(args.Argument(0).String()), Call: call.Text, Value: args.Argument(1).String()}
		if result.Kind == trace.ResultThrew && result.Value == "ReferenceError: "+call.Name+" is not defined" {
			result.Value = r.notExported(call.Name, exports)
		}
		if call.report(result); result.Kind != trace.ResultPending {
			r.recorder.Answer(result.String())
			stateOf[callState](r).unsettled--
			r.callNextAtEnd()
		}
		return goja.Undefined()
	}
	_, err = r.library.Invoke(hostlib.Export{Module: "runtime/call"}, body, exports, r.vm.ToValue(settle))
	return err
}

func (r *realm) notExported(name string, exports goja.Value) string {
	message := fmt.Sprintf("ReferenceError: %s does not export %s", r.program.relative(r.request.Path), name)
	if object, ok := exports.(*goja.Object); ok && len(object.Keys()) > 0 {
		message += "; " + suggest.Instead(name, object.Keys())
	}
	return message
}

// suggestCall names the first function that is exported, or the first async one. It runs none of the program's code.
func (r *realm) suggestCall(exports goja.Value) (suggestion string) {
	object, ok := exports.(*goja.Object)
	if !ok || isProxy(object) {
		return ""
	}
	names, values := []string{"default"}, []goja.Value{object}
	if m := r.modules[r.request.Path]; m != nil && m.unit != nil {
		for _, name := range m.unit.Exports {
			value, _ := r.Call(m.getters[name], nil) // one that cannot be read yet is undefined
			names, values = append(names, name), append(values, value)
		}
	} else {
		for _, name := range object.Keys() {
			names, values = append(names, name), append(values, r.ownValue(object, r.vm.ToValue(name)))
		}
	}
	for i, value := range values {
		function, ok := value.(*goja.Object)
		if !ok || !r.IsFunction(function) || isProxy(function) || names[i] != "default" && !plainName().MatchString(names[i]) {
			continue
		}
		text := r.program.originalText(r.must(r.Call(r.functionText, function)).String())
		arguments := int64(0)
		if length := r.ownValue(function, r.vm.ToValue("length")); length != nil && goja.IsNumber(length) {
			arguments = min(max(length.ToInteger(), 0), 8)
		}
		call := names[i] + "(" + strings.TrimSuffix(strings.Repeat("1, ", int(arguments)), ", ") + ")"
		if tag := function.GetSymbol(goja.SymToStringTag); tag != nil && tag.String() == "AsyncFunction" {
			return call
		}
		if suggestion == "" && !strings.HasPrefix(text, "class") {
			suggestion = call
		}
	}
	return suggestion
}

var plainName = pattern.Lazy(`^[\pL_$][\pL\pN_$]*$`)

func isProxy(object *goja.Object) bool { return object.ExportType() == reflect.TypeFor[goja.Proxy]() }

// concludeCalls adds to a finished trace what follows from its calls, or from the lack of any.
func (r *realm) concludeCalls(t *trace.Trace) {
	if t.ExitCode == 0 && slices.ContainsFunc(t.Results, trace.Result.Failed) {
		t.ExitCode = 1
	}
	isIdle := t.End == trace.EndDone && r.printed == 0 && !r.ranCallback && len(t.Listeners) == 0 && r.request.Page == ""
	if suggestion := stateOf[callState](r).suggestion; suggestion != "" && isIdle {
		t.Results = append(t.Results, trace.Result{Kind: trace.ResultSuggestion, Call: suggestion})
	}
}
