package eventloop_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// step is one statement of a sketch, which is a program reduced to what it schedules.
type step struct {
	Action action
	// Name is that of the job which the step adds or clears, and Ms its delay or how long the step blocks.
	Name, Ms int
	Body     []step
}

type action string

const (
	setTimeout   action = "timeout"
	setInterval  action = "interval" // for two rounds
	setImmediate action = "immediate"
	startIO      action = "io"
	block        action = "block"
	clearTimer   action = "clear"
)

func randomSketch(random *rand.Rand) []step {
	const maxJobs = 6
	actions := []action{setTimeout, setTimeout, setTimeout, setTimeout, setInterval, setImmediate, setImmediate, startIO, block, clearTimer}
	durations := []int{1, 1, 2, 10, 10, 14, 30}
	jobs := 0
	var body func(length int) []step
	body = func(length int) (steps []step) {
		for range length {
			next := step{Action: actions[random.IntN(len(actions))], Ms: durations[random.IntN(len(durations))]}
			switch {
			case next.Action == block || next.Action == clearTimer:
				next.Name = 1 + random.IntN(maxJobs)
			case jobs == maxJobs:
				continue
			default:
				jobs++
				next.Name = jobs
				next.Body = body(random.IntN(3))
			}
			steps = append(steps, next)
		}
		return steps
	}
	return body(5)
}

// noEngine stands in for the engine and the host of a program that is written in Go.
type noEngine struct {
	eventloop.Engine[any]
	eventloop.Host[any]
}

func (noEngine) Site() eventloop.Site { return nil }
func (noEngine) WatchesExit() bool    { return false }
func (noEngine) Exit(bool) error      { return nil }

func newLoop(options eventloop.Options) *eventloop.Loop[any] {
	return eventloop.New[any](noEngine{}, noEngine{}, options)
}

// runSketch returns the names of the jobs in the order in which the loop ran them.
func runSketch(sketch []step, options eventloop.Options) string {
	loop := newLoop(options)
	kinds := map[action]eventloop.Kind{
		setTimeout: eventloop.Timer, setInterval: eventloop.Timer, setImmediate: eventloop.Immediate, startIO: eventloop.IO,
	}
	var order []int
	timers := map[int]int{}
	var run func(steps []step) error
	add := func(s step) {
		work := eventloop.Work{Kind: kinds[s.Action], Repeats: s.Action == setInterval}
		if work.Kind == eventloop.Timer {
			work.Delay = eventloop.Exactly(float64(s.Ms))
		}
		work.Run = func() error {
			order = append(order, s.Name)
			if job := loop.Current(); job.Round > 0 {
				loop.Cancel(job.Handle)
				return nil
			}
			return run(s.Body)
		}
		if job := loop.Add(work); work.Kind == eventloop.Timer {
			timers[s.Name] = job.Handle
		}
	}
	run = func(steps []step) error {
		for _, s := range steps {
			switch s.Action {
			case block:
				loop.Block("block", eventloop.Exactly(float64(s.Ms)))
			case clearTimer:
				loop.Cancel(timers[s.Name])
			default:
				add(s)
			}
		}
		return nil
	}
	loop.Run(eventloop.Main{Run: func() error { return run(sketch) }})
	return fmt.Sprint(order)
}
