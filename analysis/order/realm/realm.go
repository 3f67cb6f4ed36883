// Package realm runs a program once in the abstract interpreter, on the shared event loop and
// library, and records what it does. Wherever a real run could go several ways it asks a Path.
package realm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
)

type value = interp.Value

// Program is what to run. Its runs must take turns.
type Program struct {
	File   *ir.File
	Loader ir.Loader
	Host   syntax.Host
	// HostGuessed says that only the file's own text points to Host.
	HostGuessed bool
	// Bundled says that a build changes the code before it runs.
	Bundled bool
	Module  bool
	// Page is the page that loads File, if that is a script.
	Page   *ir.File
	Inputs []eventloop.Input
	// Function, if set, is called once with unknown arguments, in place of running the file.
	Function *ir.Func
	// LongLoop is the number of instructions from which a loop is summarised.
	LongLoop int
	// Analyses may be shared with other programs that run in turn.
	Analyses *interp.Analyses
	// Calls, if set, is filled in by each run.
	Calls *Calls

	snippets map[snippet]*ir.File
	loaded   map[*ir.File]bool
	// meant has, for each undeclared name, the one that it may be a slip for.
	meant map[string]string
}

// realm is one run.
type realm struct {
	*Program
	Record
	m         *interp.Machine
	library   *hostlib.Realm[value]
	loop      *eventloop.Loop[value]
	path      *eventloop.Path
	binding   *interp.Object
	modules   map[*ir.Script]*module
	evaluator esm.Evaluator[value]

	jobs
	unknowns
}

// errExcluded and errCut end a run whose record already says why.
var (
	errExcluded = errors.New("the run breaks an assumption")
	errCut      = errors.New("the run was cut off")
)

// Run runs the program along a path, for at most stepLimit steps.
func (p *Program) Run(path *eventloop.Path, stepLimit int) *Record {
	if p.loaded == nil {
		p.loaded, p.snippets, p.meant = map[*ir.File]bool{p.File: true}, map[snippet]*ir.File{}, map[string]string{}
	}
	r := &realm{Program: p, path: path, modules: map[*ir.Script]*module{}}
	r.m = interp.New(r, p.Analyses, stepLimit)
	r.m.Global.Missing, r.m.LongLoop = r.global, p.LongLoop
	if p.Calls != nil {
		r.m.Watcher = r
	}
	r.library = hostlib.NewRealm[value](engine{r}, hostlib.Config{
		Host: p.Host, Chooser: path, Observer: r, Inputs: p.Inputs, Path: p.File.Path,
	})
	r.loop, r.evaluator.Loop = r.library.Loop, r.library.Loop
	var result eventloop.Result
	err := r.m.Run(func() {
		main := func() error { return r.try(r.main) }
		result = r.loop.Run(eventloop.Main{Module: r.Function == nil && r.isModule(r.File), Run: main})
	})
	r.finish(errors.Join(err, result.Err))
	return &r.Record
}

func (r *realm) main() {
	switch {
	case r.Function != nil:
		r.callFunction()
	case r.Host == syntax.Browser:
		r.Assume("Nothing happens to the page but the clicks that were named.")
		r.must(r.library.Invoke(hostlib.Export{Module: "web/page", Name: "start"}))
	case r.File.Kind != syntax.Plain:
		for _, script := range r.File.Scripts {
			r.evaluate(r.moduleOf(script, true))
		}
	case r.isModule(r.File):
		if promise := r.evaluate(r.moduleOf(r.File.Scripts[0], true)); promise != nil {
			r.loop.AwaitMain(promise)
		}
	default:
		r.runCommonJS(r.moduleOf(r.File.Scripts[0], false))
	}
}

// callFunction makes one call, with unknown arguments. Its caller is taken to deal with what it throws.
func (r *realm) callFunction() {
	r.Assume("The function is called once, from a task or a microtask, with nothing else waiting to run.")
	callee, this := r.m.Detach(r.Function)
	var result value
	exception, threw := r.m.Try(func() {
		if result = r.m.Apply(callee, interp.Call{This: this, Open: true}); r.Function.Generator {
			r.HandedOver("the caller", result.(*interp.Object))
			r.m.ReportReached()
		}
	})
	ends := func(outcome value, failed bool) error {
		if failed && isFailure(outcome) {
			r.m.Stop(errExcluded)
		}
		return nil
	}
	if promise := promiseOf(result); promise != nil {
		r.loop.React(promise, "caller", ends)
	}
	_ = ends(exception, threw)
	r.mayBeInMicrotask()
}

// mayBeInMicrotask lets the call have come from a microtask. Node then empties that queue before it
// runs any tick, where after a task it does the reverse.
func (r *realm) mayBeInMicrotask() {
	first := map[eventloop.Kind]*eventloop.Job{}
	for _, job := range slices.Backward(r.loop.Pending()) {
		first[job.Kind] = job
	}
	tick, microtask := first[eventloop.Tick], first[eventloop.Microtask]
	if tick == nil || microtask == nil && len(r.floating) == 0 || r.choose(2) == 0 {
		return
	}
	if r.departs() && microtask != nil {
		r.Race = &Race{
			Usual: r.originOf(tick), Other: r.originOf(microtask),
			Reason: "the tick comes first if the function is called from a task, and the promise if it is called from a microtask",
		}
	}
	r.offerSettlements()
	r.check(r.loop.RunMicrotasks())
}

func (r *realm) finish(err error) {
	limit, isLimit := errors.AsType[*interp.Limit](err)
	switch {
	case errors.Is(err, errExcluded):
		r.Excluded = true
	case isLimit && limit.Cause == interp.EndlessLoop && !r.Lost:
		r.Ending = fmt.Sprintf("never ends: the loop on line %d goes on for ever", siteOf(limit.At).Line())
		r.Repeats = "repeats for ever"
	case isLimit:
		r.gap(Gap{
			Site: siteOf(limit.At), Cause: string(limit.Cause), Hides: true, Ends: true,
			Message: subjectOf(limit) + limitMessages[limit.Cause],
		})
	case err != nil && !errors.Is(err, errCut) && !errors.Is(err, eventloop.ErrExit):
		r.gap(Gap{Cause: string(interp.NotModelled), Message: err.Error(), Hides: true, Ends: true})
	}
	r.Events = joinLines(foldDoubtful(r.Events))
	r.Steps += r.m.Steps
}

var limitMessages = map[interp.Cause]string{
	interp.OutOfSteps:  "the budget ended here, so what follows is not predicted",
	interp.TooDeep:     "calls nest too deeply here, so what follows is not predicted",
	interp.EndlessLoop: "this loop may never end, so what follows is not predicted",
	interp.NotModelled: " is not modelled, so what follows is not predicted",
}

// subjectOf names what is not modelled, by the start of its source.
func subjectOf(limit *interp.Limit) string {
	switch at := limit.At; {
	case limit.Cause != interp.NotModelled:
		return ""
	case at.Op() == ir.Opaque:
		return "`" + at.Name() + "`"
	case (at.Op() == ir.Call || at.Op() == ir.New) && len(at.A().Source()) <= longestQuotation:
		return "this call of " + at.A().Source()
	case (at.Op() == ir.Get || at.Op() == ir.Set) && at.Name() != "":
		return "this use of " + at.Name()
	case at.Valid() && !at.Op().IsCall() && !at.Op().Suspends():
		return "what this does"
	}
	return "what the host does here"
}

const longestQuotation = 40

func (r *realm) here() Site {
	if site := siteOf(r.m.Site()); site.File != nil || r.loop.Current() == nil {
		return site
	}
	return jobSite(r.loop.Current())
}

func (r *realm) gap(gap Gap) {
	const mostGaps = 40
	known := slices.ContainsFunc(r.Gaps, func(other Gap) bool { return other.Site == gap.Site && other.Cause == gap.Cause })
	if !known && (len(r.Gaps) < mostGaps || gap.Ends || gap.Hides && !r.Gaps[len(r.Gaps)-1].Hides) {
		r.Gaps = append(r.Gaps, gap)
	}
}

// Assume notes a sentence that the record rests on.
func (r *realm) Assume(sentence string) {
	if !slices.Contains(r.Assumptions, sentence) {
		r.Assumptions = append(r.Assumptions, sentence)
	}
}

// emit records an event of the running task.
func (r *realm) emit(event Event) {
	r.m.Spend(10)
	if event.Kind == Prints {
		r.outputs++
		if caller := r.callerOfHelper(); caller.File != nil && caller != event.Site {
			event.Site, event.PrintedAt = caller, event.Site
		}
	}
	speculating, repeating := r.m.Speculating()
	event.Task, event.Choices = r.currentTask(), len(r.path.Choices)
	event.Doubtful = event.Doubtful || speculating || r.Lost || r.infoOf(r.loop.Current()).doubtful
	event.Repeats = event.Repeats || repeating
	r.Events = append(r.Events, event)
}

// callerOfHelper gives the place that output belongs to, which for `setTimeout(say, 0, 'B')` is that call.
func (r *realm) callerOfHelper() Site {
	node, helper := r.m.OutputSite()
	if job := r.loop.Current(); helper != nil && job != nil && job.Callback == any(helper) {
		queuedAt := jobSite(job)
		if isInline := queuedAt.File == node.Fn.File && queuedAt.Span.Covers(node.Span()); !isInline {
			return queuedAt
		}
	}
	return siteOf(node)
}

// Mark implements interp.Host.
func (r *realm) Mark() func() {
	events, outputs := len(r.Events), r.outputs
	return func() { r.Events, r.outputs = r.Events[:events], outputs }
}

// choose gives a number below options. Option 0 is the usual one.
func (r *realm) choose(options int) int {
	r.m.Commit()
	return r.path.Choose(options)
}

// departs reports whether the choice just made is the last in which this run departs from the usual.
func (r *realm) departs() bool { return len(r.path.Choices) == r.path.Given() }

// try turns what body throws into an error, as the loop wants it.
func (r *realm) try(body func()) error {
	if exception, threw := r.m.Try(body); threw {
		return &eventloop.Thrown[value]{Value: exception}
	}
	return nil
}

// check is the reverse of try.
func (r *realm) check(err error) {
	if exception, thrown := eventloop.Caught[value](err); thrown {
		r.m.Throw(exception)
	}
	if errors.Is(err, hostlib.ErrUnknownArgument) {
		r.m.GiveUpCall()
	}
	if errors.Is(err, eventloop.ErrExit) && r.Ending == "" && r.m.Site().Valid() {
		r.Ending = fmt.Sprintf("exits on line %d", r.here().Line())
	}
	if err != nil {
		r.m.Stop(err)
	}
}

func (r *realm) must(result value, err error) value {
	r.check(err)
	return result
}
