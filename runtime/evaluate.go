package runtime

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
)

type moduleStatus uint8

const (
	linked moduleStatus = iota
	evaluating
	// awaiting is for a top-level await, the module's own or that of one which it imports.
	awaiting
	evaluated
)

// evaluation is a module's part in the specification's Evaluate().
type evaluation struct {
	status  moduleStatus
	failure error
	// pending counts the imports that are awaiting, and dependents are the modules that count this one.
	pending    int
	dependents []*module
	// awaitOrder keeps modules that become ready together in the order of their imports.
	awaitOrder int
	promises   []*promise
}

// runModule links and evaluates a unit. The promise settles once its top-level awaits are done.
func (r *realm) runModule(u *unit) (*promise, error) {
	m, err := r.link(u.moduleID(), u)
	if err != nil {
		return nil, err
	}
	return r.evaluate(m)
}

func (r *realm) evaluate(m *module) (*promise, error) {
	done, err := r.loop.NewPromise()
	if err != nil {
		return nil, err
	}
	if err := r.evaluateGraph(m); err != nil || m.status == evaluated {
		return done, r.loop.Complete(done, goja.Undefined(), err)
	}
	m.promises = append(m.promises, done)
	return done, nil
}

// requireModule is require() of a module, which must not have to wait.
func (r *realm) requireModule(u *unit) (goja.Value, error) {
	m, err := r.link(u.moduleID(), u)
	if err != nil {
		return nil, err
	}
	if m.mayAwait(map[*module]bool{}) {
		return nil, r.codedError("ERR_REQUIRE_ASYNC_MODULE", "require() cannot be used on an ESM graph with top-level await. Use import() instead.")
	}
	if err := r.evaluateGraph(m); err != nil {
		return nil, err
	}
	if getter := m.getters["module.exports"]; getter != nil {
		return r.Call(getter, nil)
	}
	if m.getters["default"] == nil || m.getters["__esModule"] != nil {
		return m.namespace, nil
	}
	// Code that was built from a module looks for this mark to find the default export.
	if m.marked == nil {
		m.marked = &module{namespace: r.vm.CreateObject(nil), getters: maps.Clone(m.getters)}
		m.marked.getters["__esModule"] = r.vm.ToValue(func(goja.FunctionCall) goja.Value { return r.vm.ToValue(true) })
		r.fillNamespace(m.marked)
	}
	return m.marked.namespace, nil
}

func (m *module) mayAwait(seen map[*module]bool) bool {
	if seen[m] || m.unit == nil {
		return false
	}
	seen[m] = true
	return m.unit.Awaits || slices.ContainsFunc(m.imports, func(imported *module) bool { return imported.mayAwait(seen) })
}

func (r *realm) evaluateGraph(m *module) error {
	if m.status != linked {
		return m.failure
	}
	m.status = evaluating
	for i, imported := range m.imports {
		if err := r.evaluateGraph(imported); err != nil {
			return r.finishModule(m, err)
		}
		if imported.status == awaiting {
			m.pending, imported.dependents = m.pending+1, append(imported.dependents, m)
		}
		if imported.unit == nil && imported.status == evaluated {
			r.exposeMembers(imported, m.unit.Imports[i].Names)
		}
	}
	if m.unit == nil {
		return r.finishModule(m, r.evaluateForeign(m))
	}
	if m.pending > 0 || m.unit.Awaits {
		r.awaitingModules++
		m.status, m.awaitOrder = awaiting, r.awaitingModules
	}
	if m.pending > 0 {
		return nil
	}
	return r.execute(m)
}

// execute runs a module's body, and gives its error unless that comes by way of a promise.
func (r *realm) execute(m *module) error {
	r.fillNamespace(m)
	leave := r.enterTopLevel(m.unit)
	if !m.unit.Awaits {
		_, err := r.Call(m.body.Get("next"), m.body)
		leave()
		return r.finishModule(m, err)
	}
	done, err := r.loop.NewPromise()
	if err != nil {
		return err
	}
	r.loop.React(done, "module", func(reason goja.Value, rejected bool) error {
		if rejected {
			return uncatchable(r.finishModule(m, &eventloop.Thrown[goja.Value]{Value: reason}))
		}
		return uncatchable(r.finishModule(m, nil), r.executeDependents(m))
	})
	return r.drive(m.body, done, func(_ goja.Value, err error) error {
		leave()
		return r.loop.Complete(done, goja.Undefined(), err)
	})
}

// finishModule settles a module and, if it failed, all that wait for it. It gives failure back.
func (r *realm) finishModule(m *module, failure error) error {
	if m.status == evaluated {
		return failure
	}
	m.status, m.failure = evaluated, failure
	for _, done := range m.promises {
		if err := r.loop.Complete(done, goja.Undefined(), failure); err != nil {
			return err
		}
	}
	if failure != nil {
		for _, dependent := range m.dependents {
			if err := uncatchable(r.finishModule(dependent, failure)); err != nil {
				return err
			}
		}
	}
	return failure
}

// executeDependents runs the modules that waited only for m, and for others that now run without awaiting.
func (r *realm) executeDependents(m *module) error {
	ready := m.gatherReady(nil)
	slices.SortFunc(ready, func(a, b *module) int { return a.awaitOrder - b.awaitOrder })
	for _, dependent := range ready {
		if dependent.status == evaluated {
			continue // it failed with one that it imports
		}
		if err := uncatchable(r.execute(dependent)); err != nil {
			return err
		}
	}
	return nil
}

func (m *module) gatherReady(ready []*module) []*module {
	for _, dependent := range m.dependents {
		if dependent.pending--; dependent.pending == 0 && dependent.status != evaluated {
			if ready = append(ready, dependent); !dependent.unit.Awaits {
				ready = dependent.gatherReady(ready)
			}
		}
	}
	return ready
}

// uncatchable gives the first error that ends the run, and drops exceptions, which promises have taken.
func uncatchable(errs ...error) error {
	for _, err := range errs {
		if _, threw := eventloop.Caught[goja.Value](err); err != nil && !threw {
			return err
		}
	}
	return nil
}
