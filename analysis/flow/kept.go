package flow

import (
	"sync/atomic"

	"github.com/runswhen/runswhen/analysis/ir"
)

// PerFile is a question about a file that a package above flow answers once for each Program.
// Declare one as a variable of that package. Its answer must not need itself.
type PerFile[T any] struct{ _ byte } // not empty, so that each has an address of its own

// Of gives the answer for a file, computing it on first use.
func (k *PerFile[T]) Of(p *Program, file *ir.File, compute func() T) T {
	q := p.ask()
	kept := &q.facts(file).kept
	q.done()
	answer, ok := kept.Load(k)
	if !ok {
		answer, _ = kept.LoadOrStore(k, compute())
	}
	return answer.(T)
}

// PerFunc is PerFile for a question about a function.
type PerFunc[T any] struct{ slots PerFile[[]atomic.Pointer[T]] }

// Of gives the answer for a function, computing it on first use.
func (k *PerFunc[T]) Of(p *Program, fn *ir.Func, compute func() T) T {
	slots := k.slots.Of(p, fn.File, func() []atomic.Pointer[T] { return make([]atomic.Pointer[T], len(fn.File.Funcs)) })
	if slots[fn.Index].Load() == nil {
		slots[fn.Index].Store(new(compute()))
	}
	return *slots[fn.Index].Load()
}
