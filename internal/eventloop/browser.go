package eventloop

import "slices"

// nextInBrowser picks among the oldest task of each source, the timers, I/O, the next frame and the next idle period.
func (s *scheduler) nextInBrowser() *Job {
	options := s.tasks.heads(s.timers.heads(s.options[:0], s.rivals()), s.rivals())
	options = s.earliest(options, 0)
	// Browsers give input priority over tasks that have waited longer.
	if input := s.nextInput(); input != nil && s.mayBeDue(input, nowSlot) && !slices.Contains(options, input) {
		options = append(options, input)
	}
	options = s.withoutDistantInput(s.anytime.heads(options, s.rivals()))
	slices.SortFunc(options, byReadiness)
	job := s.choose(options)
	if job == nil {
		return nil
	}
	s.waitFor(job)
	if job.Kind == Frame {
		s.batch.jobs = slices.Clone(job.schedule.lane.jobs)
	}
	return job
}
