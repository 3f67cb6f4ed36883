package runtime

import (
	"cmp"
	"slices"
	"time"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
)

// The budget of an exploration. It also starts no run once a share of the time limit is gone, so that a run which the limit
// stops has had a fair part of it.
const (
	maxRuns, maxHeldBack       = 2000, 100
	searchShare, holdBackShare = 0.45, 0.65
	// maxExploredOutput is the number of writes, over all runs.
	maxExploredOutput = 500_000
)

// explore is the child's side of Explore. It does not return.
func (c *child) explore(request Request) {
	start := time.Now()
	cutShort, drew := false, false
	// runUntil makes a run, and says whether another may start, given the share of the time limit that is for such runs.
	runUntil := func(share float64, options runOptions) bool {
		options.outputOnly = true
		ending := c.run(options)
		c.send(ending)
		cutShort = ending.Trace.End == trace.EndLimit
		return !cutShort && c.writes < maxExploredOutput && time.Since(start).Seconds() < share*request.Timeout.Seconds()
	}
	var usual *explorer
	coverage := eventloop.Search(maxRuns, func(path *eventloop.Path) bool {
		run := &explorer{child: c, path: path, history: newHistory()}
		goOn := runUntil(searchShare, runOptions{chooser: run, watcher: run})
		usual, drew = cmp.Or(usual, run), drew || run.drew
		return goOn
	})
	for _, name := range usual.winners[:min(len(usual.winners), maxHeldBack)] {
		run := heldBack{&explorer{child: c, path: eventloop.Follow(nil), history: newHistory()}, name}
		if coverage.Exhaustive || cutShort || !runUntil(holdBackShare, runOptions{chooser: run, watcher: run}) {
			break
		}
	}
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
	// winners names the jobs of I/O that the user's code asked for, and that won a race.
	winners []uint64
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
	if winner := race.Jobs[race.Taken]; winner.Kind == eventloop.IO && winner.Site != nil {
		e.winners = append(e.winners, e.names[winner])
	}
	if e.races++; race.Taken != 0 {
		e.child.send(message{Departure: &departure{Choice: e.describe(race), Replay: slices.Clone(e.path.Choices)}})
	}
}

func (e *explorer) describe(race eventloop.Race) trace.Choice {
	first, usual := race.Jobs[race.Taken], race.Jobs[0]
	return trace.Choice{Reason: race.Reason(first, usual), First: e.pending(first), Before: e.pending(usual), Race: e.races - 1}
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
