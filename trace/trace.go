// Package trace is the record of one run, as plain data. docs/trace-format.md describes its JSON.
//
// A trace is a list of steps and some tables that the steps refer to. Every ID counts from 1, so
// that 0, which JSON leaves out, means "none": the job with ID n is Jobs[n-1].
// All times are milliseconds since the start, on the trace's Clock.
package trace

import "github.com/runswhen/runswhen/internal/syntax"

// Version is the version of the JSON format.
const Version = 1

// End says how a run ended.
type End string

// The ways in which a run ends.
const (
	EndDone  End = "done"  // nothing was left to do
	EndError End = "error" // an uncaught error ended it
	EndExit  End = "exit"  // it called process.exit
	EndLimit End = "limit" // a limit stopped it
)

// The exit codes of a run that a limit stopped, and of one that the user did.
const (
	LimitExitCode     = 124
	InterruptExitCode = 130
)

// Trace is everything that one run did.
type Trace struct {
	Version int `json:"version"`
	// Entry is the file that was run.
	Entry    string      `json:"entry,omitempty"`
	Host     syntax.Host `json:"host"`
	Clock    Clock       `json:"clock,omitempty"`
	End      End         `json:"end"`
	ExitCode int         `json:"exitCode"`
	EndMs    float64     `json:"endMs"`
	Output   []Output    `json:"output"`
	Steps    []Step      `json:"steps"`

	// Findings are the run's diagnosis, the gravest first. Traces that were saved without one have none.
	Findings []Finding `json:"findings"`

	// Results are those of the calls that were asked for, and what a page shows at the end.
	Results []Result `json:"results,omitempty"`

	// Recording is set where the clock is real.
	Recording *Recording `json:"recording,omitempty"`

	Sources []Source `json:"sources"`
	Sites   []Site   `json:"sites"`
	Jobs    []Job    `json:"jobs"`
	Blocks  []Block  `json:"blocks"`
	Races   []Race   `json:"races"`
	Scopes  []Scope  `json:"scopes"`
	Objects []Object `json:"objects"`

	// Listeners are those that the program added, with those still waiting at the end marked.
	Listeners []Listener `json:"listeners"`
	// Errors are the uncaught ones. A page survives them; in Node the last one ended the run.
	Errors []Error `json:"errors"`
	// Notes name what was simulated or could not be done, such as a network reply.
	Notes   []Note   `json:"notes"`
	Limit   *Limit   `json:"limit,omitempty"`
	Omitted *Omitted `json:"omitted,omitempty"`
	// VariablesUntil is the last step with variables, in a run that had too many to keep.
	VariablesUntil StepID `json:"variablesUntil,omitempty"`

	// Private has the texts that the program got from outside: files, headers and bodies. It is never saved.
	Private []string `json:"-"`
	// Hidden counts the secrets that were taken out. It is nil in a trace that keeps them.
	Hidden *int `json:"hidden,omitempty"`
}

// The streams that a program writes to.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

// Output is one write to the console. Its position is that of the call in the user's code.
type Output struct {
	syntax.Position
	Stream string `json:"stream"`
	// Text lacks the final newline.
	Text string `json:"text"`
	// Partial says that the write did not end with a newline.
	Partial bool    `json:"partial,omitempty"`
	Phase   Phase   `json:"phase"`
	AtMs    float64 `json:"atMs"`
	// Job and Step are 0 in the part of a long run whose steps were left out.
	Job  JobID  `json:"job,omitempty"`
	Step StepID `json:"step,omitempty"`
	// Callers are the nearest calls that led straight to it, by which an editor finds who used a helper. They are never saved.
	Callers []syntax.Position `json:"-"`
}

// Written returns exactly what the program wrote.
func (o Output) Written() string {
	if o.Partial {
		return o.Text
	}
	return o.Text + "\n"
}

// Source is a file of the user's own code. Libraries are left out.
type Source struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// TopLevel is the name of the site, and the frame, of a file's top level.
const TopLevel = "(top level)"

// SiteID refers to an entry of Trace.Sites.
type SiteID int32

// Site is a place in a Source: a function, a call, a loop or a statement.
type Site struct {
	syntax.Position
	// Name is the function's name, or the callee of a call as it is written ("console.log").
	Name string `json:"name,omitempty"`
}

// Listener is an event listener or a server's request handler.
type Listener struct {
	Event  string `json:"event"`
	Target string `json:"target"`
	// Text is the text of the target, where that is an element.
	Text string `json:"text,omitempty"`
	Site SiteID `json:"site,omitempty"`
	// Click is the selector for --click that reaches it, and Request the argument for --request.
	Click   string `json:"click,omitempty"`
	Request string `json:"request,omitempty"`
	// Added and Removed are the steps between which the host held it.
	Added   StepID `json:"added,omitempty"`
	Removed StepID `json:"removed,omitempty"`
	Waiting bool   `json:"waiting"`
}

// Error is an exception or a rejection that nothing caught.
type Error struct {
	syntax.Position
	// Message is the error's first line, such as "ReferenceError: x is not defined".
	Message string  `json:"message"`
	AtMs    float64 `json:"atMs"`
	Step    StepID  `json:"step,omitempty"`
}

// Note is a sentence about a place where the run differs from a real one.
type Note struct {
	syntax.Position
	Message string `json:"message"`
	// Lacks names an API that the program used and a trace does not have. Recording real Node is then the way on.
	Lacks string `json:"lacks,omitempty"`
	// Answer marks a server's answer to a request, which is no difference from a real run.
	Answer bool    `json:"answer,omitempty"`
	AtMs   float64 `json:"atMs"`
	Job    JobID   `json:"job,omitempty"`
	Step   StepID  `json:"step,omitempty"`
}

// LimitKind names a limit.
type LimitKind string

// The limits that can stop a run.
const (
	LimitTime      LimitKind = "time"      // real time
	LimitMemory    LimitKind = "memory"    // the child's heap
	LimitStack     LimitKind = "stack"     // recursion that cannot be turned into a RangeError
	LimitOutput    LimitKind = "output"    // bytes written to the console
	LimitRepeat    LimitKind = "repeat"    // an interval that is never cleared
	LimitCrash     LimitKind = "crash"     // the child died
	LimitInterrupt LimitKind = "interrupt" // the user pressed Ctrl-C
)

// Limit says what stopped a run, and where the program was.
type Limit struct {
	syntax.Position
	Kind LimitKind `json:"kind"`
	// Message is the whole explanation, with the place and the callbacks that never ran.
	Message string `json:"message"`
	// NeverRan lists the first callbacks that were still waiting.
	NeverRan []Pending `json:"neverRan"`
}

// Pending is a callback that never got to run, at the place where it was scheduled.
type Pending struct {
	syntax.Position
	Label string `json:"label"`
	// Detail tells it from another callback of the same line, as Trace.Twins does.
	Detail string `json:"detail,omitempty"`
}

// Omitted says what a long run's trace leaves out: all steps and jobs from FromMs on.
type Omitted struct {
	FromMs float64 `json:"fromMs"`
	Steps  int     `json:"steps"`
	Jobs   int     `json:"jobs"`
}

// Site returns the site with the given ID, or the zero Site for none.
func (t *Trace) Site(id SiteID) Site {
	if id == 0 {
		return Site{}
	}
	return t.Sites[id-1]
}

// Job returns the job with the given ID, or nil for none.
func (t *Trace) Job(id JobID) *Job {
	if id == 0 {
		return nil
	}
	return &t.Jobs[id-1]
}

// Block returns the blocked stretch with the given ID, or nil for none.
func (t *Trace) Block(id BlockID) *Block {
	if id == 0 {
		return nil
	}
	return &t.Blocks[id-1]
}
