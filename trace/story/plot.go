package story

import (
	"cmp"
	"slices"
	"sort"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
)

// event is a step of the trace with its ID, which is 0 for one that the plot has added.
type event struct {
	trace.Step
	id trace.StepID
	// isSilent marks one that changes the state, but is not worth a step of the story.
	isSilent bool
}

// plot returns the steps in the order in which a learner should see them, and marks those that are not worth telling.
func (r *teller) plot() []event {
	t, events := r.trace, withArrivals(r.trace)
	hideGoBetweens(t, events)
	blockedUntil := 0.0
	for i := range events {
		e, next := &events[i], trace.Step{}
		if i+1 < len(events) {
			next = events[i+1].Step
		}
		switch e.Kind {
		case trace.StepBlock:
			blockedUntil = t.Block(trace.BlockID(e.Ref)).EndMs
		case trace.StepLine:
			e.isSilent = next.Kind == trace.StepCall && t.Site(next.Site).Position == t.Site(e.Site).Position
		case trace.StepCall:
			if next.Kind == trace.StepPop && next.AtMs < blockedUntil { // a busy-wait's readings of the clock
				e.isSilent, events[i+1].isSilent = true, true
			}
		case trace.StepListen, trace.StepUnlisten:
			e.isSilent = r.crowds[e.Ref-1] == 0
		case trace.StepRace:
			race := t.Races[e.Ref-1]
			e.isSilent = !slices.ContainsFunc(race.Others, func(rival trace.JobID) bool { return !t.IsRemote(race, rival) })
		case trace.StepRegister:
			e.isSilent = r.replay.Jobs[e.Ref-1].Own || next.Kind == trace.StepQueue && next.Ref == e.Ref && next.AtMs == e.AtMs
		case trace.StepQueue, trace.StepRun, trace.StepDone, trace.StepCancel:
			e.isSilent = r.replay.Jobs[e.Ref-1].Own
		default:
		}
	}
	return events
}

// hideGoBetweens makes nothing of a host call that only leads to the user's function of the same name. The engine
// stands between the two in `new Subclass()` and in `for (const id of ids())`, but the user has made one call.
func hideGoBetweens(t *trace.Trace, events []event) {
	var isHidden []bool // for each frame on the stack
	for i, e := range events {
		hides := false
		switch top := len(isHidden) - 1; {
		case e.Kind == trace.StepCall || e.Kind == trace.StepPush || e.Kind == trace.StepResume:
			if name := t.Site(e.Site).Name; e.Kind == trace.StepCall && name != "" && i+1 < len(events) {
				hides = events[i+1].Kind == trace.StepPush && t.Site(events[i+1].Site).Name == name
			}
			isHidden = append(isHidden, hides)
		case (e.Kind == trace.StepPop || e.Kind == trace.StepSuspend) && top >= 0:
			hides, isHidden = isHidden[top], isHidden[:top]
		}
		if hides {
			events[i] = event{Step: trace.Step{AtMs: e.AtMs}, id: e.id, isSilent: true}
		}
	}
}

// ownJobs tells, by ID, the jobs with which the host or a library goes about its own business, as a response's stream
// does in eight ticks. They run none of the user's code and show nothing.
func ownJobs(t *trace.Trace) []bool {
	own := make([]bool, len(t.Jobs)+1)
	for i := range t.Jobs {
		job := &t.Jobs[i]
		switch {
		case job.Callback != 0 || job.Phase == eventloop.Script || job.Phase == eventloop.UserInput:
		case job.Queue == trace.QueueTask:
			own[i+1] = job.Site == 0
		case t.Clock == trace.ClockReal: // a recording names each site after its job, whoever queued that
			own[i+1] = job.Label != labelAwait || job.Site == 0
		case job.Label == labelAdopt: // its extra microtasks are what a learner comes to see
			own[i+1] = own[job.Parent] || t.Job(job.Parent) != nil && t.Job(job.Parent).Callback == 0 && job.Site == 0
		case job.Label == labelAwait:
			own[i+1] = job.State == trace.JobRan || job.Site == 0
		case job.Queue == trace.QueueTick:
			own[i+1] = !t.IsAskedFor(job)
		default:
			own[i+1] = job.Site == 0 && (own[job.Parent] || t.Job(job.Parent) == nil || t.Job(job.Parent).Label != labelAdopt)
		}
	}
	var running []int32
	for _, step := range t.Steps {
		switch last := len(running) - 1; {
		case step.Kind == trace.StepRun:
			running = append(running, step.Ref)
		case last < 0:
		case step.Kind == trace.StepDone:
			running = running[:last]
		case step.Kind == trace.StepOutput || step.Kind == trace.StepError || step.Kind == trace.StepBlock:
			own[running[last]] = false
		}
	}
	return own
}

// fellDueInBlock reports whether a task became ready while the stack was blocked, be it cancelled before it could run.
func fellDueInBlock(t *trace.Trace, job *trace.Job) bool {
	if job.State == trace.JobRan || !hasDueTime(job) {
		return job.HeldBy != 0 && job.Queue == trace.QueueTask
	}
	at := sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].EndMs > job.ReadyMs })
	return at < len(t.Blocks)
}

// withArrivals queues each task that became ready while the stack was blocked at that very moment.
// The trace queues it only after the block, when the loop looks again.
func withArrivals(t *trace.Trace) []event {
	var arrivals []trace.Step
	for i := range t.Jobs {
		if job := &t.Jobs[i]; fellDueInBlock(t, job) {
			arrivals = append(arrivals, trace.Step{Kind: trace.StepQueue, AtMs: job.ReadyMs, Site: job.Site, Ref: int32(i + 1)})
		}
	}
	slices.SortStableFunc(arrivals, func(a, b trace.Step) int { return cmp.Compare(a.AtMs, b.AtMs) })

	events := make([]event, 0, len(t.Steps))
	held, arrived := make([]bool, len(t.Jobs)+1), make([]bool, len(t.Jobs)+1)
	for i, step := range t.Steps {
		for ; len(arrivals) > 0 && arrivals[0].AtMs < step.AtMs; arrivals = arrivals[1:] {
			if id := arrivals[0].Ref; held[id] {
				arrived[id] = true
				events = append(events, event{Step: arrivals[0]})
			}
		}
		if step.Kind == trace.StepRegister || step.Kind == trace.StepQueue || step.Kind == trace.StepCancel {
			held[step.Ref] = step.Kind == trace.StepRegister
		}
		if step.Kind != trace.StepQueue || !arrived[step.Ref] {
			events = append(events, event{Step: step, id: trace.StepID(i + 1)})
		}
	}
	return events
}
