package state

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
)

// Change is shared state that a function reads, with code that can change it while the function waits.
type Change struct{ Read, Writer ir.Node }

// ChangesAcross lists, in the order of the code, the shared places that are read after an await and that other code,
// or another call of the same function, can change meanwhile. It stops at most of them.
func (p State) ChangesAcross(await ir.Node, most int) (changes []Change) {
	seen := map[flow.Place]bool{}
	await.Walk(func(n ir.Node) bool {
		if n.Op() == ir.Load || n.Op() == ir.Get {
			if place := flow.PlaceOf(n); place.Valid() && !seen[place] && isShared(n) {
				seen[place] = true
				if writer := p.laterWriter(n); writer.Valid() {
					changes = append(changes, Change{n, writer})
				}
			}
		}
		return len(changes) < most && len(seen) < maxRead
	})
	return changes[:min(len(changes), most)]
}

// isShared reports whether a read is of something that outlives one call of its function.
func isShared(read ir.Node) bool {
	root := flow.RootOf(read)
	return root.Op() == ir.This || root.Var() != nil && root.Var().Owner != read.Fn
}

// laterWriter is what changes the place of a read once the program, and the place's object, have been set up.
// It prefers other functions, which say more than a second call of the reader's own.
func (p State) laterWriter(read ir.Node) (found ir.Node) {
	for _, writer := range slices.Concat(p.Writes(read), p.Mutations(read)) {
		isSetUp := writer.Op() == ir.Init || writer.Op() == ir.Define || writer.Fn.Parent == nil || writer.Fn.Kind == ir.Constructor
		if isSetUp || read.Var() != nil && read.Var().Owner == writer.Fn {
			continue
		}
		if found = writer; writer.Fn != read.Fn {
			break
		}
	}
	return found
}
