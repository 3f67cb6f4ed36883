package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// Recording writes what a recording of real Node found. It leaves out the output, which the command has printed itself.
func Recording(w io.Writer, t *trace.Trace, style Style) error {
	p := newPrinter(w, style)
	p.line("%s %s\n", p.paint("Recording of "+t.Entry, bold), p.paint("· "+joined("Node "+t.Recording.Node, describeRun(t)), faint))
	result := AsLint(t)
	for i, finding := range result.Findings {
		p.finding(finding)
		if replay := t.Findings[i].Replay; replay != "" {
			p.line("  To make it fail again: %s\n", p.paint(fmt.Sprintf("runswhen record --replay %s -- %s", replay, t.Entry), bold))
		}
	}
	for _, note := range t.Notes {
		if note.Line > 0 {
			p.paragraph("", note.String()+": "+note.Message)
		} else {
			p.paragraph("", note.Message)
		}
	}
	if t.Limit != nil && t.Recording.Search == nil {
		p.paragraph("", t.Limit.Message)
	}
	p.paragraph("", RecordingSummary(t), bold)
	return p.Flush()
}

func describeRun(t *trace.Trace) string {
	if search := t.Recording.Search; search != nil {
		return words.Count(search.Runs, "run")
	}
	processes := ""
	if t.Recording.Processes > 1 {
		processes = fmt.Sprintf("%d processes", t.Recording.Processes)
	}
	return joined(processes, words.RoughDuration(t.EndMs), fmt.Sprintf("status %d", t.ExitCode))
}

// RecordingSummary is the last line of a recording's report.
func RecordingSummary(t *trace.Trace) string {
	if search := t.Recording.Search; search != nil {
		return summarizeSearch(search, len(t.Findings))
	}
	var counts []string
	result := AsLint(t)
	for _, severity := range []rules.Severity{rules.Error, rules.Warning, rules.Hint} {
		if n := result.Count(severity); n > 0 {
			counts = append(counts, words.Count(n, string(severity)))
		}
	}
	if len(counts) == 0 {
		return "No findings."
	}
	return strings.Join(counts, ", ") + "."
}

func summarizeSearch(search *trace.Search, races int) string {
	text := "No race was found."
	if races > 0 {
		text = "Found " + words.Count(races, "race") + "."
	}
	if search.Operations == 0 && search.Finished {
		return text + " Your code starts no file, network, DNS, crypto or child process operation that could be late."
	}
	text += fmt.Sprintf(" Held back %d of %s on %s.", search.Held, words.Count(search.Operations, "operation"), words.Count(search.Lines, "line"))
	switch {
	case search.Interrupted:
		return text + " The search was interrupted."
	case !search.Finished:
		return text + " The search did not finish; a larger --runs lets it go on."
	default:
		return text
	}
}

// AsLint gives a run's findings as a result of lint, for the formats that both have.
func AsLint(t *trace.Trace) *lint.Result {
	return &lint.Result{Files: len(t.Sources), Findings: lintFindings(t, t.Findings)}
}

// RunSARIF writes a run's findings as a SARIF log.
func RunSARIF(w io.Writer, t *trace.Trace, version string) error {
	return writeSARIF(w, AsLint(t), RunRules(), version)
}

// RunRules describes the findings that only a run can give.
func RunRules() (described []lint.Rule) {
	for _, rule := range diagnose.Rules {
		described = append(described, lint.Rule{Name: rule.Name, Severity: rules.Severity(rule.Severity), Summary: rule.Summary, Page: rule.Page()})
	}
	return described
}
