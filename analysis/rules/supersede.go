package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// restsOn names instructions that the finding follows from, so that another rule's finding about one of them can
// take its place, or give way to it.
func (f *Finding) restsOn(causes ...ir.Node) *Finding {
	f.causes = append(f.causes, causes...)
	return f
}

// withoutSuperseded leaves one finding for each fault.
func withoutSuperseded(findings []Finding) []Finding {
	if len(findings) < 2 {
		return findings
	}
	above := map[string][]Finding{} // for each rule, the findings that may take the place of its own
	for _, rule := range All {
		for _, finding := range findings {
			if len(rule.Supersedes) > 0 && finding.Rule == rule.Name {
				for _, name := range rule.Supersedes {
					above[name] = append(above[name], finding)
				}
			}
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return slices.ContainsFunc(above[f.Rule], f.sharesFault) })
}

func (f Finding) sharesFault(other Finding) bool {
	return f.Span.Start < other.Span.End && other.Span.Start < f.Span.End ||
		slices.ContainsFunc(f.causes, func(cause ir.Node) bool { return slices.Contains(other.causes, cause) })
}
