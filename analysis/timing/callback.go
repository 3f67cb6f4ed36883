package timing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// maxWays is how many ways to run one sentence lists.
const maxWays = 3

// function labels a function that is handed over somewhere. One that is only called has no label.
func (l labeller) function(fn *ir.Func) *Label {
	if fn.Generator {
		return nil // a call does not run its body
	}
	runs := l.withoutInspections(l.Runs(fn))
	if slices.ContainsFunc(runs, l.isHandOver) {
		return l.runs(runs)
	}
	if handler := l.HandlerOf(fn); handler.Kind == handlers.RequestHandler && handler.Site.Valid() {
		return l.run(flow.Run{When: catalog.Request})
	}
	// `useCallback(() => …)` gives the function back, so the calls of its result are its own.
	if taker := l.CallAt(fn.Site.User()); taker != nil && (taker.Role() == catalog.Identity || taker.Role() == catalog.Promisify) {
		reason := l.calleeText(taker.Node) + " does not call it, but gives it back"
		if taker.Role() == catalog.Promisify {
			reason += " in a wrapper"
		}
		if callers := l.Callers(fn); len(callers) > 0 {
			reason += "; it is called " + l.onLines(callers)
		}
		return &Label{Answer: runsOnCall, Reason: reason}
	}
	if slices.ContainsFunc(l.RunsElsewhere(fn), isScheduled) {
		return l.runs(l.withoutInspections(l.RunsAnywhere(fn)))
	}
	return nil
}

func isScheduled(run flow.Run) bool { return run.When > catalog.Now }

// isHandOver reports whether a run makes its function a callback.
func (l labeller) isHandOver(run flow.Run) bool {
	return !run.Direct && (run.When != catalog.Unknown || flow.TakerOf(run.Site).Valid())
}

// reference labels a name where it is handed over, for that one place.
func (l labeller) reference(n ir.Node) *Label {
	value := l.ValueOf(n)
	isStored := n.User().Op() == ir.Init || n.User().Op() == ir.Store
	if fn := value.Func(); isStored || fn != nil && fn.Generator {
		return nil
	}
	runs := l.withoutInspections(l.RunsFrom(n))
	if value.Kind == flow.Function && slices.ContainsFunc(runs, l.isHandOver) || l.isCallback(n, runs) {
		return l.runs(runs)
	}
	return nil
}

// isCallback judges a value that may be no function, such as the last argument of `out.write(chunk)`.
func (l labeller) isCallback(n ir.Node, runs []flow.Run) bool {
	if kind := l.ValueOf(n).Kind; kind != flow.Unknown && kind != flow.Parameter && kind != flow.External && kind != flow.Host {
		return false
	}
	return slices.ContainsFunc(runs, func(run flow.Run) bool {
		return run.When != catalog.Unknown && !run.Direct && l.needsFunction(n, run)
	})
}

// needsFunction reports whether a run shows that n is a function.
func (l labeller) needsFunction(n ir.Node, run flow.Run) bool {
	if run.API == nil {
		return true
	}
	if !run.Origin.Op().IsCall() {
		return false
	}
	given := l.CallAt(run.Origin).Arg(run.Argument)
	switch api := run.API; {
	case run.Site != run.Origin && l.ValueOf(given).Kind == flow.Function:
		return true // the wrapper's own callback calls it
	case api.Callbacks&catalog.Every != 0 && !api.Has(catalog.OrData):
		return false // paths, options and handlers may stand anywhere
	case api.Has(catalog.OrData), api.ByName() && api.When == catalog.Now: // `$.get(url, data)`, `Model.find(filter)`
	case api.Role == catalog.Listen, api.Callbacks&catalog.Last == 0 && api.Results != catalog.Converted:
		return true
	}
	return naming.IsCallback(flow.NameOf(n)) || naming.IsCallback(flow.NameOf(given))
}

// runs words all the ways in which something runs.
func (l labeller) runs(runs []flow.Run) *Label {
	possible := slices.DeleteFunc(slices.Clone(runs), func(run flow.Run) bool { return l.whyNever(run, 0) != "" })
	if len(possible) == 0 {
		return &Label{Answer: neverRuns, Reason: l.whyNever(runs[0], 0)}
	}
	runs = possible
	var labels []*Label
	var ways []string
	var moments []catalog.When
	for _, run := range runs {
		if !slices.Contains(moments, run.When) {
			moments = append(moments, run.When)
		}
		// Two that differ are enough to need a list.
		if len(labels) < 2 {
			if label := l.run(run); len(labels) == 0 || label.Text() != labels[0].Text() {
				labels = append(labels, label)
			}
		}
	}
	if len(labels) == 1 {
		return labels[0]
	}
	if at := slices.IndexFunc(labels, func(label *Label) bool { return label.Answer == unknown }); at >= 0 && len(moments) == 1 && labels[1-at].Answer == runsOnCall {
		return labels[at]
	}
	// Earliest first, and Unknown, which is 0, last.
	slices.SortFunc(moments, func(a, b catalog.When) int { return cmp.Compare(a-1, b-1) })
	for _, moment := range moments {
		ways = append(ways, l.way(slices.DeleteFunc(slices.Clone(runs), func(run flow.Run) bool { return run.When != moment })))
	}
	answer := labels[0].Answer
	if !all(runs, func(run flow.Run) bool { return l.run(run).Answer == answer }) {
		answer = runsVarying
	}
	return &Label{Answer: answer, Reason: listWays(ways), Moments: moments}
}

func listWays(ways []string) string {
	if len(ways) > maxWays {
		ways = append(ways[:maxWays], "in other ways")
	}
	return strings.Join(ways, "; or ")
}

// way words runs of one moment, briefly.
func (l labeller) way(runs []flow.Run) string {
	var sites []ir.Node
	for _, run := range runs {
		site := run.Origin
		if run.When == catalog.Unknown {
			site = run.Site // Origin may be where a function that calls this one is handed over
		}
		if site.Valid() {
			sites = append(sites, site)
		}
	}
	switch when := runs[0].When; {
	case when == catalog.Unknown && len(sites) < len(runs):
		return "whenever code elsewhere calls it"
	case when == catalog.Unknown:
		return "whenever the code that gets it " + l.onLines(sites) + " calls it"
	case when == catalog.Now:
		return "at once, " + l.onLines(sites)
	default:
		return momentName(when) + ", set up " + l.onLines(sites)
	}
}

func momentName(when catalog.When) string {
	switch when {
	case catalog.Tick:
		return "next tick"
	case catalog.Request:
		return "handler"
	case catalog.Event:
		return "event listener"
	case catalog.Framework:
		return "when a library decides"
	case catalog.Frame:
		return "animation frame"
	default:
		return when.String()
	}
}

// run words one way to run.
func (l labeller) run(run flow.Run) *Label {
	run = l.withGivenReceiver(run)
	if label := cmp.Or(l.onFakeClock(run), l.inExitListener(run)); label != nil {
		return label
	}
	label := &Label{Answer: runsAfter, Moments: []catalog.When{run.When}}
	switch run.When {
	case catalog.Unknown:
		if kept := l.kept(run); kept != nil {
			return kept
		}
		label.Answer, label.Reason = unknown, l.whyUnknown(run)
		return label
	case catalog.Now:
		label.Answer, label.Reason = runsNow, l.whyNow(run)
		return label.onlyForArray(l.doubtedList(run))
	case catalog.Framework:
		label.Answer, label.Reason, _ = strings.Cut(run.API.Subject, " · ")
	case catalog.Listener:
		label.Answer, label.Reason = l.wordListener(run)
	case catalog.Event:
		label.Answer = runsOnEvent
		label.Reason = fmt.Sprintf("listener for %s: from a task when the host fires it, but at once when a script dispatches it", eventName(run))
	case catalog.Request:
		if run.API != nil && run.API.Configured {
			label.Answer, label.Reason = "runs as a handler", "runswhen.json lists "+run.API.Name+" under handlers"
			break
		}
		// A framework may call it inside another handler's `next()`, or inside a test's `app.request()`.
		label.Answer = strings.Replace(runsOnRequest, "request", l.requestName(run), 1)
		label.Reason = "handler: the server does nothing else until it returns or awaits"
	default:
		label.Reason = l.whenQueued(run) + l.unlessStopped(run)
		if run.API.Has(catalog.NowWhenClosed) {
			label.Answer = "runs on the reply"
			label.Reason += "; but it may fail at once where the connection is closed"
		}
	}
	if wrapper := l.CallAt(run.Site); wrapper != nil && wrapper.Func != nil && run.Origin.Valid() && run.Origin != run.Site {
		label.Reason += fmt.Sprintf("; %s sets that up %s", l.calleeText(run.Site), l.onLine(run.Origin))
	}
	return label
}

func (l labeller) wordListener(run flow.Run) (answer, reason string) {
	if answer, reason, isOwn := strings.Cut(run.API.Subject, " · "); isOwn {
		return answer, reason
	}
	if l.isAtExit(run) {
		return "runs at exit", "listener, just before the process ends: no timer or I/O that it starts will run"
	}
	if emit := l.ownEmit(run); emit != nil {
		return runsOnEvent, fmt.Sprintf("listener for %s: the class's own emit %s decides when", eventName(run), l.onLine(emit.Site))
	}
	// jQuery, sockets and many a class have an `on` of their own.
	if run.API.ByName() || l.isReceiverGuessed(run) {
		return runsOnEvent, fmt.Sprintf("listener, %s %s happens: an emitter calls it inside emit, and a page or a socket from a task",
			howOften(run), eventName(run))
	}
	return runsInEmit, fmt.Sprintf("listener, %s %s is emitted: it is not queued, so emit waits until it returns or awaits",
		howOften(run), eventName(run))
}

func howOften(run flow.Run) string {
	if run.Repeats {
		return "each time"
	}
	return "the next time"
}

func eventName(run flow.Run) string {
	if run.Event == "" {
		return "its event"
	}
	return "'" + shorten(run.Event) + "'"
}

func (l labeller) requestName(run flow.Run) string {
	if run.API != nil && run.API.Subject != "" {
		return run.API.Subject
	}
	return "request"
}

func (l labeller) whyNow(run flow.Run) string {
	callee, api := l.calleeText(run.Site), run.API
	switch {
	case run.Direct:
		return "it is called " + l.onLine(run.Site)
	case l.CallAt(run.Site).Func != nil || api == nil:
		return fmt.Sprintf("%s calls it before returning, %s", callee, l.onLine(run.Origin))
	case api.Role == catalog.NewPromise:
		return "a promise's executor runs at once, inside new Promise"
	case api.Subject != "":
		return fmt.Sprintf("%s calls it before returning, %s", callee, api.Subject)
	}
	name := api.ShortName()
	if _, err := strconv.Atoi(name); err == nil {
		name = callee // `const [, start] = useTransition()` has only a place
	}
	reason := name + " calls it before returning"
	if api.Repeats {
		reason = name + " makes all its calls before returning"
	}
	if fn := l.ValueOf(l.CallAt(run.Site).Arg(run.Argument)).Func(); fn != nil && fn.Async {
		reason += ", and does not wait for what follows an await"
	}
	return reason
}

func (l labeller) whyUnknown(run flow.Run) string {
	const anyTime = "now, later or never"
	taker := flow.TakerOf(run.Site)
	if !taker.Valid() {
		return "code that is not followed here may run it " + anyTime
	}
	switch call, name := l.CallAt(taker), l.calleeText(taker); {
	case run.Replaced:
		return fmt.Sprintf("%s may be replaced %s, so it may call this %s", l.calleeText(taker), l.onLine(run.Origin), anyTime)
	case call.Func != nil || call.Callee == flow.Class:
		return name + " keeps this or hands it on, so it may run " + anyTime
	case l.handling(run.Site) == catalog.StoresFunction:
		return name + " only stores this, so it runs when other code calls it"
	case call.Callee == flow.External:
		return name + " is not visible here, so it may call this " + anyTime
	default:
		return "what " + name + " does with this is not known here, so it may call it " + anyTime
	}
}
