package runtime

import (
	"hash/maphash"

	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/eventloop"
)

var historySeed = maphash.MakeSeed()

// history names the state of a run by the tasks that have run, so that an exploration can skip orders that cannot differ.
//
// The order of tasks counts, except among quiet ones in a row. A quiet task ends a read whose promise nothing waits for
// yet, or only Promise.all does: it runs none of the program's code, and changes nothing that another one looks at.
type history struct {
	eventloop.Unobserved
	// names identify tasks across runs, by the task that added each and by how many it had added before.
	names map[*eventloop.Job]uint64
	added uint64

	task    uint64
	isQuiet bool
	// ordered covers the tasks up to the last loud one, and quiet is the sum of the names of those since.
	ordered, quiet uint64
}

func newHistory() *history { return &history{names: map[*eventloop.Job]uint64{}} }

func combine(parts ...uint64) uint64 {
	var key [3]uint64
	copy(key[:], parts)
	return maphash.Comparable(historySeed, key)
}

func isTask(job *eventloop.Job) bool {
	return job.Kind != eventloop.Tick && job.Kind != eventloop.Microtask
}

// Added implements eventloop.Observer.
func (h *history) Added(job *eventloop.Job) {
	if isTask(job) {
		h.added++
		h.names[job] = combine(h.task, h.added)
	}
}

// Started implements eventloop.Observer.
func (h *history) Started(job *eventloop.Job) {
	if !isTask(job) {
		h.isQuiet = h.isQuiet && tallies[job.Label]
		return
	}
	h.ordered, h.quiet = h.withTask()
	h.task, h.added = h.names[job], 0
	h.isQuiet = job.Kind == eventloop.IO && isPromisedRead(catalog.Lookup(job.Label))
	delete(h.names, job)
}

// tallies are the labels of the microtasks that only put a result in its place.
var tallies = map[string]bool{"Promise.all": true, "Promise.allSettled": true}

func isPromisedRead(api *catalog.API) bool { return api != nil && api.Promise && !api.Writes }

// withTask returns what ordered and quiet are once the last task is counted.
func (h *history) withTask() (ordered, quiet uint64) {
	if h.isQuiet {
		return h.ordered, h.quiet + h.task
	}
	return combine(h.ordered, h.quiet, h.task), 0
}

func (h *history) state() uint64 { return combine(h.withTask()) }
