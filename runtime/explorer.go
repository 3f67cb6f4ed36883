package runtime

import (
	"slices"
	"time"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
)

// The budget of an exploration. It also starts no run once half of the time limit is gone, so that a run which the limit
// stops has had a fair share of it.
const (
	maxRuns = 2000
	// maxExploredOutput is the number of writes, over all runs.
	maxExploredOutput = 500_000
)

// explore is the child's side of Explore. It does not return.
func (c *child) explore(request Request) {
	lastStart := time.Now().Add(request.Timeout / 2)
	cutShort, drew := false, false
	coverage := eventloop.Search(maxRuns, func(path *eventloop.Path) bool {
		run := &explorer{child: c, path: path, history: newHistory()}
		ending := c.run(runOptions{chooser: run, watcher: run, outputOnly: true})
		c.send(ending)
		drew = drew || run.drew
		cutShort = ending.Trace.End == trace.EndLimit
		return !cutShort && c.writes < maxExploredOutput && time.Now().Before(lastStart)
	})
	c.send(message{Exhaustive: coverage.Exhaustive && !cutShort && !drew, Last: true})
}

// explorer steers one run along a path, and reports where that leaves the usual order.
type explorer struct {
	*history
	child *child
	path  *eventloop.Path
	// drew says that the run called Math.random, not all of whose numbers can be tried.
	drew  bool
	races int
}

// Choose implements eventloop.Chooser.
func (e *explorer) Choose(options int) int {
	e.path.Arrive(e.state())
	return e.path.Choose(options)
}

func (e *explorer) chooseFor(options int, reason string) int {
	option := e.path.Choose(options)
	e.drew, e.ordered = e.drew || options == seedsExplored, combine(e.ordered, uint64(option))
	if option != 0 {
		e.child.send(message{Departure: &departure{Choice: trace.Choice{Reason: reason}, Replay: slices.Clone(e.path.Choices)}})
	}
	return option
}

// Raced implements eventloop.Observer.
func (e *explorer) Raced(race eventloop.Race) {
	if e.races++; race.Taken == 0 {
		return
	}
	first, usual := race.Jobs[race.Taken], race.Jobs[0]
	choice := trace.Choice{Reason: race.Reason(first, usual), First: e.pending(first), Before: e.pending(usual), Race: e.races - 1}
	e.child.send(message{Departure: &departure{Choice: choice, Replay: slices.Clone(e.path.Choices)}})
}

func (e *explorer) pending(job *eventloop.Job) trace.Pending {
	pending := trace.Pending{Label: job.Label}
	if site, _ := job.Site.(int32); site != 0 {
		pending.Position = e.child.program.Position(site)
	}
	return pending
}

// watched passes the events that an explorer needs on to it, beside the run's own observer.
type watched struct {
	eventloop.Observer
	watcher eventloop.Observer
}

func (w watched) Added(job *eventloop.Job) {
	w.Observer.Added(job)
	w.watcher.Added(job)
}

func (w watched) Started(job *eventloop.Job) {
	w.Observer.Started(job)
	w.watcher.Started(job)
}

func (w watched) Raced(race eventloop.Race) {
	w.Observer.Raced(race)
	w.watcher.Raced(race)
}
