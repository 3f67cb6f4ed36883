// Package timing says in one sentence when a callback, an await or a call runs.
//
// A label is true of every real run. It is read from flow's facts, which hold for every caller. Where package order can
// follow a whole program to its end, that settles what those facts leave open.
package timing

import (
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Label is the answer for one place.
type Label struct {
	Span syntax.Span // the text that it is about
	Node ir.Node     // the Closure, the argument, the Await or the call
	// Answer comes first and is one of a few phrases, such as "runs after sync code". Reason follows it.
	// Both are plain text, which may quote the user's code.
	Answer, Reason string
	// Details are further sentences, such as what can happen while an await waits.
	Details []string
	// Moments lists each moment at which it may run. It is empty for a label that says what a call does.
	Moments []catalog.When
}

// Text is the whole sentence.
func (l *Label) Text() string { return l.Answer + " · " + l.Reason }

// The answers.
const (
	runsNow       = "runs now"
	runsAfter     = "runs after sync code"
	runsInEmit    = "runs inside emit"
	runsOnEvent   = "runs on an event"
	runsOnRequest = "runs for each request"
	runsOnCall    = "runs when it is called"
	runsVarying   = "runs in more than one way"
	neverRuns     = "never runs"
	unknown       = "unknown"
)

// labeller words the facts about one file.
type labeller struct {
	*flow.Program
	loops.Loops
	state.State
	file    *ir.File
	host    syntax.Host
	outline *order.Outline
}

// At gives the label for the text at offset, or nil where there is nothing to say. The outline may be nil.
func At(program *flow.Program, file *ir.File, offset int32, host syntax.Host, outline *order.Outline) *Label {
	l := labeller{Program: program, file: file, host: host, outline: outline}
	l.Loops.Program, l.State.Program = program, program
	for _, target := range targetsAt(file, offset) {
		if label := l.label(target); label != nil {
			label.Span, label.Node = target.span, target.node
			return label
		}
	}
	return nil
}

func (l labeller) label(t target) *Label {
	switch t.kind {
	case functionHead:
		return l.foreseen(t.node.Func(), l.function(t.node.Func()))
	case awaitKeyword:
		return l.await(t.node)
	case calleeName:
		return l.call(l.CallAt(t.node))
	default:
		return l.reference(t.node)
	}
}
