package state

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// staleCheck finds a test of the updated place that lets the write go ahead, and an await between the two:
// `if (seats[id]) return; await pay(); seats[id] = user`.
func (p State) staleCheck(u update) (read, await ir.Node) {
	// `if (socket) { await socket.close(); socket = null }` ends the same however often it runs.
	if value := u.value; !u.place.Valid() || isNullish(value) || value.Op() == ir.False || isEmpty(value) {
		return ir.Node{}, ir.Node{}
	}
	// `if (form.password) form.password = await hash(form.password)` converts what one call was given.
	if v := u.root.Var(); v != nil && v.Kind == ir.Parameter && slices.ContainsFunc(flow.Ingredients(u.value), func(part ir.Node) bool { return p.readsPlace(u, part) }) {
		return ir.Node{}, ir.Node{}
	}
	for _, test := range flow.Guards(u.write, nil) {
		// `while (page < last) { await load(page); page++ }` is a count, not a check.
		if loop := test.Fn.LoopOf(test.V); loop != nil && loop.Test.Contains(test.V) {
			continue
		}
		parts := flow.Ingredients(test.A())
		at := slices.IndexFunc(parts, func(part ir.Node) bool { return p.testsPlace(u, part) })
		if at < 0 {
			continue
		}
		if await := flow.AwaitBetween(test, u.write); await.Valid() && await.V > test.V && await.V < u.write.V &&
			p.MayTakeTime(await.A()) && (refuses(test, await) || !isDeletion(u.write) && !p.fillsCache(u, await)) {
			return parts[at], await
		}
	}
	return ir.Node{}, ir.Node{}
}

// refuses reports whether a test turns a caller away before the await, by a throw or by a status such as 409.
func refuses(test, await ir.Node) bool {
	for n := range test.Fn.Nodes(ir.Range{Start: test.V, End: await.V}) {
		isRefusal := n.Op() == ir.Throw && !n.Has(ir.Implicit) || n.Op() == ir.Number && n.Number() >= 400 && n.Number() < 500
		if isRefusal && test.Fn.Dominator(n.Block()) == test.Block() && !n.Reaches(await, nil) {
			return true
		}
	}
	return false
}

func isDeletion(call ir.Node) bool {
	return call.Op() == ir.Call && flow.CalleeName(call) == catalog.DeleteMethod
}

// testsPlace also recognises `taken.has(name)` for `taken.set(name, user)`.
func (p State) testsPlace(u update, n ir.Node) bool {
	if n.Op() == ir.Call {
		return u.key.Valid() && flow.PlaceOf(n.B()) == u.place && n.Arg(0).Valid() && n.Arg(0).Source() == u.key.Source()
	}
	return (n.Op() == ir.Load || n.Op() == ir.Get) && p.readsPlace(u, n)
}

// fillsCache spares `if (!rates) rates = await fetchRates()`, where a second call only repeats the work. A second
// `client = await connect()` leaves the first one open.
func (p State) fillsCache(u update, await ir.Node) bool {
	name := flow.CalleeName(await.A())
	if naming.Opening.Matches(name) {
		return false
	}
	if naming.Lookup.Matches(name) && (u.value.Op() == ir.True || u.write.Op() == ir.Call) { // `await load(); loaded = true`
		return true
	}
	for n := range await.Fn.Nodes(ir.Range{Start: await.V, End: ir.Value(len(await.Fn.Code))}) {
		if _, isShared := p.WrittenPlace(n.Fn, n); isShared && slices.ContainsFunc(flow.Ingredients(n), func(part ir.Node) bool {
			return part.Op() == ir.Await && part.V >= await.V
		}) {
			return true
		}
	}
	return false
}
