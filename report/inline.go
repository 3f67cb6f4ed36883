package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// InlineResult is what a trace has to say at the end of one line of source.
type InlineResult struct {
	// Line counts from 1.
	Line int
	// Label is short and on one line. Detail has more of the same, as plain text.
	Label, Detail string
}

// InlineResults gives the results in a file, by line: what each printed, threw, waited for or blocked.
func InlineResults(t *trace.Trace, file string) []InlineResult {
	const mostInLabel, mostInDetail, longestLabel, longestDetail = 3, 20, 60, 500
	p := programPrinter{Subject: Subject{File: file}}
	type line struct {
		labels, details []string
		count           int
	}
	lines := map[int]*line{}
	add := func(at syntax.Position, lead, text, trail string) {
		if at.File != file || at.Line < 1 {
			return
		}
		if lines[at.Line] == nil {
			lines[at.Line] = &line{}
		}
		l := lines[at.Line]
		if l.count++; l.count <= mostInDetail {
			oneLine := strings.Join(strings.Fields(Shorten(text, longestDetail)), " ")
			l.labels = append(l.labels, joined(lead+words.Printable(Shorten(oneLine, longestLabel)), trail))
			l.details = append(l.details, joined(lead+Shorten(text, longestDetail), trail))
		}
	}

	for _, failure := range t.Errors {
		add(failure.Position, "✗ ", failure.Message, words.Millis(failure.AtMs))
	}
	if t.Limit != nil {
		add(t.Limit.Position, "✗ ", fmt.Sprintf("stopped here by the %s limit", t.Limit.Kind), "")
	}
	for _, finding := range t.Findings {
		// A stall shows as its block, and a server as its listener.
		if finding.Rule != trace.RuleStall && !isListeningServer(finding) {
			add(finding.Position, "! ", finding.Inline, "")
		}
	}
	for index, output := range t.Output {
		// The report of an uncaught error is on its line already.
		if output.Stream == trace.Stdout || !slices.ContainsFunc(t.Errors, func(e trace.Error) bool { return e.Position == output.Position }) {
			add(output.Position, fmt.Sprintf("#%d ", index+1), output.Text, words.Millis(output.AtMs))
		}
	}
	for _, note := range t.Notes {
		if note.Answer {
			add(note.Position, "← ", note.Message, "")
		}
	}
	for _, block := range t.Blocks {
		add(t.Site(block.Site).Position, "■ ", "blocked for "+words.Duration(block.EndMs-block.StartMs), "")
	}
	for _, job := range t.Jobs {
		if job.HeldBy != 0 && job.WaitedMs >= noticeableMs {
			add(t.Site(job.Site).Position, "! ", "ran "+words.Duration(job.WaitedMs)+" late", "held by "+p.holders(t, &job))
		}
	}
	crowds := t.Crowds()
	for i, listener := range t.Listeners {
		if listener.Waiting && crowds[i] > 0 {
			add(t.Site(listener.Site).Position, "… ", "still waiting for "+eventsOf(listener, crowds[i]), InputFlag(listener))
		}
	}

	var results []InlineResult
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		l := lines[number]
		results = append(results, InlineResult{
			Line:   number,
			Label:  strings.Join(firstOf(l.labels, mostInLabel, l.count), "  "),
			Detail: strings.Join(firstOf(l.details, mostInDetail, l.count), "\n"),
		})
	}
	return results
}

// firstOf gives at most limit of the items, and then how many more of total there are.
func firstOf(items []string, limit, total int) []string {
	if total <= limit {
		return items
	}
	return append(items[:limit:limit], fmt.Sprintf("and %d more", total-limit))
}
