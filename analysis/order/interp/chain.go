package interp

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
)

// chain watches a test that one callback after another makes, until the clock ends them. Once a round reads just what
// the one before it did, all further rounds would too, so the run can go straight to the way out.
type chain struct {
	site  ir.Node
	stays bool // the side that leads to another round
	// rounds counts those that left the same backlog.
	rounds  int
	backlog Backlog
	// stretched says that the clock has been allowed to reach the deadline.
	stretched bool
	// openRounds counts the rounds after which the test was undecided, and the numbers were widened.
	openRounds int
	// counts says that it compares known numbers, which may end it long before the clock does.
	counts bool
	// yields says that its rounds are tasks, so that it does not hold the thread.
	yields bool
	// forget drops the later rounds from the record.
	forget func()

	seen, seenBefore []sighting
	schedules        bool
	changed          []changedNumber
	floors           map[*Value]float64
}

// Backlog is what waits to run, and Turn numbers the task that is running.
type Backlog struct {
	Ticks, Microtasks, Tasks, Turn int
	// Outputs counts what has been printed so far.
	Outputs              int
	InFrame, AwaitsInput bool
}

// sighting is a value that an instruction read or wrote.
type sighting struct {
	at    ir.Node
	value Value
}

type changedNumber struct {
	variable *ir.Var
	place    *Value
	frame    *frame // nil for a cell
}

// clockTest is a comparison that turns to late once wait milliseconds have passed.
type clockTest struct {
	at   ir.Node
	wait float64
	late bool
}

// roundsOfSpin is how many rounds are followed one by one while the deadline is far, and roundsListed how many are kept.
const roundsOfSpin, roundsListed = 200, 3

// The functions of the host that a round may call. They keep no state that a later round could see.
var (
	schedulers = strings.Fields("nextTick queueMicrotask setImmediate requestAnimationFrame then")
	stateless  = strings.Fields("now Date Promise resolve min max floor ceil round abs querySelector getElementById")
)

// watch notes an instruction of the user's that is about to run, and ends the watch if it could keep hidden state.
func (m *Machine) watch(f *frame, node ir.Node) {
	c, in := m.chain, node.Instr()
	switch in.Op {
	case ir.Call, ir.New:
		callee, _ := f.registers[in.A].(*Object)
		name := node.A().Name()
		if variable := node.A().Var(); variable != nil {
			name = variable.Name
		}
		switch {
		case callee != nil && callee.Code() != nil:
		case callee != nil && callee.shared && (slices.Contains(schedulers, name) || isShortestTimer(name, node)):
			c.schedules = true
		case callee == nil || !callee.shared || !slices.Contains(stateless, name):
			m.chain = nil
		}
	case ir.Store:
		if !m.watchNumber(f, node) {
			c.seen = append(c.seen, sighting{node, f.operand(in.A)})
		}
	case ir.Binary:
		x, knownX := f.registers[in.A].(float64)
		y, knownY := f.registers[in.B].(float64)
		if knownX && knownY && KindsOf(numberOperation(in.Operator, x, y)) == KindBoolean {
			c.counts = true
		}
	case ir.Set:
		c.seen = append(c.seen, sighting{node, f.operand(in.B)})
	case ir.Iterate, ir.Step, ir.Take, ir.Spread, ir.Delete, ir.SuperCall, ir.Import, ir.JSX, ir.Opaque:
		m.chain = nil
	}
}

// isShortestTimer reports whether a call is setTimeout without a delay. Longer rounds may overshoot a deadline.
func isShortestTimer(name string, call ir.Node) bool {
	delay := call.Arg(1)
	return name == "setTimeout" && (!delay.Valid() || delay.Op() == ir.Number && delay.Number() <= 1)
}

// watchResult notes what an instruction of the user's has read.
func (m *Machine) watchResult(node ir.Node, value Value) {
	const longestRound = 500
	switch op := node.Op(); {
	case m.chain == nil:
	case len(m.chain.seen) > longestRound:
		m.chain = nil
	case op == ir.Load, op == ir.Get, op == ir.Argument, op == ir.This:
		m.chain.seen = append(m.chain.seen, sighting{node, value})
	}
}

// watchNumber notes an assignment that changes a number, where that can be made unknown later.
func (m *Machine) watchNumber(f *frame, store ir.Node) bool {
	change := changedNumber{variable: store.Var()}
	switch slot := store.Slot(); {
	case slot >= 0 && f.cells[slot] != nil:
		change.place = &f.cells[slot].value
	case slot >= 0 && f.code.Async:
		change.place, change.frame = f.local(slot), f
	case slot < 0 && m.globalCell(store.Var()) != nil:
		change.place = &m.globalCell(store.Var()).value
	default:
		return false
	}
	value := f.operand(store.Instr().A)
	if KindsOf(value) != KindNumber || KindsOf(*change.place) != KindNumber || isWholeClock(value) || identical(value, *change.place) {
		return false
	}
	m.chain.changed = append(m.chain.changed, change)
	return true
}

// widen makes the numbers that a round changed stand for those of any later round.
func (c *chain) widen(f *frame) (ok bool) {
	for _, change := range c.changed {
		if change.frame != nil && change.frame != f || KindsOf(*change.place) != KindNumber {
			return false
		}
		bounds, bounded := BoundsOf(*change.place)
		if *change.place = NewUnknown(KindNumber); bounded && isCounter(change.variable) {
			if floor, known := c.floors[change.place]; !known || bounds.Min < floor {
				c.floors[change.place] = bounds.Min
			}
			*change.place = countFrom(c.floors[change.place])
		}
	}
	return true
}

func sameSighting(a, b sighting) bool {
	if a.at != b.at || identical(a.value, b.value) {
		return a.at == b.at
	}
	switch x := a.value.(type) {
	case *Object:
		y, ok := b.value.(*Object)
		return ok && (x.Code() != nil && x.Code() == y.Code() || x.Internal != nil && y.Internal != nil && x.function != nil && y.function != nil)
	case *Unknown:
		y, ok := b.value.(*Unknown)
		return ok && x.kinds == y.kinds && x.kinds&KindObject == 0 && (x.clock != nil && y.clock != nil || sameRange(x.bounds, y.bounds))
	}
	return false
}

// sameRange takes two ranges that are as wide as a timestamp's to be the same.
func sameRange(a, b *Bounds) bool {
	const wide = 1e8
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b || a.Max-a.Min > wide && b.Max-b.Min > wide
}

// followChain takes a branch of the user's that may be the test of a chain. It is false for any other branch.
func (m *Machine) followChain(f *frame, in *ir.Instr, condition Value) (outcome, bool) {
	unknown, _ := condition.(*Unknown)
	result, test := truthOf(condition), m.clockTest
	m.clockTest = clockTest{}
	if test.at != f.code.Node(in.A) {
		if result != undecided || unknown.Name != clockName || !m.host.Backlog().InFrame {
			return outcome{}, false
		}
		test = clockTest{}
	}
	c, repeats := m.endRound(f)
	m.chain = nil
	holds := result == truthy
	switch {
	case result != undecided:
		if c.rounds == roundsOfSpin && holds != test.late && !c.counts {
			c.forget()
			c.stretched = true
			m.host.Waited(Bounds{0, test.wait})
		}
	case repeats:
		holds = !c.stays
		m.assume(unknown, holds)
		m.host.Assume("Callbacks that repeat until the clock says so do end.")
		if !c.stretched {
			m.host.Waited(Bounds{0, test.wait})
		}
	default:
		if joined, ok := m.joinBranch(f); ok {
			return joined, true
		}
		holds = m.Decide(condition)
	}
	isLate := test.at.Valid() && holds == test.late
	if isLate && c.stretched && !c.yields {
		m.host.Waited(Bounds{test.wait, test.wait})
	}
	if !isLate && !repeats {
		if c.rounds > 0 && holds != c.stays {
			c = &chain{site: c.site, backlog: c.backlog}
		}
		c.stays, m.chain = holds, c
	}
	return m.transfer(f, f.side(holds)), true
}

// endRound gives the chain whose test the frame is at, and reports whether its last two rounds were alike.
func (m *Machine) endRound(f *frame) (c *chain, repeats bool) {
	c, backlog := m.chain, m.host.Backlog()
	if c == nil || c.site != f.node() || !c.schedules || !c.backlog.continuesAs(backlog) {
		if c != nil && c.site == f.node() && backlog.InFrame && backlog.Turn > c.backlog.Turn+1 {
			m.host.Interrupted()
		}
		return &chain{site: f.node(), backlog: backlog}, false
	}
	if c.rounds++; c.rounds == 1 {
		c.floors = map[*Value]float64{}
	}
	if c.rounds == roundsListed {
		c.forget = m.host.Mark()
	}
	if truthOf(f.condition(&f.code.Code[f.at])) == undecided {
		repeats = c.widen(f) && c.openRounds > 1 && slices.EqualFunc(c.seen, c.seenBefore, sameSighting)
		c.openRounds++
	}
	c.yields = c.yields || backlog.Turn != c.backlog.Turn
	c.seen, c.seenBefore, c.changed, c.schedules, c.backlog = nil, c.seen, nil, false, backlog
	return c, repeats
}

// continuesAs reports whether a round has left the backlog as it was, and more rounds would allow no new order.
func (b Backlog) continuesAs(next Backlog) bool {
	// What waits beside a frame could have run before any earlier frame too, so those orders are tried already.
	if !b.AwaitsInput && (b.Tasks == 0 || b.InFrame && next.Turn == b.Turn+1) {
		b.Turn = next.Turn
	}
	return b == next
}
