package interp

import (
	"cmp"
	"math"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/eventloop"
)

// Reading is one look at the clock.
type Reading struct {
	// Usual is the milliseconds since the start of a run in which nothing is late.
	Usual float64
	// Slack adds up how far each step so far may have been from its usual time.
	Slack float64
	// Blocked is the time for which the run has certainly been held up so far.
	Blocked float64
	// SinceStart bounds the real time since the start of the run.
	SinceStart Bounds
	serial     int
	// wall says that it counts from 1970, not from the start of the run.
	wall bool
}

// clockTerm is the number offset + scale × (plus − minus). Either reading may be missing. Keeping
// the readings apart is what lets `Date.now() - start` be known far better than either part.
type clockTerm struct {
	offset, scale float64
	plus, minus   *Reading
}

// clockName is the name of every number that comes from the clock.
const clockName = "the clock"

// The milliseconds since 1970 lie between these.
const earliestDate, latestDate = 1.75e12, 1e13

// ReadClock gives the milliseconds since 1970, or since the start of the run.
func (m *Machine) ReadClock(wall bool) Value {
	reading := m.host.Clock()
	m.readings++
	reading.serial, reading.wall = m.readings, wall
	return clockTerm{scale: 1, plus: &reading}.value(KindNumber)
}

// elapsed bounds the time from one reading to a later one.
func elapsed(from, to *Reading) Bounds {
	usual, slack := to.Usual-from.Usual, to.Slack-from.Slack
	if math.IsNaN(slack) || math.IsInf(slack, 0) {
		return Bounds{to.Blocked - from.Blocked, math.MaxFloat32}
	}
	// If the first reading was late, what was already waiting then comes sooner after it.
	return Bounds{max(to.Blocked-from.Blocked, usual-slack-min(from.Slack, usual)), usual + slack + eventloop.SlowCall}
}

func (t clockTerm) value(kinds Kinds) Value {
	if t.plus == t.minus {
		return boundedResult(kinds, t.offset, t.offset)
	}
	number := &Unknown{facts: facts{kinds: kinds}, Name: clockName, clock: &t}
	passed := Bounds{math.SmallestNonzeroFloat32, latestDate}
	if t = t.forwards(); t.minus != nil {
		passed = elapsed(t.minus, t.plus)
	} else if t.plus.wall {
		passed.Min = earliestDate
	}
	a, b := t.offset+t.scale*passed.Min, t.offset+t.scale*passed.Max
	number.bounds = &Bounds{min(a, b), max(a, b)}
	return number
}

// forwards rewrites a term so that its later reading, or its only one, is plus.
func (t clockTerm) forwards() clockTerm {
	if t.plus == nil || t.minus != nil && t.plus.serial < t.minus.serial {
		return clockTerm{t.offset, -t.scale, t.minus, t.plus}
	}
	return t
}

func termOf(value Value) (clockTerm, bool) {
	if unknown, ok := value.(*Unknown); ok && unknown.clock != nil {
		return *unknown.clock, true
	}
	bounds, ok := BoundsOf(value)
	return clockTerm{offset: bounds.Min}, ok && bounds.Min == bounds.Max && !math.IsInf(bounds.Min, 0)
}

func (t clockTerm) isConstant() bool { return t.plus == nil && t.minus == nil }

func (t clockTerm) negated() clockTerm { return clockTerm{-t.offset, t.scale, t.minus, t.plus} }

func (t clockTerm) times(factor float64) clockTerm {
	if factor < 0 {
		t, factor = t.negated(), -factor
	}
	return clockTerm{t.offset * factor, t.scale * factor, t.plus, t.minus}
}

func (t clockTerm) add(u clockTerm) (clockTerm, bool) {
	if t.isConstant() || t.plus == nil && !u.isConstant() {
		t, u = u, t
	}
	t.offset += u.offset
	if u.isConstant() {
		return t, true
	}
	if t.scale != u.scale || t.minus != nil || u.plus != nil || t.plus.wall != u.minus.wall {
		return t, false
	}
	t.minus = u.minus
	return t, true
}

// clockArithmetic computes a sum, difference, product or quotient that involves the clock.
func clockArithmetic(operator ir.Operator, a, b Value) (clockTerm, bool) {
	x, okX := termOf(a)
	y, okY := termOf(b)
	switch {
	case !okX || !okY || x.isConstant() && y.isConstant():
		return x, false
	case operator == ir.Add:
		return x.add(y)
	case operator == ir.Subtract:
		return x.add(y.negated())
	case operator == ir.Multiply && x.isConstant():
		return y.times(x.offset), x.offset != 0
	case operator == ir.Multiply && y.isConstant():
		return x.times(y.offset), y.offset != 0
	case operator == ir.Divide && y.isConstant():
		return x.times(1 / y.offset), y.offset != 0
	}
	return x, false
}

// untilEqual gives the time that must pass before two numbers meet, where one follows the clock.
func untilEqual(a, b Value) (float64, bool) {
	gap, ok := clockArithmetic(ir.Subtract, a, b)
	if !ok || gap.plus == nil || gap.minus == nil || gap.plus == gap.minus {
		return 0, false
	}
	gap = gap.forwards()
	passed := gap.plus.Usual - gap.minus.Usual
	return max(0, -gap.offset/gap.scale-passed), true
}

// noteClockTest remembers a comparison that follows the clock, for the branch that may come next.
func (m *Machine) noteClockTest(operator ir.Operator, a, b Value, wait float64) {
	gap, _ := clockArithmetic(ir.Subtract, a, b)
	isAbove := operator == ir.Greater || operator == ir.GreaterEqual
	m.clockTest = clockTest{at: m.Site(), wait: wait, late: isAbove == (gap.forwards().scale > 0)}
}

// isWholeClock reports whether a value is a reading of the clock that rounding hardly changes.
func isWholeClock(value Value) bool {
	unknown, ok := value.(*Unknown)
	return ok && unknown.clock != nil && (unknown.clock.plus == nil || unknown.clock.minus == nil) && unknown.clock.scale >= 1
}

// Deadline is what a delay such as `start + 200 - Date.now()` aims at.
type Deadline struct {
	// UsualDelay is the delay in a run in which nothing is late.
	UsualDelay float64
	// SinceStart bounds the moment at which the delay ends, if it starts now and is not below 1.
	SinceStart Bounds
}

// delayOf gives the term that a delay follows, where that shrinks as the clock advances.
func delayOf(value Value) *clockTerm {
	unknown, ok := value.(*Unknown)
	if !ok {
		return nil
	}
	term := cmp.Or(unknown.clock, unknown.delay)
	if term == nil || term.plus == nil || term.minus == nil || term.forwards().scale != -1 {
		return nil
	}
	return new(term.forwards())
}

// DeadlineOf gives the moment that a delay aims at, where it was computed from the clock.
func (m *Machine) DeadlineOf(delay Value) (Deadline, bool) {
	term := delayOf(delay)
	if term == nil {
		return Deadline{}, false
	}
	// The readings and the delay may each lose a fraction of a millisecond.
	const rounding = 2
	now, from := m.host.Clock(), term.minus.SinceStart
	return Deadline{
		UsualDelay: term.offset - (term.plus.Usual - term.minus.Usual),
		SinceStart: Bounds{from.Min + term.offset - rounding, from.Max + term.offset + elapsed(term.plus, &now).Max},
	}, true
}

// maximum is Math.max. `Math.max(0, delay)` waits as long as the delay does, so it keeps the deadline.
func maximum(m *Machine, c Call) Value {
	result := extreme(math.Inf(-1), func(a, b float64) float64 { return max(a, b) })(m, c)
	if number, ok := result.(*Unknown); ok && len(c.Args) == 2 {
		for i, argument := range c.Args {
			if floor, ok := argument.(float64); ok && floor <= 1 {
				number.delay = delayOf(c.Args[1-i])
			}
		}
	}
	return result
}
