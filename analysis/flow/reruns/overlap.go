package reruns

import (
	"slices"
	"time"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/timers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Clash shows that a round picks its work by something that it changes only after a wait, so that the next round
// picks the same work.
type Clash struct {
	Read, Wait, Write ir.Node
}

// The longest periods that one request, and a loop of requests, may well outlast.
const (
	slowRequest = time.Minute
	slowLoop    = 10 * time.Minute
)

// ClashOf finds how the rounds of a timer get in each other's way.
func (p Reruns) ClashOf(timer *flow.Call) (Clash, bool) {
	round := p.roundOf(timer)
	if round == nil {
		return Clash{}, false
	}
	ms, _ := p.Number(timers.DelayOf(timer), nil)
	period := time.Duration(min(ms, catalog.MaxDelay)) * time.Millisecond
	for _, fn := range p.runOf(round, func(fn *ir.Func) bool { return !p.stopsTimerFirst(fn) }).funcs {
		for _, clash := range []Clash{p.clashInMemory(fn), p.clashInStore(fn)} {
			if clash.Wait.Valid() && (period < slowRequest || period <= slowLoop && clash.Wait.Fn.LoopOf(clash.Wait.V) != nil) {
				return clash, true
			}
		}
	}
	return Clash{}, false
}

// roundOf is the callback of an interval, or the function that sets its own next timeout before it waits.
func (p Reruns) roundOf(timer *flow.Call) *ir.Func {
	if !timers.IsTimer(timer) {
		return nil
	}
	callback, fn := p.ValueOf(timer.Arg(0)).Func(), timer.Node.Fn
	if timer.API.Repeats || callback == fn && !flow.RunsLate(fn, timer.Node) && flow.Unavoidable(timer.Node) {
		return callback
	}
	return nil
}

// stopsTimerFirst reports whether fn clears a timer before it waits, as `if (done) { clearInterval(id); await finish() }` does.
func (p Reruns) stopsTimerFirst(fn *ir.Func) bool {
	return slices.ContainsFunc(p.Calls(fn), func(call flow.Call) bool {
		return call.Role() == catalog.Cancel && !flow.RunsLate(fn, call.Node)
	})
}

// clashInMemory finds a variable or a property that chooses what is asked for, and is written after the reply.
func (p Reruns) clashInMemory(fn *ir.Func) Clash {
	for write := range fn.All() {
		if write.Op() != ir.Store && write.Op() != ir.Set && write.Op() != ir.Delete && (write.Op() != ir.Call || !write.Has(ir.Unused)) {
			continue
		}
		waits := p.waitsBefore(write)
		if len(waits) == 0 {
			continue
		}
		target, isShared := p.WrittenPlace(waits[len(waits)-1].Fn, write)
		// `job.sent = true` marks an item, wherever the list came from.
		if !isShared && (write.Op() != ir.Set || write.B().Op() != ir.True) {
			continue
		}
		if target.C().Valid() {
			target = target.A()
		}
		for _, wait := range waits {
			if read := choosingRead(wait, target); read.Valid() && !p.isClaimed(target, wait) {
				return Clash{read, wait, write}
			}
		}
	}
	return Clash{}
}

// waitsBefore lists the requests whose replies come before n: those that its function awaits, and the one that it is
// the callback of.
func (p Reruns) waitsBefore(n ir.Node) (requests []ir.Node) {
	for await := range n.Fn.Nodes(ir.Range{End: n.V}) {
		if await.Op() == ir.Await && await.Dominates(n) && p.isRequest(await.A()) {
			requests = append(requests, await.A())
		}
	}
	if request := p.replyTo(n.Fn); request.Valid() && p.isRequest(request) {
		requests = append(requests, request)
	}
	return requests
}

// choosingRead finds a read of target that goes into a request, or decides whether it is made. The object that makes
// the request does not count: `client` in `client = await client.renew()`.
func choosingRead(request, target ir.Node) ir.Node {
	var parts []ir.Node
	for call := request; call.Op().IsCall(); call = call.B() {
		for _, argument := range call.Args() {
			parts = append(parts, flow.Ingredients(argument)...)
		}
	}
	for _, test := range flow.Guards(request, nil) {
		parts = append(parts, flow.Ingredients(test.A())...)
	}
	if at := slices.IndexFunc(parts, func(part ir.Node) bool { return flow.SameObject(part, target) }); at >= 0 {
		return parts[at]
	}
	return ir.Node{}
}

// isClaimed reports whether target is changed before the request too, as by `const job = queue.shift()`.
func (p Reruns) isClaimed(target, request ir.Node) bool {
	for n := range request.Fn.Nodes(ir.Range{End: request.V}) {
		if written, _ := p.WrittenPlace(request.Fn, n); written.Valid() && flow.SameObject(written, target) {
			return true
		}
	}
	return false
}

// clashInStore finds a loop over fetched items that acts on each, and only then marks it as done in the store.
func (p Reruns) clashInStore(fn *ir.Func) Clash {
	for _, loop := range fn.Loops {
		if loop.Kind != ir.ForOf {
			continue
		}
		list := fn.Node(loop.Start).A().A() // the Step's record, and what that iterates
		if !slices.ContainsFunc(flow.Ingredients(list), func(part ir.Node) bool { return part.Op() == ir.Await }) {
			continue
		}
		var act ir.Node
		for await := range fn.Nodes(loop.Body) {
			call := p.CallAt(await.A())
			if await.Op() != ir.Await || call == nil || !p.isRequest(call.Node) || !slices.Contains(flow.Ingredients(call.Node), list) {
				continue
			}
			switch isMark := marksDone(call); {
			case isMark && act.Valid():
				return Clash{list, act, call.Node}
			case isMark:
				return Clash{} // it claims the item first
			case !naming.Lookup.Matches(flow.CalleeName(call.Node)) || call.API != nil && call.ArgCount() > 1:
				act = call.Node
			}
		}
	}
	return Clash{}
}

func marksDone(call *flow.Call) bool {
	text := flow.Definition(call.Arg(0))
	return naming.Marking.Matches(flow.CalleeName(call.Node)) || text.Op() == ir.String && naming.IsChangingSQL(text.Name())
}
