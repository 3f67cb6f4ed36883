package record

import "github.com/runswhen/runswhen/trace"

// message is a line of a thread's log. Its kind says which fields it has; the files of the preload write them.
// Times are milliseconds since that thread's process began.
type message struct {
	Kind            string
	AtMs, EndMs     float64
	Text, File      string
	Stream          string
	Stack           stack
	Work            work
	PID             int
	IsUsers         bool
	Operation       string
	Holders         []holder
	Lost            []holder
	Waiting         []waiting
	SinceMs         float64
	Count, ExitCode int
	TotalMs         float64
	LongestMs       float64
	threadFields
	jobFields
	turnFields
}

// threadFields are those of "start".
type threadFields struct {
	ParentPID, Worker int
	// EpochMs is when the process began, in Unix time.
	EpochMs float64
	// Streams identify its standard output and standard error.
	Streams []string
}

// jobFields are those of "job" and "running". Output and errors name their job by its ID.
type jobFields struct {
	ID       int
	ReadyMs  float64
	Callback *frame
}

// turnFields are those of "stall" and "running".
type turnFields struct {
	CPUMs float64
	// QueuedMs is how long the thread waited for a core, where the system tells.
	QueuedMs *float64
	// IsFirst says that the user's code had scheduled nothing before this turn.
	IsFirst bool
	// IsHoldingInterval says that one of the user's intervals came due during it.
	IsHoldingInterval bool
	Samples           []sample
	Nodes             []node
}

// frame is a place in the code that Node ran, before any source map, and where its function starts.
// A frame of the profiler has only the start.
type frame struct {
	File, Name             string
	Line, Column           int
	StartLine, StartColumn int
	Async                  bool
}

// stack has the user's frames, and the names of the functions above them; both with the innermost first.
type stack struct {
	Frames []frame
	Above  []string
	// CalleeFile is the file of the function that the user's code called.
	CalleeFile string
	// IsMatching says that a regular expression is running.
	IsMatching bool
}

// callee names the function of Node or of a package that the user's code called.
func (s stack) callee() string {
	if len(s.Above) == 0 {
		return ""
	}
	return s.Above[len(s.Above)-1]
}

// work is a timer, a handle, a request or a promise.
type work struct {
	// Type is as async_hooks names it, or "script", "Interval", "await" or "then".
	Type   string
	Parent int
	MadeMs float64
	// Stack is its own if IsUsers is set, and otherwise that of what led to it.
	Stack   stack
	IsUsers bool
	Group   *group
}

func (w work) isOf(kind trace.GroupKind) bool { return w.Group != nil && w.Group.Kind == kind }

// group is a request or a test.
type group struct {
	ID   int
	Kind trace.GroupKind
	Name string
}

// holder is work that held the process, that a stall held up, or that an exit cut off.
type holder struct {
	Work work
	Ms   float64
	// IsBound says that Ms is only the most that it can have been.
	IsBound bool
	// IsInput marks standard input.
	IsInput bool
	// Name is the function that started it.
	Name string
}

// waiting is an await that has not resumed, and the awaits that wait for it.
type waiting struct {
	Stack   stack
	Waiters []frame
	// IsNew says that it began in the thread's last turn, and HasResumed that its function had waited before.
	IsNew, HasResumed bool
	IsTest            bool
}

// sample is a stack that the watchdog saw Count times.
type sample struct {
	Stack stack
	Count int
}

// node is an entry of the profiler's call tree.
type node struct {
	ID, Parent int
	Frame      frame
	// Ms is the time between its samples, and SampledMs their number times the interval.
	Ms, SampledMs float64
	Lines         []struct{ Line, Ticks int }
}
