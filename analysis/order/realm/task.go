package realm

import (
	"cmp"
	"fmt"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/eventloop"
)

var titles = map[eventloop.Kind]string{eventloop.Script: "main script", eventloop.Immediate: "setImmediate callback"}

func (r *realm) currentTask() *Task {
	if job := r.loop.Current(); r.task == nil && job != nil {
		r.task = &Task{
			Phase: job.Kind.String(), Title: cmp.Or(titles[job.Kind], job.Label), QueuedAt: jobSite(job),
			AtMs: r.loop.Now(), Lineage: r.infoOf(job).lineage,
		}
		switch {
		case job.Kind == eventloop.Script && r.Function != nil:
			r.task.Title = "the call"
		case job.Kind == eventloop.Timer:
			r.task.Title = job.Describe()
		}
	}
	return r.task
}

// Entered implements interp.Host.
func (r *realm) Entered(at ir.Node) {
	job := r.loop.Current()
	switch code := at.Fn; {
	case at.Op().Suspends() && at.V != 0:
		r.task = nil
		r.currentTask().Title = "after await"
		r.emit(Event{Kind: Resumes, Site: siteOf(at), Note: r.surprise(job)})
	case at.V != 0:
	case code.Kind == ir.TopLevel && job.Kind != eventloop.UserInput:
		if job.Kind != eventloop.Script && !isMicrotask(job) {
			r.task = &Task{Phase: eventloop.Script.String(), Title: "script", AtMs: r.loop.Now()}
		}
	case job.Kind != eventloop.Script && code.Kind != ir.Initializer:
		r.failureSurfaced = false
		r.emit(Event{Kind: Starts, Site: Site{code.File, code.Span}, Note: r.surprise(job)})
	}
}

// surprise explains why a job runs later, or sooner, than people expect.
func (r *realm) surprise(job *eventloop.Job) string {
	const noticeable = 5
	parent := r.infoAt(job.Parent)
	ticks, microtasks, _ := r.loop.Queued()
	if late := r.loop.Now() - job.ReadyAt; job.Kind == eventloop.Timer && late >= noticeable && r.lastBlock.File != nil {
		return fmt.Sprintf("It is due at %.0f ms, but line %d holds the thread until about %.0f ms.",
			job.ReadyAt, r.lastBlock.Line(), r.loop.Now())
	}
	if parent.job != nil && job.Kind == eventloop.Microtask {
		if r.infoAt(parent.job.Parent).adopts {
			return "It runs two microtasks later than it would for a plain value: a promise that is resolved with " +
				"another promise takes one to call its then, and one to hear back."
		}
	}
	switch {
	case job.Kind == eventloop.Microtask && ticks > 0 && parent.job == nil && r.Function == nil && r.isModule(r.File):
		return "It runs before process.nextTick callbacks: " +
			"a module is itself evaluated in a microtask, so that queue is emptied first."
	case job.Kind == eventloop.Microtask && ticks > 0:
		return "It runs before the waiting process.nextTick callbacks: " +
			"once microtasks are running, Node empties their queue first."
	case job.Kind == eventloop.Tick && microtasks > 0:
		return "It runs before the waiting promise callbacks: after a script or a task, Node empties the next-tick queue first."
	}
	return ""
}
