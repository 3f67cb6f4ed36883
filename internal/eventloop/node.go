package eventloop

import (
	"cmp"
	"slices"
)

const (
	// startUpSlack may pass between the main script and Node's first look at the timers.
	startUpSlack = 4
	// turnsPerMs is how many turns with immediates usually fit in a millisecond. So a chain of them lets timers come due.
	turnsPerMs = 64
)

// startUp lets the time pass that precedes Node's first turn. Usually that makes a 1 ms timer due.
func (s *scheduler) startUp() {
	cost := Range{Max: startUpSlack}
	if s.timers.Len() > 0 {
		if first := s.timers.heap[0].first; first.Delay == 1 {
			cost.Usual = max(0, first.ReadyAt-s.clock.usual)
		}
	}
	s.clock.advance(cost)
}

func (s *scheduler) endTurn() {
	cost := Range{Min: 0.001, Max: 2 * stepSlack}
	if s.turn++; s.turn%turnsPerMs == 0 {
		cost.Usual = 1
	}
	s.clock.advance(cost)
	s.noteArrivals()
}

// phase is where in a turn of Node's loop the last task ran. A turn is timers, poll, check and close.
type phase uint8

const (
	beforeTurns phase = iota
	timersPhase
	pollPhase
	checkPhase
	closePhase
)

// nodeState is what is known of the turn that Node is in. The loop does not step through phases in which nothing runs,
// so two tasks in a row may or may not belong to one turn.
type nodeState struct {
	phase phase
	// turn counts check phases.
	turn int
	// Jobs up to surelyOlder were added before this phase began, and those up to maybeOlder may have been.
	surelyOlder, maybeOlder int
	// restedAt is the last job that was added before the loop could last turn freely, with no immediate waiting.
	restedAt int
	// passAt is the usual time at which the timers phase began.
	passAt float64
	// stale has the cleared timers whose lists still stand in their places.
	stale []*Job
}

// alive reports whether Node has a reason to go on. With only a server left, unreferenced intervals alone are none.
func (s *scheduler) alive() bool {
	if s.refs > 0 || s.holds <= 0 {
		return s.refs > 0
	}
	for _, job := range s.handles {
		if !job.Repeats {
			return true
		}
	}
	return false
}

func (s *scheduler) nextInNode() *Job {
	if s.phase == checkPhase && s.closing.head() != nil {
		return s.startBatch(closePhase, &s.closing)
	}
	if !s.alive() {
		return s.lastTimer()
	}
	options := s.nodeOptions()
	slices.SortFunc(options, func(a, b *Job) int {
		return cmp.Or(s.usualRank(a)-s.usualRank(b), byReadiness(s.usualPlace(a), s.usualPlace(b)))
	})
	job := s.choose(options)
	defer s.noticeStaleLists(job)
	hurried := s.turnEnder() != nil
	if !hurried {
		s.restedAt = s.lastID
	}
	switch job.Kind {
	case Immediate, Close:
		s.endTurn()
		if job.Kind == Close {
			return s.startBatch(closePhase, &s.closing)
		}
		return s.startBatch(checkPhase, &s.immediates)
	case Timer:
		s.enterTimers(job, hurried)
	default:
		s.enterPoll(job, hurried)
	}
	return job
}

// lastTimer returns an unreferenced timer that is due in the timers phase with which the last turn ends, or nil.
func (s *scheduler) lastTimer() *Job {
	if s.phase == beforeTurns || s.timers.Len() == 0 {
		return nil
	}
	job := s.timers.heap[0].first
	if s.usualRank(job) > dueTimerRank {
		return nil
	}
	s.enterTimers(job, true)
	return job
}

func (s *scheduler) startBatch(next phase, from *queue) *Job {
	s.phase = next
	s.batch, *from = *from, queue{}
	return s.batch.head()
}

// turnEnder returns the job that keeps the loop from sleeping and runs at the end of this turn, or nil.
func (s *scheduler) turnEnder() *Job { return cmp.Or(s.immediates.head(), s.closing.head()) }

// timersSlot returns the moment against which Node compares due times next.
func (s *scheduler) timersSlot() int {
	if s.phase == timersPhase {
		return passSlot
	}
	return nowSlot
}

// nodeOptions returns every job that a real run could start next.
func (s *scheduler) nodeOptions() []*Job {
	if sibling := s.sibling(); sibling != nil && s.surelyDue(sibling, passSlot) {
		return append(s.options[:0], sibling)
	}
	options := s.timers.heads(s.options[:0], s.rivals())
	timerIsDue := slices.ContainsFunc(options, func(job *Job) bool { return s.surelyDue(job, s.timersSlot()) })
	options = s.withStaleLists(s.earliest(options))
	if sibling := s.sibling(); sibling != nil && s.mayBeInPass(sibling) && !slices.Contains(options, sibling) {
		options = append(options, sibling)
	}
	if timerIsDue && s.phase != pollPhase {
		return slices.DeleteFunc(options, func(job *Job) bool { return !s.mayBeInPass(job) })
	}

	timers := len(options)
	options = s.tasks.heads(options, s.rivals())
	pollHasWork := slices.ContainsFunc(options[timers:], s.mustBePolled)
	options = s.anytime.heads(options, s.rivals())
	ender := s.turnEnder()
	next := turnAhead{hurried: ender != nil, pollHasWork: pollHasWork, timerIsDue: timerIsDue, alarm: s.alarm()}
	options = slices.DeleteFunc(options, func(job *Job) bool { return !s.mayBeNext(job, next) })
	if ender != nil && !pollHasWork {
		options = append(options, ender)
	}
	return s.withoutDistantInput(options)
}

// turnAhead is what is certain to happen in the rest of the turn.
type turnAhead struct {
	hurried     bool // an immediate or a close callback runs
	pollHasWork bool // a message or a request is delivered
	timerIsDue  bool
	alarm       *Job
}

func (s *scheduler) mayBeNext(job *Job, next turnAhead) bool {
	busy := next.hurried || next.pollHasWork
	if job.Kind == Timer {
		if busy {
			return s.phase != pollPhase && s.mayBeInPass(job)
		}
		return s.mayWakeFor(job, next.alarm)
	}
	// A poll phase collects what has ended once, but a port goes on delivering the messages that arrive meanwhile.
	needsAnotherPoll := s.phase == pollPhase && job.ID > s.maybeOlder && job.schedule.nextPoll
	switch {
	case needsAnotherPoll && (next.hurried || next.timerIsDue):
		return false
	case job.Kind == IO:
		return !next.hurried || job.ID <= s.restedAt || s.turn >= job.schedule.firstTurn
	case busy:
		return s.mayBeDue(job, nowSlot)
	}
	return s.mayWakeFor(job, next.alarm)
}

// mayWakeFor reports whether a loop that is free to sleep can run job before alarm.
func (s *scheduler) mayWakeFor(job, alarm *Job) bool {
	return job.Kind == alarm.Kind || s.mayBeDue(job, nowSlot) || s.mayOvertake(job, alarm)
}

// mustBePolled reports whether a message or a request is delivered before this turn's check phase.
func (s *scheduler) mustBePolled(job *Job) bool {
	if s.phase == pollPhase && job.ID > s.surelyOlder && job.schedule.nextPoll {
		return false
	}
	if job.Kind == Task {
		return job.schedule.due.max == 0
	}
	return s.phase != pollPhase && s.surelyDue(job, nowSlot)
}

// sibling returns the next timer in the list that the timers phase is working through, or nil.
func (s *scheduler) sibling() *Job {
	if s.phase != timersPhase {
		return nil
	}
	return s.task.schedule.lane.first
}

// mayBeInPass reports whether a timer can run in the timers phase that is under way or about to begin.
func (s *scheduler) mayBeInPass(job *Job) bool {
	return (s.phase != timersPhase || job.ID <= s.maybeOlder) && s.mayBeDue(job, s.timersSlot())
}

// The order of jobs when nothing is late.
const (
	siblingRank = iota
	dueTimerRank
	polledRank
	turnEnderRank
	laterRank
)

func (s *scheduler) usualRank(job *Job) int {
	switch job.Kind {
	case Immediate, Close:
		return turnEnderRank
	case Timer:
		switch {
		case s.phase == timersPhase && job.ReadyAt <= s.passAt:
			if job == s.sibling() {
				return siblingRank
			}
			return dueTimerRank
		case s.phase != timersPhase && job.ReadyAt <= s.clock.usual && (s.phase != pollPhase || s.refs == 0):
			return dueTimerRank
		}
	default:
		if job.ReadyAt <= s.clock.usual && (s.phase != pollPhase || job.ID <= s.maybeOlder || !job.schedule.nextPoll) {
			return polledRank
		}
	}
	return laterRank
}

// enterTimers moves to the start of a timer. Hurried says that no later turn can have begun.
func (s *scheduler) enterTimers(job *Job, hurried bool) {
	inPhase := s.phase == timersPhase
	samePass := inPhase && (hurried || s.surelyDue(job, passSlot))
	maybeSamePass := inPhase && s.mayBeInPass(job)
	s.waitFor(job)
	s.phase = timersPhase
	if samePass {
		s.passAt = max(s.passAt, job.ReadyAt)
		return
	}
	if maybeSamePass {
		s.clock.stretchToNow(passSlot)
	} else {
		s.clock.copyNow(passSlot)
	}
	if !inPhase || job.ReadyAt > s.passAt {
		s.passAt = s.clock.usual
	}
	s.maybeOlder = s.lastID
}

func (s *scheduler) enterPoll(job *Job, hurried bool) {
	if s.phase != pollPhase {
		s.surelyOlder = s.lastID
	}
	if s.phase != pollPhase || !hurried {
		s.maybeOlder = s.lastID
	}
	s.phase = pollPhase
	if !hurried {
		s.waitFor(job)
		return
	}
	s.clock.advance(Range{Max: stepSlack})
	job.ReadyAt = min(job.ReadyAt, s.clock.usual)
}
