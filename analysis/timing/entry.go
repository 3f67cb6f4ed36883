package timing

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// WorthTracing reports whether running a file would show anything. One that only loads, defines and exports does not.
func WorthTracing(program *flow.Program, file *ir.File) bool {
	return slices.ContainsFunc(file.Scripts, func(script *ir.Script) bool {
		return script.Src != "" || script.Body != nil && doesSomething(program, script.Body)
	})
}

func doesSomething(program *flow.Program, body *ir.Func) bool {
	for n := range body.All() {
		switch n.Op() {
		case ir.Await:
			return true
		case ir.Closure:
			if slices.ContainsFunc(program.Runs(n.Func()), func(run flow.Run) bool { return run.Site.Fn == body && run.When.Later() }) {
				return true
			}
		case ir.Call, ir.New:
			call := program.CallAt(n)
			effects := program.CallEffects(call)
			if effects.Has(flow.Prints | flow.Schedules | flow.Emits | flow.ExitsProcess) {
				return true
			}
			// A call that is there for its own sake, such as `main()`.
			if n.Has(ir.Unused) && (call.Func != nil && call.Func.Name != "" || n.A().Op() == ir.Load && call.API == nil) {
				return true
			}
		}
	}
	return slices.ContainsFunc(body.Loops, func(loop ir.Loop) bool { return loop.Kind <= ir.For })
}

// Click is a place that listens for clicks on an element that the text names.
type Click struct {
	Selector string
	Span     syntax.Span // the call or assignment that adds the listener
}

// Clicks lists a file's click listeners, in the order of the text.
func Clicks(program *flow.Program, file *ir.File) []Click {
	var clicks []Click
	for _, fn := range file.Funcs {
		for _, run := range program.Runs(fn) {
			if run.When != catalog.Event || run.Event != "click" {
				continue
			}
			if click := (Click{selectorOf(program, run), run.Site.Span()}); click.Selector != "" && !slices.Contains(clicks, click) {
				clicks = append(clicks, click)
			}
		}
	}
	slices.SortFunc(clicks, func(a, b Click) int { return int(a.Span.Start - b.Span.Start) })
	return clicks
}

func selectorOf(program *flow.Program, run flow.Run) string {
	target, wrapper := run.Origin.A(), program.CallAt(run.Site)
	if listen := program.CallAt(run.Origin); listen != nil {
		target = listen.Receiver()
	}
	return selectorOfElement(program, target, wrapper)
}
