package realm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// jobs is what a run keeps about the event loop's jobs. The realm is the loop's Observer.
type jobs struct {
	eventloop.Unobserved
	infos []jobInfo // by ID
	task  *Task

	// turn counts the tasks so far, and inFrame says that the last is an animation frame.
	turn    int
	inFrame bool

	inputsHandled, interruptions, outputs int

	hasWritten, hasUnknownDelay bool
	// slack is how much later than usual the present may be, and blocked the time certainly spent blocking.
	slack, blocked float64
	// lastBlock is the last place that held the thread, and lastStall the last that did so for an unknown time.
	lastBlock, lastStall Site
	// adopting says that the job about to be added resolves a promise with another.
	adopting bool
	// taskIsDoubtful is of the last task, and so covers what the loop itself adds after it.
	taskIsDoubtful bool
	// timersAreDoubtful says that unknown code may clear any of a page's timers.
	timersAreDoubtful bool
}

type jobInfo struct {
	job *eventloop.Job
	// doubtful says that the job, or one that led to it, may be cancelled by unknown code.
	doubtful bool
	adopts   bool
	// pinned says that it is a timer which aims at a moment on the clock.
	pinned bool
	// tasks and microtasks count the jobs in the chain that led to it; the second, since the last task.
	tasks, microtasks int
	// lineage is a hash of the job's rank among the children of its parent, of theirs, and so on.
	lineage, children int
}

// timerHandle is the internal state of Node's Timeout and Immediate objects.
type timerHandle int

// An interval is taken to be endless after longestInterval rounds. Other chains of jobs may be as
// long as a loop, given the instructions that a task or a microtask counts as.
const (
	longestInterval             = 120
	taskWeight, microtaskWeight = 150, 10
)

func jobSite(job *eventloop.Job) Site {
	site, _ := job.Site.(Site)
	return site
}

func (r *realm) infoAt(id int) *jobInfo {
	for len(r.infos) <= id {
		r.infos = append(r.infos, jobInfo{})
	}
	return &r.infos[id]
}

func (r *realm) infoOf(job *eventloop.Job) *jobInfo {
	if job == nil {
		return r.infoAt(0)
	}
	return r.infoAt(job.ID)
}

func isMicrotask(job *eventloop.Job) bool {
	return job.Kind == eventloop.Tick || job.Kind == eventloop.Microtask
}

// Added implements eventloop.Observer.
func (r *realm) Added(job *eventloop.Job) {
	r.m.Steps += 20
	r.infoAt(job.Parent).children++
	info := *r.infoAt(job.Parent)
	info.job, info.lineage, info.children = job, info.lineage*1_000_003+info.children, 0
	if info.microtasks++; !isMicrotask(job) {
		info.tasks, info.microtasks = info.tasks+1, 0
	}
	info.doubtful = info.doubtful || r.taskIsDoubtful
	info.adopts, info.pinned, r.adopting = r.adopting, false, false
	*r.infoOf(job) = info
	r.hasUnknownDelay = r.hasUnknownDelay || job.Kind == eventloop.Timer && !job.HasExactDelay()
	if r.timersAreDoubtful {
		r.doubtTimer(job)
	}
}

var cancellable = []eventloop.Kind{eventloop.Timer, eventloop.Immediate, eventloop.Frame, eventloop.Idle}

// doubtTimer lets unknown code cancel a job. Its callback escapes, which covers its effects either way.
func (r *realm) doubtTimer(job *eventloop.Job) {
	if job != nil && slices.Contains(cancellable, job.Kind) {
		r.infoOf(job).doubtful = true
		r.m.Escape(job.Callback)
	}
}

func (r *realm) doubtTimers() {
	if !r.timersAreDoubtful {
		r.timersAreDoubtful = true
		r.doubtPendingTimers()
	}
}

func (r *realm) doubtPendingTimers() {
	pending := r.loop.Pending()
	r.m.Steps += len(pending)
	for _, job := range append(pending, r.loop.Current()) {
		r.doubtTimer(job)
	}
}

// Started implements eventloop.Observer.
func (r *realm) Started(job *eventloop.Job) {
	r.m.BeginJob()
	r.task = nil
	info := r.infoOf(job)
	// What has one of the program's functions may well keep the process alive.
	info.doubtful = info.doubtful || job.Kind == eventloop.Exit && r.lostFunction
	if job.Kind == eventloop.UserInput {
		r.inputsHandled++
	}
	if !isMicrotask(job) {
		r.taskIsDoubtful = info.doubtful
		r.turn, r.inFrame = r.turn+1, job.Kind == eventloop.Frame
		_, _, tasks := r.loop.Queued()
		r.m.Spend(100 + 4*tasks)
		r.slack += r.lateness(job)
	}
	isHalfSpent := 2*r.m.Steps > r.m.StepLimit
	if info.microtasks > longestInterval && (isHalfSpent || info.microtasks > r.LongLoop/microtaskWeight) {
		r.cutEndless(job, "repeats without letting any task run")
	}
	isLong := info.tasks > max(r.LongLoop/taskWeight, longestInterval/2) || job.Repeats && info.tasks > longestInterval
	if !isLong || isMicrotask(job) {
		return
	}
	if slices.ContainsFunc(r.loop.Pending(), r.mayEndChain) {
		info.tasks /= 2
	} else if job.Kind == eventloop.Timer {
		r.cutEndless(job, fmt.Sprintf("repeats every %v ms", job.Delay))
	} else {
		r.cutEndless(job, "repeats")
	}
}

// lateness is how much later than usual a task may start.
func (r *realm) lateness(job *eventloop.Job) float64 {
	const hop = 2
	switch {
	case job.Kind == eventloop.Script:
		return 0
	case job.Kind == eventloop.Immediate, job.Kind == eventloop.Timer && job.HasExactDelay():
		return hop
	case r.infoOf(job).pinned:
		return hop + eventloop.SlowCall
	}
	return eventloop.Forever
}

// mayEndChain reports whether a job is a one-off that has waited for most of a long chain, and may stop it.
func (r *realm) mayEndChain(job *eventloop.Job) bool {
	return !job.Repeats && job.KeepsAlive() && r.infoOf(job).tasks <= 2
}

func (r *realm) cutEndless(job *eventloop.Job, how string) {
	r.Repeats = how
	r.gap(Gap{
		Site: jobSite(job), Cause: "repeats", Hides: true, Ends: true,
		Message: "this " + how + ", and was not followed further",
	})
	r.m.Stop(errCut)
}

// Ended implements eventloop.Observer.
func (r *realm) Ended(*eventloop.Job) {
	r.m.ReportReached()
	r.offerSettlements()
	r.task = nil
}

// Raced implements eventloop.Observer.
func (r *realm) Raced(race eventloop.Race) {
	if !r.departs() || race.Taken == 0 {
		return
	}
	usual, other := race.Jobs[0], race.Jobs[race.Taken]
	r.Race = &Race{
		Usual: r.originOf(usual), Other: r.originOf(other), Reason: race.Reason(usual, other),
		HasUsual: usual.Kind != eventloop.IO && other.Kind != eventloop.IO,
	}
	for _, job := range []*eventloop.Job{usual, other} {
		if job.Kind == eventloop.Task && jobSite(job).File == nil {
			r.Race.Reason = strings.Replace(r.Race.Reason, job.Describe(), "the loading of the page", 1)
		}
	}
	if r.lastStall.File != nil && usual.Kind == eventloop.Timer && other.Kind == eventloop.Timer {
		r.Race.HasUsual = false
		r.Race.Reason = fmt.Sprintf("%s and %s race: how long line %d holds the thread is not known",
			usual.Describe(), other.Describe(), r.lastStall.Line())
	}
}

// originOf gives the place that scheduled a job, or else the start of the file.
func (r *realm) originOf(job *eventloop.Job) Site { return cmp.Or(jobSite(job), Site{File: r.File}) }
