package interp

import "github.com/runswhen/runswhen/analysis/ir"

// Watcher hears of each function of the user's that is made, and of each call of one.
type Watcher interface {
	// Made gives a mark of the present moment, which Called gets back.
	Made(code *ir.Func) (moment any)
	// Called is told of a call by the user's code at caller, if any. Within is the instruction that the maker of the
	// function is running, or the zero Node where that has returned, waits, or has gone on to make another.
	Called(code *ir.Func, moment any, within, caller ir.Node)
}

// origin is where a watched function was made.
type origin struct {
	maker  *frame
	moment any
}

func (m *Machine) watchMade(f *frame, made *function) {
	if m.Watcher == nil || f.library {
		return
	}
	if m.latest == nil {
		m.latest = map[*ir.Func]*origin{}
	}
	made.origin = &origin{f, m.Watcher.Made(made.code)}
	m.latest[made.code] = made.origin
}

func (m *Machine) watchCalled(called *function) {
	if called.origin == nil {
		return
	}
	var within ir.Node
	for f := m.top; f != nil && m.latest[called.code] == called.origin; f = f.caller {
		if f == called.origin.maker {
			within = f.node()
			break
		}
	}
	m.Watcher.Called(called.code, called.origin.moment, within, m.Site())
}
