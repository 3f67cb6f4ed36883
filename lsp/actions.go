package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/lint"
)

const (
	kindFixAll protocol.CodeActionKind = "source.fixAll.runswhen"
	kindTrace  protocol.CodeActionKind = "source.runswhen.trace"
	kindRecord protocol.CodeActionKind = "source.runswhen.record"
	kindOrder  protocol.CodeActionKind = "source.runswhen.order"

	traceTitle = "Run with trace"
)

var actionKinds = []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, kindFixAll, kindTrace, kindRecord, kindOrder}

func (s *server) codeActions(st *state, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CommandOrCodeAction{}
	v := s.parsedView(st, params.TextDocument.URI)
	if v == nil {
		return actions, nil
	}
	for _, action := range slices.Concat(v.quickFixes(params.Range), v.fixAll(params.Context), v.sourceActions(int(params.Range.Start.Line)+1)) {
		switch {
		case !isWanted(*action.Kind, params.Context.Only):
		case s.client.actionLiterals:
			actions = append(actions, action)
		case action.Edit == nil:
			actions = append(actions, &action.Command)
		}
	}
	return actions, nil
}

func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return wanted == "" || strings.HasPrefix(string(kind)+".", string(wanted)+".")
	})
}

// canEdit is false while the text does not parse: a fix was made for other text, and could damage this.
func (v *view) canEdit() bool { return len(v.since) == 0 }

func (v *view) quickFixes(at protocol.Range) (actions []*protocol.CodeAction) {
	var explanations []*protocol.CodeAction
	for _, finding := range v.findings() {
		if found, ok := v.rangeOf(finding.Span); !ok || !overlaps(found, at) {
			continue
		}
		diagnostic, _ := v.diagnostic(finding)
		quickFix := func(title string) *protocol.CodeAction {
			return &protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{diagnostic}}
		}
		for _, fix := range finding.Fixes {
			if edits, taken := lint.Edits(v.code, fix); taken > 0 && v.canEdit() {
				action := quickFix(fix.Label())
				action.Edit, action.IsPreferred = v.workspaceEdit(edits), new(fix.Safe())
				actions = append(actions, action)
			}
		}
		explain := quickFix("Explain " + finding.Rule)
		explain.Command = newCommand(explain.Title, commandExplain, arguments{Rule: finding.Rule})
		if !slices.ContainsFunc(explanations, func(other *protocol.CodeAction) bool { return other.Title == explain.Title }) {
			explanations = append(explanations, explain)
		}
	}
	return append(actions, explanations...)
}

func (v *view) fixAll(asked protocol.CodeActionContext) []*protocol.CodeAction {
	// The rounds check the file again, which is too much for each move of the cursor. A light bulb has no place for it anyway.
	isBulb := len(asked.Only) == 0 && asked.TriggerKind == protocol.CodeActionTriggerKindAutomatic
	if isBulb || !isWanted(kindFixAll, asked.Only) || !v.canEdit() {
		return nil
	}
	edits := v.checker.FixFile(v.snapshot, v.file.Path, v.code, v.findings())
	if len(edits) == 0 {
		return nil
	}
	return []*protocol.CodeAction{{Title: "Apply all safe runswhen fixes", Kind: new(kindFixAll), Edit: v.workspaceEdit(edits)}}
}

func (v *view) sourceActions(line int) (actions []*protocol.CodeAction) {
	offer := func(title string, kind protocol.CodeActionKind, command string, args arguments) {
		args.URI = v.uri
		actions = append(actions, &protocol.CodeAction{Title: title, Kind: &kind, Command: newCommand(title, command, args)})
	}
	switch {
	case !v.state.settings.Trusted:
	case len(v.tests()) == 0:
		if timing.WorthTracing(v.checker.Program, v.code) {
			offer(traceTitle, kindTrace, commandTrace, arguments{})
		}
		for _, exported := range v.exportedFunctions() {
			if name := words.Printable(exported.Name); v.isOnLine(exported.Func.Span, line) {
				offer("Trace a call of "+name, kindTrace, commandTrace, callOf(exported, 1))
				offer("Explore two overlapping calls of "+name, kindTrace, commandTrace, callOf(exported, 2))
			}
		}
	case v.testOn(line) != nil && v.launcher().Runner(v.code) != nil:
		offer("Record this test", kindRecord, commandRecord, arguments{Target: targetTest, Line: line})
		offer("Look for races in this test", kindRecord, commandRecord, arguments{Target: targetTest, Line: line, Explore: true})
	}
	if fn := v.deferringFunctionOn(line); fn != nil {
		verb := "Show"
		if fn == v.detailedFunction() {
			verb = "Hide"
		}
		offer(verb+" the order within "+functionName(fn), kindOrder, commandDetail, arguments{Line: line})
	}
	return actions
}

func (v *view) workspaceEdit(edits []syntax.Edit) *protocol.WorkspaceEdit {
	var plain []protocol.TextEdit
	var elements []protocol.TextDocumentEditElement
	for _, edit := range edits {
		converted := protocol.TextEdit{Range: v.client.rangeOf(v.file.Lines, edit.Span), NewText: edit.Text}
		plain, elements = append(plain, converted), append(elements, &converted)
	}
	if !v.client.versionedEdits {
		return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{v.uri: plain}}
	}
	change := &protocol.TextDocumentEdit{Edits: elements}
	change.TextDocument.URI, change.TextDocument.Version = v.uri, new(v.version)
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{change}}
}
