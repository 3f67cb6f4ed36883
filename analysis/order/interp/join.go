package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// state is where a path through a region has got to: the frame, and what it changed outside it.
// A join replaces its slices and maps, and never changes them.
type state struct {
	block     ir.BlockID
	at        ir.Value
	registers []Value // nil once the function has returned
	cells     []*Cell
	result    Value

	objects changes[*Object, contents]
	values  changes[*Cell, Value]
	facts   changes[*Unknown, facts]
	// level is the last speculation that this state can have seen anything of.
	level int
}

// changes is a map that keeps its order, so that a replay does the same again.
type changes[Place comparable, State any] struct {
	places []Place
	states map[Place]State
}

func (c *changes[Place, State]) set(place Place, to State) {
	if c.states == nil {
		c.states = map[Place]State{}
	}
	if _, ok := c.states[place]; !ok {
		c.places = append(c.places, place)
	}
	c.states[place] = to
}

func (c *changes[Place, State]) get(place Place, unchanged State) State {
	if changed, ok := c.states[place]; ok {
		return changed
	}
	return unchanged
}

// merged combines two sets of changes, given the state of each place without either.
func merged[Place comparable, State any](
	a, b changes[Place, State], base func(Place) State, join func(place Place, a, b State) State,
) changes[Place, State] {
	all := changes[Place, State]{slices.Clone(a.places), maps.Clone(a.states)}
	for _, place := range b.places {
		all.set(place, a.get(place, base(place)))
	}
	for _, place := range all.places {
		all.states[place] = join(place, all.states[place], b.get(place, base(place)))
	}
	return all
}

func (m *Machine) capture(f *frame, result outcome) *state {
	j := m.journal
	s := &state{block: f.block, at: f.at, level: m.levels}
	if result.kind == returned {
		s.result = result.value
	} else {
		s.registers, s.cells = slices.Clone(f.registers), slices.Clone(f.cells)
	}
	for _, each := range j.objects {
		s.objects.set(each.place, each.place.clone())
		m.Steps += 2 * each.place.size()
	}
	for _, each := range j.cells {
		s.values.set(each.place, each.place.value)
	}
	for _, each := range j.facts {
		s.facts.set(each.place, each.place.facts)
	}
	m.Spend(30 + len(s.registers)/3 + 4*(len(j.objects)+len(j.cells)+len(j.facts)))
	return s
}

// set gives one of the frame's variables a value, in a state that is about to be taken on.
func (s *state) set(f *frame, slot int32, value Value) {
	if cell := s.cells[slot]; cell != nil {
		s.values.set(cell, value)
	} else {
		s.registers[len(f.code.Code)+int(slot)] = value
	}
}

func (m *Machine) resumeFrom(f *frame, s *state) {
	f.block, f.at = s.block, s.at
	copy(f.registers, s.registers)
	copy(f.cells, s.cells)
	for _, object := range s.objects.places {
		m.touch(object)
		m.restore(object, s.objects.states[object].clone())
	}
	for _, cell := range s.values.places {
		m.write(cell, s.values.states[cell])
	}
	for _, unknown := range s.facts.places {
		m.learn(unknown, s.facts.states[unknown])
	}
}

// joiner merges a new state into an older one at the same place.
type joiner struct {
	*Machine
	older, newer *state
	// widening gives up precision sooner, so that loops settle.
	widening bool
	changed  bool
}

// join makes older stand for newer as well, and reports whether that changed it.
func (m *Machine) join(f *frame, r *region, older, newer *state) (joined *state, changed bool) {
	if older == nil {
		return newer, true
	}
	j := &joiner{Machine: m, older: older, newer: newer, widening: r.looped}
	next := *older
	next.level = newer.level
	next.result = j.value(older.result, newer.result)
	next.objects = merged(older.objects, newer.objects, func(o *Object) contents { return o.clone() }, j.object)
	next.values = merged(older.values, newer.values, func(cell *Cell) Value { return cell.value }, j.cell)
	next.facts = merged(older.facts, newer.facts, func(u *Unknown) facts { return u.facts }, j.knowledge)
	if older.registers != nil {
		next.registers, next.cells = j.registers(f.code), j.cells(f.code)
	}
	*older = next
	return older, j.changed
}

func (j *joiner) registers(code *ir.Func) []Value {
	flow := j.analyses.flowOf(code)
	registers := slices.Clone(j.older.registers)
	for i, value := range j.newer.registers {
		if !identical(registers[i], value) && flow.isLive(code, i, j.older.at) {
			registers[i] = j.value(registers[i], value)
		}
	}
	return registers
}

// cells joins the variables that got a new cell, in a lap of a loop, on some path.
func (j *joiner) cells(code *ir.Func) []*Cell {
	cells := slices.Clone(j.older.cells)
	for slot, cell := range j.newer.cells {
		old := cells[slot]
		if old == cell {
			continue
		}
		value := j.value(j.older.values.get(old, old.value), j.newer.values.get(cell, cell.value))
		fresh := j.newCell(value)
		fresh.reached, fresh.volatile = old.reached || cell.reached, old.volatile || cell.volatile
		j.changed = j.changed || fresh.volatile != old.volatile
		if writtenElsewhere(code.Slots[slot]) {
			fresh.reached, fresh.volatile = true, true
		}
		if fresh.reached {
			j.Escape(value)
		}
		cells[slot] = fresh
	}
	return cells
}

func writtenElsewhere(variable *ir.Var) bool {
	return slices.ContainsFunc(variable.Stores, func(store ir.Node) bool { return store.Fn != variable.Owner })
}

func (j *joiner) knowledge(_ *Unknown, a, b facts) facts {
	both := facts{kinds: a.kinds | b.kinds}
	if a.truth == b.truth {
		both.truth = a.truth
	}
	j.changed = j.changed || both != a
	return both
}

func (j *joiner) cell(cell *Cell, a, b Value) Value {
	if cell.born > j.older.level {
		return b
	}
	if cell.shared && !identical(a, b) {
		j.abandon()
	}
	return j.value(a, b)
}

func (j *joiner) object(o *Object, a, b contents) contents {
	if o.born > j.older.level {
		return b
	}
	if o.escaped || !sameShape(a, b) {
		if o.shared || !o.escaped && !j.widening && (holdsCode(a) || holdsCode(b)) {
			j.abandon()
		}
		j.changed = j.changed || !o.escaped
		j.Escape(o)
		j.escapeContents(&Object{contents: b})
		return a
	}
	both := a.clone()
	for i := range both.properties {
		both.properties[i].value = j.value(a.properties[i].value, b.properties[i].value)
	}
	for i := range both.slots {
		both.slots[i] = j.value(a.slots[i], b.slots[i])
	}
	return both
}

func sameShape(a, b contents) bool {
	sameProperty := func(x, y property) bool {
		return x.key == y.key && x.flags == y.flags && x.setter == y.setter && (x.flags&accessor == 0 || x.value == y.value)
	}
	sameHole := func(x, y Value) bool { return x == absent == (y == absent) }
	return a.proto == b.proto && a.sealed == b.sealed && a.frozen == b.frozen && a.openEnded == b.openEnded &&
		slices.EqualFunc(a.properties, b.properties, sameProperty) && slices.EqualFunc(a.slots, b.slots, sameHole)
}

// isCode reports whether losing track of a value would lose track of when code runs.
func isCode(value Value) bool {
	object, ok := value.(*Object)
	return ok && !object.reached && (object.function != nil || object.Internal != nil || object.shared)
}

func holdsCode(c contents) bool {
	return slices.ContainsFunc(c.slots, isCode) ||
		slices.ContainsFunc(c.properties, func(each property) bool { return isCode(each.value) })
}

// value gives a value that stands for both. A variable that only one path declares is dead here.
func (j *joiner) value(a, b Value) Value {
	if identical(a, b) || b == absent {
		return a
	}
	if a == absent {
		j.changed = true
		return b
	}
	if (isCode(a) || isCode(b)) && !j.widening && !isUnknown(a) && !isUnknown(b) {
		j.abandon()
	}
	j.Escape(a)
	j.Escape(b)
	both := derive(KindsOf(a)|KindsOf(b), a, b)
	both.joinedAt = j.older
	both.Foreign = both.Foreign || isEscaped(a) || isEscaped(b)
	if result := truthOf(a); result == truthOf(b) {
		both.truth = result
	}
	p, boundedP := BoundsOf(a)
	q, boundedQ := BoundsOf(b)
	if boundedP && boundedQ && both.kinds == KindNumber && !j.widening {
		both.bounds = &Bounds{min(p.Min, q.Min), max(p.Max, q.Max)}
	}
	if x, ok := a.(*Unknown); ok {
		if y, ok := b.(*Unknown); ok {
			both.deadline = cmp.Or(x.deadline, y.deadline)
		}
		if x.joinedAt == j.older && x.bounds == nil && x.facts == both.facts && x.Foreign == both.Foreign &&
			x.Throws == both.Throws {
			return x
		}
	}
	j.changed = true
	return both
}
