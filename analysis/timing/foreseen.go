package timing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// foreseen gives the label of a function that is written where it is handed over. Where the prediction has seen every
// call of it, and says more than the general label or something else, the prediction's answer takes its place.
func (l labeller) foreseen(fn *ir.Func, general *Label) *Label {
	site := fn.Site.User()
	if site.Op() == ir.Array { // series([() => …])
		site = site.User()
		if site.Op() == ir.Get { // [() => …].forEach(…)
			site = site.User()
		}
	}
	taker := flow.TakerOf(site)
	if l.outline == nil || !taker.Valid() || !l.isWholeProgram() {
		return general
	}
	ways, known := l.outline.Ways(fn)
	if !known || general == nil && (fn.Generator || taker.A() == fn.Site) {
		return general
	}
	label := l.wordWays(ways, taker)
	if general == nil {
		return label
	}
	isOpen := slices.Contains([]string{unknown, runsVarying, runsNow, runsAfter}, general.Answer) || strings.HasPrefix(general.Answer, runsNow+" if ") ||
		slices.Contains(general.Moments, catalog.Unknown)
	if label.Answer == general.Answer && general.Answer != runsVarying || !isOpen && label.Answer != neverRuns {
		return general
	}
	return label
}

// isWholeProgram reports whether nothing outside the file can start its code: no importer, user, client or signal.
func (l labeller) isWholeProgram() bool {
	if l.file.Kind != syntax.Plain || l.HasExports(l.file) || l.FakesTimers(l.file) || l.host == syntax.Browser {
		return false
	}
	return !slices.ContainsFunc(l.file.Funcs, func(fn *ir.Func) bool {
		return slices.ContainsFunc(l.Calls(fn), func(call flow.Call) bool {
			// `process.on('SIGINT', …)` and `process.stdin.on(…)` listen on what the program did not make.
			receiver := l.ValueOf(call.Receiver())
			isOutside := call.Role() == catalog.Listen && receiver.Kind == flow.Host && !receiver.API.IsInstance()
			return call.Role() == catalog.Route || isOutside && l.EventOf(&call) != catalog.ExitEvent
		})
	})
}

func (l labeller) wordWays(ways []order.Way, taker ir.Node) *Label {
	if len(ways) == 0 {
		return &Label{Answer: neverRuns, Reason: "the program ends without calling it"}
	}
	label := &Label{}
	var reasons []string
	for _, way := range ways {
		answer, when := runsOnCall, catalog.Now
		reason := fmt.Sprintf("%s only keeps it; it is called%s, before the stack is empty", l.calleeText(taker), l.atCaller(way))
		switch {
		case way.Later:
			answer, when = runsAfter, catalog.MomentOf(way.Phase)
			if reason = momentName(when); way.QueuedAt.File != nil {
				reason += ", set up " + l.onLineAt(way.QueuedAt.File, way.QueuedAt.Span.Start)
			}
		case way.Within == taker:
			answer, reason = runsNow, fmt.Sprintf("%s calls it before returning%s", l.calleeText(taker), l.atCaller(way))
		}
		if label.Answer != "" && label.Answer != answer {
			answer = runsVarying
		}
		label.Answer, label.Moments = answer, append(label.Moments, when)
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	label.Reason = listWays(reasons)
	return label
}

func (l labeller) atCaller(way order.Way) string {
	if !way.Caller.Valid() || way.Caller == way.Within && way.Caller.Op().IsCall() && l.CallAt(way.Caller).API != nil {
		return ""
	}
	return " " + l.onLine(way.Caller)
}
