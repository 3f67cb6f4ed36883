package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// parameter is what the caller gives. That is known where the function is written in the call
// that runs it, or in a call whose row says what its callback receives.
func (q *query) parameter(argument ir.Node) Value {
	value := Value{Kind: Parameter, Node: argument, Type: q.annotations(argument.Fn.File).Parameter(argument)}
	if argument.Has(ir.Rest) {
		value.Kind, value.API = Host, catalog.Lookup(catalog.ArrayInstance)
		return value
	}
	fn, index := argument.Fn, int(argument.Instr().X)
	user := EnclosingCall(fn)
	if !user.Valid() {
		return value
	}
	if user.A() == fn.Site {
		if given := user.Arg(index); given.Valid() && fn.Name == "" && !HasSpread(user) {
			return q.value(given)
		}
		return value
	}
	call, receiver := q.resolve(user)
	value.Type = value.Type.Or(q.givenType(&call, argument))
	if call.API == nil || call.API.Callbacks == 0 {
		return value
	}
	value.API = q.callbackParam(&call, receiver, index)
	if index == 0 && call.API.Role == catalog.Then && call.Arg(0) == fn.Site {
		if fulfilled := q.fulfilment(receiver); fulfilled.Kind == Host {
			value.API = fulfilled.API
		}
	}
	return value
}

// callbackParam is the instance that an API gives its callback at index, or nil.
func (q *query) callbackParam(call *Call, receiver Value, index int) *catalog.API {
	names := call.API.Params
	if call.API.Role == catalog.Listen {
		names = catalog.ListenerParams(q.hostOf(receiver), q.eventName(call.Arg(0)))
	}
	if index < len(names) {
		return catalog.Lookup(names[index])
	}
	return nil
}

// EnclosingCall is the call in which fn is written, as the callee or an argument.
func EnclosingCall(fn *ir.Func) ir.Node {
	if fn.Parent == nil || fn.Class != nil || fn.Kind == ir.Method {
		return ir.Node{}
	}
	// Its user usually follows within a few instructions, which spares the parent an index of users.
	const nearby = 12
	end := min(fn.Site.V+nearby, ir.Value(len(fn.Parent.Code)))
	for user := range fn.Parent.Nodes(ir.Range{Start: fn.Site.V + 1, End: end}) {
		if in := user.Instr(); in.A == fn.Site.V || in.B == fn.Site.V || slices.Contains(user.List(), fn.Site.V) {
			return ifCall(user)
		}
	}
	return ifCall(fn.Site.User())
}

func ifCall(n ir.Node) ir.Node {
	if n.Op().IsCall() {
		return n
	}
	return ir.Node{}
}

// HasSpread reports whether a call spreads a list into its arguments.
func HasSpread(call ir.Node) bool {
	for _, arg := range call.Args() {
		if arg.Op() == ir.Spread {
			return true
		}
	}
	return false
}
