package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// teller replays a trace's steps, and keeps what the next sentence depends on.
type teller struct {
	trace  *trace.Trace
	replay *Replay
	// now is the step that is being told. It starts as the one before.
	now Step
	// told gives, by its ID, the step that shows each of the trace's.
	told      []int
	sentences map[string]int
	// running is a stack, since microtasks run between the listeners of one click.
	running []trace.JobID
	// lastRan is the queue of the job that ended last.
	lastRan trace.Queue

	callStack
	places

	code      trace.Code
	fileNames map[string]string
	crowds    []int
	twins     map[trace.JobID]string
}

func tell(whole *trace.Trace, sources []Source) *teller {
	code := whole.Code()
	t := abridged(withAttributeNames(whole, code))
	r := &teller{
		trace: t, replay: newReplay(t), told: make([]int, len(t.Steps)+1), sentences: map[string]int{},
		places: newPlaces(t), code: code, fileNames: map[string]string{}, crowds: t.Crowds(), twins: t.Twins(),
	}
	for _, source := range sources {
		r.fileNames[source.File] = source.Name
	}
	r.addGroups()
	r.addJobs()
	if t.Clock == trace.ClockReal {
		r.tellRecording()
	} else {
		r.nextScopes = nextScopes(t)
		for _, e := range r.plot() {
			r.step(e)
		}
	}
	r.addGaps()
	r.finish()
	r.dropUnused()
	r.addOutput()
	r.addFindings()
	r.addNotes()
	return r
}

func newReplay(t *trace.Trace) *Replay {
	return &Replay{
		Ending: sayEnding(t), Steps: make([]Step, 0, len(t.Steps)+1), Jobs: make([]Job, len(t.Jobs)), Buttons: buttons(t),
		Frames: []Frame{}, Stays: []Stay{}, Blocks: []Block{}, Output: []Output{}, Answers: []Answer{}, Findings: []Finding{},
		Gaps: []Gap{}, Notes: []string{}, Results: []string{}, Threads: []string{}, Groups: []Group{},
		Sites: append([]trace.Site{}, t.Sites...), Scopes: append([]trace.Scope{}, t.Scopes...), Objects: append([]trace.Object{}, t.Objects...),
	}
}

func (r *teller) addJobs() {
	own := ownJobs(r.trace)
	for i := range r.trace.Jobs {
		job, told := &r.trace.Jobs[i], &r.replay.Jobs[i]
		told.Name, told.Label, told.Own = ledBy(r.cause(trace.JobID(i+1)), jobName(r.trace, job)), job.Label, own[i+1]
		told.Queue, told.Site, told.Parent, told.ReadyMs, told.WaitedMs = job.Queue, job.Site, job.Parent, job.ReadyMs, job.WaitedMs
		if job.HeldBy != 0 {
			told.HeldBy = unquoted(r.holders(job))
		}
	}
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

// stepID is the ID of the step that is being told. What a silent event changes is first seen there too.
func (r *teller) stepID() int { return len(r.replay.Steps) + 1 }

// emit adds the present state as a step.
func (r *teller) emit(text string) {
	if r.sentences[text] == 0 {
		r.replay.Sentences = append(r.replay.Sentences, strings.Split(text, quote))
		r.sentences[text] = len(r.replay.Sentences)
	}
	r.now.Say = r.sentences[text]
	r.replay.Steps = append(r.replay.Steps, r.now)
}

func (r *teller) step(e event) {
	r.told[e.id] = r.stepID()
	r.now.Kind, r.now.AtMs = e.Kind, max(e.AtMs, r.now.AtMs)
	if e.Threw {
		r.now.Kind = stepThrow
	}
	text := ""
	if !e.isSilent {
		text = r.say(e.Step)
	}
	r.apply(e)
	r.locate(e)
	if !e.isSilent {
		r.emit(text)
	}
}

// apply changes the state as the event says.
func (r *teller) apply(e event) {
	id := trace.JobID(e.Ref)
	switch e.Kind {
	case trace.StepLine:
		r.stand(e)
	case trace.StepPush:
		r.push(e)
	case trace.StepResume:
		r.unpause(e)
		r.push(e)
	case trace.StepCall:
		r.stand(e)
		r.push(e)
	case trace.StepSuspend:
		r.pause(e)
		r.pop(e)
	case trace.StepPop:
		r.pop(e)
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
	case trace.StepBlock:
		r.addBlock(r.trace.Block(trace.BlockID(e.Ref)))
		if top := r.topCall(); top != nil && !top.isHost {
			top.at = cmp.Or(e.Site, top.at)
		}
	case trace.StepListen:
		r.addListener(e.Ref)
	case trace.StepUnlisten:
		r.leave(&r.listenerStays[e.Ref])
	default:
	}
}

func (r *teller) addBlock(block *trace.Block) {
	r.replay.Blocks = append(r.replay.Blocks, Block{unquoted(r.blocker(block)), r.stepID(), block.StartMs, block.EndMs})
}

func (r *teller) addListener(id int32) {
	listener := r.trace.Listeners[id-1]
	stay := Stay{Place: placeHost, Name: listener.Target, Detail: listener.Event + " listener"}
	switch crowd := r.crowds[id-1]; {
	case crowd == 0:
		return
	case crowd > 1:
		stay.Detail = words.Count(crowd, "listener")
	}
	r.enter(&r.listenerStays[id], stay)
}

func (r *teller) startJob(id trace.JobID) {
	r.leave(&r.jobStays[id])
	r.replay.Jobs[id-1].Started = r.stepID()
	r.running = append(r.running, id)
	r.now.Job = id
	// Ticks and microtasks belong to the phase of the task before them.
	if job := r.trace.Job(id); job.Queue == trace.QueueTask {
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
	r.now.Job = 0
	if len(r.running) > 0 {
		r.now.Job = r.running[len(r.running)-1]
	} else {
		r.calls = nil
	}
}

// forget adds the step from which on nothing is known of the stack and the queues.
func (r *teller) forget(omitted *trace.Omitted) {
	for _, id := range r.running {
		r.replay.Jobs[id-1].Ended = r.stepID()
	}
	r.endStays()
	r.now = Step{Kind: stepOmitted, AtMs: max(omitted.FromMs, r.now.AtMs)}
	r.emit("The run goes on, but is too long to record: from here on, only its output is known.")
}

// finish adds the last step. What is still waiting stays to be seen there.
func (r *teller) finish() {
	if omitted := r.trace.Omitted; omitted != nil {
		r.forget(omitted)
	}
	r.now.Kind, r.now.AtMs = stepEnd, max(r.trace.EndMs, r.now.AtMs)
	if limit := r.trace.Limit; r.now.Frame == 0 && limit != nil {
		r.now.Site = r.siteAt(limit.Position)
	}
	r.emit(r.sayEnd())
	r.endStays()
	r.sortStays()
}

// stepOf gives the step that shows one of the trace's. For one that was left out, that is the last.
func (r *teller) stepOf(id trace.StepID) int {
	if id < 1 || int(id) >= len(r.told) || r.told[id] == 0 {
		return len(r.replay.Steps)
	}
	return r.told[id]
}
