package lsp

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// diagnosticSets joins the two sources of a file's diagnostics, since each publication replaces all of them.
// Its keys are canonical.
type diagnosticSets struct {
	mu       sync.Mutex
	checked  map[uri.URI]protocol.PublishDiagnosticsParams
	recorded map[uri.URI][]protocol.Diagnostic
}

func canonical(spelled uri.URI) uri.URI {
	if id, err := uri.Parse(string(spelled)); err == nil {
		return id
	}
	return spelled
}

// showChecked publishes what the rules have found in a file.
func (s *server) showChecked(params *protocol.PublishDiagnosticsParams) {
	sets, id := &s.diagnosticSets, canonical(params.URI)
	sets.mu.Lock()
	defer sets.mu.Unlock()
	if sets.checked == nil {
		sets.checked = map[uri.URI]protocol.PublishDiagnosticsParams{}
	}
	sets.checked[id] = *params
	s.publishJoined(id)
	if len(params.Diagnostics) == 0 && s.state.Load().documents[id] == nil {
		delete(sets.checked, id)
	}
}

// showRecorded publishes the findings of the recording where they have changed, also in files that are not open.
func (s *server) showRecorded() {
	sets := &s.diagnosticSets
	sets.mu.Lock()
	defer sets.mu.Unlock()
	before := sets.recorded
	sets.recorded = s.recordedDiagnostics(s.state.Load())
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(sets.recorded))))) {
		if !reflect.DeepEqual(before[id], sets.recorded[id]) {
			s.publishJoined(id)
		}
	}
}

func (s *server) publishJoined(id uri.URI) {
	params, isChecked := s.diagnosticSets.checked[id]
	if !isChecked {
		params.URI = id
	}
	params.Diagnostics = append(append([]protocol.Diagnostic{}, params.Diagnostics...), s.diagnosticSets.recorded[id]...)
	if !s.isShutDown.Load() {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &params)
	}
}

func (s *server) recordedDiagnostics(st *state) map[uri.URI][]protocol.Diagnostic {
	found := map[uri.URI][]protocol.Diagnostic{}
	for _, r := range s.results.newestFirst() {
		lines := map[string]*syntax.Lines{}
		locate := func(from, to syntax.Position) (protocol.Location, bool) {
			if !s.showsIn(&r, st, from.File) {
				return protocol.Location{}, false
			}
			if lines[from.File] == nil {
				lines[from.File] = syntax.NewLines(r.texts[from.File])
			}
			offset := func(at syntax.Position) int32 { return lines[from.File].Offset(at.Line-1, at.Column-1, syntax.UTF16) }
			span := syntax.Span{Start: offset(from), End: max(offset(from), offset(to))}
			return protocol.Location{URI: st.uriOf(st.roots[0], from.File), Range: s.client.rangeOf(lines[from.File], span)}, true
		}
		for _, finding := range r.findings {
			at, ok := locate(finding.Position, syntax.Position{Line: finding.EndLine, Column: finding.EndColumn})
			if !ok {
				continue
			}
			diagnostic := newDiagnostic(at.Range, severityOfRun(finding), finding.Message)
			diagnostic.Source, diagnostic.Code = protocol.NewOptional("runswhen record"), protocol.String(finding.Rule)
			for _, related := range finding.Related {
				if location, ok := locate(related.Position, related.Position); ok && s.client.relatedInformation {
					information := protocol.DiagnosticRelatedInformation{Location: location, Message: related.Message}
					diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, information)
				}
			}
			found[canonical(at.URI)] = append(found[canonical(at.URI)], diagnostic)
		}
	}
	return found
}

// severityOfRun raises a hint, which VS Code would leave out of its list: the user has asked for these.
func severityOfRun(finding trace.Finding) protocol.DiagnosticSeverity {
	return min(severities[rules.Severity(finding.Severity)], protocol.DiagnosticSeverityInformation)
}
