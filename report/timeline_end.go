package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// unrecorded writes the output of the part of a long run that has no steps.
func (p *timeline) unrecorded() {
	p.stack = nil
	if omitted := p.trace.Omitted; omitted != nil {
		p.paragraph(margin+"… ", fmt.Sprintf("from %s on only the output is kept; %s and %s are left out",
			words.Millis(omitted.FromMs), words.Count(omitted.Jobs, "job"), words.Count(omitted.Steps, "step")), faint)
	}
	for _, output := range p.trace.Output[p.outputs:] {
		p.output(output, joined(output.Phase.String(), words.Millis(output.AtMs)))
	}
}

func (p *timeline) ending() {
	t := p.trace
	p.line("")
	switch t.End {
	case trace.EndLimit:
		for line := range strings.SplitSeq(t.Limit.Message, "\n") {
			p.paragraph("", line, bold, red)
		}
	case trace.EndError:
		cause := "An uncaught error"
		if lacked := lackedAtEnd(t); lacked != "" {
			cause = "The lack of " + lacked + " in a trace"
		}
		p.line("%s ended the program at %s, with status %d.", p.paint(cause), words.Millis(t.EndMs), t.ExitCode)
		if slices.ContainsFunc(t.Notes, isExcuse) {
			p.line("It came after something that a trace lacks, so the program may be right.")
		}
	case trace.EndExit:
		p.line("The program exited at %s, with status %d.", words.Millis(t.EndMs), t.ExitCode)
	default:
		p.line("Nothing is left to run at %s%s. The status is %d.", words.Millis(t.EndMs), stillWaiting(t), t.ExitCode)
	}
	if len(p.remote) > 0 {
		p.paragraph("", "Left unmarked: "+words.List(p.remote, "or")+" could run earlier in the order, but only if other work were over a second late.")
	}
	if len(t.Races) > 0 {
		p.line("This is one of several legal orders. To see the others, add --explore.")
	}
	p.results()
	p.section("Still waiting", WaitingListeners(t, p.Subject))
	var notes, answers []string
	for _, note := range t.Notes {
		switch line := joined(p.where(note.Position), note.Message); {
		case !note.Answer:
			notes = append(notes, line)
		case note.Step == 0:
			answers = append(answers, line)
		}
	}
	p.section("Later answers", answers)
	p.section("Unlike a real run", notes)
	// A server that listens is under "Still waiting" already.
	findings := slices.DeleteFunc(slices.Clone(t.Findings), isListeningServer)
	if len(findings) > 0 {
		p.line("")
		p.runFindings(t, findings)
	}
}

// results tells those that no job of the timeline has.
func (p *timeline) results() {
	for _, result := range p.trace.Results {
		switch result.Kind {
		case trace.ResultPage:
			p.section("The page shows", shortened(pageLines(result.Value)))
		case trace.ResultPending, trace.ResultSkipped, trace.ResultSuggestion:
			p.paragraph("", result.String()+".", bold)
		default:
		}
	}
}

func isListeningServer(f trace.Finding) bool {
	return f.Rule == trace.RuleKeptAlive && f.Severity == trace.SeverityHint
}

// isExcuse is true of the note that follows an uncaught error, and recalls an earlier lack.
func isExcuse(note trace.Note) bool {
	return note.Lacks != "" && !strings.HasPrefix(note.Message, note.Lacks)
}

// lackedAtEnd gives the missing API whose error ended the run, if one did.
func lackedAtEnd(t *trace.Trace) string {
	for _, note := range slices.Backward(t.Notes) {
		if note.Lacks != "" && len(t.Errors) > 0 && strings.Contains(t.Errors[len(t.Errors)-1].Message, note.Lacks) {
			return note.Lacks
		}
	}
	return ""
}

func stillWaiting(t *trace.Trace) string {
	if slices.ContainsFunc(t.Findings, func(f trace.Finding) bool { return f.Rule == trace.RuleNeverResumed }) {
		return ", but some code still waits, and never goes on"
	}
	return ""
}

// WaitingListeners describes the listeners that a trace left waiting, each with the flag that reaches it.
func WaitingListeners(t *trace.Trace, subject Subject) (lines []string) {
	p := programPrinter{Subject: subject}
	crowds, told := t.Crowds(), map[string]bool{}
	for i, listener := range t.Listeners {
		if listener.Waiting && crowds[i] > 0 {
			line := joined(eventsOf(listener, crowds[i])+" on "+listener.Target, p.where(t.Site(listener.Site).Position), InputFlag(listener))
			if !told[line] {
				told[line], lines = true, append(lines, line)
			}
		}
	}
	return lines
}

func eventsOf(listener trace.Listener, crowd int) string {
	if crowd > 1 {
		return words.Count(crowd, "event")
	}
	return listener.Event
}

// InputFlag gives the flag that reaches a listener, quoted for a shell, or "" where none does.
func InputFlag(listener trace.Listener) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	switch {
	case listener.Click != "":
		return "--click " + quote(listener.Click)
	case listener.Request != "":
		return "--request " + quote(listener.Request)
	default:
		return ""
	}
}
