package build

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// Leftovers are what only the engine knows of the end of a run.
type Leftovers struct {
	// Stuck are the async functions that still waited when the process ran out of work.
	Stuck []diagnose.NeverResumed
	// IsHeld says that a server or a port was left, which keeps a process alive.
	IsHeld bool
	// Exit is where the program called process.exit.
	Exit syntax.Position
}

// Findings diagnoses a whole trace, as far as its steps go.
func Findings(t *trace.Trace, leftovers Leftovers) []trace.Finding {
	e := examiner{Trace: t, code: t.Code()}
	e.findStalls()
	e.findSeries()
	for _, stuck := range leftovers.Stuck {
		// A generator that nobody asks for more is no fault.
		if _, text := e.code.Around(stuck.At.Position); !strings.HasPrefix(text, "yield") {
			e.diagnosis.NeverResumed(stuck)
		}
	}
	switch {
	case t.Host != syntax.Node: // a page lives on anyway
	case t.End == trace.EndExit:
		e.findDropped(leftovers.Exit)
	case leftovers.IsHeld:
		e.findHolders()
	case t.End == trace.EndDone || t.Limit != nil && t.Limit.Kind == trace.LimitRepeat:
		e.findIdleTimer()
	}
	return e.diagnosis.Findings(t.Sources)
}

type examiner struct {
	*trace.Trace
	code      trace.Code
	diagnosis diagnose.Diagnosis
}

// turn is a task with the ticks and microtasks that follow it: nothing else can come between them.
type turn struct {
	task  trace.JobID
	steps []trace.Step
}

func (e *examiner) turns() (turns []turn) {
	start, running := 0, 0
	for i, step := range e.Steps {
		switch step.Kind {
		case trace.StepRun:
			if id := trace.JobID(step.Ref); running == 0 && e.Job(id).Queue == trace.QueueTask {
				turns, start = append(turns, turn{task: id}), i
			}
			running++
		case trace.StepDone:
			running--
		default:
		}
		// What becomes ready between two turns belongs to neither.
		if len(turns) > 0 && (running > 0 || step.Kind == trace.StepDone) {
			turns[len(turns)-1].steps = e.Steps[start : i+1]
		}
	}
	return turns
}

func (e *examiner) findStalls() {
	if len(e.Blocks) == 0 {
		return
	}
	held := map[trace.BlockID][]*trace.Job{}
	for i, job := range e.Jobs {
		if job.HeldBy != 0 && job.Queue == trace.QueueTask {
			held[job.HeldBy] = append(held[job.HeldBy], &e.Jobs[i])
		}
	}
	turns := e.turns()
	for i := 1; i < len(turns); i++ { // the first is the start-up
		stall, bySite := diagnose.Stall{}, map[trace.SiteID]float64{}
		for _, step := range turns[i].steps {
			id := trace.BlockID(step.Ref)
			if step.Kind != trace.StepBlock || e.isStartUp(e.Job(e.Block(id).Job)) {
				continue
			}
			block := e.Block(id)
			stall.Ms += block.EndMs - block.StartMs
			if bySite[block.Site] += block.EndMs - block.StartMs; bySite[block.Site] > stall.AtMs {
				stall.Block, stall.AtMs = id, bySite[block.Site]
			}
			for _, job := range held[id] {
				if job.Request != 0 && job.Request == e.Job(block.Job).Request {
					continue
				}
				stall.Waiters = append(stall.Waiters, diagnose.Waiter{Position: e.Site(job.Site).Position, Task: e.taskName(job), Ms: job.WaitedMs})
			}
		}
		if stall.Ms <= diagnose.DefaultStallMs || e.Block(stall.Block).Site == 0 {
			continue
		}
		block := e.Block(stall.Block)
		stall.Task, stall.At = e.taskName(e.Job(block.Job)), e.Site(block.Site).Position
		stall.Endless = i == len(turns)-1 && e.Omitted == nil && e.Limit != nil && e.Limit.Kind == trace.LimitTime
		if block.Kind == trace.BlockCall {
			stall.Inside = e.Site(block.Site).Name
		}
		stall.Callers = e.frames(block.Callers)
		slices.SortStableFunc(stall.Waiters, func(a, b diagnose.Waiter) int { return cmp.Compare(b.Ms, a.Ms) })
		e.diagnosis.Stall(stall)
	}
}

// isStartUp reports whether a job runs a file's top level: a page's later script, or a module after its await.
// The code of an onclick attribute is a top level too.
func (e *examiner) isStartUp(job *trace.Job) bool {
	return job == nil || job.Request == 0 && e.Site(job.Callback).Name == trace.TopLevel
}

func (e *examiner) taskName(job *trace.Job) string {
	if request := e.Job(job.Request); request != nil {
		return request.Label
	}
	if name := e.Site(job.Callback).Name; name != "" && name != trace.TopLevel {
		return name
	}
	return "the " + job.Label + " callback"
}

// findDropped counts only I/O as lost. A timer that is still set is most often the very reason to call process.exit.
func (e *examiner) findDropped(at syntax.Position) {
	if e.Omitted != nil || at.Line == 0 {
		return
	}
	var fact diagnose.DroppedAtExit
	for _, job := range e.Jobs {
		lost := trace.Pending{Position: e.Site(job.Site).Position, Label: job.Label}
		isPending := job.State == trace.JobRegistered || job.State == trace.JobQueued
		if isPending && job.Phase == eventloop.IO && job.Site != 0 && !slices.Contains(fact.Lost, lost) {
			fact.Lost = append(fact.Lost, lost)
		}
	}
	fact.At = at
	e.diagnosis.DroppedAtExit(fact)
}

// findHolders names the servers and ports that were left open. A trace ends at once where a process would wait for ever.
func (e *examiner) findHolders() {
	for _, listener := range e.Listeners {
		if !listener.Waiting || listener.Site == 0 {
			continue
		}
		fact := diagnose.KeptAlive{At: e.Site(listener.Site).Position, Holder: diagnose.Port, Endless: true}
		if listener.Request != "" {
			fact.Holder = diagnose.Server
		} else if listener.Event != "message" {
			continue
		}
		e.diagnosis.KeptAlive(fact)
	}
}

// findIdleTimer looks for a timer that outlasts all work, as the timeout of a Promise.race does when it is not cleared.
func (e *examiner) findIdleTimer() {
	turns := e.turns()
	for len(turns) > 0 && e.Job(turns[len(turns)-1].task).Phase == eventloop.Exit {
		turns = turns[:len(turns)-1]
	}
	isEndless := e.End == trace.EndLimit
	if isEndless && len(turns) > 0 {
		turns = turns[:len(turns)-1] // it was cut short
	} else if e.Omitted != nil {
		return
	}
	idle := len(turns)
	for idle > 1 && e.isIdle(turns[idle-1]) {
		idle--
	}
	if idle == len(turns) {
		return
	}
	work := turns[idle-1].steps
	doneMs := work[len(work)-1].AtMs
	if isEndless && len(e.Output) > 0 {
		doneMs = max(doneMs, e.Output[len(e.Output)-1].AtMs)
	}
	timer := e.Job(turns[len(turns)-1].task)
	fact := diagnose.KeptAlive{At: e.Site(timer.Site).Position, Holder: diagnose.Timeout, Ms: timer.StartMs - doneMs}
	if isEndless {
		fact.Holder, fact.Ms, fact.Stopped = diagnose.Interval, e.EndMs-doneMs, true
	}
	if timer.Site != 0 && (!isEndless || doneMs <= timer.StartMs) {
		fact.Callers = e.frames(timer.Callers)
		e.diagnosis.KeptAlive(fact)
	}
}

func (e *examiner) frames(callers []trace.SiteID) (frames []diagnose.Frame) {
	for _, caller := range callers {
		frames = append(frames, diagnose.Frame{Position: e.Site(caller).Position})
	}
	return frames
}

// isIdle reports whether a turn is a timer's that led to nothing: no output, no new task, and no code that waited for it.
func (e *examiner) isIdle(t turn) bool {
	timer := e.Job(t.task)
	return timer.Phase == eventloop.Timer && !slices.ContainsFunc(t.steps[1:], func(step trace.Step) bool {
		switch step.Kind {
		case trace.StepRun:
			return e.Job(trace.JobID(step.Ref)).Callback != 0
		case trace.StepRegister:
			return e.Job(trace.JobID(step.Ref)).Site != timer.Site // an interval's next round is no new task
		default:
			return slices.Contains(signsOfWork, step.Kind)
		}
	})
}

var signsOfWork = []trace.StepKind{trace.StepOutput, trace.StepBlock, trace.StepNote, trace.StepError, trace.StepCancel, trace.StepUnlisten}
