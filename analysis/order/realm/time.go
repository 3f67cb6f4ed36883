package realm

import (
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Clock implements interp.Host.
func (r *realm) Clock() interp.Reading {
	now := r.loop.SinceStart()
	return interp.Reading{
		Usual: now.Usual, Slack: r.slack, Blocked: r.blocked, SinceStart: interp.Bounds{Min: now.Min, Max: now.Max},
	}
}

// pinToDeadline ties a timer to the moment that its delay aims at, so that earlier lateness does not add up.
func (r *realm) pinToDeadline(job *eventloop.Job, delay value) {
	if deadline, ok := r.m.DeadlineOf(delay); ok && !job.Repeats && !job.HasExactDelay() {
		r.infoOf(job).pinned = r.loop.Pin(job, deadline.SinceStart.Min, deadline.SinceStart.Max)
	}
}

// Summarised implements interp.Host.
func (r *realm) Summarised(summary interp.Summary) {
	site := Site{summary.Code.File, summary.Loop.Head}
	if !r.m.InUserCode() {
		site = r.here()
	}
	if !summary.Ends {
		r.Assume("Loops whose end cannot be worked out do end.")
	}
	r.block(site, "loop", eventloop.Range{Min: summary.Least, Usual: summary.Usual, Max: summary.Most})
}

// Waited implements interp.Host.
func (r *realm) Waited(time interp.Bounds) {
	r.block(r.here(), "chain of callbacks", eventloop.Range{Min: time.Min, Usual: time.Min, Max: time.Max})
}

// Backlog implements interp.Host.
func (r *realm) Backlog() interp.Backlog {
	ticks, microtasks, _ := r.loop.Queued()
	pending := r.loop.Pending()
	r.m.Spend(2 * len(pending))
	return interp.Backlog{
		Ticks: ticks, Microtasks: microtasks, Tasks: len(slices.DeleteFunc(pending, isMicrotask)), Turn: r.turn,
		InFrame: r.inFrame, AwaitsInput: r.inputsHandled < len(r.Inputs), Outputs: r.outputs,
	}
}

// Interrupted implements interp.Host. The tasks that load a page must not use up the forks of its animation.
func (r *realm) Interrupted() {
	const mostInterruptions = 3
	if r.interruptions++; r.interruptions <= mostInterruptions {
		delete(r.forks, r.forkSiteOf(r.here()))
	}
}

// Computed implements interp.Host.
func (r *realm) Computed(most float64) {
	r.slack += most
	r.loop.Block("work", eventloop.Range{Max: most})
}

// Stalls implements interp.Host.
func (r *realm) Stalls() { r.block(r.here(), "call", eventloop.Range{Max: eventloop.Forever}) }

// block lets time pass in synchronous code.
func (r *realm) block(site Site, what string, cost eventloop.Range) {
	if cost.Usual >= 1 {
		r.lastBlock = site
		note := fmt.Sprintf("This %s holds the thread for about %.0f ms.", what, cost.Usual)
		r.emit(Event{Kind: Blocks, Site: site, Note: note})
	}
	if speculating, repeating := r.m.Speculating(); speculating || r.taskIsDoubtful {
		if cost.Min, cost.Usual = 0, 0; repeating && cost.Max > 0 {
			cost.Max = eventloop.Forever
		}
	}
	if cost.Max-cost.Min > eventloop.SlowCall {
		r.lastStall = site
	}
	if cost.Min > eventloop.SlowCall && r.listsAreUnknown() {
		r.Lost = true
		r.gap(Gap{Site: site, Cause: "unknown delay", Hides: true,
			Message: "timers come due here in an order that depends on a delay which is not known"})
	}
	r.blocked += cost.Min
	r.slack += cost.Max - cost.Min
	r.loop.Block(what, cost)
}

// listsAreUnknown reports whether a timer of unknown delay may share one of Node's lists. When several
// timers are overdue, that changes the order of the others too.
func (r *realm) listsAreUnknown() bool {
	_, _, tasks := r.loop.Queued()
	return r.Host == syntax.Node && r.hasUnknownDelay && tasks > 1
}
