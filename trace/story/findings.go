package story

import (
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

func (r *teller) addFindings() {
	for _, finding := range r.trace.Findings {
		// A trace of a server always ends with the server listening, and its last step says so.
		if finding.Rule == trace.RuleKeptAlive && finding.Severity == trace.SeverityHint && r.trace.Clock != trace.ClockReal {
			continue
		}
		told := Finding{
			Remark: Remark{finding.Message, r.siteAt(finding.Position)},
			Rule:   finding.Rule, Severity: finding.Severity, Step: r.momentOf(finding), Related: []Remark{},
		}
		for _, related := range finding.Related {
			told.Related = append(told.Related, Remark{related.Message, r.siteAt(related.Position)})
		}
		r.replay.Findings = append(r.replay.Findings, told)
	}
}

// moments has the kinds of step that show each rule's fault. The last such step on the finding's line is its moment.
var moments = map[string][]trace.StepKind{
	trace.RuleNeverResumed:  {trace.StepSuspend},
	trace.RuleInSeries:      {trace.StepSuspend, trace.StepResume},
	trace.RuleKeptAlive:     {trace.StepRegister, trace.StepListen},
	trace.RuleDroppedAtExit: {trace.StepCall},
	trace.RuleRace:          {trace.StepRun},
}

// momentOf gives the step that shows a finding, or the last if none does.
func (r *teller) momentOf(finding trace.Finding) int {
	for i, step := range slices.Backward(r.trace.Steps) {
		isWorstStall := step.Kind == trace.StepBlock && step.Ref == int32(finding.Block)
		site := r.trace.Site(step.Site)
		if isWorstStall || site.Line == finding.Line && site.File == finding.File && slices.Contains(moments[finding.Rule], step.Kind) {
			return r.stepOf(trace.StepID(i + 1))
		}
	}
	return len(r.replay.Steps)
}

// siteAt adds a site for a position in the user's code.
func (r *teller) siteAt(position syntax.Position) trace.SiteID {
	if position.Line == 0 || r.fileNames[position.File] == "" {
		return 0
	}
	r.replay.Sites = append(r.replay.Sites, trace.Site{Position: position})
	return trace.SiteID(len(r.replay.Sites))
}

func (r *teller) addNotes() {
	add := func(note string) { r.replay.Notes = append(r.replay.Notes, note) }
	for _, note := range r.trace.Notes {
		switch {
		case note.Answer:
			r.replay.Answers = append(r.replay.Answers, Answer{legible(note.Message), r.stepOf(note.Step)})
		case note.Line == 0:
			add(note.Message)
		default:
			add(fmt.Sprintf("%s:%d: %s", r.fileName(note.File), note.Line, note.Message))
		}
	}
	for _, result := range r.trace.Results {
		r.replay.Results = append(r.replay.Results, shortened(result.String()))
	}
	for _, gap := range r.replay.Gaps {
		if gap.Lacks != "jobs" { // a recording has its own note on that
			add(gap.Note)
		}
	}
	if r.trace.Clock == trace.ClockReal && slices.ContainsFunc(r.trace.Findings, r.isShorterThanItsBlock) {
		add("The timeline has the time that passed. The diagnosis counts less for a stall, because it leaves out such time as the system gave to other programs.")
	}
	if hidden := r.trace.Hidden; hidden != nil && *hidden > 0 {
		add(fmt.Sprintf("This page hides %s that may be secret. Saving it with --reveal keeps everything.", words.Count(*hidden, "value")))
	}
}

func (r *teller) isShorterThanItsBlock(finding trace.Finding) bool {
	const noticeably = 0.9
	block := r.trace.Block(finding.Block)
	return block != nil && finding.WorstMs < noticeably*(block.EndMs-block.StartMs)
}
