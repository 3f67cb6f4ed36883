// Package promises follows what becomes of a promise: whether it is settled, waited for, and handled in time.
package promises

import (
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
)

// Promises answers questions about the promises of a program.
type Promises struct{ state.State }

// MayFail reports whether an expression is a promise that is seen to have a way to reject.
func (p Promises) MayFail(promise ir.Node) bool {
	call := p.CallAt(flow.Definition(promise))
	return call != nil && p.MayReject(call)
}

// IsFailingAwait reports whether n awaits a promise that may reject.
func (p Promises) IsFailingAwait(n ir.Node) bool {
	return n.Op() == ir.Await && !n.Has(ir.Implicit) && p.MayFail(n.A())
}
