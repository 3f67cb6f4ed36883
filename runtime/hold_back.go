package runtime

import (
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// A reply is stale only once it has lost several races in a row, and a search that tries the fewest departures first
// gets that far only in a small program. So a search that runs out is followed by one run for each piece of I/O that
// the program started, in which that ends as late as it can.

// heldBack is the chooser of such a run.
type heldBack struct {
	*explorer
	// name is the history's name for the job that is held back.
	name uint64
}

// ChooseJob implements eventloop.JobChooser.
func (h heldBack) ChooseJob(jobs []*eventloop.Job) int {
	choice := 0
	if h.names[jobs[0]] == h.name {
		choice = 1
	}
	h.path.Choices = append(h.path.Choices, choice)
	return choice
}

// Raced implements eventloop.Observer. Only the first lost race is told: the others follow from it.
func (h heldBack) Raced(race eventloop.Race) {
	if h.races++; race.Taken == 0 {
		return
	}
	told := departure{Replay: slices.Clone(h.path.Choices)}
	if slices.Index(told.Replay, 1) == len(told.Replay)-1 {
		told.Choice = h.describe(race)
		told.Choice.Reason = race.Jobs[0].Describe() + " ends as late as it can"
	}
	h.child.send(message{Departure: &told})
}
