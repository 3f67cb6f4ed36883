package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// teller replays a trace's steps, and keeps what the next sentence depends on.
type teller struct {
	trace  *trace.Trace
	replay *Replay
	// now is the step that is being told. It starts as the one before.
	now Step
	// running is a stack, since microtasks run between the listeners of one click.
	running []trace.JobID
	// lastRan is the queue of the job that ended last.
	lastRan trace.Queue
	// jobStays and listenerStays give the stay that each is in now, or 0.
	jobStays, listenerStays []int
	// present counts the stays at each place.
	present map[string]int
	// lines has the lines of each source.
	lines  map[string][]string
	crowds []int
	twins  map[trace.JobID]string
}

func tell(t *trace.Trace) *Replay {
	lines := map[string][]string{}
	for _, source := range t.Sources {
		lines[source.File] = strings.Split(source.Text, "\n")
	}
	t = withAttributeNames(t, lines)
	r := &teller{
		trace:         t,
		replay:        newReplay(t),
		jobStays:      make([]int, len(t.Jobs)+1),
		listenerStays: make([]int, len(t.Listeners)+1),
		present:       map[string]int{},
		lines:         lines,
		crowds:        t.Crowds(),
		twins:         t.Twins(),
	}
	for _, step := range plot(t, r.crowds) {
		r.step(step)
	}
	r.finish()
	return r.replay
}

func newReplay(t *trace.Trace) *Replay {
	replay := &Replay{
		Steps: make([]Step, 0, len(t.Steps)+1), Frames: []Frame{}, Stays: []Stay{}, Blocks: []Block{},
		Jobs: make([]Job, len(t.Jobs)), Output: make([]Output, len(t.Output)),
		Buttons: buttons(t), Notes: notes(t),
		Sites: orEmpty(t.Sites), Scopes: orEmpty(t.Scopes), Objects: orEmpty(t.Objects),
	}
	for i, job := range t.Jobs {
		replay.Jobs[i] = Job{
			Name: jobName(t, &job), Label: job.Label, Queue: job.Queue, Site: job.Site, Parent: job.Parent,
			ReadyMs: job.ReadyMs, WaitedMs: job.WaitedMs,
		}
	}
	for i, output := range t.Output {
		replay.Output[i] = Output{Text: legible(output.Text), Stream: output.Stream, AtMs: output.AtMs, Job: output.Job}
	}
	return replay
}

// orEmpty keeps a table from being null in JSON.
func orEmpty[T any](table []T) []T {
	if table == nil {
		return []T{}
	}
	return table
}

func buttons(t *trace.Trace) []Button {
	found := []Button{}
	seen := map[string]bool{"": true}
	for _, listener := range t.Listeners {
		if input := cmp.Or(listener.Click, listener.Request); !seen[input] {
			seen[input] = true
			found = append(found, Button{Label: cmp.Or(listener.Text, input), Click: listener.Click, Request: listener.Request})
		}
	}
	return found
}

// stepID is the ID of the step that is being told.
func (r *teller) stepID() int { return len(r.replay.Steps) + 1 }

func (r *teller) step(step trace.Step) {
	previous := r.now.Site
	r.now.Kind, r.now.AtMs = step.Kind, max(step.AtMs, r.now.AtMs)
	r.now.Site, r.now.Scope = cmp.Or(step.Site, r.now.Site), cmp.Or(step.Scope, r.now.Scope)
	r.now.Say = r.say(step)
	r.apply(step, previous)
	r.replay.Steps = append(r.replay.Steps, r.now)
}

// apply changes the state as the step says. The program stood at previous before it.
func (r *teller) apply(step trace.Step, previous trace.SiteID) {
	id := trace.JobID(step.Ref)
	switch step.Kind {
	case trace.StepPush, trace.StepResume:
		r.now.Scope = step.Scope
		r.push(Frame{Name: siteName(r.trace, step.Site), CalledAt: previous})
	case trace.StepCall:
		r.push(Frame{Name: siteName(r.trace, step.Site), CalledAt: step.Site, Host: true})
	case trace.StepPop, trace.StepSuspend:
		top := r.top()
		r.now.Frame, r.now.Scope = top.Caller, step.Scope
		if top.Caller != 0 && step.Kind == trace.StepPop {
			r.now.Site = top.CalledAt
		}
	case trace.StepRegister:
		r.moveJob(id, placeHost)
	case trace.StepQueue:
		r.moveJob(id, string(r.trace.Job(id).Queue))
	case trace.StepCancel:
		r.leave(&r.jobStays[id])
	case trace.StepRun:
		r.startJob(id)
	case trace.StepDone:
		r.endJob(id)
	case trace.StepOutput:
		r.replay.Output[step.Ref-1].Step = r.stepID()
	case trace.StepBlock:
		block := r.trace.Block(trace.BlockID(step.Ref))
		r.replay.Blocks = append(r.replay.Blocks, Block{r.blockLabel(block), r.stepID(), block.StartMs, block.EndMs})
	case trace.StepListen:
		listener := r.trace.Listeners[step.Ref-1]
		stay := Stay{Place: placeHost, Name: listener.Target, Detail: listener.Event + " listener"}
		if crowd := r.crowds[step.Ref-1]; crowd > 1 {
			stay.Detail = words.Count(crowd, "listener")
		}
		r.enter(&r.listenerStays[step.Ref], stay)
	case trace.StepUnlisten:
		r.leave(&r.listenerStays[step.Ref])
	default:
	}
}

func (r *teller) top() Frame {
	if r.now.Frame == 0 {
		return Frame{}
	}
	return r.replay.Frames[r.now.Frame-1]
}

func (r *teller) push(frame Frame) {
	frame.Caller = r.now.Frame
	r.replay.Frames = append(r.replay.Frames, frame)
	r.now.Frame = len(r.replay.Frames)
}

func (r *teller) startJob(id trace.JobID) {
	job := r.trace.Job(id)
	r.leave(&r.jobStays[id])
	r.replay.Jobs[id-1].Started = r.stepID()
	r.running = append(r.running, id)
	r.now.Job, r.now.Site, r.now.Scope = id, job.Site, 0
	// Ticks and microtasks belong to the phase of the task before them.
	if job.Queue == trace.QueueTask {
		r.now.Phase = job.Phase.String()
		if outer, ok := hostTerms[r.trace.Host].within[job.Phase]; ok {
			r.now.Phase = outer.String()
		}
	}
}

func (r *teller) endJob(id trace.JobID) {
	r.replay.Jobs[id-1].Ended = r.stepID()
	r.lastRan = r.trace.Job(id).Queue
	r.running = slices.DeleteFunc(r.running, func(other trace.JobID) bool { return other == id })
	r.now.Job, r.now.Site, r.now.Scope = 0, 0, 0
	if len(r.running) > 0 {
		r.now.Job = r.running[len(r.running)-1]
	} else {
		r.now.Frame = 0
	}
}

func (r *teller) moveJob(id trace.JobID, place string) {
	job, told := r.trace.Job(id), &r.replay.Jobs[id-1]
	told.Scheduled = cmp.Or(told.Scheduled, r.stepID())
	stay := Stay{Place: place, Name: told.Name, Detail: r.jobDetail(id), Job: id}
	if job.Queue == trace.QueueTask && (place != placeHost || hasDueTime(job)) {
		stay.ReadyMs = &job.ReadyMs
	}
	r.enter(&r.jobStays[id], stay)
}

// hasDueTime tells the tasks that wait for a known time from those whose time is only simulated.
func hasDueTime(job *trace.Job) bool {
	return job.Phase == eventloop.Timer || job.Phase == eventloop.UserInput
}

// enter ends the current stay, if there is one, and starts the next.
func (r *teller) enter(current *int, next Stay) {
	r.leave(current)
	next.From = r.stepID()
	r.replay.Stays = append(r.replay.Stays, next)
	r.present[next.Place]++
	*current = len(r.replay.Stays)
}

func (r *teller) leave(current *int) {
	if *current == 0 {
		return
	}
	stay := &r.replay.Stays[*current-1]
	stay.To = r.stepID()
	r.present[stay.Place]--
	*current = 0
}

// forget adds the step from which on nothing is known of the stack and the queues.
func (r *teller) forget(omitted *trace.Omitted) {
	for _, id := range r.running {
		r.replay.Jobs[id-1].Ended = r.stepID()
	}
	r.endStays()
	r.now = Step{Say: sayOmitted, Kind: stepOmitted, AtMs: max(omitted.FromMs, r.now.AtMs)}
	r.replay.Steps = append(r.replay.Steps, r.now)
}

func (r *teller) endStays() {
	for i := range r.replay.Stays {
		r.replay.Stays[i].To = cmp.Or(r.replay.Stays[i].To, r.stepID())
	}
}

// finish adds the last step. What is still waiting stays to be seen there.
func (r *teller) finish() {
	if omitted := r.trace.Omitted; omitted != nil {
		r.forget(omitted)
	}
	last := r.stepID()
	r.now.Kind, r.now.AtMs, r.now.Say = stepEnd, max(r.trace.EndMs, r.now.AtMs), r.sayEnd()
	r.replay.Steps = append(r.replay.Steps, r.now)
	for i := range r.replay.Output {
		r.replay.Output[i].Step = cmp.Or(r.replay.Output[i].Step, last)
	}
	r.endStays()
	slices.SortStableFunc(r.replay.Stays, func(a, b Stay) int { return a.To - b.To })
}
