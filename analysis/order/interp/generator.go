package interp

// generator is the state of a generator or an async generator.
type generator struct {
	frame *frame
	state generatorState
	// delegate is the iterator record of the yield* that is under way.
	delegate *Object
	// requests are the calls that an async generator has yet to answer.
	requests []request
}

type generatorState uint8

const (
	suspendedStart generatorState = iota
	suspendedYield
	executing
	completed
)

type request struct {
	completion
	promise *Object
}

func (m *Machine) newGenerator(f *frame) *Object {
	m.run(f, false)
	fallback := generatorPrototype
	if f.code.Async {
		fallback = asyncGeneratorPrototype
	}
	object := m.instanceFor(f.callee, ClassGenerator, fallback)
	object.Internal = &generator{frame: f}
	return object
}

func (m *Machine) generatorOf(this Value) *generator {
	object := m.known(m.toObject(this))
	state, ok := object.Internal.(*generator)
	if !ok {
		m.throwTypeError()
	}
	if object.born < m.level() {
		m.Commit()
	}
	return state
}

// generatorMethod makes next, throw or return.
func generatorMethod(mode resumeMode) Native {
	return func(m *Machine, c Call) Value {
		g, with := m.generatorOf(c.This), completion{mode, c.Arg(0)}
		if g.state == executing {
			m.typeError("Generator is already running")
		}
		if g.state == completed || g.state == suspendedStart && mode != resumeNormally {
			g.state = completed
			return m.completedResult(with)
		}
		var result Value
		g.state = executing
		if exception, threw := m.Try(func() { result = m.resumeGenerator(g, with) }); threw {
			g.state = completed
			m.Throw(exception)
		}
		return result
	}
}

func (m *Machine) completedResult(with completion) Value {
	switch with.mode {
	case resumeThrowing:
		m.Throw(with.value)
	case resumeNormally:
		with.value = nil
	}
	return m.iteratorResult(with.value, true)
}

func (m *Machine) resumeGenerator(g *generator, with completion) Value {
	for {
		if g.delegate != nil {
			var inner Value
			if inner, with = m.forward(g, with); inner != nil {
				g.state = suspendedYield
				return inner
			}
			g.delegate = nil
		}
		switch result := m.resume(g.frame, with); result.kind {
		case delegating:
			with = m.beginDelegation(g, result.value)
		case yielded:
			g.state = suspendedYield
			return m.iteratorResult(result.value, false)
		default:
			g.state = completed
			return m.iteratorResult(result.value, true)
		}
	}
}

// beginDelegation starts a yield*. One over something unknown yields unknown values until a fork ends it.
func (m *Machine) beginDelegation(g *generator, iterable Value) completion {
	exception, threw := m.Try(func() {
		record := m.getIterator(iterable, g.frame.code.Async)
		if isUnknown(record) {
			record = m.NewInstance(ClassObject, nil, record, m.Get(record, "next"), false)
		}
		g.delegate = record.(*Object)
	})
	return settlement(exception, threw)
}

// callDelegate passes a resumption on to the iterator of a yield*. It is false if that has no
// method for it, which for anything but return is an error.
func (m *Machine) callDelegate(g *generator, with completion) (result Value, called bool) {
	iterator, method := g.delegate.slots[recordIterator], g.delegate.slots[recordNext]
	if with.mode != resumeNormally {
		method = m.Get(iterator, methodsByMode[with.mode])
	}
	switch {
	case !isNullish(method):
		return m.Call(method, iterator, with.value), true
	case with.mode == resumeReturning:
		return nil, false
	case g.frame.code.Async:
		m.Halt(NotModelled)
	}
	m.closeIteration(g.delegate, false)
	m.typeError("The iterator does not provide a 'throw' method")
	return nil, false
}

// delegateEnding gives what the yield* evaluates to, if the inner result says that it is done.
func (m *Machine) delegateEnding(g *generator, result Value, mode resumeMode) (ending completion, done bool) {
	if !m.Decide(m.isDone(g.delegate, result)) {
		return completion{}, false
	}
	if mode != resumeReturning {
		mode = resumeNormally
	}
	return completion{mode, m.Get(result, "value")}, true
}

// forward takes one step of a yield*. It gives the result to pass on, or else how the yield* ends.
func (m *Machine) forward(g *generator, with completion) (inner Value, ending completion) {
	ending = with
	exception, threw := m.Try(func() {
		m.within(g.frame, func() {
			if result, called := m.callDelegate(g, with); called {
				var done bool
				if ending, done = m.delegateEnding(g, result, with.mode); !done {
					inner = result
				}
			}
		})
	})
	if threw {
		return nil, completion{resumeThrowing, exception}
	}
	return inner, ending
}
