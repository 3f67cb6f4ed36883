package report

import (
	"io"
	"strings"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/lint"
)

var (
	githubLevels     = map[rules.Severity]string{rules.Error: "error", rules.Warning: "warning", rules.Hint: "notice"}
	githubEscapes    = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubSeparators = strings.NewReplacer(":", "%3A", ",", "%2C")
)

// githubMessage also spells out escape characters, since the log of a workflow obeys them.
func githubMessage(text string) string { return words.Printable(githubEscapes.Replace(text)) }

func githubProperty(text string) string { return githubSeparators.Replace(githubMessage(text)) }

// GitHub writes workflow commands, which GitHub Actions shows as annotations.
func GitHub(w io.Writer, result *lint.Result) error {
	p := newPrinter(w, Style{})
	for _, file := range result.Unparsed {
		p.line("::error file=%s,line=%d,col=%d,title=runswhen::%s",
			githubProperty(file.File), file.Line, file.Column, githubMessage("Not checked: "+file.Message))
	}
	for _, finding := range result.Findings {
		level, file := githubLevels[finding.Severity], githubProperty(finding.File)
		message := githubMessage(withRelated(finding))
		// GitHub takes columns only for an annotation on one line.
		if finding.EndLine == finding.Line {
			p.line("::%s file=%s,line=%d,col=%d,endColumn=%d,title=runswhen %s::%s",
				level, file, finding.Line, finding.Column, finding.EndColumn, finding.Rule, message)
		} else {
			p.line("::%s file=%s,line=%d,endLine=%d,title=runswhen %s::%s",
				level, file, finding.Line, finding.EndLine, finding.Rule, message)
		}
	}
	return p.Flush()
}

// withRelated gives a finding's message, and a line for each related place.
func withRelated(finding lint.Finding) string {
	lines := []string{finding.Message}
	for _, related := range finding.Related {
		lines = append(lines, related.String()+": "+related.Message)
	}
	return strings.Join(lines, "\n")
}
