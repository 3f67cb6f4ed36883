package interp

import "github.com/runswhen/runswhen/analysis/ir"

// completion is how a suspended frame is resumed, or how it ended.
type completion struct {
	mode  resumeMode
	value Value
}

type resumeMode uint8

const (
	resumeNormally resumeMode = iota
	resumeThrowing
	resumeReturning
)

var methodsByMode = [...]string{"next", "throw", "return"}

func settlement(value Value, rejected bool) completion {
	if rejected {
		return completion{resumeThrowing, value}
	}
	return completion{resumeNormally, value}
}

// resume continues a frame from the instruction at which it suspended.
func (m *Machine) resume(f *frame, with completion) outcome {
	f.laps, f.suspendedAt = nil, f.at
	in := &f.code.Code[f.at]
	if in.Op == ir.Close && with.mode == resumeNormally && KindsOf(with.value)&KindObject == 0 {
		with = completion{resumeThrowing, m.NewError("TypeError", NewUnknown(KindString))}
	}
	if with.mode == resumeThrowing && (in.Op != ir.Close || !in.Has(ir.Quiet)) {
		f.exception = with.value
		return m.run(f, true)
	}
	f.registers[f.at], f.returning = with.value, with.mode == resumeReturning
	f.at++
	return m.run(f, false)
}

// within runs body as if a suspended frame were running, so that the host sees where it is.
func (m *Machine) within(f *frame, body func()) {
	f.caller, m.top = m.top, f
	body()
	m.top, f.caller = f.caller, nil
}

// await suspends on a value. If that throws, next runs at once.
func (m *Machine) await(f *frame, value Value, next func(completion)) {
	exception, threw := m.Try(func() {
		m.within(f, func() {
			m.host.Await(value, func(value Value, rejected bool) { next(settlement(value, rejected)) })
		})
	})
	if threw {
		next(completion{resumeThrowing, exception})
	}
}

// drive runs a frame through its awaits, and tells finish how it stopped otherwise.
func (m *Machine) drive(f *frame, step func() outcome, finish func(result outcome, threw bool)) {
	var result outcome
	exception, threw := m.Try(func() { result = step() })
	switch {
	case threw:
		finish(outcome{returned, exception}, true)
	case result.kind == awaiting:
		m.await(f, result.value, func(with completion) {
			m.drive(f, func() outcome { return m.resume(f, with) }, finish)
		})
	default:
		finish(result, false)
	}
}

func (m *Machine) settle(promise *Object, value Value, rejected bool) {
	if rejected {
		m.host.Reject(promise, value)
	} else {
		m.host.Resolve(promise, value)
	}
}

func (m *Machine) startAsync(f *frame) *Object {
	promise := m.host.NewPromise()
	m.drive(f, func() outcome { return m.run(f, false) }, func(result outcome, threw bool) {
		m.within(f, func() { m.settle(promise, result.value, threw) })
	})
	return promise
}

// asyncFromSync is CreateAsyncFromSyncIterator.
func (m *Machine) asyncFromSync(subject Value) Value {
	record, ok := subject.(*Object)
	if !ok {
		return subject
	}
	wrapper := m.NewInstance(ClassObject, nil, record)
	for mode, name := range methodsByMode {
		m.Define(wrapper, name, m.NewFunction(name, func(m *Machine, c Call) Value {
			promise := m.host.NewPromise()
			if exception, threw := m.Try(func() { m.continueSync(record, resumeMode(mode), c, promise) }); threw {
				m.host.Reject(promise, exception)
			}
			return promise
		}))
	}
	return wrapper
}

// continueSync is AsyncFromSyncIteratorContinuation, with the call that comes before it.
func (m *Machine) continueSync(record *Object, mode resumeMode, c Call, promise *Object) {
	iterator, method := record.slots[recordIterator], record.slots[recordNext]
	if mode != resumeNormally {
		method = m.Get(iterator, methodsByMode[mode])
	}
	if isNullish(method) && mode == resumeReturning {
		m.host.Resolve(promise, m.iteratorResult(c.Arg(0), true))
		return
	}
	if isNullish(method) && mode == resumeThrowing {
		m.closeIteration(record, false)
		m.throwTypeError()
	}
	result := m.Call(method, iterator, c.Args...)
	done := m.isDone(record, result)
	settle := func(value Value, rejected bool) {
		if !rejected {
			value = m.iteratorResult(value, done)
		} else if mode != resumeReturning {
			m.closeIteration(record, true)
		}
		m.settle(promise, value, rejected)
	}
	value := m.Get(result, "value")
	if exception, threw := m.Try(func() { m.host.Await(value, settle) }); threw {
		settle(exception, true)
	}
}
