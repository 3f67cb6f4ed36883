package fixes

import (
	"fmt"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Sleep replaces an empty `while (Date.now() < end)` with one timer. Any other loop that waits for the clock keeps its
// test and its variables, and awaits a short timer in each iteration.
func (p Fixer) Sleep(loop *loops.Loop) []Fix {
	edits := prependToBody(loop, awaitTimer(", 1"))
	if left, ok := p.timeLeft(loop); ok {
		edits = []syntax.Edit{Replace(loop.Fn.File, loop.Span.Start, loop.Span.End, awaitTimer(", "+left))}
	}
	return p.awaitingTimer("Await a timer", loop, edits)
}

// YieldEverySoOften awaits a timer about once in five million of a loop's count of innermost iterations.
func (p Fixer) YieldEverySoOften(loop *loops.Loop, count float64) []Fix {
	counter, step, inner := loops.Loops{Program: p.Program}.Counter(loop)
	if counter == nil || step != 1 && step != -1 || inner >= loops.HeavyIterations {
		return nil
	}
	const batch = 5e6
	statement := awaitTimer("")
	if every := int(batch / min(inner, count)); every > 1 {
		statement = fmt.Sprintf("if (%s %% %d === 0) %s", counter.Name, every, statement)
	}
	return p.awaitingTimer("Yield every so often", loop, prependToBody(loop, statement))
}

func (p Fixer) awaitingTimer(title string, loop *loops.Loop, edits []syntax.Edit) []Fix {
	// The setTimeout of node:timers/promises would never call resolve.
	if file := loop.Fn.File; p.isShadowed(file, "setTimeout") || p.isShadowed(file, "Promise") {
		return nil
	}
	return p.Awaiting(title, OthersRun, loop.Fn, edits...)
}

func awaitTimer(delay string) string {
	return fmt.Sprintf("await new Promise((resolve) => setTimeout(resolve%s));", delay)
}

func (p Fixer) timeLeft(loop *loops.Loop) (string, bool) {
	test := loop.Fn.Node(loop.Test.End - 1).A()
	isEmpty := loop.Kind == ir.While && loop.Body.Start == loop.Body.End
	if !isEmpty || test.Span() != loop.Cond || test.Operator() != ir.Less && test.Operator() != ir.LessEqual ||
		!(loops.Loops{Program: p.Program}).CountsMilliseconds(loop) {
		return "", false
	}
	elapsed, limit := test.A(), test.B()
	if limit.Op() == ir.Phi || limit.Op() == ir.Binary && limit.Operator() > ir.Power || elapsed.Op() == ir.Phi {
		return "", false
	}
	if elapsed.Op() == ir.Binary {
		return fmt.Sprintf("%s - (%s)", limit.Source(), elapsed.Source()), true
	}
	return limit.Source() + " - " + elapsed.Source(), true
}

// prependToBody gives the edits that make a statement the first of a loop's body, where no continue can skip it.
func prependToBody(loop *loops.Loop, statement string) []syntax.Edit {
	file, body := loop.Fn.File, loop.Block
	code, indent := syntax.Code(file.Text), indentAt(file, loop.Span.Start)
	inner, first := indent+"  ", code.SkipTrivia(body.Start+1)
	switch {
	case file.Source(body) == ";" || code.At(body.Start) == '{' && first == body.End-1 && !strings.Contains(file.Source(body), "/"):
		return []syntax.Edit{Replace(file, loop.Head.End, body.End, " {\n"+inner+statement+"\n"+indent+"}")}
	case code.At(body.Start) != '{':
		return []syntax.Edit{Replace(file, loop.Head.End, body.Start, " {\n"+inner+statement+"\n"+inner), Insert(body.End, "\n"+indent+"}")}
	case file.Line(first) == file.Line(body.Start):
		return []syntax.Edit{Insert(body.Start+1, " "+statement)}
	default:
		if first < body.End-1 {
			inner = indentAt(file, first)
		}
		lineEnd := file.Lines.Span(file.Lines.Line(body.Start)).End
		if strings.Contains(file.Text[body.Start:lineEnd], "/*") {
			lineEnd = body.Start + 1
		}
		return []syntax.Edit{Insert(lineEnd, "\n"+inner+statement)}
	}
}
