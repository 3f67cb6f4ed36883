package trace

import (
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// MaxLineSteps is how many statements of a run get a step.
const MaxLineSteps = 2000

// StepID refers to an entry of Trace.Steps.
type StepID int32

// StepKind says what happened at a step, and so what Step.Ref refers to.
type StepKind string

// The kinds of step. Replaying them in order gives the stack and the queues at any moment.
const (
	StepLine     StepKind = "line"     // a statement starts; only the first part of a run has these
	StepPush     StepKind = "push"     // one of the user's functions starts; Site is the function
	StepCall     StepKind = "call"     // a host or library function is pushed; Site is the call
	StepResume   StepKind = "resume"   // a function is pushed again at its await or yield; Site has the function's name
	StepPop      StepKind = "pop"      // the top frame returns or throws
	StepSuspend  StepKind = "suspend"  // the top frame is popped at an await or a yield
	StepRegister StepKind = "register" // the host now holds the job Ref
	StepQueue    StepKind = "queue"    // the job Ref enters its queue, registered before or not
	StepRun      StepKind = "run"      // the job Ref leaves its queue and starts
	StepDone     StepKind = "done"     // the job Ref ends
	StepCancel   StepKind = "cancel"   // the job Ref is cancelled
	StepOutput   StepKind = "output"   // Ref is an entry of Output
	StepBlock    StepKind = "block"    // Ref is an entry of Blocks, which starts here
	StepRace     StepKind = "race"     // Ref is an entry of Races
	StepListen   StepKind = "listen"   // Ref is an entry of Listeners, which is added
	StepUnlisten StepKind = "unlisten" // Ref is an entry of Listeners, which is removed
	StepNote     StepKind = "note"     // Ref is an entry of Notes
	StepError    StepKind = "error"    // Ref is an entry of Errors
)

// Step is one event of a run.
type Step struct {
	Kind StepKind `json:"kind"`
	AtMs float64  `json:"atMs"`
	// Site is the current place in the user's code, where there is one.
	Site SiteID `json:"site,omitempty"`
	// Ref is an ID, counted from 1, in the table that Kind names.
	Ref int32 `json:"ref,omitempty"`
	// Scope holds the variables of the innermost of the user's functions.
	Scope ScopeID `json:"scope,omitempty"`

	// From is, at a push or a resume, where the user's function below stands.
	From SiteID `json:"from,omitempty"`
	// Paused is, at a resume, the step at which this call was suspended.
	Paused StepID `json:"paused,omitempty"`
	// Below holds, at a pop or a suspend, the variables of the user's function that is innermost afterwards.
	// Its own have the values that they had at the call; what they point to, and its outer ones, are as they are now.
	Below ScopeID `json:"below,omitempty"`
	// Threw says, at a pop, that an exception ended the function. For one of the host's, the exception may also have come
	// just after it, as in `JSON.parse(text).missing.name`.
	Threw bool `json:"threw,omitempty"`
}

// JobID refers to an entry of Trace.Jobs.
type JobID int32

// Queue names the queue in which a job waits once it is ready.
type Queue string

// The queues.
const (
	QueueTick      Queue = "nextTick"
	QueueMicrotask Queue = "microtask"
	QueueTask      Queue = "task"
)

// Phase is the part of the event loop in which a job runs. JSON has its name, such as "timer".
type Phase = eventloop.Kind

// JobState is how far a job had come when the trace ended.
type JobState string

// The states of a job.
const (
	JobRegistered JobState = "registered"
	JobQueued     JobState = "queued"
	JobRan        JobState = "ran"
	JobCancelled  JobState = "cancelled"
)

// Job is one turn on the call stack: a script, a task, a tick or a microtask.
// Each run of an interval is a job of its own, whose parent is the run before.
type Job struct {
	Queue Queue `json:"queue"`
	Phase Phase `json:"phase"`
	// Label says what made it: "script", "setTimeout", "await", "click #ring".
	Label string `json:"label"`
	// Name is the name of the callback, where it has one.
	Name  string   `json:"name,omitempty"`
	State JobState `json:"state"`
	// Site is where it was scheduled, and Callback the first of the user's functions that it ran.
	Site     SiteID `json:"site,omitempty"`
	Callback SiteID `json:"callback,omitempty"`
	// Parent is the job that scheduled it.
	Parent JobID `json:"parent,omitempty"`
	// Request is the request or the click that led to it. That input's own job names itself.
	Request JobID `json:"request,omitempty"`
	// Callers and Scope are, for a task, the nearest calls that led to Site and the variables there.
	Callers []SiteID `json:"callers,omitempty"`
	Scope   ScopeID  `json:"scope,omitempty"`

	RegisteredMs float64 `json:"registeredMs,omitempty"`
	// ReadyMs is when it could first have run: a timer's due time, a click's time, or when it was queued.
	ReadyMs float64 `json:"readyMs,omitempty"`
	StartMs float64 `json:"startMs,omitempty"`
	EndMs   float64 `json:"endMs,omitempty"`
	// WaitedMs is how long after ReadyMs it started, and HeldBy the longest block in that time.
	WaitedMs float64 `json:"waitedMs,omitempty"`
	HeldBy   BlockID `json:"heldBy,omitempty"`
}

// IsAskedFor reports whether the user's code queued a job itself, as setTimeout(resolve, 100) does.
func (t *Trace) IsAskedFor(job *Job) bool {
	callee := t.Site(job.Site).Name
	return job.Phase != eventloop.IO && (callee == job.Label || strings.HasSuffix(callee, "."+job.Label))
}

// BlockID refers to an entry of Trace.Blocks.
type BlockID int32

// BlockKind says what kept the stack busy.
type BlockKind string

// The kinds of block.
const (
	BlockBusyWait BlockKind = "busy-wait" // a loop that watches the clock
	BlockLoop     BlockKind = "loop"      // a heavy loop
	BlockCall     BlockKind = "call"      // a blocking call, which Site names
)

// Block is a stretch of time in which one job kept all others from running.
type Block struct {
	Kind    BlockKind `json:"kind"`
	Site    SiteID    `json:"site,omitempty"`
	Job     JobID     `json:"job,omitempty"`
	StartMs float64   `json:"startMs"`
	EndMs   float64   `json:"endMs"`
	// Callers are the nearest calls that led to Site.
	Callers []SiteID `json:"callers,omitempty"`
}

// Race is a place where the run took one of several legal orders.
type Race struct {
	Reason string  `json:"reason"`
	AtMs   float64 `json:"atMs"`
	// Taken went first. Any of Others could have.
	Taken  JobID   `json:"taken,omitempty"`
	Others []JobID `json:"others"`
}
