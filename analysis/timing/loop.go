package timing

import (
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/ir"
)

const (
	maxSearched  = 100 // functions in which one call is searched for a loop
	maxFollowing = 8   // calls after a timer that are searched
)

// loopIn finds a loop that holds the thread during a call. The chain has the calls that lead to it.
func (l labeller) loopIn(call *flow.Call) (loop *loops.Loop, chain []*flow.Call) {
	seen := map[*ir.Func]bool{}
	for queue := [][]*flow.Call{{call}}; len(queue) > 0 && len(seen) < maxSearched; queue = queue[1:] {
		chain := queue[0]
		last := chain[len(chain)-1]
		for _, fn := range l.Entered(last) {
			if seen[fn] {
				continue
			}
			seen[fn] = true
			if loop := l.BlockingLoop(fn, last); loop != nil {
				return loop, chain
			}
			calls := l.Calls(fn)
			for i := range calls {
				queue = append(queue, append(slices.Clip(chain), &calls[i]))
			}
		}
	}
	return nil, nil
}

// looping labels a call that reaches a busy-wait, a heavy loop or an endless one.
func (l labeller) looping(call *flow.Call) *Label {
	loop, chain := l.loopIn(call)
	if loop == nil {
		return nil
	}
	answer := "may block"
	if isCertain(loop, chain) {
		answer = "blocks"
	}
	reason := nothingRuns + " during the loop " + l.onLineAt(loop.Fn.File, loop.Span.Start)
	if ms, known := l.spinMs(loop, chain[len(chain)-1]); known {
		reason += fmt.Sprintf(", which spins for %d ms", ms)
	}
	return &Label{Answer: answer, Reason: reason}
}

func isCertain(loop *loops.Loop, chain []*flow.Call) bool {
	start := loop.Fn.Node(loop.Start)
	awaits, _ := flow.LastAwaits(start)
	return isUnavoidable(chain) && chain[len(chain)-1].Func == loop.Fn && len(awaits) == 0 && len(flow.Guards(start, nil)) == 0
}

func (l labeller) spinMs(loop *loops.Loop, via *flow.Call) (int64, bool) {
	if loop.Ending != loops.OnClock || loop.Await.Valid() {
		return 0, false
	}
	duration, known := l.SpinTime(loop, via)
	return duration.Milliseconds(), known
}

// holder words a busy-wait that always follows the call that sets a timer, and outlasts its delay.
func (l labeller) holder(timer ir.Node, delayMs float64) string {
	fn := timer.Fn
	follows := func(n ir.Node) bool {
		return n.V > timer.V && slices.Equal(flow.Guards(n, nil), flow.Guards(timer, nil)) &&
			!slices.ContainsFunc(fn.Code[timer.V:n.V], func(in ir.Instr) bool { return in.Op.Suspends() })
	}
	for i := range fn.Loops {
		loop := l.Loop(fn, &fn.Loops[i])
		if ms, known := l.spinMs(loop, nil); known && float64(ms) > delayMs && follows(fn.Node(loop.Start)) {
			return fmt.Sprintf("; the loop %s holds it until %d ms", l.onLineAt(l.file, loop.Span.Start), ms)
		}
	}
	searched := 0
	for _, call := range l.Calls(fn) {
		if call.Func == nil || call.Node.V <= timer.V {
			continue
		}
		if searched++; searched > maxFollowing {
			break
		}
		if loop, chain := l.loopIn(&call); loop != nil && isCertain(loop, chain) && follows(call.Node) {
			if ms, known := l.spinMs(loop, chain[len(chain)-1]); known && float64(ms) > delayMs {
				return fmt.Sprintf("; %s %s holds it until %d ms", l.calleeText(call.Node), l.onLine(call.Node), ms)
			}
		}
	}
	return ""
}
