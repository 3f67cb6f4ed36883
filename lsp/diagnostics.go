package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/project/lint"
)

var severities = map[rules.Severity]protocol.DiagnosticSeverity{
	rules.Error:   protocol.DiagnosticSeverityError,
	rules.Warning: protocol.DiagnosticSeverityWarning,
	rules.Hint:    protocol.DiagnosticSeverityHint,
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: at, Severity: severity, Source: protocol.NewOptional("runswhen"), Message: protocol.String(message)}
}

func (v *view) diagnostics(ctx context.Context) (diagnostics []protocol.Diagnostic) {
	// A syntax error is left to the editor's own support for the language. A limit of ours is not.
	if _, err := v.file.Code(); err != nil && err.Limit {
		at, _ := v.rangeOf(err.Span)
		return []protocol.Diagnostic{newDiagnostic(at, protocol.DiagnosticSeverityInformation, "Not checked: "+err.Message)}
	}
	checked := v.check(ctx)
	for _, span := range checked.Unfinished {
		if at, ok := v.rangeOf(span); ok {
			diagnostics = append(diagnostics, newDiagnostic(at, protocol.DiagnosticSeverityInformation, lint.UnfinishedMessage))
		}
	}
	for _, finding := range checked.Findings {
		if diagnostic, ok := v.diagnostic(finding); ok {
			diagnostics = append(diagnostics, diagnostic)
		}
	}
	return diagnostics
}

func (v *view) diagnostic(finding rules.Finding) (protocol.Diagnostic, bool) {
	at, ok := v.rangeOf(finding.Span)
	diagnostic := newDiagnostic(at, severities[finding.Severity], finding.Message)
	diagnostic.Code = protocol.String(finding.Rule)
	if v.client.codeDescription {
		// Without a place to keep the page, the diagnostic only lacks its link.
		diagnostic.CodeDescription.Href, _ = pageURI(finding.Rule)
	}
	for _, related := range finding.Related {
		if location, ok := v.locate(related.File.Path, related.Span); ok && v.client.relatedInformation {
			information := protocol.DiagnosticRelatedInformation{Location: location, Message: related.Message}
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, information)
		}
	}
	return diagnostic, ok
}
