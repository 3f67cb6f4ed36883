package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/runswhen/runswhen/project/lint"
)

// RuleList writes a line for each rule.
func RuleList(w io.Writer, all []lint.Rule, style Style) error {
	p := newPrinter(w, style)
	for _, rule := range all {
		p.paragraph(fmt.Sprintf("%-21s %-8s ", rule.Name, rule.Severity), rule.Summary)
	}
	p.line("\nTo read about a rule: runswhen explain RULE")
	return p.Flush()
}

// RulePage writes a rule's page, which is Markdown, with its headings and code set off in colour.
func RulePage(w io.Writer, rule lint.Rule, style Style) error {
	p := newPrinter(w, style)
	isCode := false
	for line := range strings.Lines(rule.Page) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "```"):
			isCode = !isCode
			p.line("%s", p.paint(line, faint))
		case isCode:
			p.line("%s", p.paint(line, cyan))
		case strings.HasPrefix(line, "#"):
			p.line("%s", p.paint(line, bold))
		default:
			p.line("%s", line)
		}
	}
	return p.Flush()
}
