package order

import (
	"github.com/runswhen/runswhen/analysis/order/realm"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Prediction is what the text says of one run. Its JSON is the output of `order --format json`.
type Prediction struct {
	Host syntax.Host `json:"host"`
	// Function names the function whose call was predicted, and is empty for a whole program.
	Function string `json:"function,omitempty"`
	// Complete says that nothing is printed but Output.
	Complete    bool     `json:"complete"`
	Assumptions []string `json:"assumptions"`
	// Output holds the entries of Steps that print.
	Output []*Step `json:"output"`
	Races  []Race  `json:"races"`
	// Unknowns says what could not be known, and where. If a budget ended, that is the last one.
	Unknowns []Note `json:"unknowns"`
	// Tasks groups Steps by the task or microtask that runs them.
	Tasks []*Task `json:"tasks"`
	// Steps is everything that happens, in predicted order.
	Steps []*Step `json:"-"`
	// Ending says how the program ends where that is worth saying: "throws an uncaught error on line 4".
	Ending string `json:"ending,omitempty"`
	// Stopped says that a budget ended before every order was tried.
	Stopped bool `json:"stopped"`

	// calls is nil unless the runs that were followed stand for every real run, to its end.
	calls *realm.Calls
}

// Place is a piece of source text.
type Place struct {
	syntax.Position
	Span syntax.Span `json:"-"`
}

// StepKind says what happens at a step.
type StepKind string

// The kinds of step.
const (
	Prints  StepKind = "output"   // a call that prints
	Starts  StepKind = "callback" // a deferred callback starts; the place is the function
	Yields  StepKind = "yield"    // a function suspends; the place is the await
	Resumes StepKind = "resume"   // a function continues; the place is the await
	Blocks  StepKind = "block"    // a loop or call holds the thread
)

// Step is one thing that happens. The certain steps happen, in their order, in every real run.
type Step struct {
	Place
	Kind StepKind `json:"kind"`
	// PrintedAt is the call that prints, where that is inside a helper. Place is then the call of the helper.
	PrintedAt *Place `json:"printedAt,omitempty"`
	// Stream is "stdout" or "stderr" for a step that prints.
	Stream string `json:"stream,omitempty"`
	// Text is what is printed, without the last line break. It is nil where it cannot be known.
	Text *string `json:"text"`
	// Phase is "sync", a queue or phase of the event loop, or "unknown". Where runs differ, it names
	// each: "sync or microtask".
	Phase   string `json:"phase"`
	Certain bool   `json:"certain"`
	// Number counts the steps that print from 1. Steps that race share one. Other steps have 0.
	Number int `json:"number,omitempty"`
	// Racing says that the step's order against a neighbour differs between runs.
	Racing bool `json:"racing,omitempty"`
	// MayRun says that the step does not happen in every run, or that this could not be shown.
	MayRun bool `json:"mayRun,omitempty"`
	// Unplaced says that unknown code decides when it runs, so that its place in the list means nothing.
	Unplaced bool `json:"unplaced,omitempty"`
	// Repeats summarises further occurrences: "repeats every 100 ms".
	Repeats string `json:"repeats,omitempty"`
	// Note explains the step in a sentence where it is surprising.
	Note string `json:"note,omitempty"`
	// Task is the task that runs the step.
	Task *Task `json:"-"`

	// passed says that a racing step can come on either side of it.
	passed bool
}

// Task is one turn of the call stack: a script, a task or a microtask.
type Task struct {
	Phase string `json:"phase"`
	// Title says what runs: "main script", "timer callback", "after await".
	Title string `json:"title"`
	// QueuedAt is the call or await that scheduled it. It is nil for a script.
	QueuedAt *Place `json:"queuedAt,omitempty"`
	// AtMs is the earliest time at which it runs.
	AtMs  float64 `json:"atMs"`
	Steps []*Step `json:"steps"`
}

// Race is two callbacks that can run in either order.
type Race struct {
	Reason string `json:"reason"`
	// Between holds the two places that scheduled them, in the usual order if there is one.
	Between [2]Place `json:"between"`
	// Usual says which order is usual, and is empty where none is.
	Usual string `json:"usual,omitempty"`
}

// Note is a sentence about a place.
type Note struct {
	Place
	// Cause is the kind of thing that is unknown, in a few fixed words.
	Cause   string `json:"cause"`
	Message string `json:"message"`
	// Hides says that it is a reason why the prediction is not complete.
	Hides bool `json:"hides"`

	// lateness sorts the notes that end a prediction after the others.
	lateness int
}

// Hint is an inlay hint for an output line or a deferred callback.
type Hint struct {
	// Place is the printing call, the callback or the await.
	Place
	Kind StepKind
	// Label is ready to show: "2 microtask", "3 timer · either order".
	Label string
	// Tooltip is plain text, and may be empty.
	Tooltip string
}

// Neighbours is what a hover adds about one place.
type Neighbours struct {
	Step *Step
	// Before and After run just before and after it in every run. Either may be nil.
	Before, After *Step
	// Races are the races that the step's task takes part in.
	Races []Race
}
