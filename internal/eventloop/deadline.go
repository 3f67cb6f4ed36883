package eventloop

// SinceStart returns the time since the start of the run.
func (s *scheduler) SinceStart() Range {
	now, origin := s.clock.at(nowSlot), s.clock.at(originSlot)
	return Range{Min: -s.clock.lead(origin, now), Usual: s.clock.usual, Max: s.clock.lead(now, origin)}
}

// Pin makes a timer of inexact delay, which has just been added, due between two times since the start of the run.
// It declines where the deadline may be so near that the host's shortest delay decides instead.
func (s *scheduler) Pin(job *Job, earliest, latest float64) bool {
	if job.schedule.requested.Max == Forever || latest < s.SinceStart().Max+clampedDelay {
		return false
	}
	due := instant{s.clock.at(originSlot).after, earliest, latest}
	s.clock.retain(due)
	s.clock.release(job.schedule.due)
	job.schedule.due, job.schedule.started = due, 0
	return true
}
