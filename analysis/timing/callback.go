package timing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// maxWays is how many ways to run one sentence lists.
const maxWays = 3

// function labels a function that is handed over somewhere. One that is only called or exported has no label.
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
	return nil
}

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
	given := l.CallAt(run.Origin).Arg(run.Argument)
	switch api := run.API; {
	case run.Site != run.Origin && l.ValueOf(given).Kind == flow.Function:
		return true // the wrapper's own callback calls it
	case api.Callbacks&catalog.Every != 0:
		return false // paths, options and handlers may stand anywhere
	case api.Role == catalog.Listen, api.Callbacks&catalog.Last == 0 && api.Results != catalog.Converted && api.Role != catalog.SetState:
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
	// Earliest first, and Unknown, which is 0, last.
	slices.SortFunc(moments, func(a, b catalog.When) int { return cmp.Compare(a-1, b-1) })
	for _, moment := range moments {
		ways = append(ways, l.way(slices.DeleteFunc(slices.Clone(runs), func(run flow.Run) bool { return run.When != moment })))
	}
	if len(ways) > maxWays {
		ways = append(ways[:maxWays], "in other ways")
	}
	answer := runsVarying
	switch {
	case !slices.ContainsFunc(moments, func(when catalog.When) bool { return !when.Queued() }):
		answer = runsAfter
	case len(moments) == 1 && moments[0] == catalog.Unknown:
		answer = unknown
	case len(moments) == 1:
		answer = labels[0].Answer
	}
	return &Label{Answer: answer, Reason: strings.Join(ways, "; or "), Moments: moments}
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
	case catalog.Frame:
		return "animation frame"
	default:
		return when.String()
	}
}

// run words one way to run.
func (l labeller) run(run flow.Run) *Label {
	label := &Label{Answer: runsAfter, Moments: []catalog.When{run.When}}
	switch run.When {
	case catalog.Unknown:
		label.Answer, label.Reason = unknown, l.whyUnknown(run)
		return label
	case catalog.Now:
		label.Answer, label.Reason = runsNow, l.whyNow(run)
		return label
	case catalog.Framework:
		label.Answer, label.Reason, _ = strings.Cut(run.API.Subject, " · ")
	case catalog.Listener:
		label.Answer = runsInEmit
		label.Reason = fmt.Sprintf("listener, %s %s is emitted: it is not queued, so emit waits until it returns or awaits", howOften(run), eventName(run))
		if run.API.ByName() {
			label.Reason += l.assuming(run.Origin, "an event emitter")
		}
	case catalog.Event:
		label.Answer = runsOnEvent
		label.Reason = fmt.Sprintf("listener for %s: from a task when the host fires it, but at once when a script dispatches it", eventName(run))
	case catalog.Request:
		if run.API != nil && run.API.Configured {
			label.Answer, label.Reason = "runs as a handler", "runswhen.json lists "+run.API.Name+" under handlers"
			break
		}
		label.Reason = "handler, for each " + l.requestName(run) + " that reaches it; the server does nothing else until it returns or awaits"
	default:
		label.Reason = l.whenQueued(run)
	}
	if wrapper := l.CallAt(run.Site); wrapper != nil && wrapper.Func != nil && run.Origin != run.Site {
		label.Reason += fmt.Sprintf("; %s sets that up %s", l.calleeText(run.Site), l.onLine(run.Origin))
	}
	return label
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

// assuming owns up to a row that was chosen by the method's name alone.
func (l labeller) assuming(call ir.Node, what string) string {
	return fmt.Sprintf(" (if %s is %s)", l.nameFor(l.CallAt(call).Receiver(), "the receiver"), what)
}

func (l labeller) whyNow(run flow.Run) string {
	callee, api := l.calleeText(run.Site), run.API
	switch {
	case run.Direct:
		return "it is called " + l.onLine(run.Site)
	case l.CallAt(run.Site).Func != nil:
		reason := fmt.Sprintf("%s calls it before returning, %s", callee, l.onLine(run.Origin))
		return reason + l.assumption(run)
	case api.Role == catalog.NewPromise:
		return "a promise's executor runs at once, inside new Promise"
	case api.Subject != "":
		return fmt.Sprintf("%s calls it before returning, %s", callee, api.Subject)
	}
	reason := api.ShortName() + " calls it before returning"
	if api.Repeats {
		reason = api.ShortName() + " makes all its calls before returning"
	}
	if fn := l.ValueOf(l.CallAt(run.Site).Arg(run.Argument)).Func(); fn != nil && fn.Async {
		reason += ", and does not wait for what follows an await"
	}
	return reason + l.assumption(run)
}

// assumption is what must hold for a run to be Now. It is empty where the callee is known.
func (l labeller) assumption(run flow.Run) string {
	switch {
	case run.API == nil || !run.API.ByName():
		return ""
	case run.API.Results == catalog.Converted:
		return l.assuming(run.Origin, "a string")
	}
	return l.assuming(run.Origin, "an array or the like")
}

func (l labeller) whyUnknown(run flow.Run) string {
	const anyTime = "now, later or never"
	taker := flow.TakerOf(run.Site)
	if !taker.Valid() {
		return "code that is not followed here may run it " + anyTime
	}
	switch call, name := l.CallAt(taker), l.calleeText(taker); {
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
