package flow

import "github.com/runswhen/runswhen/analysis/ir"

// Parts lists the instructions that compute the expression n.
func Parts(n ir.Node) []ir.Node {
	var found []ir.Node
	for v := n.V; v >= 0 && (n.Span().Covers(n.Fn.Code[v].Span) || n.Fn.Code[v].Has(ir.Implicit)); v-- {
		found = append(found, n.Fn.Node(v))
	}
	return found
}

// IsLastAct reports whether nothing in its function comes after a call.
func IsLastAct(call ir.Node) bool {
	isLast := call.Has(ir.Unused)
	call.Walk(func(n ir.Node) bool {
		isLast = isLast && (n.Has(ir.Implicit) || n.Op() == ir.Jump)
		return isLast
	})
	return isLast
}
