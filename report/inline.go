package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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

// The limits on what one line shows.
const mostInLabel, mostInDetail, longestLabel, longestDetail = 3, 20, 60, 500

// answerLead marks a server's answer, which gets more room because its status and body come last.
const answerLead, longestAnswer = "← ", 120

// margins collects the remarks on each line. Its keys have no column.
type margins map[syntax.Position]*remarks

type remarks struct {
	labels, details []string
	count           int
}

func (m margins) add(at syntax.Position, lead, text, trail string) {
	if at.Column = 0; at.Line < 1 {
		return
	}
	if m[at] == nil {
		m[at] = &remarks{}
	}
	l := m[at]
	if l.count++; l.count <= mostInDetail {
		longest := longestLabel
		if lead == answerLead {
			longest = longestAnswer
		}
		oneLine := strings.Join(strings.Fields(Shorten(text, longestDetail)), " ")
		l.labels = append(l.labels, joined(lead+words.Printable(Shorten(oneLine, longest)), trail))
		l.details = append(l.details, joined(lead+Shorten(text, longestDetail), trail))
	}
}

// InlineResults gives the results in each file, by line: what each printed, threw, waited for or blocked. Of a recording,
// it gives the findings alone, and placeOf, which says where an output belongs, may then be nil.
func InlineResults(t *trace.Trace, placeOf func(*trace.Output) syntax.Position) map[string][]InlineResult {
	lines := margins{}
	if t.Recording == nil {
		lines.addEvents(t, placeOf)
		lines.addWaits(t)
	} else {
		for _, finding := range t.Findings {
			lines.add(finding.Position, "! ", finding.Inline, "")
		}
	}
	results := map[string][]InlineResult{}
	for _, at := range slices.SortedFunc(maps.Keys(lines), func(a, b syntax.Position) int { return a.Line - b.Line }) {
		l := lines[at]
		results[at.File] = append(results[at.File], InlineResult{
			Line:   at.Line,
			Label:  strings.Join(firstOf(l.labels, mostInLabel, l.count), "  "),
			Detail: strings.Join(firstOf(l.details, mostInDetail, l.count), "\n"),
		})
	}
	return results
}

func (m margins) addEvents(t *trace.Trace, placeOf func(*trace.Output) syntax.Position) {
	for _, note := range t.Notes {
		if note.Lacks != "" {
			m.add(note.Position, "✗ ", "a trace lacks "+note.Lacks, "")
		}
	}
	for _, failure := range t.Errors {
		// The error of a lack is told above, and its message is written for a terminal.
		isLack := func(note trace.Note) bool { return note.Lacks != "" && strings.Contains(failure.Message, note.Message) }
		if !slices.ContainsFunc(t.Notes, isLack) {
			m.add(failure.Position, "✗ ", failure.Message, words.Millis(failure.AtMs))
		}
	}
	if t.Limit != nil {
		m.add(t.Limit.Position, "✗ ", fmt.Sprintf("stopped here by the %s limit", t.Limit.Kind), "")
	}
	for _, finding := range t.Findings {
		// A stall shows as its block, and a server as its listener.
		if finding.Rule != trace.RuleStall && !isListeningServer(finding) {
			m.add(finding.Position, "! ", finding.Inline, "")
		}
	}
	for index := range t.Output {
		// The report of an uncaught error is on its line already.
		output := &t.Output[index]
		if output.Stream == trace.Stdout || !slices.ContainsFunc(t.Errors, func(e trace.Error) bool { return e.Position == output.Position }) {
			m.add(placeOf(output), "#"+strconv.Itoa(index+1)+" ", output.Text, words.Millis(output.AtMs))
		}
	}
	for _, note := range t.Notes {
		if note.Answer {
			m.add(note.Position, answerLead, note.Message, "")
		}
	}
}

func (m margins) addWaits(t *trace.Trace) {
	for _, block := range t.Blocks {
		m.add(t.Site(block.Site).Position, "■ ", "blocked for "+words.Duration(block.EndMs-block.StartMs), "")
	}
	for _, job := range t.Jobs {
		if at := t.Site(job.Site).Position; job.HeldBy != 0 && job.WaitedMs >= noticeableMs {
			p := programPrinter{Subject: Subject{File: at.File}}
			m.add(at, "! ", "ran "+words.Duration(job.WaitedMs)+" late", "held by "+p.holders(t, &job))
		}
	}
	crowds := t.Crowds()
	for i, listener := range t.Listeners {
		if listener.Waiting && crowds[i] > 0 {
			m.add(t.Site(listener.Site).Position, "… ", "still waiting for "+eventsOf(listener, crowds[i]), "")
		}
	}
}

// firstOf gives at most limit of the items, and then how many more of total there are.
func firstOf(items []string, limit, total int) []string {
	if total <= limit {
		return items
	}
	return append(items[:limit:limit], fmt.Sprintf("and %d more", total-limit))
}
