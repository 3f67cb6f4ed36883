package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
)

// lensList collects the lenses of a document.
type lensList struct {
	*view
	lenses []protocol.CodeLens
}

// add puts a lens at the start of a span, unless that text is gone. A lens for a test is given its line.
func (l *lensList) add(span syntax.Span, title, command string, args arguments) {
	at, ok := l.rangeOf(span)
	if span == (syntax.Span{}) {
		at = protocol.Range{}
	} else if !ok {
		return
	}
	if args.URI = l.uri; args.Target == targetTest {
		args.Line = int(at.Start.Line) + 1
	}
	l.lenses = append(l.lenses, protocol.CodeLens{Range: protocol.Range{Start: at.Start, End: at.Start}, Command: newCommand(title, command, args)})
}

func (s *server) codeLenses(st *state, params *protocol.CodeLensParams) (any, error) {
	list := &lensList{view: s.parsedView(st, params.TextDocument.URI), lenses: []protocol.CodeLens{}}
	if list.view == nil || !st.settings.CodeLens || !st.settings.Trusted {
		return list.lenses, nil
	}
	// A trace has no test runner, so it would crash at the first test.
	if tests := list.tests(); len(tests) > 0 {
		list.addTests(tests)
		return list.lenses, nil
	}
	list.addTraces()
	for _, exported := range list.exportedFunctions() {
		list.add(exported.Func.Span, "Trace a call", commandTrace, callOf(exported, 1))
	}
	for _, r := range s.results.newestFirst() {
		if r.lack != nil && r.document == params.TextDocument.URI && s.showsIn(&r, st, list.buffer.Path) {
			var line syntax.Span
			if workspace.Absolute(list.snapshot.Dir, r.lack.File) == list.buffer.Path {
				line = list.file.Lines.Span(r.lack.Line - 1)
			}
			list.add(line, "Record on real Node", commandRecord, arguments{Target: targetFile})
		}
	}
	return list.lenses, nil
}

func (l *lensList) addTests(tests []timing.Test) {
	if l.launcher().Runner(l.code) == nil {
		return
	}
	for _, test := range tests {
		l.add(test.Span, "Record", commandRecord, arguments{Target: targetTest})
		l.add(test.Span, "Look for races", commandRecord, arguments{Target: targetTest, Explore: true})
	}
}

func (l *lensList) addTraces() {
	const longestCaption = 30
	var buttons []program.Button
	if l.code.Kind == syntax.Page {
		buttons = program.Buttons(l.file.Text)
	}
	if len(buttons) == 0 && !timing.WorthTracing(l.checker.Program, l.code) {
		return
	}
	l.add(syntax.Span{}, traceTitle, commandTrace, arguments{})
	for _, button := range buttons {
		name := button.Selector
		if button.Text != "" {
			name = "“" + words.Printable(report.Shorten(button.Text, longestCaption)) + "”"
		}
		l.add(syntax.Span{Start: button.Offset, End: button.Offset + 1}, "Trace a click on "+name, commandTrace, arguments{Clicks: []string{button.Selector}})
	}
	for _, listener := range timing.Clicks(l.checker.Program, l.code) {
		l.add(listener.Span, "Trace a click on "+listener.Selector, commandTrace, arguments{Clicks: []string{listener.Selector}})
	}
}

func (v *view) exportedFunctions() []timing.Exported {
	if v.code.Kind != syntax.Plain {
		return nil
	}
	return timing.ExportedFunctions(v.checker.Program, v.code)
}

// callOf gives the arguments that trace some overlapping calls of a function. The calls pass nothing,
// unless the client asks the user to fill in the template.
func callOf(exported timing.Exported, count int) arguments {
	args := arguments{Calls: slices.Repeat([]string{exported.Name + "()"}, count), Explore: count > 1}
	if exported.Parameters != "" {
		args.Template = exported.Name + "(" + exported.Parameters + ")"
	}
	return args
}
