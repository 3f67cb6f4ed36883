// Package esm is what the specification says about a graph of ES modules: the order in which they run, and which module
// a name is exported from. It is generic over the engine, and loads nothing itself.
package esm

import (
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// Source is an engine's side of one module.
type Source[V any] interface {
	// EachImport calls evaluate with each module that it imports, in order, and stops at the first error.
	EachImport(evaluate func(*Module[V]) error) error
	// Awaits reports whether its own top level has an await.
	Awaits() bool
	// Run runs its body. One that awaits calls watch with a promise for its end.
	Run(watch func(done *eventloop.Promise[V])) error
}

type status uint8

const (
	linked status = iota
	evaluating
	// awaiting is for a top-level await, the module's own or that of one which it imports.
	awaiting
	evaluated
)

// Module is how far the evaluation of a Source has got.
type Module[V any] struct {
	Source Source[V]

	status  status
	failure error
	// The modules of a cycle end together. Root is the first of them to start, and lowest the least index that this one leads to.
	root          *Module[V]
	index, lowest int
	// pending counts the imports that are awaiting, and dependents are the modules that count this one.
	pending    int
	dependents []*Module[V]
	// awaitOrder keeps modules that become ready together in the order of their imports. It is 0 for one that never waits.
	awaitOrder int
	promises   []*eventloop.Promise[V]
}

// Evaluator runs the modules of one realm.
type Evaluator[V any] struct {
	Loop      *eventloop.Loop[V]
	Undefined V

	// stack has the modules whose cycles are not closed yet.
	stack   []*Module[V]
	awaited int
}

// Evaluate runs a module after those that it imports. The promise settles once their top-level awaits are done.
func (e *Evaluator[V]) Evaluate(m *Module[V]) (*eventloop.Promise[V], error) {
	done, err := e.Loop.NewPromise()
	if err != nil {
		return nil, err
	}
	if waits, err := e.Start(m); !waits {
		return done, e.Loop.Complete(done, e.Undefined, err)
	}
	m.root.promises = append(m.root.promises, done)
	return done, nil
}

// Start runs as much of a graph as needs no waiting, and reports whether more is left.
func (e *Evaluator[V]) Start(m *Module[V]) (waits bool, err error) {
	base := len(e.stack)
	if err := e.visit(m); err != nil {
		for _, open := range e.stack[base:] {
			open.status, open.failure, open.root = evaluated, err, open
		}
		e.stack = e.stack[:base]
		return false, err
	}
	return m.root != nil && m.root.status == awaiting, nil
}

// visit is InnerModuleEvaluation.
func (e *Evaluator[V]) visit(m *Module[V]) error {
	if m.status != linked {
		if m.failure == nil && m.root != nil {
			return m.root.failure
		}
		return m.failure
	}
	m.status, m.index, m.lowest = evaluating, len(e.stack), len(e.stack)
	e.stack = append(e.stack, m)
	if err := m.Source.EachImport(func(imported *Module[V]) error { return e.dependOn(m, imported) }); err != nil {
		return err
	}
	if m.pending > 0 || m.Source.Awaits() {
		e.awaited++
		m.awaitOrder = e.awaited
	}
	if m.pending == 0 {
		if err := e.execute(m); err != nil {
			return err
		}
	}
	if m.lowest == m.index {
		for _, member := range e.stack[m.index:] {
			if member.root, member.status = m, evaluated; member.awaitOrder > 0 {
				member.status = awaiting
			}
		}
		e.stack = e.stack[:m.index]
	}
	return nil
}

func (e *Evaluator[V]) dependOn(m, imported *Module[V]) error {
	if err := e.visit(imported); err != nil {
		return err
	}
	if imported.status == evaluating {
		m.lowest = min(m.lowest, imported.lowest)
	} else {
		imported = imported.root
	}
	if imported.awaitOrder > 0 && imported.status != evaluated {
		m.pending, imported.dependents = m.pending+1, append(imported.dependents, m)
	}
	return nil
}

// execute runs a module's body, and gives its error unless that comes by way of a promise.
func (e *Evaluator[V]) execute(m *Module[V]) error {
	return m.Source.Run(func(done *eventloop.Promise[V]) { e.watch(m, done) })
}

func (e *Evaluator[V]) watch(m *Module[V], done *eventloop.Promise[V]) {
	e.Loop.React(done, "module", func(reason V, rejected bool) error {
		if rejected {
			return e.finish(m, &eventloop.Thrown[V]{Value: reason})
		}
		if m.status == evaluated {
			return nil // another module of its cycle has failed
		}
		if err := e.finish(m, nil); err != nil {
			return err
		}
		return e.executeDependents(m)
	})
}

// finish settles a module that has waited and, if it failed, all that wait for it.
func (e *Evaluator[V]) finish(m *Module[V], failure error) error {
	if _, threw := eventloop.Caught[V](failure); failure != nil && !threw {
		return failure
	}
	if m.status == evaluated {
		return nil
	}
	m.status, m.failure = evaluated, failure
	for _, done := range m.promises {
		if err := e.Loop.Complete(done, e.Undefined, failure); err != nil {
			return err
		}
	}
	if failure == nil {
		return nil
	}
	for _, dependent := range m.dependents {
		if err := e.finish(dependent, failure); err != nil {
			return err
		}
	}
	return nil
}

// executeDependents runs the modules that waited only for m, and for others that now run without awaiting.
func (e *Evaluator[V]) executeDependents(m *Module[V]) error {
	ready := m.gatherReady(nil)
	slices.SortFunc(ready, func(a, b *Module[V]) int { return a.awaitOrder - b.awaitOrder })
	for _, dependent := range ready {
		if dependent.status == evaluated {
			continue // it failed with one that it imports
		}
		if failure := e.execute(dependent); failure != nil || !dependent.Source.Awaits() {
			if err := e.finish(dependent, failure); err != nil {
				return err
			}
		}
	}
	return nil
}

// gatherReady is GatherAvailableAncestors.
func (m *Module[V]) gatherReady(ready []*Module[V]) []*Module[V] {
	for _, dependent := range m.dependents {
		if dependent.pending--; dependent.pending == 0 && dependent.root.failure == nil {
			if ready = append(ready, dependent); !dependent.Source.Awaits() {
				ready = dependent.gatherReady(ready)
			}
		}
	}
	return ready
}
