// Package secret takes the secrets out of a trace before it is saved. It knows no engine, and reads only the trace.
//
// It first learns what is secret: strings under names such as apiKey, credentials in URLs, and what the program read
// from outside. It hides those wherever they stand. But a secret can be sliced, decoded or joined until no search finds
// it, so once a run has touched one, a variable keeps its string only if the source or the output shows all its words.
package secret

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/runswhen/runswhen/trace"
)

// Options say what else to hide.
type Options struct {
	// Queries hides the value of every parameter of a URL, whatever its name.
	Queries bool
	// UnknownReads is for a trace that lacks Private because it was saved: it may have read anything.
	UnknownReads bool
	// OnlyProse is for a report that shows no variables and no sources, whose secrets are then not counted.
	OnlyProse bool
}

// Hide replaces the secrets in a trace with their lengths, and counts them in Hidden.
// The output stays as it is, but for the queries in a recording's, and the sources keep their lines and columns.
func Hide(t *trace.Trace, options Options) {
	h := newHider(options, t.Private, t)
	if t.Clock == trace.ClockReal {
		h.hideRecording(t)
	} else {
		h.hideAll(t, t)
	}
	t.Private, t.Hidden = nil, new(len(h.hidden))
}

// HideExploration is Hide for all outcomes at once, since one of them may show what only another had a name for.
func HideExploration(e *trace.Exploration, options Options) {
	// The first stands for the runs whose traces were not kept.
	runs := []*trace.Trace{{}}
	if w := e.Witness; w != nil {
		runs[0] = &trace.Trace{Sources: w.Sources, Scopes: w.Scopes, Objects: w.Objects}
	}
	e.Witness = nil
	for _, outcome := range e.Outcomes {
		runs[0].Output = append(runs[0].Output, outcome.Output...)
		if outcome.Trace != nil {
			runs = append(runs, outcome.Trace)
		}
	}
	h := newHider(options, e.Private, runs...)
	h.hideAll(e, runs...)
	e.Private, e.Hidden = nil, new(len(h.hidden))
	for _, run := range runs {
		run.Private, run.Hidden = nil, e.Hidden
	}
}

type hider struct {
	Options
	known   knownSecrets
	private privateTexts
	public  publicWords
	// named has the strings that variables with secret names held, and whether the trace has only their start.
	named map[string]bool
	// hidden has each distinct text that was taken out.
	hidden map[string]bool
}

func newHider(options Options, private []string, runs ...*trace.Trace) *hider {
	h := &hider{Options: options, named: map[string]bool{}, hidden: map[string]bool{}}
	for _, run := range runs {
		h.public.output = append(h.public.output, run.Output)
	}
	for _, text := range private {
		// A program that reads its own file learns nothing that the trace does not show.
		if !isSource(text, runs[0].Sources) {
			h.learnPrivate(text)
		}
	}
	return h
}

func isSource(text string, sources []trace.Source) bool {
	for _, source := range sources {
		if strings.HasPrefix(source.Text, text) {
			return true
		}
	}
	return false
}

// hideAll hides the secrets of the runs, and those in the rest of root, which holds them.
func (h *hider) hideAll(root any, runs ...*trace.Trace) {
	scanned := map[string]*source{}
	for _, run := range runs {
		for _, file := range run.Sources {
			if scanned[file.Text] == nil {
				scanned[file.Text] = scan(file)
			}
		}
	}
	namedModules := map[string]bool{}
	for _, file := range scanned {
		maps.Copy(namedModules, file.namedModules)
	}
	for _, file := range scanned {
		if namedModules[file.module] || isSecretName(file.module) {
			file.secrets = append(file.secrets, file.exported...)
		}
		h.learnSpans(file.text, file.secrets)
	}
	for _, run := range runs {
		h.learnVariables(run)
	}
	prose := distinctProse(root)
	for text := range prose {
		h.learnSpans(text, credentialsIn(text, false))
	}

	for _, file := range scanned {
		h.maskSource(file)
	}
	h.private.index(h.known.all)
	for _, run := range runs {
		for i, file := range run.Sources {
			run.Sources[i].Text = scanned[file.Text].masked
		}
		h.hideVariables(run)
	}
	if h.OnlyProse {
		clear(h.hidden)
	}
	for text := range prose {
		prose[text] = h.hideInProse(text)
	}
	for _, run := range runs {
		h.hideInAnswers(run, prose)
		h.hideInResults(run.Results, prose)
		for _, failure := range run.Errors {
			if h.public.wasPrinted(failure.Message) {
				prose[failure.Message] = failure.Message
			}
		}
	}
	if exploration, ok := root.(*trace.Exploration); ok {
		h.hideInDetails(exploration.Outcomes, prose)
		for _, outcome := range exploration.Outcomes {
			h.hideInResults(outcome.Results, prose)
		}
	}
	eachProse(reflect.ValueOf(root), func(field reflect.Value) { field.SetString(prose[field.String()]) })
}

// span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// Mark starts what stands in place of a secret.
const Mark = "‹"

func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

func marker(text string) string { return markerOf(fmt.Sprint(length(text))) }

func markerOf(count string) string {
	if count == "1" {
		return Mark + "1 character hidden›"
	}
	return Mark + count + " characters hidden›"
}
