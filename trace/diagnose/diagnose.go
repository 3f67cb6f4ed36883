// Package diagnose turns what an engine saw of a run into findings. It knows no engine: the embedded
// runtime and the recorder of real Node tell it the same facts, and so say the same things.
package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// The least that is worth a finding.
const (
	// DefaultStallMs is how long a task may hold the loop, unless the user says otherwise.
	DefaultStallMs = 100
	// KeptAliveMs is how long a process may linger after its work.
	KeptAliveMs = 1000

	seriesCount = 5
	seriesMs    = 100
	// seriesGain is how many times sooner the waits must be able to end, side by side.
	seriesGain = 3
)

// Diagnosis gathers facts. Repeats on one line become one finding, so it grows with the program
// and not with the run. The zero value is ready for use.
type Diagnosis struct {
	entries map[key]*entry
}

type key struct {
	rule, file string
	line       int
}

// entry is a finding, and how to word its worst occurrence once the repeats are counted.
type entry struct {
	trace.Finding
	word func(*trace.Finding)
}

// add counts one occurrence, and says whether it is the worst so far on its line.
func (d *Diagnosis) add(rule string, severity trace.Severity, at syntax.Position, ms float64, word func(*trace.Finding)) bool {
	if d.entries == nil {
		d.entries = map[key]*entry{}
	}
	id := key{rule, at.File, at.Line}
	found := d.entries[id]
	if found == nil {
		found = &entry{}
		d.entries[id] = found
	}
	found.Count++
	found.TotalMs += ms
	isWorst := found.Count == 1 || ms > found.WorstMs
	if isWorst {
		found.Position, found.Rule, found.Severity, found.WorstMs, found.word = at, rule, severity, ms, word
	}
	return isWorst
}

// Stall adds a stall, and says whether it is the worst so far on its line.
func (d *Diagnosis) Stall(fact Stall) bool {
	return d.add(trace.RuleStall, trace.SeverityWarning, fact.At, fact.Ms, fact.word)
}

// KeptAlive adds a holder, unless it held the process for less than KeptAliveMs.
func (d *Diagnosis) KeptAlive(fact KeptAlive) {
	severity := trace.SeverityWarning
	if fact.Holder == Server {
		severity = trace.SeverityHint
	}
	if fact.Ms >= KeptAliveMs || fact.Endless {
		d.add(trace.RuleKeptAlive, severity, fact.At, fact.Ms, fact.word)
	}
}

// NeverResumed adds a function that waits for ever.
func (d *Diagnosis) NeverResumed(fact NeverResumed) {
	d.add(trace.RuleNeverResumed, trace.SeverityWarning, fact.At.Position, 0, fact.word)
}

// DroppedAtExit adds an exit, unless it lost nothing.
func (d *Diagnosis) DroppedAtExit(fact DroppedAtExit) {
	if len(fact.Lost) > 0 {
		d.add(trace.RuleDroppedAtExit, trace.SeverityWarning, fact.At, 0, fact.word)
	}
}

// Series adds a run of waits, unless it is short, or one wait took most of its time.
func (d *Diagnosis) Series(fact Series) {
	if fact.Count >= seriesCount && fact.TotalMs >= seriesMs && fact.TotalMs >= seriesGain*fact.LongestMs {
		d.add(trace.RuleInSeries, trace.SeverityHint, fact.At, fact.TotalMs, fact.word)
	}
}

// Race adds a race.
func (d *Diagnosis) Race(fact Race) {
	d.add(trace.RuleRace, trace.SeverityError, fact.Late[0].Position, 0, fact.word)
}

var gravity = map[trace.Severity]int{trace.SeverityError: 0, trace.SeverityWarning: 1, trace.SeverityHint: 2}

// Findings gives the findings, the gravest and longest first. Each reaches to the end of its line in sources.
func (d *Diagnosis) Findings(sources []trace.Source) []trace.Finding {
	findings := make([]trace.Finding, 0, len(d.entries))
	for _, entry := range d.entries {
		finding := entry.Finding
		finding.Related = []trace.Related{}
		entry.word(&finding)
		finding.EndLine, finding.EndColumn = finding.Line, max(finding.Column, endOfLine(sources, finding.Position))
		findings = append(findings, finding)
	}
	slices.SortFunc(findings, func(a, b trace.Finding) int {
		return cmp.Or(gravity[a.Severity]-gravity[b.Severity], cmp.Compare(b.TotalMs, a.TotalMs),
			strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Rule, b.Rule))
	})
	return findings
}

func endOfLine(sources []trace.Source, at syntax.Position) (column int) {
	for _, source := range sources {
		if source.File == at.File {
			lines := syntax.NewLines(source.Text)
			return lines.Position(at.File, lines.Span(at.Line-1).End).Column
		}
	}
	return 0
}
