package realm

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

func (e engine) Binding() value {
	if e.binding == nil {
		e.m.Shared(func() { e.binding = e.m.NewObject() })
		e.binding.Missing = func(name string) (value, bool) { return e.m.NewFunction(name, e.native(name)), true }
	}
	return e.binding
}

// native gives binding.NAME. One that only a real run has gives something unknown.
func (r *realm) native(name string) interp.Native {
	if own := r.ownNative(name); own != nil {
		return own
	}
	shared := r.library.Native(name)
	if shared == nil {
		return func(*interp.Machine, interp.Call) value { return hostValue(name, nil) }
	}
	onlyReads := slices.Contains(readingNatives, name)
	return func(m *interp.Machine, c interp.Call) value {
		if result, done := r.beforeNative(name, c); done {
			return result
		}
		if !onlyReads {
			m.Commit()
		}
		result := r.must(shared(c.Args))
		r.afterNative(name, c, result)
		return result
	}
}

// readingNatives change nothing, so a speculation may call them.
var readingNatives = strings.Fields(`now slow isBrowser mainPath getContext isPending isPromise promiseState timerDelay
	isEmptyText hasLineBreak parseHTML parseSelector matchSelector`)

// beforeNative answers for a shared native whose first argument is not known.
func (r *realm) beforeNative(name string, c interp.Call) (result value, done bool) {
	if _, unknown := c.Arg(0).(*interp.Unknown); !unknown {
		return nil, false
	}
	switch name {
	case "cancel", "setRef":
		// In Node the timer is an object, whose escape has been noticed already.
		if r.Host == syntax.Browser {
			r.doubtPendingTimers()
		}
		return nil, true
	case "isPending", "isPromise":
		return interp.NewUnknown(interp.KindBoolean), true
	}
	return nil, false
}

// afterNative adds what only a prediction keeps, such as the tie of a timer object to its job.
func (r *realm) afterNative(name string, c interp.Call, handle value) {
	switch name {
	case "setTimer":
		r.pinToDeadline(r.loop.Job(int(handle.(float64))), c.Arg(4))
	case "loaded":
		r.slack += eventloop.FirstLayout
	}
	if timer, ok := c.Arg(3).(*interp.Object); ok && timer != r.m.Global && (name == "setTimer" || name == "queueImmediate") {
		timer.Internal = timerHandle(handle.(float64))
	}
}

func (r *realm) ownNative(name string) interp.Native {
	object := func(c interp.Call) *interp.Object { return r.m.Known(c.Arg(0)).(*interp.Object) }
	switch name {
	case "write":
		return func(_ *interp.Machine, c interp.Call) value {
			fd, _ := c.Arg(0).(float64)
			r.check(engine{r}.Write(int(fd), c.Arg(1)))
			r.wrote()
			return nil
		}
	case "kindOf":
		return func(m *interp.Machine, c interp.Call) value {
			if internalOf[*moduleNamespace](c.Arg(0)) != nil {
				m.GiveUp()
			}
			return m.KindOf(object(c))
		}
	case "peekIterator":
		return func(m *interp.Machine, c interp.Call) value { return m.Remaining(object(c)) }
	case "listen":
		return r.listen
	case "note", "unlisten":
		return func(*interp.Machine, interp.Call) value { return nil }
	case "parseURL":
		return r.parseURL
	case "updateURL":
		return r.updateURL
	case "page":
		return r.describePage
	case "runScript":
		return r.runScript
	}
	return nil
}
