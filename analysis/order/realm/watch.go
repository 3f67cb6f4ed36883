package realm

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/eventloop"
)

// Calls says how the functions of a program were called, over all its runs.
type Calls struct {
	// Ways has an entry for each function that was made, even if it was never called.
	Ways map[*ir.Func][]Way
	// Lost has the functions that code which is not followed can call too.
	Lost map[*ir.Func]bool
}

// Way is one way in which a function is called, as seen from where it was made.
type Way struct {
	// Within is the instruction that the maker of the function is running meanwhile, if it is on the stack.
	Within ir.Node
	// Caller is the user's instruction that leads to the call, if there is one.
	Caller ir.Node
	// Later is set where the task that made the function has ended. Phase and QueuedAt then describe the one that calls it.
	Later    bool
	Phase    eventloop.Kind
	QueuedAt Site
}

// mostWays bounds the ways of one function. One that has more counts as lost.
const mostWays = 16

// Made implements interp.Watcher.
func (r *realm) Made(code *ir.Func) any {
	if _, ok := r.Calls.Ways[code]; !ok {
		r.Calls.Ways[code] = nil
	}
	return r.loop.Current()
}

// Called implements interp.Watcher.
func (r *realm) Called(code *ir.Func, moment any, within, caller ir.Node) {
	way := Way{Within: within, Caller: caller}
	if job := r.loop.Current(); job != nil && moment != any(job) {
		way = Way{Later: true, Phase: job.Kind, QueuedAt: jobSite(job)}
	}
	switch ways := r.Calls.Ways[code]; {
	case slices.Contains(ways, way):
	case len(ways) == mostWays:
		r.Calls.Lost[code] = true
	default:
		r.Calls.Ways[code] = append(ways, way)
	}
}

// IsSelfContained reports whether the runs so far have loaded no other file of the project.
func (p *Program) IsSelfContained() bool { return len(p.loaded) == 1 }
