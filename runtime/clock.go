package runtime

import (
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/trace/build"
)

// epoch is the date at which every run starts.
var epoch = time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)

// The model of time spent waiting for the clock; docs/trace.md explains it.
const (
	// A loop that reads the clock may be doing a slice of real work, so at first it takes no time.
	// Once it has been seen to wait, it gets the benefit of the doubt only briefly.
	patience, shortPatience = 10_000, 100
	// After that, each iteration takes this share of the wait so far, within these bounds.
	waitGrowth, minWaitStep = 1.0 / 32, 1.0 / 64
	// unfoldedIterations of a busy-wait are recorded with their calls.
	unfoldedIterations = 2
	// Outside such a loop the clock stands still for this many reads, and then runs ever faster.
	freeReads, readsPerSpeedUp, msPerRead = 10_000, 50_000, 0.001
)

// clock charges the event loop for the time that the program's own code takes.
type clock struct {
	reads int
	// stuckReads counts the reads since something other than a read moved the clock to stuckAt.
	stuckReads int
	stuckAt    float64

	// owed is the work of job that has not been charged, and rounds counts its iterations and calls.
	rounds float64
	owed   cost.Nanos
	job    *eventloop.Job
	waits  map[int32]*wait
	// heat counts the iterations of each loop that package arithmetic could run.
	heat map[int32]int
	// skipsLeaves mirrors compile.SkipsLeaves.
	skipsLeaves bool
}

// wait is the state of a loop that may be watching the clock.
type wait struct {
	job               *eventloop.Job
	reads, iterations int
	waitedMs          float64
	hasWaited         bool
}

func (r *realm) wallClock() time.Time {
	return epoch.Add(time.Duration(r.readClock() * float64(time.Millisecond)))
}

// readClock also ends the waits that no loop's hook sees: in a package, or across microtasks.
func (r *realm) readClock() float64 {
	c := &r.clock
	c.reads++
	if r.loop.Now() != c.stuckAt {
		c.stuckReads = 0
	}
	if c.stuckReads++; c.stuckReads > freeReads {
		speed := float64(c.stuckReads) / readsPerSpeedUp
		r.loop.Block(build.BusyWait, eventloop.Exactly(min(1, msPerRead*speed*speed)))
	}
	c.stuckAt = r.loop.Now()
	return c.stuckAt
}

func (r *realm) startLoop(call goja.FunctionCall) goja.Value {
	c, site := &r.clock, integer(call, 0)
	if c.waits[site] == nil {
		c.waits[site] = &wait{}
	}
	w := c.waits[site]
	*w = wait{job: r.loop.Current(), reads: c.reads, hasWaited: w.hasWaited}
	return goja.Undefined()
}

func (r *realm) iterate(call goja.FunctionCall) goja.Value {
	frame, site := integer(call, 0), integer(call, 1)
	kind := r.program.Site(site).Kind
	var w *wait
	if kind != compile.SiteCountedLoop {
		w = r.clock.watching(site, r.loop.Current())
	}
	r.recorder.Iterate(frame, site, w != nil && w.iterations > unfoldedIterations)
	if w == nil {
		r.chargeRounds(1, r.program.Site(site).Cost)
	} else if step := w.step(kind, r.loop.Now()); step > 0 {
		r.loop.Block(build.BusyWait, eventloop.Exactly(step))
	}
	return r.vm.ToValue(r.isHot(site))
}

// watching gives a loop's state if it has read the clock since its last iteration, without yielding.
func (c *clock) watching(site int32, job *eventloop.Job) *wait {
	w := c.waits[site]
	if w.job != job {
		*w = wait{job: job, reads: c.reads, hasWaited: w.hasWaited}
	}
	if w.reads == c.reads {
		return nil
	}
	w.reads = c.reads
	w.iterations++
	return w
}

// step gives the time of one iteration. It never passes a whole millisecond, so a wait on Date.now ends exactly.
func (w *wait) step(kind compile.SiteKind, now float64) float64 {
	step := math.Floor(now) + 1 - now
	if kind != compile.SiteEmptyLoop {
		if w.iterations <= shortPatience || w.iterations <= patience && !w.hasWaited {
			return 0
		}
		step = min(step, max(minWaitStep, math.Floor(w.waitedMs*waitGrowth/minWaitStep)*minWaitStep))
	}
	w.waitedMs += step
	w.hasWaited = true
	return step
}

// skip gives the number of iterations of a loop that only counts, which can be left out without changing its result.
func (r *realm) skip(call goja.FunctionCall) goja.Value {
	r.recorder.Iterate(integer(call, 0), integer(call, 1), false)
	skipped := skippable(call.Arguments[2], call.Arguments[3].ToFloat(), call.Arguments[4:])
	r.chargeRounds(1+skipped, cost.Iteration)
	return r.vm.ToValue(skipped)
}

func skippable(bound goja.Value, step float64, counters []goja.Value) float64 {
	// Below this, sums of whole numbers are exact. The last iterations run as written, whatever the comparison.
	const exact, margin = 1 << 50, 3
	for _, counter := range counters {
		if !goja.IsNumber(counter) || counter.ToFloat() != math.Trunc(counter.ToFloat()) || math.Abs(counter.ToFloat()) > exact {
			return 0
		}
	}
	if !goja.IsNumber(bound) || !(math.Abs(bound.ToFloat()) < exact) {
		return 0
	}
	return max(0, math.Floor((bound.ToFloat()-counters[0].ToFloat())/step)-margin)
}
