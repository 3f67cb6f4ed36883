// Package story retells a trace for a person who steps through it: a sentence for each step, and
// where each frame and job is at that step. The viewer and Neovim's stepper only draw it.
//
// As in a trace, every ID counts from 1, and 0 means "none".
// trace/viewer/src/story.ts declares the same JSON for TypeScript.
package story

import (
	"slices"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// Document is one run of a program, or one for each of its outcomes.
type Document struct {
	// Entry is the file that was run.
	Entry string      `json:"entry"`
	Host  syntax.Host `json:"host"`
	// Explored says that the runs are outcomes, and Exhaustive that there are no others.
	Explored   bool           `json:"explored"`
	Exhaustive bool           `json:"exhaustive"`
	Sources    []trace.Source `json:"sources"`
	// Phases are those of the host's loop, in order. Places are where its jobs wait.
	Phases []Term    `json:"phases"`
	Places []Term    `json:"places"`
	Runs   []*Replay `json:"runs"`
}

// Replay is one run, ready to be stepped through. It has at least one step.
type Replay struct {
	// Choice says what leads to this outcome.
	Choice string  `json:"choice"`
	Steps  []Step  `json:"steps"`
	Frames []Frame `json:"frames"`
	Jobs   []Job   `json:"jobs"`
	// Stays are in the order in which they end, so that the head of a queue comes first.
	Stays   []Stay   `json:"stays"`
	Blocks  []Block  `json:"blocks"`
	Output  []Output `json:"output"`
	Buttons []Button `json:"buttons"`
	Notes   []string `json:"notes"`

	Sites   []trace.Site   `json:"sites"`
	Scopes  []trace.Scope  `json:"scopes"`
	Objects []trace.Object `json:"objects"`
}

// Step is the state just after one event.
type Step struct {
	// Say is what happened, with names from the program between backticks.
	Say  string         `json:"say"`
	Kind trace.StepKind `json:"kind"`
	AtMs float64        `json:"atMs"`
	Site trace.SiteID   `json:"site,omitempty"`
	// Frame is the top of the call stack, and Job the job that is running.
	Frame int           `json:"frame,omitempty"`
	Job   trace.JobID   `json:"job,omitempty"`
	Scope trace.ScopeID `json:"scope,omitempty"`
	Phase string        `json:"phase,omitempty"`
}

// The kinds of step that a replay adds to those of its trace.
const (
	stepOmitted trace.StepKind = "omitted" // the part of a long run that was not recorded
	stepEnd     trace.StepKind = "end"     // the last step
)

// Frame is one stay of a function on the call stack.
type Frame struct {
	Name string `json:"name"`
	// Caller is the frame below, which stands at CalledAt.
	Caller   int          `json:"caller,omitempty"`
	CalledAt trace.SiteID `json:"calledAt,omitempty"`
	// Host marks a function of the host or of a library.
	Host bool `json:"host,omitempty"`
}

// Job is the trace's job with the same ID.
type Job struct {
	Name   string       `json:"name"`
	Label  string       `json:"label"`
	Queue  trace.Queue  `json:"queue"`
	Site   trace.SiteID `json:"site,omitempty"`
	Parent trace.JobID  `json:"parent,omitempty"`
	// Scheduled, Started and Ended are steps.
	Scheduled int     `json:"scheduled,omitempty"`
	Started   int     `json:"started,omitempty"`
	Ended     int     `json:"ended,omitempty"`
	ReadyMs   float64 `json:"readyMs,omitempty"`
	WaitedMs  float64 `json:"waitedMs,omitempty"`
}

// Stay says that a job or a listener is at a place from the step From until just before the step To.
type Stay struct {
	Place  string      `json:"place"`
	Name   string      `json:"name"`
	Detail string      `json:"detail"`
	Job    trace.JobID `json:"job,omitempty"`
	From   int         `json:"from"`
	To     int         `json:"to"`
	// ReadyMs is when a task is, or was, ready to run.
	ReadyMs *float64 `json:"readyMs,omitempty"`
}

// Block is a stretch of time in which the stack was busy.
type Block struct {
	Label   string  `json:"label"`
	Step    int     `json:"step"`
	StartMs float64 `json:"startMs"`
	EndMs   float64 `json:"endMs"`
}

// Output is one write to the console.
type Output struct {
	Text   string      `json:"text"`
	Stream string      `json:"stream"`
	AtMs   float64     `json:"atMs"`
	Step   int         `json:"step"`
	Job    trace.JobID `json:"job,omitempty"`
}

// Button is an input that the program listens for, with its argument for --click or --request.
type Button struct {
	Label   string `json:"label"`
	Click   string `json:"click,omitempty"`
	Request string `json:"request,omitempty"`
}

// Run tells the story of one trace.
func Run(t *trace.Trace) *Document {
	document := newDocument(t.Subject())
	document.add(t)
	return document
}

// mostOutcomes is how many outcomes a document has room for.
const mostOutcomes = 12

// Explore tells the story of the first outcomes. One without its trace has only its output.
func Explore(exploration *trace.Exploration) *Document {
	document := newDocument(exploration.Subject())
	document.Explored, document.Exhaustive = true, exploration.Exhaustive
	for _, outcome := range exploration.Outcomes[:min(len(exploration.Outcomes), mostOutcomes)] {
		run := outcome.Trace
		if run == nil {
			run = &trace.Trace{
				Host: exploration.Host, End: outcome.End, ExitCode: outcome.ExitCode, Limit: outcome.Limit, Hidden: exploration.Hidden,
				Notes: []trace.Note{{Message: "Only the output of this outcome was saved. For its steps, trace the program with --explore --format html."}},
			}
			for _, output := range outcome.Output {
				output.Job, run.EndMs = 0, output.AtMs
				run.Output = append(run.Output, output)
			}
		}
		document.add(run).Choice = sayChoices(outcome.Choices)
	}
	return document
}

func newDocument(subject trace.Subject) *Document {
	terms := hostTerms[subject.Host]
	return &Document{Entry: subject.File, Host: subject.Host, Phases: terms.phases, Places: terms.places, Sources: []trace.Source{}, Runs: []*Replay{}}
}

func (d *Document) add(t *trace.Trace) *Replay {
	for _, source := range t.Sources {
		if !slices.Contains(d.Sources, source) {
			d.Sources = append(d.Sources, source)
		}
	}
	replay := tell(t)
	d.Runs = append(d.Runs, replay)
	return replay
}
