package interp

import (
	"math"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/cost"
)

// Summary describes a loop that was not followed lap by lap.
type Summary struct {
	Code *ir.Func
	Loop *ir.Loop
	// Least, Usual and Most are the milliseconds for which it holds the thread.
	Least, Usual, Most float64
	// Ends says that it certainly ends.
	Ends bool
}

// lapsOfBusyWait is how many laps in a row must look at the clock for a loop to count as waiting.
const lapsOfBusyWait = 8

// laps is what is known of a loop that is running.
type laps struct {
	header       ir.BlockID
	count        int
	watchedClock int  // the laps in a row that looked at the clock
	first, last  work // at the ends of the first and the latest lap
	gap, stride  float64
}

// lap is called at the head of a loop, after each lap. It summarises a loop that would take too long.
func (m *Machine) lap(f *frame) outcome {
	m.work.laps++
	m.Steps += len(f.code.Loops) / 16
	loop := loopAt(f.code, f.block)
	if loop == nil || f.library {
		return outcome{}
	}
	m.countRound()
	l := f.lapsOf(loop, m.work)
	l.count++
	if l.watchedClock++; !m.watchedClock {
		l.watchedClock = 0
	}
	m.watchedClock = false
	perLap := m.work.since(l.last)
	l.last = m.work
	left := l.lapsLeft(f, loop)
	counted := left*perLap.instructions > float64(m.LongLoop) && hasOneExit(f.code, loop)
	isLong := m.work.instructions-l.first.instructions > float64(m.LongLoop) || counted
	spins := l.watchedClock >= lapsOfBusyWait
	if !isLong && !spins || m.unjoinable[f.node()] || f.region != nil && f.region.within(f.code, loop) {
		return outcome{}
	}

	r := &region{end: m.analyses.flowOf(f.code).after(f.code, loop), header: loop.Header}
	counter, final := finalCount(f, loop)
	floors := m.counterFloors(f, loop)
	if !m.exploreLoop(f, r, spins) {
		return outcome{}
	}
	summary := m.summary(r, f.code, loop)
	if !spins || r.deadlineAt == 0 {
		m.charge(&summary, left, perLap, counted)
	}
	if r.atEnd != nil || r.atReturn != nil {
		m.host.Summarised(summary)
	}
	floors.keep(f, r.atEnd)
	if counted && counter.Valid() && r.atEnd != nil {
		r.atEnd.set(f, counter.Slot(), final)
	}
	return m.leave(f, r)
}

func (m *Machine) exploreLoop(f *frame, r *region, spins bool) bool {
	m.GiveUpAttempt()
	spinning, before := m.spinning, m.work
	defer func() { m.spinning, m.work = spinning, before }()
	m.spinning = spins
	return m.explore(f, r)
}

// charge gives a long loop the cost of the laps that are left, where that number is known.
func (m *Machine) charge(summary *Summary, left float64, perLap work, counted bool) {
	if left == 0 {
		summary.Most = math.Inf(1)
		return
	}
	summary.Most = cost.WarmUp.Max + left*max(perLap.instructions*cost.SlowestInstruction.Ms(), cost.Computing(perLap.usual.Ms()).Max)
	m.work.instructions += left * perLap.instructions
	if counted {
		summary.Least, summary.Usual, summary.Ends = left*perLap.laps*cost.FastestIteration.Ms(), left*perLap.laps*cost.Iteration.Ms(), true
		m.work.laps += left * perLap.laps
	}
}

func loopAt(code *ir.Func, header ir.BlockID) *ir.Loop {
	for i := len(code.Loops) - 1; i >= 0; i-- {
		if code.Loops[i].Header == header {
			return &code.Loops[i]
		}
	}
	return nil
}

// lapsOf finds the record of a loop, and forgets those of the loops that have ended.
func (f *frame) lapsOf(loop *ir.Loop, now work) *laps {
	for i := len(f.laps) - 1; i >= 0; i-- {
		if f.laps[i].header == loop.Header {
			f.laps = f.laps[:i+1]
			return &f.laps[i]
		}
		if f.laps[i].header > loop.Header {
			f.laps = f.laps[:i]
		}
	}
	f.laps = append(f.laps, laps{header: loop.Header, first: now, last: now})
	return &f.laps[len(f.laps)-1]
}

// lapsLeft extrapolates a test that compares two numbers which approach each other steadily. It
// is 0 where the test is anything else.
func (l *laps) lapsLeft(f *frame, loop *ir.Loop) float64 {
	gap, tests := 0.0, 0
	for at := loop.Test.Start; at < loop.Test.End; at++ {
		in := &f.code.Code[at]
		if in.Op != ir.Binary || !in.Operator.IsComparison() {
			continue
		}
		a, okA := f.registers[in.A].(float64)
		b, okB := f.registers[in.B].(float64)
		if tests++; okA && okB {
			gap = math.Abs(a - b)
		}
	}
	stride := l.gap - gap
	steady := tests == 1 && stride > 0 && stride == l.stride
	l.gap, l.stride = gap, stride
	if !steady || math.IsInf(gap, 0) {
		return 0
	}
	return gap / stride
}

// within reports whether the region starts inside a loop, whose laps it then joins anyway.
func (r *region) within(code *ir.Func, loop *ir.Loop) bool {
	return loop.Contains(r.start) || r.end != ir.NoBlock && loop.Contains(code.Blocks[r.end].Start)
}

// noteExit keeps track of what the loop around the region's start waits for.
func (r *region) noteExit(f *frame, condition *Unknown, target ir.BlockID) {
	loop := f.code.LoopOf(r.start)
	if loop == nil || !loop.Contains(f.at) || continuesLoop(f.code, loop, target) {
		return
	}
	if condition.deadline == nil || r.deadlineAt != 0 && r.deadlineAt != f.at {
		r.otherExits = true
	}
	if condition.deadline != nil {
		r.deadline, r.deadlineAt = max(r.deadline, *condition.deadline), f.at
	}
}

// continuesLoop reports whether a block stays in a loop, and does not just lead out of it.
func continuesLoop(code *ir.Func, loop *ir.Loop, block ir.BlockID) bool {
	for loop.Contains(code.Blocks[block].Start) {
		next := code.Blocks[block].Next
		if next[0] == ir.NoBlock {
			return false
		}
		if next[1] != ir.NoBlock || next[0] <= block {
			return true
		}
		block = next[0]
	}
	return false
}

func (m *Machine) summary(r *region, code *ir.Func, loop *ir.Loop) Summary {
	summary := Summary{Code: code, Loop: loop}
	if r.deadlineAt != 0 {
		summary.Most, summary.Ends = r.deadline+1, true
		if !r.otherExits {
			summary.Least, summary.Usual = r.deadline, r.deadline
		}
	} else if m.readings != r.readings || r.header == ir.NoBlock && loop.Kind <= ir.For && !makesCalls(code, loop) {
		// It watches the clock in some other way, or only counts up to something unknown.
		summary.Most = math.Inf(1)
	}
	return summary
}
