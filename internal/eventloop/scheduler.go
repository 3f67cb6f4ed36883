package eventloop

import (
	"math"
	"slices"
)

const (
	// FrameInterval is the usual time between two frames, in milliseconds.
	FrameInterval = 16
	// parserPatience is how long a task may take before Chromium's parser lets others go first.
	parserPatience = 10
	// nearestRivals is how many lanes of each kind a run without a Chooser looks at.
	nearestRivals = 7
)

// scheduler holds the tasks, and decides which is next. It never runs one, so it needs no engine.
type scheduler struct {
	browser  bool
	chooser  Chooser
	observer Observer
	clock    clock
	wrote    bool

	// Context follows the program from where a job is added to where it runs, as AsyncLocalStorage needs.
	Context any

	lastID  int
	current *Job
	// task is the last task that started.
	task   *Job
	taskAt float64
	// handles has every task that is pending or running.
	handles map[int]*Job
	// refs counts the pending tasks that keep Node alive, and holds the other things that do.
	refs, holds int
	arrivals    arrivals

	timers lanes
	// tasks become ready within a known range. The jobs in anytime do not.
	tasks, anytime      lanes
	immediates, closing queue
	// batch is the rest of a check phase, a close phase or a frame.
	batch queue
	// resumed is the task that Node goes straight on with after a throw.
	resumed *Job
	nodeState
	// options is reused from step to step.
	options []*Job
}

func (s *scheduler) newJob(work Work) *Job {
	s.lastID++
	job := &Job{
		ID: s.lastID, Handle: s.lastID, Kind: work.Kind, Label: work.Label, Callback: work.Callback,
		Repeats: work.Repeats, askedZero: work.AskedZero,
		AddedAt: s.clock.usual, ReadyAt: s.clock.usual, run: work.Run, context: s.Context,
	}
	if s.current != nil {
		job.Parent = s.current.ID
	}
	return job
}

// place puts a task where it waits.
func (s *scheduler) place(job *Job, work Work) {
	job.schedule = &schedule{requested: work.Delay, started: float64(job.ID), nextPoll: work.NextPoll || job.Kind != Task}
	job.Delay = work.Delay.Usual
	job.ReadyAt += job.Delay
	s.handles[job.Handle] = job
	s.refs++
	key := laneKey{source: work.Source}
	switch job.Kind {
	case Timer:
		s.startTimer(job)
		s.listTimer(job)
	case Task, UserInput:
		job.schedule.due = s.clock.hold(work.Delay)
		job.schedule.urgent = work.Prioritized || work.Urgent && s.clock.usual-s.taskAt < parserPatience
		s.tasks.add(key, job)
	case Immediate:
		s.immediates.push(job)
	case Close:
		s.closing.push(job)
	case Frame, Idle:
		job.ReadyAt = (math.Floor(job.AddedAt/FrameInterval) + 1) * FrameInterval
		if job.Kind == Idle {
			job.ReadyAt++
		} else if s.task != nil && s.task.Kind == UserInput {
			// Chromium draws straight after input.
			job.ReadyAt, job.schedule.urgent = job.AddedAt, true
		}
		s.anytime.add(laneKey{source: job.Kind.String()}, job)
	default:
		job.schedule.firstTurn = s.turn + work.Turns - 1
		if work.Source == "" {
			key.alone = job.ID
		}
		s.anytime.add(key, job)
	}
}

// begin takes a job that is about to run out of its queue.
func (s *scheduler) begin(job *Job) {
	if job.schedule != nil {
		s.markReady(job)
	}
	s.withdraw(job, running)
}

// finish forgets a job that has run, and schedules an interval's next round unless it was cleared meanwhile.
func (s *scheduler) finish(job, next *Job) {
	job.state, job.run = finished, nil
	if job.schedule == nil {
		return
	}
	_, live := s.handles[job.Handle]
	delete(s.handles, job.Handle)
	switch {
	case next == nil:
	case !live:
		s.clock.release(next.schedule.due)
	default:
		s.lastID++
		next.ID, next.Parent, next.Round, next.state = s.lastID, job.ID, job.Round+1, waiting
		next.unrefed = job.unrefed
		if !next.unrefed {
			s.refs++
		}
		s.handles[next.Handle] = next
		s.listTimer(next)
		s.announce(next)
	}
}

func (s *scheduler) withdraw(job *Job, state jobState) {
	job.state = state
	if job.schedule == nil {
		return
	}
	if !job.unrefed {
		s.refs--
	}
	if due := job.schedule.due; due.after != nil {
		s.clock.release(due)
	}
	if lane := job.schedule.lane; lane != nil {
		s.lanesOf(job).update(lane)
	}
}

func (s *scheduler) lanesOf(job *Job) *lanes {
	switch job.Kind {
	case Timer:
		return &s.timers
	case Task, UserInput:
		return &s.tasks
	}
	return &s.anytime
}

// Job returns the task with the given handle while it is pending or running, and otherwise nil.
func (s *scheduler) Job(handle int) *Job { return s.handles[handle] }

// Cancel removes a pending task, or stops an interval. It ignores any other handle.
func (s *scheduler) Cancel(handle int) {
	job := s.handles[handle]
	delete(s.handles, handle)
	if job != nil && job.state < running {
		if job.Kind == Timer && !s.browser {
			s.keepPlace(job)
		}
		s.withdraw(job, finished)
		job.run = nil
		s.observer.Cancelled(job)
	}
}

// SetRef says whether a task keeps Node alive.
func (s *scheduler) SetRef(handle int, ref bool) {
	job := s.handles[handle]
	if job == nil || job.unrefed != ref {
		return
	}
	job.unrefed = !ref
	switch {
	case job.state >= running:
	case ref:
		s.refs++
	default:
		s.refs--
	}
}

// Hold adds to, or with a negative number takes from, the things that keep Node alive without being jobs, such as a
// listening server.
func (s *scheduler) Hold(change int) { s.holds += change }

// next returns the next task, having moved the clock to its start, or nil if there is none.
func (s *scheduler) next() *Job {
	job := s.resumed
	if s.resumed = nil; job == nil {
		job = s.batch.head()
	}
	switch {
	case job != nil:
	case s.browser:
		job = s.nextInBrowser()
	default:
		job = s.nextInNode()
	}
	if job != nil {
		s.task, s.taskAt = job, s.clock.usual
	}
	return job
}

// rivals returns how many lanes of each kind to look at.
func (s *scheduler) rivals() int {
	if s.chooser == nil {
		return nearestRivals
	}
	return math.MaxInt
}

// earliest keeps those of jobs that no other is certain to be ready before.
func (s *scheduler) earliest(jobs []*Job) []*Job {
	if len(jobs) < 2 {
		return jobs
	}
	slices.SortFunc(jobs, byReadiness)
	kept := jobs[:1]
	for _, job := range jobs[1:] {
		beaten := func(other *Job) bool { return !s.mayOvertake(job, other) }
		if !slices.ContainsFunc(kept, beaten) {
			kept = append(kept, job)
		}
	}
	return kept
}

func (s *scheduler) mayBeDue(job *Job, slot int) bool {
	return s.clock.mayPrecede(job.schedule.due, s.clock.at(slot))
}

func (s *scheduler) surelyDue(job *Job, slot int) bool {
	return !s.clock.mayPrecede(s.clock.at(slot), job.schedule.due)
}

// waitFor moves the clock to the start of a task.
func (s *scheduler) waitFor(job *Job) {
	s.clock.advance(Range{Max: stepSlack})
	until := job.ReadyAt
	if due := job.schedule.due; due.after != nil {
		s.clock.sleepUntil(due)
	} else if alarm := s.alarm(); alarm != nil {
		s.clock.sleepAtMost(alarm.schedule.due)
		if job.Kind != Frame { // two frames never share a time
			until = min(until, alarm.ReadyAt)
		}
	} else {
		s.clock.advance(Range{Max: Forever})
	}
	s.clock.usual = max(s.clock.usual, until)
	job.ReadyAt = min(job.ReadyAt, s.clock.usual)
	s.markReady(job)
	s.noteArrivals()
}

// alarm returns the job with a due time that usually comes first, or nil. The loop sleeps no longer than that.
func (s *scheduler) alarm() *Job {
	var buffer [2]*Job
	heads := s.tasks.heads(s.timers.heads(buffer[:0], 1), 1)
	if len(heads) == 0 {
		return nil
	}
	return slices.MinFunc(heads, byReadiness)
}
