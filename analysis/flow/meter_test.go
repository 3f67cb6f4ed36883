package flow_test

import (
	"context"
	"testing"
	"testing/fstest"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/ir"
)

func programOf(t *testing.T, text string) (*flow.Program, *ir.File) {
	project := flowtest.NewProject(t, fstest.MapFS{"a.js": {Data: []byte(text)}})
	return flow.NewProgram(project, nil), project.File("a.js")
}

func TestWorkEndsAtItsBudgetOrWhenCancelled(t *testing.T) {
	program, file := programOf(t, "f()")
	fn, questions := file.Funcs[0], 0
	askForEver := func() {
		for ; ; questions++ {
			program.ValueOf(fn.Node(0))
		}
	}
	if program.Within(t.Context(), fn, askForEver) || !program.Within(t.Context(), fn, func() { program.Calls(fn) }) {
		t.Error("endless work must be abandoned, and the next have a new budget")
	}
	questions = 0
	ctx, cancel := context.WithCancel(t.Context())
	if program.Within(ctx, fn, func() { cancel(); askForEver() }); questions > 1000 {
		t.Errorf("%d questions were answered after the cancellation", questions)
	}
}

func TestLoadsOfAStore(t *testing.T) {
	// The number is how many reads certainly give the 1.
	for text, want := range map[string]int{
		"let p; p = 1; f(p); if (x) f(p); p = 2; f(p)":   2,
		"let p; if (x) p = 1; f(p)":                      0,
		"let p = 1; while (x) { f(p); p = 2; }":          0,
		"let p; while (x) { p = 1; f(p); p = 2; }":       1,
		"let p = 1; try { p = 2; g(); } catch { f(p); }": 0,
		"let p = 1; g(() => { p = 2; }); f(p)":           0,
	} {
		program, file := programOf(t, text)
		got := -1
		for _, store := range program.VarsNamed(file, "p")[0].Stores {
			if store.A().Source() == "1" {
				got = len(program.LoadsOf(store))
			}
		}
		if got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}
