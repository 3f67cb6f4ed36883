package interp

import "slices"

// journal records what a speculation changes, so that it can be undone. A speculation is one path
// through a region, or an Attempt.
type journal struct {
	level   int
	outer   *journal
	attempt bool
	objects []saved[*Object, contents]
	cells   []saved[*Cell, Value]
	facts   []saved[*Unknown, facts]
}

type saved[Place, State any] struct {
	place Place
	was   State
}

// level numbers the speculation that is under way. What was made during it needs no undoing.
func (m *Machine) level() int {
	if m.journal == nil {
		return 0
	}
	return m.journal.level
}

func (m *Machine) touch(o *Object) {
	if j := m.journal; j != nil && o.born < j.level && o.saved != j.level {
		if o.function != nil && o.function.bare {
			m.furnish(o)
		}
		o.saved = j.level
		j.objects = append(j.objects, saved[*Object, contents]{o, o.clone()})
		m.Steps += o.size()
	}
}

func (m *Machine) touchCell(cell *Cell) {
	if j := m.journal; j != nil && cell.born < j.level && cell.saved != j.level {
		cell.saved = j.level
		j.cells = append(j.cells, saved[*Cell, Value]{cell, cell.value})
	}
}

func (m *Machine) learn(u *Unknown, learnt facts) {
	if j := m.journal; j != nil {
		j.facts = append(j.facts, saved[*Unknown, facts]{u, u.facts})
	}
	u.facts = learnt
}

func (m *Machine) beginSpeculation(attempt bool) {
	m.levels++
	m.journal = &journal{level: m.levels, outer: m.journal, attempt: attempt}
}

// undoTo undoes and ends every speculation inside outer. Escapes stay, since they only lose precision.
func (m *Machine) undoTo(outer *journal) {
	for m.journal != outer {
		j := m.journal
		for _, each := range slices.Backward(j.facts) {
			each.place.facts = each.was
		}
		for _, each := range slices.Backward(j.objects) {
			m.restore(each.place, each.was)
		}
		for _, each := range slices.Backward(j.cells) {
			if each.place.value = each.was; each.place.reached {
				m.Escape(each.was)
			}
		}
		m.journal = j.outer
	}
}

func (m *Machine) restore(o *Object, to contents) {
	if o.contents = to; o.reached {
		m.escapeContents(o)
	}
}

// permanently runs body outside every speculation. It must only make new things.
func (m *Machine) permanently(body func()) {
	journal, sharing := m.journal, m.sharing
	defer func() { m.journal, m.sharing = journal, sharing }()
	m.journal, m.sharing = nil, false
	body()
}

// Commit must come before anything that cannot be undone. It abandons any speculation, whose
// work is then done again for real.
func (m *Machine) Commit() {
	if m.journal != nil {
		m.raise(signal{kind: abandoning})
	}
}

// Speculating reports whether what happens now happens on only some of the paths that this run
// stands for, and whether it is in a loop that is being summarised.
func (m *Machine) Speculating() (speculating, repeating bool) {
	for f := m.top; f != nil && m.journal != nil; f = f.caller {
		if f.region != nil {
			speculating = true
			repeating = repeating || f.region.repeats(f)
		}
	}
	return speculating, repeating
}

// GiveUpAttempt ends the Attempt that is under way, if one is, because it has met something unknown.
func (m *Machine) GiveUpAttempt() {
	if m.journal != nil && m.journal.attempt {
		m.Commit()
	}
}

// Attempt runs body if that needs nothing unknown, and nothing that cannot be undone. Otherwise it
// undoes it, and if it had run any of the user's code, lets the inputs escape.
func (m *Machine) Attempt(inputs []Value, body func()) bool {
	userCalls := m.userCalls
	done := m.speculate(true, body)
	if !done && m.userCalls != userCalls {
		for _, input := range inputs {
			m.handOver("", input)
		}
	}
	return done
}

// Undoably runs body if that needs no fork, and nothing else that cannot be undone. Otherwise it undoes it.
func (m *Machine) Undoably(body func()) bool {
	done := m.speculate(false, body)
	m.ReportReached()
	return done
}

func (m *Machine) speculate(attempt bool, body func()) bool {
	outer, rewind := m.journal, m.host.Mark()
	var exception Value
	var threw bool
	m.beginSpeculation(attempt)
	if m.catch(abandoning, func() { exception, threw = m.Try(body) }).kind == abandoning {
		m.undoTo(outer)
		rewind()
		return false
	}
	if outer != nil {
		outer.objects = append(outer.objects, m.journal.objects...)
		outer.cells = append(outer.cells, m.journal.cells...)
		outer.facts = append(outer.facts, m.journal.facts...)
	}
	m.journal = outer
	if threw {
		m.Throw(exception)
	}
	return true
}
