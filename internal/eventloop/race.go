package eventloop

import (
	"fmt"
	"slices"
)

// Chooser decides where a run could go several ways.
type Chooser interface {
	// Choose returns a number below options, which is at least 2. Option 0 is the usual one.
	Choose(options int) int
}

// Race is a moment at which any of several jobs could start.
type Race struct {
	// Jobs has the usual winner first.
	Jobs []*Job
	// Taken is the index of the job that did start.
	Taken int
	// After is the task that ran last, or nil after the main script.
	After *Job
}

// JobChooser is a Chooser that picks among jobs by what they are.
type JobChooser interface {
	ChooseJob(jobs []*Job) int
}

func (s *scheduler) choose(options []*Job) *Job {
	s.options = options
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	race := Race{Jobs: slices.Clone(options), After: s.task}
	if chooser, ok := s.chooser.(JobChooser); ok {
		race.Taken = chooser.ChooseJob(race.Jobs)
	} else if s.chooser != nil {
		race.Taken = s.chooser.Choose(len(options))
	}
	s.observer.Raced(race)
	return options[race.Taken]
}

// Reason says why two of the race's jobs can run in either order.
func (r Race) Reason(a, b *Job) string {
	if a.Kind > b.Kind || a.Kind == b.Kind && a.ID > b.ID {
		a, b = b, a
	}
	for _, job := range []*Job{b, a} {
		if why := openEnded[job.Kind]; why != "" {
			return fmt.Sprintf("%s and %s race: %s", a.Describe(), b.Describe(), why)
		}
	}
	return fmt.Sprintf("%s and %s race: %s", a.Describe(), b.Describe(), r.closeCall(a, b))
}

var openEnded = map[Kind]string{
	IO:    "I/O and thread-pool work can end at any time",
	Frame: "the browser decides when to draw a frame",
	Idle:  "the browser decides when it is idle",
}

func (r Race) closeCall(a, b *Job) string {
	switch {
	case a.Kind < Timer:
		return "after a throw, Node goes on with a timer if that is already due"
	case b.Kind == Timer:
		return "they are due so close together that a small delay swaps them"
	case b.Kind == UserInput:
		return "the input arrives at about the same time"
	case a.Kind != Timer && b.Kind == Task && a.Kind != Immediate:
		return "the host picks which source of tasks to serve first"
	case a.Kind != Timer:
		return "they may fall in the same turn of the loop, or not"
	case b.Kind == Task:
		return "the timer may or may not be due when the host picks its next task"
	case r.After == nil:
		return "after the main script, the timer may or may not be due when the loop starts"
	}
	return "the timer may or may not be due when the loop next looks at its timers"
}

// Describe names a job in a sentence: "the 10 ms timer", "the immediate", "fs.readFile".
func (j *Job) Describe() string {
	switch j.Kind {
	case Timer:
		noun := "timer"
		if j.Repeats {
			noun = "interval"
		}
		if requested := j.schedule.requested; requested.Min != requested.Max {
			return "the " + noun + " of unknown delay"
		}
		if j.askedZero {
			return "the 0 ms " + noun
		}
		return fmt.Sprintf("the %.0f ms %s", j.Delay, noun)
	case Immediate:
		return "the immediate"
	case Frame:
		return "the animation frame"
	case Idle:
		return "the idle callback"
	}
	return j.Label
}
