package build

import (
	"cmp"
	"maps"
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// The labels with which the engine calls Loop.Block for loops. Any other label is a blocking call's.
const (
	BusyWait  = string(trace.BlockBusyWait)
	HeavyLoop = string(trace.BlockLoop)
)

const (
	// maxBlocksSearched bounds the search for what held a job.
	maxBlocksSearched = 64
	maxNeverRan       = 10
)

type jobs struct {
	// ids maps the loop's IDs to those of the trace.
	ids     []trace.JobID
	running []runningJob
	// waiting has the site of each job that has neither started nor been cancelled.
	waiting map[*eventloop.Job]int32
}

type runningJob struct {
	id    trace.JobID
	site  int32
	phase trace.Phase
}

// runningJob is the innermost job that is running, or the zero one.
func (j *jobs) runningJob() runningJob {
	if len(j.running) == 0 {
		return runningJob{}
	}
	return j.running[len(j.running)-1]
}

func siteOf(job *eventloop.Job) int32 {
	site, _ := job.Site.(int32)
	return site
}

func queueOf(kind eventloop.Kind) trace.Queue {
	switch kind {
	case eventloop.Tick:
		return trace.QueueTick
	case eventloop.Microtask:
		return trace.QueueMicrotask
	}
	return trace.QueueTask
}

func (j *jobs) knownID(loopID int) trace.JobID {
	if loopID < len(j.ids) {
		return j.ids[loopID]
	}
	return 0
}

// jobID gives a job's ID in the trace, entering it if it is new. It is 0 for one that was left out.
func (r *Recorder[V]) jobID(job *eventloop.Job) trace.JobID {
	if id := r.knownID(job.ID); id != 0 || !r.Recording() {
		return id
	}
	entry := trace.Job{
		Queue: queueOf(job.Kind), Phase: job.Kind, Label: job.Label, State: trace.JobRegistered,
		Site: r.siteID(siteOf(job)), Parent: r.knownID(job.Parent), RegisteredMs: job.AddedAt, ReadyMs: job.ReadyAt,
	}
	if r.options.Previewer != nil {
		entry.Name = r.options.Previewer.NameOf(job.Callback)
	}
	r.addOrigin(&entry, job)
	r.trace.Jobs = append(roomy(r.trace.Jobs), entry)
	for len(r.ids) <= job.ID {
		r.ids = append(r.ids, 0)
	}
	r.ids[job.ID] = trace.JobID(len(r.trace.Jobs))
	return r.ids[job.ID]
}

// addOrigin says which request and which calls a new job comes from.
func (r *Recorder[V]) addOrigin(entry *trace.Job, job *eventloop.Job) {
	parent := r.trace.Job(entry.Parent)
	switch {
	case job.Kind == eventloop.UserInput:
		entry.Request = trace.JobID(len(r.trace.Jobs) + 1)
	case parent != nil:
		entry.Request = parent.Request
	}
	switch {
	case r.top() != nil && entry.Queue == trace.QueueTask:
		entry.Callers, entry.Scope = r.callers(), r.scope()
	case r.top() == nil && parent != nil && parent.Site == entry.Site: // the host goes on with the same operation
		entry.Callers, entry.Scope = parent.Callers, parent.Scope
	}
}

// advance moves a job to a state, with a step. It gives the job's entry, or nil if that was left out.
func (r *Recorder[V]) advance(job *eventloop.Job, kind trace.StepKind, state trace.JobState) *trace.Job {
	id := r.jobID(job)
	r.showCall()
	r.step(kind, cmp.Or(r.CurrentSite(), siteOf(job)), int32(id))
	entry := r.trace.Job(id)
	if entry != nil {
		entry.State = state
	}
	return entry
}

// Added implements eventloop.Observer.
func (r *Recorder[V]) Added(job *eventloop.Job) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.waiting[job] = siteOf(job)
	if !r.Recording() {
		r.omitted().Jobs++
	}
	if queueOf(job.Kind) == trace.QueueTask {
		r.advance(job, trace.StepRegister, trace.JobRegistered)
	}
}

// Ready implements eventloop.Observer.
func (r *Recorder[V]) Ready(job *eventloop.Job) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.advance(job, trace.StepQueue, trace.JobQueued)
}

// Cancelled implements eventloop.Observer.
func (r *Recorder[V]) Cancelled(job *eventloop.Job) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.waiting, job)
	if entry := r.advance(job, trace.StepCancel, trace.JobCancelled); entry != nil {
		entry.EndMs = r.nowMs
	}
}

// Started implements eventloop.Observer.
func (r *Recorder[V]) Started(job *eventloop.Job) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.waiting, job)
	r.loose = 0
	if entry := r.advance(job, trace.StepRun, trace.JobRan); entry != nil {
		entry.StartMs, entry.HeldBy = r.nowMs, r.longestBlockSince(entry.ReadyMs)
		// The loop's own turns take fractions of a millisecond, which are no wait worth telling of.
		if waited := r.nowMs - entry.ReadyMs; waited >= 1 || entry.HeldBy != 0 {
			entry.WaitedMs = waited
		}
	}
	r.running = append(r.running, runningJob{r.knownID(job.ID), siteOf(job), job.Kind})
}

// Ended implements eventloop.Observer.
func (r *Recorder[V]) Ended(job *eventloop.Job) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	id := r.knownID(job.ID)
	r.loose = 0
	r.step(trace.StepDone, 0, int32(id))
	if entry := r.trace.Job(id); entry != nil {
		entry.EndMs = r.nowMs
	}
	r.running = r.running[:len(r.running)-1]
}

func (r *Recorder[V]) longestBlockSince(ms float64) (longest trace.BlockID) {
	blocks, longestMs := r.trace.Blocks, 0.0
	for i := len(blocks) - 1; i >= max(0, len(blocks)-maxBlocksSearched) && blocks[i].EndMs > ms; i-- {
		if held := blocks[i].EndMs - max(ms, blocks[i].StartMs); held > longestMs {
			longest, longestMs = trace.BlockID(i+1), held
		}
	}
	return longest
}

// Blocked implements eventloop.Observer. A loop is charged bit by bit, and gets one block.
func (r *Recorder[V]) Blocked(label string, ms float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	since := r.nowMs
	r.nowMs = r.options.Now()
	if !r.Recording() {
		return
	}
	block := trace.Block{Kind: trace.BlockCall, Site: r.siteID(r.place()), StartMs: max(since, r.nowMs-ms), EndMs: r.nowMs}
	block.Job = r.runningJob().id
	if label == BusyWait || label == HeavyLoop {
		block.Kind = trace.BlockKind(label)
		last := r.trace.Block(trace.BlockID(len(r.trace.Blocks)))
		if last != nil && last.Site == block.Site && last.Job == block.Job && last.EndMs == since {
			last.EndMs = block.EndMs
			return
		}
	}
	block.Callers = r.callers()
	r.trace.Blocks = append(r.trace.Blocks, block)
	first := len(r.trace.Steps)
	r.event(trace.StepBlock, int32(len(r.trace.Blocks)))
	for i := first; i < len(r.trace.Steps); i++ {
		r.trace.Steps[i].AtMs = block.StartMs
	}
}

// Raced implements eventloop.Observer.
func (r *Recorder[V]) Raced(race eventloop.Race) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.Recording() {
		return
	}
	taken := race.Jobs[race.Taken]
	entry := trace.Race{AtMs: r.options.Now(), Taken: r.jobID(taken)}
	for _, other := range race.Jobs {
		if other == taken {
			continue
		}
		if entry.Reason == "" {
			entry.Reason = race.Reason(taken, other)
		}
		entry.Others = append(entry.Others, r.jobID(other))
	}
	r.trace.Races = append(r.trace.Races, entry)
	r.step(trace.StepRace, siteOf(taken), int32(len(r.trace.Races)))
}

// Whereabouts is where a program is, and what waits for it.
type Whereabouts struct {
	Position syntax.Position
	AtMs     float64
	// Waiting counts the callbacks that have not run, and NeverRan lists the first of them, each place once.
	Waiting  int
	NeverRan []trace.Pending
}

// Whereabouts lists what waits only if that is at most `listUpTo` jobs, since it has to sort them.
func (r *Recorder[V]) Whereabouts(listUpTo int) Whereabouts {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	where := Whereabouts{Position: r.position(cmp.Or(r.place(), r.lastSite)), AtMs: r.nowMs, Waiting: len(r.waiting)}
	if len(r.waiting) > listUpTo {
		return where
	}
	waiting := slices.SortedFunc(maps.Keys(r.waiting), func(a, b *eventloop.Job) int { return a.ID - b.ID })
	for _, job := range waiting {
		pending := trace.Pending{Position: r.position(r.waiting[job]), Label: job.Label}
		if len(where.NeverRan) < maxNeverRan && !slices.Contains(where.NeverRan, pending) {
			where.NeverRan = append(where.NeverRan, pending)
		}
	}
	return where
}
