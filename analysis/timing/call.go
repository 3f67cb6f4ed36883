package timing

import (
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/words"
)

// call labels a call that prints, blocks, yields or schedules.
func (l labeller) call(call *flow.Call) *Label {
	if call.Role() == catalog.Print {
		return l.position(call.Node)
	}
	if l.MayBeAnother(call) {
		return l.deferring(call) // what the callee's own body does may not be what happens
	}
	blocking := l.blocking(call)
	other := l.nonBlocking(call)
	switch {
	case blocking == nil:
		return other
	case other != nil && len(other.Moments) == 0:
		blocking.Reason += "; it also " + other.Answer
	}
	return blocking
}

func (l labeller) nonBlocking(call *flow.Call) *Label {
	if label := l.deferring(call); label != nil {
		return label
	}
	if call.API != nil {
		return l.hostCall(call)
	}
	if call.Func == nil || call.Func.Generator {
		return nil
	}
	if call.Func.Async {
		return l.asyncCall(call)
	}
	if label := l.promising(call); label != nil {
		return label
	}
	if chain := l.Chain(call, flow.Schedules, nil); chain != nil {
		return &Label{Answer: mayOrDoes(chain, "schedule"), Reason: "it returns without waiting for " + l.route(chain)}
	}
	if l.ReturnsPromise(call.Func) && call.Node.Op() == ir.Call {
		return &Label{Answer: runsNow, Reason: "it returns a promise, which may settle later"}
	}
	return nil
}

// position says when an instruction runs: within the whole program where every way to it is visible, and
// otherwise within a call of the function around it.
func (l labeller) position(n ir.Node) *Label {
	if n.Fn.Generator {
		return &Label{Answer: "runs on demand", Reason: "a generator goes on only when it is asked for its next value"}
	}
	runs := l.withoutInspections(l.Since(nil, n))
	root := n.Fn
	isCalledElsewhere := func(run flow.Run) bool { return run.When == catalog.Unknown && !flow.TakerOf(run.Site).Valid() }
	if len(runs) > 0 && !slices.ContainsFunc(runs, isCalledElsewhere) {
		root = nil
	} else {
		for root.Parent != nil && root.Name == "" && slices.ContainsFunc(l.Runs(root), staysInParent(root)) {
			root = root.Parent
		}
		runs = l.withoutInspections(l.Since(root, n))
	}
	if len(runs) == 0 {
		return nil
	}
	var label *Label
	switch {
	case !flow.AllNow(runs):
		label = l.runs(l.asStatement(runs))
	case root != nil && root.Parent != nil:
		label = &Label{Answer: runsNow, Reason: "with the sync code of each call of " + functionName(root)}
	default:
		label = &Label{Answer: runsNow, Reason: "with the sync code", Moments: []catalog.When{catalog.Now}}
	}
	return label.onlyForArray(l.doubtBetween(root, n.Fn))
}

// doubtBetween gives the nearest doubted list by which fn runs within a call of root, or within the top level.
func (l labeller) doubtBetween(root, fn *ir.Func) string {
	callers := []*ir.Func{fn}
	for i := 0; i < len(callers); i++ {
		if callers[i] == root {
			continue
		}
		for _, run := range l.Runs(callers[i]) {
			if run.When != catalog.Now {
				continue
			}
			if list := l.doubtedList(run); list != "" {
				return list
			}
			if !slices.Contains(callers, run.Site.Fn) {
				callers = append(callers, run.Site.Fn)
			}
		}
	}
	return ""
}

func staysInParent(fn *ir.Func) func(flow.Run) bool {
	return func(run flow.Run) bool { return run.Site.Fn == fn.Parent && run.Site.Op().IsCall() }
}

// asStatement makes the runs that are Now read as plain calls.
func (l labeller) asStatement(runs []flow.Run) []flow.Run {
	runs = slices.Clone(runs)
	for i := range runs {
		runs[i].Direct = runs[i].When == catalog.Now
	}
	return runs
}

func functionName(fn *ir.Func) string {
	if fn.Name == "" {
		return "this function"
	}
	return shorten(fn.Name)
}

// deferring gives a scheduling call the label of its first callback.
func (l labeller) deferring(call *flow.Call) *Label {
	for index := range call.ArgCount() {
		arg := call.Arg(index)
		runs := l.ArgumentRuns(call, index)
		if !slices.ContainsFunc(runs, isScheduled) || slices.ContainsFunc(runs, func(run flow.Run) bool { return run.When == catalog.Unknown }) {
			continue
		}
		if l.ValueOf(arg).Kind == flow.Function || l.isCallback(arg, runs) {
			label := l.runs(runs)
			label.Answer = "its callback " + label.Answer
			return label
		}
	}
	return nil
}

func (l labeller) hostCall(call *flow.Call) *Label {
	api := call.API
	switch api.Role {
	case catalog.Emit:
		if api.ByName() {
			return nil // a socket's emit sends a message, and a class's own may queue
		}
		return &Label{Answer: runsNow, Reason: "nothing is queued: every listener runs inside this call, until it returns or awaits"}
	case catalog.Exit:
		return &Label{Answer: "ends the process now", Reason: "timers, I/O and promise callbacks that are pending never run"}
	case catalog.SetState:
		return &Label{Answer: "schedules", Reason: "React renders again later, so the state that this code reads does not change yet"}
	}
	return l.promising(call)
}

// promising labels a call whose promise is settled by one known timer or piece of I/O.
func (l labeller) promising(call *flow.Call) *Label {
	if l.ValueOf(call.Node).Kind != flow.Promise {
		return nil
	}
	if settlement := l.SettlementOf(call.Node); settlement.Exact && settlement.When.Later() {
		cause := l.cause(call.Node, settlement)
		return &Label{Answer: "schedules", Reason: "it returns a promise at once, which settles when " + cause + " " + l.ending(settlement)}
	}
	return nil
}

func (l labeller) asyncCall(call *flow.Call) *Label {
	fn := call.Func
	var first []ir.Node
	for n := range fn.All() {
		if n.Op() == ir.Await && n.Reachable() {
			if _, atOnce := flow.LastAwaits(n); atOnce {
				first = append(first, n)
			}
		}
	}
	if len(first) == 0 {
		return &Label{Answer: runsNow, Reason: "it is async but has no await, so all its body runs before it returns its promise"}
	}
	answer := "yields"
	for exit := range flow.Exits(fn) {
		if _, atOnce := flow.LastAwaits(exit); atOnce {
			answer = "may yield"
		}
	}
	return &Label{Answer: answer, Reason: "it runs now as far as the await " + l.onLines(first) + ", and returns a promise; the rest runs after sync code"}
}

const nothingRuns = "no timer, I/O or event runs"

func (l labeller) blocking(call *flow.Call) *Label {
	chain := l.Chain(call, flow.Blocks, nil)
	if chain == nil {
		return l.looping(call)
	}
	if len(chain) > 1 {
		return &Label{Answer: mayOrDoes(chain, "block"), Reason: nothingRuns + " during " + l.route(chain)}
	}
	if call.Role() == catalog.Open {
		return &Label{Answer: "blocks", Reason: "the request is synchronous, so " + nothingRuns + " while send waits for the reply"}
	}
	reason := nothingRuns + " until it returns"
	if call.API.Twin != "" {
		reason += "; " + call.API.Twin + " does not block"
	}
	return &Label{Answer: "blocks", Reason: reason}
}

// mayOrDoes gives "blocks" where no path avoids the end of the chain, and otherwise "may block".
func mayOrDoes(chain []*flow.Call, verb string) string {
	if isUnavoidable(chain) {
		return verb + "s"
	}
	return "may " + verb
}

func isUnavoidable(chain []*flow.Call) bool {
	for i, link := range chain[1:] {
		if chain[i].Func != link.Node.Fn || !flow.Unavoidable(link.Node) {
			return false
		}
	}
	return true
}

// route names the end of a chain, and the functions between its first callee and that end.
func (l labeller) route(chain []*flow.Call) string {
	last := chain[len(chain)-1]
	text := fmt.Sprintf("the %s call %s", last.API.ShortName(), l.onLine(last.Node))
	var through []string
	for _, link := range chain[1:max(1, len(chain)-1)] {
		if link.Func != nil {
			through = append(through, l.calleeText(link.Node))
		}
	}
	if len(through) > maxWays {
		through = append(through[:maxWays], fmt.Sprintf("%d more", len(through)-maxWays))
	}
	if len(through) > 0 {
		text += ", which it reaches through " + words.List(through, "and")
	}
	return text
}
