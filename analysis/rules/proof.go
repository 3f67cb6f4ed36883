package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// proveBy names the instructions that must be what they seem for the finding to hold. An error needs proof, so a guess
// among them makes it a warning.
func (p *pass) proveBy(finding *Finding, evidence ...ir.Node) *Finding {
	return finding.guessedIf(finding.Severity == Error && slices.ContainsFunc(evidence, p.IsGuess))
}

// guessedIf makes an error a warning where it rests on a name or a convention.
func (f *Finding) guessedIf(isGuess bool) *Finding {
	if isGuess && f.Severity == Error {
		f.Severity = Warning
	}
	return f
}
