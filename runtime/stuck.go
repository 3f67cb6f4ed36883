package runtime

import (
	"cmp"
	"maps"
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace/build"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// leftovers tells the diagnosis what the steps of a run cannot.
func (r *realm) leftovers(end eventloop.End) (left build.Leftovers) {
	switch site := r.recorder.CurrentSite(); {
	case r.request.Host != syntax.Node: // in a page, the user may yet do what a function waits for
	case end == eventloop.Waiting:
		left.IsHeld = true
	case end == eventloop.Done:
		left.Stuck = r.stuckFunctions()
	case end == eventloop.Exited && site != 0:
		left.Exit = r.program.Position(site)
	}
	return left
}

// stuckFunctions gives the user's functions that are still suspended. One that waits for another is only that one's caller.
func (r *realm) stuckFunctions() (stuck []diagnose.NeverResumed) {
	functions, untold := map[int32]string{}, map[int32]int{}
	for site, function := range r.recorder.Suspended() {
		functions[site] = r.program.Name(function)
		untold[site]++
	}
	frameAt := func(site int32) diagnose.Frame {
		untold[site]--
		return diagnose.Frame{Position: r.program.Position(site), Function: functions[site]}
	}
	awaiters, isCaller := r.awaits.awaiters, map[*activation]bool{}
	for _, each := range awaiters {
		isCaller[awaiters[each.result]] = true
	}
	for _, innermost := range slices.SortedFunc(maps.Values(awaiters), func(a, b *activation) int { return cmp.Compare(a.site, b.site) }) {
		var chain []diagnose.Frame
		for each := innermost; each != nil && !isCaller[innermost]; each = awaiters[each.result] {
			if each.site != 0 {
				chain = append(chain, frameAt(each.site))
			}
		}
		if len(chain) > 0 {
			stuck = append(stuck, diagnose.NeverResumed{At: chain[0], Callers: chain[1:]})
		}
	}
	// These wait in a circle, for a thenable, or for a promise that another waits for too.
	for _, site := range slices.Sorted(maps.Keys(untold)) {
		for untold[site] > 0 {
			stuck = append(stuck, diagnose.NeverResumed{At: frameAt(site)})
		}
	}
	return stuck
}
