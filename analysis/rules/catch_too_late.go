package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/promises"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

func init() {
	register(Rule{
		Name: "catch-too-late", Severity: Warning, function: checkCatchTooLate,
		Summary: "a promise can reject while it has no handler, which ends Node",
	})
}

func checkCatchTooLate(p *pass, fn *ir.Func) {
	ask := promises.Promises{State: p.State}
	// A browser only logs an unhandled rejection, and a test runner reports it.
	endsProgram := func() bool {
		return p.HostOfFile(p.file) != syntax.Browser && !flow.IsTestCode(fn) && !ask.SurvivesRejections(p.file)
	}
	calls := p.Calls(fn)
	for i := range calls {
		call := &calls[i]
		if fn.Async {
			if gap, ok := ask.GapAfter(call); ok && endsProgram() {
				p.reportGap(gap)
			}
		}
		if call.API == nil || call.API.Callbacks == 0 {
			continue
		}
		if source, ok := ask.Offshoot(call); ok && endsProgram() {
			p.report(call.Node.A().Span(), "This makes a second promise, which rejects when %s does and has no handler. That ends Node, even where "+
				"the first is handled. Use the second promise in its place, or add `.catch(() => {})` to it.", quote(source)).
				restsOn(call.Node).offer(p.fix.Catch(call.Node, "Ignore the second rejection", "a failure of its callback is then ignored too", "() => {}")...)
		}
		p.checkCallbacks(ask, call, endsProgram)
	}
}

func (p *pass) reportGap(gap promises.Gap) {
	if gap.Handled == gap.Await {
		p.report(gap.Promise.Span(), "These promises are awaited one by one, on line %d. One that rejects before its turn has no handler, "+
			"which ends Node despite any `try`. Await them together, with `Promise.all` or `Promise.allSettled`.", gap.Await.Line()).
			relate(gap.Await, "the others have no handler meanwhile")
		return
	}
	p.report(gap.Promise.Span(), "%s has no handler during the `await` on line %d. If it rejects meanwhile, that ends Node despite any `try`. "+
		"Await both with `Promise.all`, or start it later.", quote(gap.Promise), gap.Await.Line()).
		relate(gap.Await, "it can reject during this wait").relate(gap.Handled, "it gets its handler only here").
		offer(p.fix.MarkHandled(gap.Promise, gap.Handled)...).hintIf(gap.IsSlight)
}

var carelessCallers = map[promises.Caller]string{
	promises.Timer:    "A timer ignores the promise of its callback",
	promises.Listener: "An emitter ignores the promise of its listener",
	promises.Server:   "Node's server ignores the promise of its handler",
	promises.Express4: "Express 4 ignores the promise of a handler",
}

// checkCallbacks reports a rejection that leaves a callback whose caller does nothing with its promise.
func (p *pass) checkCallbacks(ask promises.Promises, call *flow.Call, endsProgram func() bool) {
	if when := call.API.When; when != catalog.Timer && when != catalog.Listener && when != catalog.Request && (when != catalog.IO || !call.API.Repeats) {
		return
	}
	for index := range call.ArgCount() {
		callback := p.ValueOf(call.Arg(index)).Func()
		if callback == nil || !call.Takes(index) || ask.IsWrapped(callback, call.Arg(index)) {
			continue
		}
		failure, isLikely := ask.UnhandledIn(callback)
		if !failure.Valid() {
			continue
		}
		// Routes are many, and any request can try them, so there even an unlikely failure is worth a hint.
		// So is a query in a timer or a listener, since a database is down some day.
		caller := ask.CarelessCaller(call)
		if caller == promises.NoCaller || !isLikely && caller != promises.Express4 && (caller == promises.Server || !ask.AsksDatabase(failure)) || p.hasFindingOn(failure) || !endsProgram() {
			continue
		}
		at, what := failure, "if "+quote(failure)+" rejects"
		if failure.Fn.File != p.file {
			at = call.Arg(index)
		}
		if failure.Op() == ir.Throw {
			what = "when this function throws"
		} else if p.CallAt(failure).API.Has(catalog.ThrowsOnBadInput) {
			what = "if " + quote(failure) + " throws"
		}
		finding := p.report(at.Span(), "%s, so %s, nothing handles that and Node ends. Catch it in the function.", carelessCallers[caller], what)
		if finding.restsOn(failure).hintIf(!isLikely); at != failure {
			finding.relate(failure, "this can fail")
		}
	}
}

// hasFindingOn keeps a middleware that many routes share to one finding.
func (p *pass) hasFindingOn(cause ir.Node) bool {
	return slices.ContainsFunc(p.findings, func(f Finding) bool { return f.Rule == p.rule.Name && slices.Contains(f.causes, cause) })
}
