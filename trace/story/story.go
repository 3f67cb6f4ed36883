// Package story retells a trace for a person who steps through it: a sentence for each step, and
// where each frame and job is at that step. The viewer and Neovim's stepper only draw it.
//
// As in a trace, every ID counts from 1, and 0 means "none".
// trace/viewer/src/story.ts declares the same JSON for TypeScript.
package story

import (
	"cmp"
	"path"
	"slices"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// Document is one run of a program, or one for each of its outcomes.
type Document struct {
	// Title names the file that was run, or the command that was recorded.
	Title string      `json:"title"`
	Host  syntax.Host `json:"host"`
	// Recorded says that the run was real Node's. It then has no statements, variables or queues, and only some stacks.
	Recorded bool `json:"recorded"`
	// Explored says that the runs are the first of Found outcomes, and Exhaustive that there are no more than those.
	Explored   bool     `json:"explored"`
	Found      int      `json:"found"`
	Exhaustive bool     `json:"exhaustive"`
	Sources    []Source `json:"sources"`
	// Phases are those of the host's loop, in order. Places are where its jobs wait.
	Phases []Term    `json:"phases"`
	Places []Term    `json:"places"`
	Runs   []*Replay `json:"runs"`
}

// Source is a file of the user's.
type Source struct {
	trace.Source
	// Name is the shortest end of its path that no other file shares.
	Name string `json:"name"`
}

// Replay is one run, ready to be stepped through. It has at least one step.
type Replay struct {
	// Choice says what leads to this outcome, and Ending how it ends: "exit status 1".
	Choice string `json:"choice"`
	Ending string `json:"ending"`

	Steps []Step `json:"steps"`
	// Sentences has each sentence once, in parts. Every second part is the program's own text.
	Sentences [][]string `json:"sentences"`
	Frames    []Frame    `json:"frames"`
	Jobs      []Job      `json:"jobs"`
	// Stays are sorted so that the head of each queue comes first.
	Stays   []Stay   `json:"stays"`
	Blocks  []Block  `json:"blocks"`
	Output  []Output `json:"output"`
	Answers []Answer `json:"answers"`
	// Results say what each --call came to, and what a page shows at the end.
	Results  []string  `json:"results"`
	Buttons  []Button  `json:"buttons"`
	Findings []Finding `json:"findings"`
	Gaps     []Gap     `json:"gaps"`
	Notes    []string  `json:"notes"`

	// Threads has the names of a recording's threads, and Groups its requests and tests.
	Threads []string `json:"threads"`
	Groups  []Group  `json:"groups"`

	Sites   []trace.Site   `json:"sites"`
	Scopes  []trace.Scope  `json:"scopes"`
	Objects []trace.Object `json:"objects"`
}

// Step is the state just after one event.
type Step struct {
	// Say is the sentence that tells what happened.
	Say  int            `json:"say"`
	Kind trace.StepKind `json:"kind"`
	AtMs float64        `json:"atMs"`
	// Site is where the top of the stack stands or, while the stack is empty, the place that the step is about.
	Site trace.SiteID `json:"site,omitempty"`
	// Frame is the top of the call stack, and Job the job that is running.
	Frame int         `json:"frame,omitempty"`
	Job   trace.JobID `json:"job,omitempty"`
	// Scope has the variables of the innermost of the user's functions.
	Scope trace.ScopeID `json:"scope,omitempty"`
	Phase string        `json:"phase,omitempty"`
}

// The kinds of step that a replay adds to those of its trace.
const (
	stepThrow   trace.StepKind = "throw"   // a pop by an exception
	stepOmitted trace.StepKind = "omitted" // the part of a long run that has no steps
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
	// Name starts with the request or the click that led to it: "GET /login › check".
	Name   string       `json:"name"`
	Label  string       `json:"label"`
	Queue  trace.Queue  `json:"queue"`
	Site   trace.SiteID `json:"site,omitempty"`
	Parent trace.JobID  `json:"parent,omitempty"`
	// Own marks a job of the host's or a library's own. It has no steps, so it starts and ends at the one that follows.
	Own bool `json:"own,omitempty"`
	// Scheduled, Started and Ended are steps.
	Scheduled int     `json:"scheduled,omitempty"`
	Started   int     `json:"started,omitempty"`
	Ended     int     `json:"ended,omitempty"`
	ReadyMs   float64 `json:"readyMs,omitempty"`
	WaitedMs  float64 `json:"waitedMs,omitempty"`
	// HeldBy names each loop and call for which it waited.
	HeldBy string `json:"heldBy,omitempty"`

	// The rest is only in a recording. Callers led to Site, the nearest first.
	StartMs float64        `json:"startMs,omitempty"`
	EndMs   float64        `json:"endMs,omitempty"`
	Thread  int            `json:"thread,omitempty"`
	Group   int            `json:"group,omitempty"`
	Callers []trace.SiteID `json:"callers,omitempty"`
}

// Stay says that a job, a listener or a paused function is at a place from the step From until just before the step To.
type Stay struct {
	Place  string      `json:"place"`
	Name   string      `json:"name"`
	Detail string      `json:"detail"`
	Job    trace.JobID `json:"job,omitempty"`
	// Site is where a function is paused.
	Site trace.SiteID `json:"site,omitempty"`
	From int          `json:"from"`
	To   int          `json:"to"`
	// ReadyMs is when a task is, or was, ready to run.
	ReadyMs *float64 `json:"readyMs,omitempty"`
}

// Block is a stretch of time in which the stack was busy.
type Block struct {
	// Label names the loop or the call.
	Label   string  `json:"label"`
	Step    int     `json:"step"`
	StartMs float64 `json:"startMs"`
	EndMs   float64 `json:"endMs"`
}

// Output is one write to the console, or with the stream "gap" a remark on the writes that are left out.
type Output struct {
	Text   string      `json:"text"`
	Stream string      `json:"stream"`
	AtMs   float64     `json:"atMs"`
	Step   int         `json:"step"`
	Job    trace.JobID `json:"job,omitempty"`
}

// Answer is a server's response to a request.
type Answer struct {
	Text string `json:"text"`
	Step int    `json:"step"`
}

// Button is an input that the program listens for, with its argument for --click or --request.
type Button struct {
	Label   string `json:"label"`
	Click   string `json:"click,omitempty"`
	Request string `json:"request,omitempty"`
}

// Finding is a part of the trace's diagnosis, with the step that shows it.
type Finding struct {
	Remark
	Rule     string         `json:"rule"`
	Severity trace.Severity `json:"severity"`
	Step     int            `json:"step"`
	Related  []Remark       `json:"related"`
}

// Remark is a message about a place.
type Remark struct {
	Message string       `json:"message"`
	Site    trace.SiteID `json:"site,omitempty"`
}

// Gap says that from a step on, something is missing.
type Gap struct {
	// Lacks is "statements", "variables" or "steps". In a recording it is "jobs", of which some are missing from FromMs on.
	Lacks  string  `json:"lacks"`
	From   int     `json:"from"`
	FromMs float64 `json:"fromMs,omitempty"`
	Note   string  `json:"note"`
}

// Group is a request or a test of a recording.
type Group struct {
	Kind    trace.GroupKind `json:"kind"`
	Name    string          `json:"name"`
	Step    int             `json:"step"`
	StartMs float64         `json:"startMs"`
	EndMs   float64         `json:"endMs"`
	// BusyMs is the time for which its jobs ran.
	BusyMs float64 `json:"busyMs"`
}

// Run tells the story of one trace or recording.
func Run(t *trace.Trace) *Document {
	document := newDocument(t.Subject(), t)
	if t.Clock == trace.ClockReal {
		document.Title, document.Recorded, document.Places = cmp.Or(t.Entry, "recording"), true, []Term{}
	}
	document.add(t)
	return document
}

// mostOutcomes is how many outcomes a document has room for.
const mostOutcomes = 12

// Explore tells the story of the first outcomes. One without its trace has only its output.
func Explore(exploration *trace.Exploration) *Document {
	outcomes := exploration.Outcomes[:min(len(exploration.Outcomes), mostOutcomes)]
	runs := make([]*trace.Trace, len(outcomes))
	for i, outcome := range outcomes {
		if runs[i] = outcome.Trace; runs[i] == nil {
			runs[i] = onlyOutput(exploration, outcome)
		}
	}
	document := newDocument(exploration.Subject(), runs...)
	document.Explored, document.Found, document.Exhaustive = true, len(exploration.Outcomes), exploration.Exhaustive
	for i, run := range runs {
		document.add(run).Choice = sayChoices(outcomes[i].Choices)
	}
	return document
}

func onlyOutput(exploration *trace.Exploration, outcome trace.Outcome) *trace.Trace {
	run := &trace.Trace{
		Host: exploration.Host, End: outcome.End, ExitCode: outcome.ExitCode, Limit: outcome.Limit, Hidden: exploration.Hidden,
		Results: outcome.Results,
		Notes:   []trace.Note{{Message: "Only the output of this outcome was saved. For its steps, trace the program with --explore --format html."}},
	}
	for _, output := range outcome.Output {
		output.Job, run.EndMs = 0, output.AtMs
		run.Output = append(run.Output, output)
	}
	return run
}

func newDocument(subject trace.Subject, runs ...*trace.Trace) *Document {
	terms := hostTerms[subject.Host]
	document := &Document{
		Title: path.Base(cmp.Or(subject.File, "trace")), Host: subject.Host, Found: 1,
		Phases: terms.phases, Places: terms.places, Sources: []Source{}, Runs: []*Replay{},
	}
	for _, run := range runs {
		for _, source := range run.Sources {
			if !slices.ContainsFunc(document.Sources, func(known Source) bool { return known.File == source.File }) {
				document.Sources = append(document.Sources, Source{Source: source})
			}
		}
	}
	nameSources(document.Sources)
	return document
}

func (d *Document) add(t *trace.Trace) *Replay {
	replay := tell(t, d.Sources).replay
	d.Runs = append(d.Runs, replay)
	return replay
}
