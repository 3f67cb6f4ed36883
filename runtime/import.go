package runtime

import (
	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Node's loader reads files synchronously, so import() takes only microtasks. These are as measured in Node 24.16.
const (
	ticksToFail      = 4
	ticksToFindKnown = 2
	// ticksToLoad is for a module that imports nothing new. Each level of new imports adds ticksPerLevel.
	ticksToLoad, ticksPerLevel = 5, 2
	ticksToDeliver             = 4
)

const importLabel = "import"

// importDynamically is import().
func (r *realm) importDynamically(call goja.FunctionCall) goja.Value {
	result, err := r.loop.NewPromise()
	r.check(err)
	var m *module
	ticks := ticksToFindKnown
	id, err := r.resolve(call.Argument(0).String(), call.Argument(1).String(), resolve.ImportCall)
	isNew := r.modules[id] == nil
	if err == nil {
		m, err = r.link(id, nil)
	}
	r.check(uncatchable(err))
	proceed := func() error { return r.evaluateInto(result, m) }
	if err != nil {
		ticks, proceed = ticksToFail, func() error { return r.loop.Complete(result, goja.Undefined(), err) }
	} else if isNew {
		ticks = ticksToLoad + ticksPerLevel*m.newLevels
	}

	if r.request.Host == syntax.Node {
		r.afterTicks(ticks, proceed)
	} else if isNew {
		r.loop.Add(eventloop.Work{Kind: eventloop.IO, Label: importLabel, Run: proceed})
	} else {
		r.loop.Add(eventloop.Work{Kind: eventloop.Task, Label: importLabel, Run: proceed})
	}
	return result.Object
}

func (r *realm) evaluateInto(result *promise, m *module) error {
	done, err := r.evaluate(m)
	if err != nil {
		return err
	}
	r.loop.React(done, importLabel, func(reason goja.Value, rejected bool) error {
		deliver := func() error {
			if rejected {
				r.loop.Reject(result, reason)
				return nil
			}
			return r.loop.Resolve(result, m.namespace)
		}
		if r.request.Host != syntax.Node {
			return deliver()
		}
		r.afterTicks(ticksToDeliver, deliver)
		return nil
	})
	return nil
}

func (r *realm) afterTicks(ticks int, run func() error) {
	r.loop.Add(eventloop.Work{Kind: eventloop.Microtask, Label: importLabel, Run: func() error {
		if ticks == 1 {
			return run()
		}
		r.afterTicks(ticks-1, run)
		return nil
	}})
}
