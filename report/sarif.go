package report

import (
	"io"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/lint"
)

var sarifLevels = map[rules.Severity]string{rules.Error: "error", rules.Warning: "warning", rules.Hint: "note"}

// In a SARIF message, braces are placeholders (3.11.5) and square brackets are links (3.11.6).
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

// SARIF writes a SARIF 2.1.0 log. Files that did not parse are notifications of its invocation.
func SARIF(w io.Writer, result *lint.Result, version string) error {
	return writeSARIF(w, result, lint.Rules(), version)
}

func writeSARIF(w io.Writer, result *lint.Result, described []lint.Rule, version string) error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	run := sarif.NewRun(*sarif.NewTool(sarif.NewVersionedDriver("runswhen", version))).WithColumnKind("utf16CodeUnits")
	log.AddRun(run)

	indexes := map[string]int{}
	for index, rule := range described {
		indexes[rule.Name] = index
		run.AddRule(rule.Name).
			WithDescription(sarifText.Replace(rule.Summary)).
			WithFullDescription(sarif.NewMultiformatMessageString(sarifText.Replace(openingOf(rule.Page)))).
			WithHelp(sarif.NewMultiformatMessageString("To read about this rule, run: runswhen explain " + rule.Name).WithMarkdown(rule.Page)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevels[rule.Severity]))
	}

	// GitHub rejects the whole log of a run that failed, and to SARIF a notification of level error means that it did (3.20.21).
	invocation := run.AddInvocation(true)
	for _, file := range result.Unparsed {
		notification := sarif.NewNotification().WithLevel("warning").WithTextMessage(sarifText.Replace(file.Message))
		notification.AddLocation(sarifLocation(file.Position))
		invocation.AddTToolExecutionNotification(notification)
	}

	run.Results = make([]*sarif.Result, len(result.Findings))
	for i, finding := range result.Findings {
		run.Results[i] = sarifResult(finding).WithRuleIndex(indexes[finding.Rule])
	}
	return JSON(w, log)
}

// openingOf gives the paragraph under the title of a rule's page, on one line.
func openingOf(page string) string {
	_, body, _ := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), "\n\n")
	paragraph, _, _ := strings.Cut(body, "\n\n")
	return strings.ReplaceAll(paragraph, "\n", " ")
}

func sarifResult(finding lint.Finding) *sarif.Result {
	location := sarifLocation(finding.Position)
	location.PhysicalLocation.Region.WithEndLine(finding.EndLine).WithEndColumn(finding.EndColumn)
	result := sarif.NewRuleResult(finding.Rule).
		WithLevel(sarifLevels[finding.Severity]).
		WithMessage(sarif.NewTextMessage(sarifText.Replace(finding.Message))).
		WithLocations([]*sarif.Location{location})
	for id, related := range finding.Related {
		message := sarif.NewTextMessage(sarifText.Replace(related.Message))
		result.AddRelatedLocation(sarifLocation(related.Position).WithId(id).WithMessage(message))
	}
	return result
}

func sarifLocation(position syntax.Position) *sarif.Location {
	reference := url.URL{Path: position.File}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(reference.String())).
		WithRegion(sarif.NewRegion().WithStartLine(position.Line).WithStartColumn(position.Column)))
}
