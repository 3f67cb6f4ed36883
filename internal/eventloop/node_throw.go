package eventloop

import "slices"

// taskAfterThrow returns the task that Node runs after a callback threw and the error was handled, if that comes before
// the ticks and microtasks that are left, of which skipped is the first. The throw unwinds the function that was working
// through a queue, and Node starts it afresh.
func (s *scheduler) taskAfterThrow(skipped *Job, byTick bool) *Job {
	switch {
	case skipped == nil:
		return nil
	case s.phase == timersPhase:
		if sibling := s.sibling(); sibling != nil {
			return s.timerAfterThrow(sibling, skipped)
		}
	case s.phase == checkPhase && s.batch.head() != nil:
		return s.batch.head()
	case s.phase == checkPhase && !byTick:
		return s.startBatch(checkPhase, &s.immediates)
	case s.phase != pollPhase && byTick && s.timers.Len() > 0:
		return s.timerAfterThrow(s.timers.heap[0].first, skipped)
	}
	return nil
}

// timerAfterThrow returns timer if it turns out to be due.
func (s *scheduler) timerAfterThrow(timer, skipped *Job) *Job {
	if !s.mayBeInPass(timer) {
		return nil
	}
	if !s.surelyDue(timer, s.timersSlot()) {
		options := []*Job{timer, skipped}
		if s.usualRank(timer) > dueTimerRank && (s.phase != beforeTurns || timer.Delay > 1) {
			slices.Reverse(options)
		}
		if s.choose(options) == skipped {
			return nil
		}
	}
	s.enterTimers(timer, true)
	return timer
}
