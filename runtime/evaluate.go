package runtime

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/eventloop"
)

// moduleSource is a module as the evaluator sees it. It implements esm.Source.
type moduleSource struct {
	*realm
	m *module
}

// runModule links and evaluates a unit. The promise settles once its top-level awaits are done.
func (r *realm) runModule(u *unit) (*promise, error) {
	m, err := r.link(u.moduleID(), u)
	if err != nil {
		return nil, err
	}
	return r.evaluate(m)
}

func (r *realm) evaluate(m *module) (*promise, error) { return r.evaluator.Evaluate(&m.evaluation) }

// requireModule is require() of a module, which must not have to wait.
func (r *realm) requireModule(u *unit) (goja.Value, error) {
	m, err := r.link(u.moduleID(), u)
	if err != nil {
		return nil, err
	}
	if m.mayAwait(map[*module]bool{}) {
		return nil, r.codedError("ERR_REQUIRE_ASYNC_MODULE", "require() cannot be used on an ESM graph with top-level await. Use import() instead.")
	}
	if _, err := r.evaluator.Start(&m.evaluation); err != nil {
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

func (s moduleSource) EachImport(evaluate func(*esm.Module[goja.Value]) error) error {
	for i, imported := range s.m.imports {
		if err := evaluate(&imported.evaluation); err != nil {
			return err
		}
		if imported.unit == nil && imported.exports != nil {
			s.exposeMembers(imported, s.m.unit.Imports[i].Names)
		}
	}
	return nil
}

func (s moduleSource) Awaits() bool { return s.m.unit != nil && s.m.unit.Awaits }

func (s moduleSource) Run(watch func(*promise)) error {
	r, m := s.realm, s.m
	if m.unit == nil {
		return r.evaluateForeign(m)
	}
	r.fillNamespace(m)
	leave := r.enterTopLevel(m.unit)
	if !m.unit.Awaits {
		_, err := r.Call(m.body.Get("next"), m.body)
		leave(err)
		return err
	}
	done, err := r.loop.NewPromise()
	if err != nil {
		return err
	}
	watch(done)
	return r.drive(m.body, done, func(_ goja.Value, err error) error {
		leave(err)
		return r.loop.Complete(done, goja.Undefined(), err)
	})
}

// uncatchable gives an error that ends the run, and drops an exception, which a promise takes.
func uncatchable(err error) error {
	if _, threw := eventloop.Caught[goja.Value](err); threw {
		return nil
	}
	return err
}
