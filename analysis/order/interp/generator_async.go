package interp

// asyncGeneratorMethod makes next, throw or return. It is AsyncGeneratorEnqueue.
func asyncGeneratorMethod(mode resumeMode) Native {
	return func(m *Machine, c Call) Value {
		g := m.generatorOf(c.This)
		promise := m.host.NewPromise()
		g.requests = append(g.requests, request{completion{mode, c.Arg(0)}, promise})
		m.serveRequests(g)
		return promise
	}
}

// serveRequests takes up waiting requests until the generator is busy with one.
func (m *Machine) serveRequests(g *generator) {
	for len(g.requests) > 0 && g.state != executing {
		with := g.requests[0].completion
		switch {
		case g.state == suspendedYield || g.state == suspendedStart && with.mode == resumeNormally:
			g.state = executing
			m.afterYield(g, with)
		case with.mode == resumeReturning:
			g.state = executing
			m.await(g.frame, with.value, func(awaited completion) { m.answer(g, awaited, completed) })
		case with.mode == resumeThrowing:
			m.answer(g, with, completed)
		default:
			m.answer(g, completion{}, completed)
		}
	}
}

// answer is AsyncGeneratorCompleteStep, after which the generator is in the given state.
func (m *Machine) answer(g *generator, with completion, next generatorState) {
	promise := g.requests[0].promise
	g.requests = g.requests[1:]
	if with.mode != resumeThrowing {
		with.value = m.iteratorResult(with.value, next == completed)
	}
	m.settle(promise, with.value, with.mode == resumeThrowing)
	g.state = next
	m.serveRequests(g)
}

// afterYield is AsyncGeneratorUnwrapYieldResumption.
func (m *Machine) afterYield(g *generator, with completion) {
	if with.mode != resumeReturning {
		m.continueAsync(g, with)
		return
	}
	m.await(g.frame, with.value, func(awaited completion) {
		switch {
		case awaited.mode == resumeNormally:
			awaited.mode = resumeReturning
		case g.delegate != nil:
			// V8 resumes a yield* as by next where the value given to return is rejected.
			awaited.mode = resumeNormally
		}
		m.continueAsync(g, awaited)
	})
}

func (m *Machine) continueAsync(g *generator, with completion) {
	if g.delegate != nil {
		m.forwardAsync(g, with)
		return
	}
	m.drive(g.frame, func() outcome { return m.resume(g.frame, with) }, func(result outcome, threw bool) {
		switch result.kind {
		case delegating:
			m.continueAsync(g, m.beginDelegation(g, result.value))
		case yielded:
			m.answer(g, completion{value: result.value}, suspendedYield)
		default:
			m.answer(g, settlement(result.value, threw), completed)
		}
	})
}

// forwardAsync takes one step of a yield*.
func (m *Machine) forwardAsync(g *generator, with completion) {
	end := func(ending completion) {
		g.delegate = nil
		m.continueAsync(g, ending)
	}
	var result Value
	var called bool
	exception, threw := m.Try(func() {
		m.within(g.frame, func() { result, called = m.callDelegate(g, with) })
	})
	switch {
	case threw:
		end(completion{resumeThrowing, exception})
	case !called:
		m.await(g.frame, with.value, func(awaited completion) {
			if awaited.mode == resumeNormally {
				awaited.mode = resumeReturning
			}
			end(awaited)
		})
	default:
		m.await(g.frame, result, func(awaited completion) {
			if ending, done := m.readInnerResult(g, awaited, with.mode); done {
				end(ending)
			} else {
				m.answer(g, ending, suspendedYield)
			}
		})
	}
}

// readInnerResult gives how a yield* ends, or else the value that it yields.
func (m *Machine) readInnerResult(g *generator, awaited completion, mode resumeMode) (next completion, done bool) {
	if awaited.mode == resumeThrowing {
		return awaited, true
	}
	exception, threw := m.Try(func() {
		if next, done = m.delegateEnding(g, awaited.value, mode); !done {
			next.value = m.Get(awaited.value, "value")
		}
	})
	if threw {
		return completion{resumeThrowing, exception}, true
	}
	return next, done
}
