package report

import (
	"io"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/trace"
)

// Findings writes the diagnosis of a run, as lint writes its own findings.
func Findings(w io.Writer, t *trace.Trace, style Style) error {
	p := newPrinter(w, style)
	p.runFindings(t, t.Findings)
	return p.Flush()
}

func (p *printer) runFindings(t *trace.Trace, findings []trace.Finding) {
	for _, finding := range lintFindings(t, findings) {
		p.finding(finding)
	}
}

// lintFindings gives a run's findings the shape of lint's, with their lines of source.
func lintFindings(t *trace.Trace, findings []trace.Finding) (converted []lint.Finding) {
	code := t.Code()
	for _, found := range findings {
		finding := lint.Finding{
			Position: found.Position, EndLine: found.EndLine, EndColumn: found.EndColumn,
			Rule: found.Rule, Severity: rules.Severity(found.Severity), Message: found.Message,
		}
		finding.Excerpt.Before, finding.Excerpt.Marked = code.Around(found.Position)
		for _, related := range found.Related {
			finding.Related = append(finding.Related, lint.Note{Position: related.Position, Message: related.Message})
		}
		converted = append(converted, finding)
	}
	return converted
}
