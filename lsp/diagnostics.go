package lsp

import (
	"maps"
	"reflect"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/project/config"
	"github.com/runswhen/runswhen/project/workspace"
)

// quietPeriod is how long typing must pause before the other open documents are checked again.
const quietPeriod = 100 * time.Millisecond

var severities = map[rules.Severity]protocol.DiagnosticSeverity{
	rules.Error:   protocol.DiagnosticSeverityError,
	rules.Warning: protocol.DiagnosticSeverityWarning,
	rules.Hint:    protocol.DiagnosticSeverityHint,
}

// publisher is the only sender of diagnostics, so that a document's always arrive in order.
type publisher struct {
	*server
	sent map[uri.URI]publication
	// mistakes has the configuration files whose mistake is being shown.
	mistakes map[uri.URI]config.Error
}

type publication struct {
	uri         uri.URI
	buffer      *workspace.Buffer
	diagnostics []protocol.Diagnostic
	host        hostInfo
	mistake     *config.Error
}

// publishDiagnostics keeps the client's diagnostics up to date until it leaves.
// A changed document is checked at once. The others, which may reach it through imports, follow in a pause.
func (s *server) publishDiagnostics() {
	p := publisher{server: s, sent: map[uri.URI]publication{}}
	var pause <-chan time.Time
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.changed:
			p.publishChanged(s.state.Load())
			pause = time.After(quietPeriod)
		case <-pause:
			p.publishAll(s.state.Load())
		}
	}
}

func (p *publisher) publishChanged(st *state) {
	for id, last := range p.sent {
		if st.documents[id] == nil {
			delete(p.sent, id)
			p.send(&protocol.PublishDiagnosticsParams{URI: last.uri})
		}
	}
	isChanged := func(id uri.URI) bool { return st.documents[id] != nil && st.documents[id].buffer != p.sent[id].buffer }
	if isChanged(st.focus) {
		p.publish(st, st.focus)
	}
	for id := range st.documents {
		if isChanged(id) {
			p.publish(st, id)
		}
	}
}

func (p *publisher) publishAll(st *state) {
	mistakes := map[uri.URI]config.Error{}
	for id := range st.documents {
		if st != p.state.Load() {
			return
		}
		p.publish(st, id)
		if mistake := p.sent[id].mistake; mistake != nil {
			mistakes[st.uriOf(mistake.File)] = *mistake
		}
	}
	p.publishMistakes(mistakes)
}

// publish sends a document's diagnostics and host, where they are news.
func (p *publisher) publish(st *state, id uri.URI) {
	doc, before := st.documents[id], p.sent[id]
	now := publication{uri: doc.uri, buffer: doc.buffer, host: before.host}
	// After a panic, which is logged, the document has no diagnostics.
	_ = p.guard(func() error {
		v := p.view(st, id)
		now.diagnostics, now.mistake = v.diagnostics(), v.mistake
		return nil
	})
	if latest := p.state.Load().documents[id]; latest == nil || latest.buffer != doc.buffer {
		return
	}
	if now.buffer != before.buffer || !reflect.DeepEqual(now.diagnostics, before.diagnostics) {
		p.send(&protocol.PublishDiagnosticsParams{URI: doc.uri, Version: protocol.NewOptional(doc.version), Diagnostics: now.diagnostics})
	}
	if p.client.wantsHost {
		_ = p.guard(func() error {
			if now.host = p.view(st, id).hostInfo(); now.host != before.host {
				p.notify(methodHost, now.host)
			}
			return nil
		})
	}
	p.sent[id] = now
}

func (p *publisher) send(params *protocol.PublishDiagnosticsParams) {
	if params.Diagnostics == nil {
		params.Diagnostics = []protocol.Diagnostic{}
	}
	if !p.isShutDown.Load() {
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

func (p *publisher) publishMistakes(mistakes map[uri.URI]config.Error) {
	if maps.Equal(mistakes, p.mistakes) {
		return
	}
	for id := range p.mistakes {
		if _, remains := mistakes[id]; !remains {
			p.send(&protocol.PublishDiagnosticsParams{URI: id})
		}
	}
	for id, mistake := range mistakes {
		line := uint32(mistake.Line - 1)
		wholeLine := protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line + 1}}
		diagnostic := newDiagnostic(wholeLine, protocol.DiagnosticSeverityError, mistake.Message+" (until this is mended, the defaults apply)")
		p.send(&protocol.PublishDiagnosticsParams{URI: id, Diagnostics: []protocol.Diagnostic{diagnostic}})
	}
	p.mistakes = mistakes
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: at, Severity: severity, Source: protocol.NewOptional("runswhen"), Message: protocol.String(message)}
}

func (v *view) diagnostics() (diagnostics []protocol.Diagnostic) {
	// A syntax error is left to the editor's own support for the language. A limit of ours is not.
	if _, err := v.file.Code(); err != nil && err.Limit {
		at, _ := v.rangeOf(err.Span)
		return []protocol.Diagnostic{newDiagnostic(at, protocol.DiagnosticSeverityInformation, "Not checked: "+err.Message)}
	}
	for _, finding := range v.findings() {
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
