package eventloop

import "slices"

// Node sorts its timer lists by the due time of their first timers, and leaves that time as it is when the first timer
// is cleared. It notices only on reaching the list. If the loop is blocked until the list's next timer is due too, that
// timer goes ahead of others that were due before it.

// keepPlace remembers a timer that is about to be cleared, if its list will go on standing in its place.
func (s *scheduler) keepPlace(cleared *Job) {
	list := cleared.schedule.lane
	known := slices.ContainsFunc(s.stale, func(job *Job) bool { return job.schedule.lane == list })
	if !known && list.first == cleared && len(list.jobs) > 1 {
		s.clock.retain(cleared.schedule.due)
		s.stale = append(s.stale, cleared)
	}
}

// withStaleLists corrects the timers that may be first for the lists that stand in a cleared timer's place.
func (s *scheduler) withStaleLists(options []*Job) []*Job {
	for _, cleared := range s.stale {
		first := cleared.schedule.lane.first
		if first == nil || !s.mayBeDue(first, nowSlot) && !s.clock.mayPrecede(first.schedule.due, cleared.schedule.due) {
			continue
		}
		if s.surelyDue(first, s.timersSlot()) {
			options = slices.DeleteFunc(options, func(job *Job) bool { return !s.mayOvertake(s.placeOf(job), cleared) })
		}
		beaten := func(job *Job) bool { return !s.mayOvertake(cleared, s.placeOf(job)) }
		if !slices.Contains(options, first) && !slices.ContainsFunc(options, beaten) {
			options = append(options, first)
		}
	}
	return options
}

// placeOf returns the timer by whose due time the list of a first timer is sorted.
func (s *scheduler) placeOf(first *Job) *Job {
	for _, cleared := range s.stale {
		if cleared.schedule.lane.first == first {
			return cleared
		}
	}
	return first
}

// usualPlace is placeOf for a timer that is overdue, and otherwise the job itself.
func (s *scheduler) usualPlace(job *Job) *Job {
	if job.ReadyAt > s.clock.usual {
		return job
	}
	return s.placeOf(job)
}

// noticeStaleLists forgets the cleared timers whose lists Node has reached by the time that next starts.
func (s *scheduler) noticeStaleLists(next *Job) {
	s.stale = slices.DeleteFunc(s.stale, func(cleared *Job) bool {
		first, now := cleared.schedule.lane.first, s.clock.usual
		reached := first == nil || first == next || cleared.ReadyAt <= now && now < first.ReadyAt
		if reached {
			s.clock.release(cleared.schedule.due)
		}
		return reached
	})
}
