package eventloop

import (
	"cmp"
	"slices"
)

// nextInBrowser picks among the oldest task of each source, the timers, I/O, the next frame and the next idle period.
func (s *scheduler) nextInBrowser() *Job {
	options := s.tasks.heads(s.timers.heads(s.options[:0], s.rivals()), s.rivals())
	options = s.earliest(options)
	for _, source := range s.tasks.heap {
		// Input and the parser can go ahead of tasks that have waited longer.
		job := source.first
		if (job.Kind == UserInput || job.schedule.urgent) && s.mayBeDue(job, nowSlot) && !slices.Contains(options, job) {
			options = append(options, job)
		}
	}
	options = s.withoutDistantInput(s.anytime.heads(options, s.rivals()))
	slices.SortFunc(options, func(a, b *Job) int { return cmp.Or(urgency(b)-urgency(a), byReadiness(a, b)) })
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

func urgency(job *Job) int {
	if job.schedule.urgent {
		return 1
	}
	return 0
}
