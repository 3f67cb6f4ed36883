package interp

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// region is the part of a function between a branch on an Unknown and the block where its sides
// meet again. If no path through it does anything that cannot be undone, all are tried in turn
// and their states joined, which costs far less than a run for each. Loops are followed until
// joining changes nothing more.
type region struct {
	start  ir.Value
	end    ir.BlockID // NoBlock where the sides meet only by returning
	header ir.BlockID // of the loop that the region summarises, or NoBlock

	// waypoints has the joined state at each unknown branch, and at the header.
	waypoints map[ir.Value]*state
	pending   []ir.Value
	atEnd     *state
	atReturn  *state

	looped bool
	// readings is the number of times that the clock had been read at the start.
	readings int
	// deadline is the longest wait among the exits that watch the clock; otherExits says that some do not.
	deadline   float64
	deadlineAt ir.Value
	otherExits bool
}

// maxPaths bounds the paths that are tried in one region.
const maxPaths = 400

// repeats reports whether the frame is in a loop whose number of laps is not known.
func (r *region) repeats(f *frame) bool {
	loop := f.code.LoopOf(f.at)
	return loop != nil && (r.end == ir.NoBlock || !loop.Contains(f.code.Blocks[r.end].Start))
}

// joinBranch runs both sides of the branch that the frame is at.
func (m *Machine) joinBranch(f *frame) (outcome, bool) {
	m.GiveUpAttempt()
	r := &region{end: m.analyses.flowOf(f.code).postDominator[f.block], header: ir.NoBlock}
	node := f.node()
	if !m.explore(f, r) {
		return outcome{}, false
	}
	if loop := f.code.LoopOf(node.V); r.looped && loop != nil {
		m.host.Summarised(m.summary(r, f.code, loop))
	}
	return m.leave(f, r), true
}

// explore tries every path through a region. If that fails, the state is as it was.
func (m *Machine) explore(f *frame, r *region) bool {
	node := f.node()
	if m.unjoinable[node] {
		m.Commit()
		return false
	}
	outer, outerRegion, rewind := m.journal, f.region, m.host.Mark()
	entry := &state{block: f.block, at: f.at, registers: slices.Clone(f.registers), cells: slices.Clone(f.cells), level: m.levels}
	original := *entry
	r.start, r.waypoints, r.pending = f.at, map[ir.Value]*state{f.at: entry}, []ir.Value{f.at}
	f.region, r.readings = r, m.readings
	abandoned := m.catch(abandoning, func() { m.followPaths(f, r) }).kind == abandoning
	f.region = outerRegion
	if !abandoned {
		return true
	}
	m.undoTo(outer)
	rewind()
	m.resumeFrom(f, &original)
	m.unjoinable[node] = true
	m.Commit()
	m.ReportReached()
	return false
}

func (m *Machine) abandon() { m.raise(signal{kind: abandoning}) }

func (m *Machine) followPaths(f *frame, r *region) {
	for paths := 0; len(r.pending) > 0; paths++ {
		if paths > maxPaths {
			m.abandon()
		}
		first := slices.Min(r.pending)
		r.pending = slices.DeleteFunc(r.pending, func(at ir.Value) bool { return at == first })
		from := *r.waypoints[first]
		if r.header != ir.NoBlock && first == r.start {
			m.followPath(f, r, &from, func() outcome { return outcome{} })
			continue
		}
		for _, holds := range [...]bool{true, false} {
			m.followPath(f, r, &from, func() outcome { return m.takeSide(f, r, holds) })
		}
	}
	if r.atEnd != nil && r.atReturn != nil {
		m.abandon()
	}
}

func (m *Machine) takeSide(f *frame, r *region, holds bool) outcome {
	condition := f.condition(&f.code.Code[f.at])
	target := f.side(holds)
	if unknown, ok := condition.(*Unknown); ok {
		r.noteExit(f, unknown, target)
		m.assume(unknown, holds)
	}
	return m.transfer(f, target)
}

// followPath runs from one waypoint to the next, records the state there, and undoes it all.
func (m *Machine) followPath(f *frame, r *region, from *state, begin func() outcome) {
	outer := m.journal
	m.beginSpeculation(false)
	m.resumeFrom(f, from)
	var result outcome
	_, threw := m.Try(func() {
		if result = begin(); result.kind == running {
			result = m.proceed(f)
		}
	})
	if threw || result.kind > returned && result.kind < branching {
		m.abandon()
	}
	reached := m.capture(f, result)
	m.undoTo(outer)

	switch result.kind {
	case returned:
		r.atReturn, _ = m.join(f, r, r.atReturn, reached)
	case arrived:
		r.atEnd, _ = m.join(f, r, r.atEnd, reached)
	default:
		var changed bool
		if r.waypoints[f.at], changed = m.join(f, r, r.waypoints[f.at], reached); changed {
			r.pending = append(r.pending, f.at)
		}
	}
}

// leave takes on the joined state at the end of a region.
func (m *Machine) leave(f *frame, r *region) outcome {
	switch {
	case r.atReturn != nil:
		m.resumeFrom(f, r.atReturn)
		m.ReportReached()
		return outcome{returned, r.atReturn.result}
	case r.atEnd == nil:
		m.Commit()
		m.Halt(EndlessLoop)
	}
	m.resumeFrom(f, r.atEnd)
	m.ReportReached()
	if f.region != nil && f.region.end == r.end {
		return outcome{kind: arrived}
	}
	if f.region != nil && f.region.header == r.end {
		return outcome{kind: lapping}
	}
	if f.code.Blocks[r.end].Start <= r.start {
		return m.lap(f)
	}
	return outcome{}
}
