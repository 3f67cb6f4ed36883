package eventloop

import "math"

// From this nesting level on, a browser's timers wait at least clampedDelay.
const (
	clampedNesting = 6
	clampedDelay   = 4
)

// startTimer works out when a timer that starts now is due.
func (s *scheduler) startTimer(job *Job) {
	delay := job.schedule.requested
	if s.browser {
		// The level holds through the microtasks that follow a timer, so a loop that awaits timers is clamped too.
		if s.task != nil {
			job.nesting = s.task.nesting
		}
		if job.nesting >= clampedNesting {
			delay = Range{max(delay.Min, clampedDelay), max(delay.Usual, clampedDelay), max(delay.Max, clampedDelay)}
		} else {
			job.nesting++
		}
	}
	job.Delay = delay.Usual
	job.AddedAt, job.ReadyAt = s.clock.usual, s.clock.usual+delay.Usual
	job.schedule.due = s.clock.hold(delay)
}

func (s *scheduler) listTimer(job *Job) {
	key := laneKey{duration: job.Delay}
	if requested := job.schedule.requested; requested.Min != requested.Max || s.browser && job.Round > 0 {
		key.alone = job.ID
	}
	s.timers.add(key, job)
}

// prepareRound returns the next round of an interval that is about to run. It counts from before the callback, so it
// is older than the timers which the callback sets.
func (s *scheduler) prepareRound(job *Job) *Job {
	if !job.Repeats {
		return nil
	}
	next := *job
	next.schedule = &schedule{requested: job.schedule.requested, started: float64(s.lastID) + 0.5}
	s.startTimer(&next)
	if requested := job.schedule.requested; s.browser && requested.Min == requested.Max && requested.Min > 0 {
		s.keepRate(job, &next)
	}
	return &next
}

// keepRate puts the next round a whole number of periods after the last, as Chromium does: lateness does not add up,
// and rounds that were missed are dropped.
func (s *scheduler) keepRate(last, next *Job) {
	period, due := next.Delay, last.schedule.due
	periods := math.Floor((s.clock.usual-last.ReadyAt)/period) + 1
	next.ReadyAt = last.ReadyAt + periods*period
	if s.clock.lead(s.clock.at(nowSlot), due) >= periods*period {
		// The run may be later than usual by a whole period.
		next.schedule.due.min = 0
		return
	}
	s.clock.retain(due)
	s.clock.release(next.schedule.due)
	next.schedule.due = instant{due.after, due.min + periods*period, due.max + periods*period}
	next.schedule.started = last.schedule.started
}

// mayOvertake reports whether a can be ready no later than b. Both have due times.
func (s *scheduler) mayOvertake(a, b *Job) bool {
	dueA, dueB := a.schedule.due, b.schedule.due
	if a.Kind == Timer && b.Kind == Timer && b.schedule.started < a.schedule.started && dueB.max <= dueA.min {
		// A timer never beats an older one that is no longer.
		return false
	}
	return s.clock.mayPrecede(dueA, dueB)
}
