package realm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// NewPromise implements interp.Host.
func (r *realm) NewPromise() *interp.Object {
	r.m.Commit()
	promise, err := r.loop.NewPromise()
	r.check(err)
	return promise.Object.(*interp.Object)
}

// Resolve implements interp.Host.
func (r *realm) Resolve(promise *interp.Object, v value) {
	r.check(r.loop.Resolve(promiseOf(promise), v))
}

// Reject implements interp.Host.
func (r *realm) Reject(promise *interp.Object, reason value) {
	r.loop.Reject(promiseOf(promise), reason)
}

// Await implements interp.Host.
func (r *realm) Await(awaited value, resume func(value, bool)) {
	r.m.Commit()
	if at := r.m.Site(); at.Op() == ir.Await && r.m.InUserCode() {
		r.emit(Event{Kind: Yields, Site: siteOf(at)})
	}
	r.check(r.loop.Await(awaited, func(outcome value, rejected bool) error {
		return r.try(func() { resume(outcome, rejected) })
	}))
}

// settlement is something that unknown code does to a promise. It may come between any two jobs,
// or in a task of its own.
type settlement struct {
	name   string
	site   Site
	settle func()
	// needless, if set, reports whether it no longer makes a difference.
	needless func() bool
	job      *eventloop.Job
}

// float schedules a settlement. Its task is I/O, which can come at any time. In Node it then moves
// on to the check phase, from which a timer and an immediate can follow in either order.
func (r *realm) float(s *settlement) {
	s.site = r.here()
	r.floating = append(r.floating, s)
	land := func() error { return r.try(func() { r.land(s) }) }
	s.job = r.loop.Add(eventloop.Work{Kind: eventloop.IO, Label: s.name, Delay: eventloop.Exactly(1), Run: func() error {
		if r.Host == syntax.Browser {
			return land()
		}
		s.job = r.loop.Add(eventloop.Work{Kind: eventloop.Immediate, Label: s.name, Run: land})
		return nil
	}})
}

func (r *realm) land(s *settlement) {
	r.withdraw(s)
	s.settle()
}

func (r *realm) withdraw(s *settlement) {
	r.floating = slices.DeleteFunc(r.floating, func(other *settlement) bool { return other == s })
	r.loop.Cancel(s.job.Handle)
}

// rival gives a job that could run before the loop next waits for I/O, or nil. Without one, it
// makes no difference whether a settlement comes now or then.
func (r *realm) rival() *eventloop.Job {
	pending := r.loop.Pending()
	r.m.Spend(2 * len(pending))
	for _, job := range pending {
		isSettlement := slices.ContainsFunc(r.floating, func(s *settlement) bool { return s.job == job })
		isFar := job.Kind == eventloop.Timer && job.ReadyAt > r.loop.Now()+eventloop.SlowCall
		if !isSettlement && !isFar && job.Kind != eventloop.IO {
			return job
		}
	}
	return nil
}

// offerSettlements lets unknown code settle promises between two jobs.
func (r *realm) offerSettlements() {
	for _, s := range slices.Clone(r.floating) {
		if s.needless != nil && s.needless() {
			r.withdraw(s)
		}
	}
	for len(r.floating) > 0 && !r.Lost {
		rival := r.rival()
		if rival == nil {
			return
		}
		choice := r.choose(1 + len(r.floating))
		if choice == 0 {
			return
		}
		s := r.floating[choice-1]
		r.noteEarlySettlement(s.name, s.site, rival)
		r.land(s)
	}
}

func (r *realm) noteEarlySettlement(name string, site Site, rival *eventloop.Job) {
	if !r.departs() {
		return
	}
	r.Race = &Race{Other: site, Reason: name + " may settle at once, or at any later time"}
	if rival != nil {
		r.Race.Usual = r.originOf(rival)
	}
}

// settlesAtOnce chooses whether unknown code has done its work already. That is no choice where
// nothing else can run before the settlement's own task.
func (r *realm) settlesAtOnce(name string) bool {
	sites := r.m.CallSites(2)
	endsJob := len(sites) == 0 || len(sites) == 1 && (sites[0].Op() == ir.Await || sites[0].Op() == ir.Return)
	rival := r.rival()
	if r.Lost || endsJob && rival == nil || r.choose(2) == 0 {
		return false
	}
	r.noteEarlySettlement(name, r.here(), rival)
	return true
}

// unknownThen gives the `then` of something that may or may not be a promise, or undefined.
func (r *realm) unknownThen(thenable value) value {
	unknown, ok := thenable.(*interp.Unknown)
	if !ok {
		r.Assume("Unknown code does not give a then method to an object.")
		return nil
	}
	name := cmp.Or(unknown.Name, "the awaited value")
	if unknown.Tag != nil || r.settlesAtOnce(name) {
		return nil
	}
	site := r.here()
	return r.m.NewFunction("then", func(_ *interp.Machine, c interp.Call) value {
		r.floatOutcome(unknown, c.Arg(0), c.Arg(1)).site = site
		return nil
	})
}

// floatOutcome has an unknown promise call resolve or reject at some time.
func (r *realm) floatOutcome(promise *interp.Unknown, resolve, reject value) *settlement {
	r.Assume("Promises that are not followed here settle in the end.")
	s := &settlement{name: cmp.Or(promise.Name, "the awaited value")}
	s.settle = func() {
		if r.failsAt(s.site) {
			r.m.Call(reject, nil, newFailure(s.name))
		} else {
			r.m.Call(resolve, nil, outcomeOf(promise))
		}
	}
	r.float(s)
	return s
}

func outcomeOf(promise *interp.Unknown) value {
	outcome := hostValue(promise.Name, settledValue{})
	outcome.Foreign = promise.Foreign
	return outcome
}

// standInFor gives the promise that an unknown value is taken to be, once a promise's method is called on it.
func (r *realm) standInFor(unknown *interp.Unknown) value {
	r.m.Commit()
	if r.standIns == nil {
		r.standIns = map[*interp.Unknown]value{}
	}
	if r.standIns[unknown] == nil {
		r.Assume("A value on which then, catch or finally is called is a promise.")
		promise := r.NewPromise()
		r.standIns[unknown] = promise
		r.check(r.loop.Execute(promiseOf(promise), r.m.NewFunction("", func(_ *interp.Machine, c interp.Call) value {
			if s := r.floatOutcome(unknown, c.Arg(0), c.Arg(1)); r.settlesAtOnce(s.name) {
				r.land(s)
			}
			return nil
		}), nil))
	}
	return r.standIns[unknown]
}

// resolver is the internal state of a promise's resolve or reject function.
type resolver struct {
	pair *resolvers
	// lost says that unknown code has it.
	lost bool
}

type resolvers struct {
	resolve, reject value
	used, floats    bool
}

func pairResolvers(resolve, reject value) {
	a, b := internalOf[*resolver](resolve), internalOf[*resolver](reject)
	if a != nil && b != nil && a.pair == nil && b.pair == nil {
		a.pair = &resolvers{resolve: resolve, reject: reject}
		b.pair = a.pair
	}
}

// loseResolver lets unknown code settle a promise now, later or never.
func (r *realm) loseResolver(lost *resolver) {
	lost.lost = true
	pair := lost.pair
	if pair == nil || pair.used || pair.floats {
		return
	}
	pair.floats = true
	line := cmp.Or(r.here(), Site{File: r.File}).Line()
	s := &settlement{name: fmt.Sprintf("the promise handed over on line %d", line), needless: func() bool { return pair.used }}
	s.settle = func() {
		if internalOf[*resolver](pair.reject).lost && r.failsAt(s.site) {
			r.m.Call(pair.reject, nil, newFailure(s.name))
		} else if internalOf[*resolver](pair.resolve).lost && (r.Lost || r.choose(2) == 0) {
			r.m.Call(pair.resolve, nil, outcomeOf(interp.NewForeign("the promise's value")))
		}
	}
	r.float(s)
	if r.settlesAtOnce(s.name) {
		r.land(s)
	}
}
