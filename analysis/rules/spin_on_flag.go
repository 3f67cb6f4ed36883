package rules

import "github.com/runswhen/runswhen/analysis/flow/loops"

func init() {
	register(Rule{
		Name: "spin-on-flag", Severity: Error, loop: checkSpinOnFlag,
		Summary: "a loop waits, without yielding, for something that only a callback can change",
	})
}

func checkSpinOnFlag(p *pass, loop *loops.Loop) {
	if loop.Ending != loops.OnCallback || loop.Await.Valid() {
		return
	}
	finding := p.report(loop.Head, "This loop waits for %s, which cannot change while the loop holds the thread. "+
		"Await a promise, or go on in the callback that changes it.", quote(loop.Subject))
	if loop.Writer.Valid() {
		finding.relate(loop.Writer, "this cannot run until the loop has ended")
	}
	p.relateHandler(p.proveBy(finding, p.Evidence(loop.Verdict)...), loop.Fn)
}
