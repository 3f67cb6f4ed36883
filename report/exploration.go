package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// Exploration writes each distinct outcome, with the choices that lead to it.
// The lines that all outcomes start and end with are faint, so that the differences stand out.
func Exploration(w io.Writer, exploration *trace.Exploration, subject Subject, style Style) error {
	p := programPrinter{newPrinter(w, style), subject}
	p.heading(subject.File)
	head, tail := sharedOutput(exploration.Outcomes)
	pages := groupByPage(exploration.Outcomes)
	for _, page := range pages {
		p.pageHeading(page, pages)
		for _, index := range page.outcomes {
			p.outcome(exploration, index, head, tail)
		}
	}
	p.paragraph("", ExplorationSummary(exploration))
	return p.Flush()
}

func (p programPrinter) outcome(exploration *trace.Exploration, index, head, tail int) {
	outcome := exploration.Outcomes[index]
	p.line("%s", p.paint(joined(fmt.Sprintf("Outcome %d", index+1), outcomeEnd(outcome), replayFlag(outcome)), bold))
	if index == 0 && len(exploration.Outcomes) > 1 {
		p.paragraph("  ", "when nothing is late, as in a plain trace", cyan)
	}
	for _, choice := range outcome.Choices {
		if choice.First.Label == "" {
			p.paragraph("  ", "when "+choice.Reason, cyan)
			continue
		}
		p.paragraph("  ", fmt.Sprintf("when %s runs before %s · %s",
			p.pending(choice.First), p.pending(choice.Before), choice.Reason), cyan)
	}
	for i, output := range outcome.Output {
		if len(exploration.Outcomes) > 1 && (i < head || i >= len(outcome.Output)-tail) {
			p.printed("    ", output.Text, p.where(output.Position), faint)
		} else {
			p.printed("  › ", output.Text, p.where(output.Position), streamColors(output.Stream)...)
		}
	}
	for _, result := range outcome.Results {
		if result.Kind != trace.ResultPage {
			p.paragraph("  ← ", result.String())
		}
	}
	if len(outcome.Output) == 0 && len(outcome.Results) == 0 {
		p.line("    %s", p.paint("(prints nothing)", faint))
	}
	if outcome.Limit != nil {
		p.paragraph("  ✗ ", strings.ReplaceAll(outcome.Limit.Message, "\n", " "), red)
	}
	p.line("")
}

func (p programPrinter) pending(job trace.Pending) string {
	return detailed(p.placed(job.Label, job.Position), job.Detail)
}

// ExplorationSummary says how many outcomes there are, and whether there may be more.
func ExplorationSummary(exploration *trace.Exploration) string {
	found := words.Count(len(exploration.Outcomes), "outcome") + " in " + words.Count(exploration.Runs, "run")
	if exploration.Exhaustive {
		return found + ". Every order that could differ was tried."
	}
	return found + ". The search was not exhaustive, so there may be more."
}

func replayFlag(outcome trace.Outcome) string {
	if len(outcome.Replay) == 0 {
		return ""
	}
	choices := make([]string, len(outcome.Replay))
	for i, choice := range outcome.Replay {
		choices[i] = strconv.Itoa(choice)
	}
	return "trace it with --choices " + strings.Join(choices, ",")
}

func outcomeEnd(outcome trace.Outcome) string {
	switch {
	case outcome.End == trace.EndLimit:
		return "stopped by a limit"
	case outcome.ExitCode != 0:
		return fmt.Sprintf("status %d", outcome.ExitCode)
	default:
		return ""
	}
}

// sharedOutput counts the lines that all outcomes start with, and the further ones that they all end with.
func sharedOutput(outcomes []trace.Outcome) (head, tail int) {
	if len(outcomes) == 0 {
		return 0, 0
	}
	shortest := len(slices.MinFunc(outcomes, func(a, b trace.Outcome) int { return len(a.Output) - len(b.Output) }).Output)
	differs := func(pick func([]trace.Output) string) bool {
		return slices.ContainsFunc(outcomes, func(o trace.Outcome) bool { return pick(o.Output) != pick(outcomes[0].Output) })
	}
	for head < shortest && !differs(func(lines []trace.Output) string { return lines[head].Text }) {
		head++
	}
	for head+tail < shortest && !differs(func(lines []trace.Output) string { return lines[len(lines)-1-tail].Text }) {
		tail++
	}
	return head, tail
}
