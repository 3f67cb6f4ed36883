package rules

import (
	"fmt"
	"strconv"
	"time"

	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/ir"
)

func init() {
	register(Rule{
		Name: "busy-wait", Severity: Error, loop: checkBusyWait,
		Summary: "a loop spins on the clock without yielding or doing work",
	})
}

func checkBusyWait(p *pass, loop *loops.Loop) {
	if loop.Ending != loops.OnClock || loop.Await.Valid() {
		return
	}
	howLong := "until its time is up"
	if duration, ok := p.longestSpin(loop); ok {
		howLong = "for " + duration
	}
	finding := p.report(loop.Head,
		"This loop blocks the event loop %s: no click, timer or I/O runs meanwhile. Await a timer instead.", howLong)
	p.relateHandler(finding, loop.Fn)
	finding.fixByAwaiting("Await a timer", loop.Fn, p.sleepInstead(loop)...)
}

// longestSpin words the loop's time where it is a constant, in the loop itself or in the calls of its function.
func (p *pass) longestSpin(loop *loops.Loop) (string, bool) {
	if duration, ok := p.SpinTime(loop, nil); ok {
		return wordDuration(duration), true
	}
	var longest time.Duration
	prefix := ""
	for i, caller := range p.Callers(loop.Fn) {
		duration, ok := p.SpinTime(loop, p.CallAt(caller))
		if !ok {
			return "", false
		}
		if i > 0 && duration != longest {
			prefix = "up to "
		}
		longest = max(longest, duration)
	}
	return prefix + wordDuration(longest), longest > 0
}

func wordDuration(duration time.Duration) string {
	if duration >= time.Second {
		return strconv.FormatFloat(duration.Seconds(), 'f', -1, 64) + " s"
	}
	return strconv.FormatFloat(float64(duration)/float64(time.Millisecond), 'f', -1, 64) + " ms"
}

// sleepInstead replaces an empty `while (Date.now() < end)` with one timer. Any other loop keeps its test and its
// variables, and awaits a short timer in each iteration.
func (p *pass) sleepInstead(loop *loops.Loop) []Edit {
	if left, ok := p.timeLeft(loop); ok {
		return []Edit{{Span: loop.Span, Text: awaitTimer(", " + left)}}
	}
	return prependToBody(loop, awaitTimer(", 1"))
}

func awaitTimer(delay string) string {
	return fmt.Sprintf("await new Promise((resolve) => setTimeout(resolve%s));", delay)
}

func (p *pass) timeLeft(loop *loops.Loop) (string, bool) {
	test := loop.Fn.Node(loop.Test.End - 1).A()
	isEmpty := loop.Kind == ir.While && loop.Body.Start == loop.Body.End
	if !isEmpty || test.Span() != loop.Cond || test.Operator() != ir.Less && test.Operator() != ir.LessEqual ||
		!p.CountsMilliseconds(loop) {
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
