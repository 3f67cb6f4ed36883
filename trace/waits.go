package trace

import (
	"cmp"
	"slices"
	"sort"
)

// Hold is the part of a job's wait that one place in the code caused, on behalf of one request.
type Hold struct {
	// Block is the first of that place's blocks.
	Block   *Block
	Request JobID
	Ms      float64
}

// Holds gives all that held the stack while a job was ready, the longest first.
func (t *Trace) Holds(job *Job) (holds []Hold) {
	const mostBlocks = 1000 // thousands of jobs may each have waited for thousands
	first := sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].EndMs > job.ReadyMs })
	for i := first; i < min(len(t.Blocks), first+mostBlocks) && t.Blocks[i].StartMs < job.StartMs; i++ {
		block := &t.Blocks[i]
		hold := Hold{Block: block, Ms: min(block.EndMs, job.StartMs) - max(block.StartMs, job.ReadyMs)}
		if holder := t.Job(block.Job); holder != nil {
			hold.Request = holder.Request
		}
		if same := slices.IndexFunc(holds, func(h Hold) bool { return h.Block.Site == block.Site && h.Request == hold.Request }); same >= 0 {
			holds[same].Ms += hold.Ms
		} else {
			holds = append(holds, hold)
		}
	}
	slices.SortStableFunc(holds, func(a, b Hold) int { return cmp.Compare(b.Ms, a.Ms) })
	return holds
}

// crowdSize is the most listeners that one call adds to one target before they are told as one.
const crowdSize = 4

// Crowds finds the many listeners that a single call added to one target, as React's createRoot does.
// It gives, for each listener, the size of its crowd if it is the first of one, 0 if it is a later one, and 1 otherwise.
func (t *Trace) Crowds() []int {
	type origin struct {
		site   SiteID
		target string
	}
	events := map[origin]map[string]bool{}
	for _, listener := range t.Listeners {
		key := origin{listener.Site, listener.Target}
		if events[key] == nil {
			events[key] = map[string]bool{}
		}
		events[key][listener.Event] = true
	}
	sizes, told := make([]int, len(t.Listeners)), map[origin]bool{}
	for i, listener := range t.Listeners {
		switch key := (origin{listener.Site, listener.Target}); {
		case len(events[key]) <= crowdSize:
			sizes[i] = 1
		case !told[key]:
			sizes[i], told[key] = len(events[key]), true
		}
	}
	return sizes
}
