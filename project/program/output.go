package program

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/trace"
)

// OutputPlacer gives a function that finds the line to which an output of the program's trace belongs.
// As in a prediction, that is `say('A')`, and not the console.log inside say.
func (p *Program) OutputPlacer(t *trace.Trace) func(*trace.Output) syntax.Position {
	codeAt := func(at syntax.Position) *ir.File {
		if at.Line == 0 {
			return nil
		}
		return p.snapshot.File(workspace.Absolute(p.snapshot.Dir, at.File)).Runnable()
	}
	isInHelper := remember(func(at syntax.Position) bool { return codeAt(at) != nil && order.IsInHelper(codeAt(at), at) })
	handsOver := remember(func(pair [2]syntax.Position) bool {
		return codeAt(pair[0]) != nil && order.HandsOver(codeAt(pair[0]), pair[0], codeAt(pair[1]), pair[1])
	})
	return func(output *trace.Output) syntax.Position {
		at := output.Position
		for _, caller := range output.Callers {
			if !isInHelper(at) {
				return at
			}
			at = caller
		}
		if job := t.Job(output.Job); job != nil && isInHelper(at) {
			if queuedAt := t.Site(job.Site).Position; handsOver([2]syntax.Position{queuedAt, at}) {
				return queuedAt
			}
		}
		return at
	}
}

// remember asks each question once. A loop may print from one place a million times.
func remember[K comparable](answer func(K) bool) func(K) bool {
	known := map[K]bool{}
	return func(question K) bool {
		if _, ok := known[question]; !ok {
			known[question] = answer(question)
		}
		return known[question]
	}
}
