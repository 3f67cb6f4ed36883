package diagnose

import (
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// Frame is a place in the user's code, with the name of the function around it, if that has one.
type Frame struct {
	syntax.Position
	Function string
}

// Stall is one task that, with its microtasks, kept all others waiting.
// The engine decides what is too long, and leaves out the program's start-up.
type Stall struct {
	// Task is the subject of a sentence: "GET /owners", "the setTimeout callback". It may be empty.
	Task string
	Ms   float64
	// At is the user's line that took most of the time, and AtMs is how much, with all that it called.
	At   syntax.Position
	AtMs float64
	// Inside names what that line spent most of its time in, where that is not the user's code:
	// "bcryptjs", "readFileSync", "a regular expression".
	Inside string
	// CollectingMs is the part of Ms that went to garbage collection.
	CollectingMs float64
	// Callers led to At, the nearest first.
	Callers []Frame
	// Waiters were ready to run meanwhile, the one most worth naming first.
	Waiters []Waiter
	// Endless says that the task was still running when the program was stopped.
	Endless bool
	Block   trace.BlockID
}

// Waiter is a task that a stall held up. Its position may be zero.
type Waiter struct {
	syntax.Position
	// Task is as in Stall.
	Task string
	Ms   float64
	// AtMost says that Ms is only an upper bound.
	AtMost bool
}

// KeptAlive is a timer or a handle that kept the process running once its work was done.
type KeptAlive struct {
	// At is where it was made.
	At     syntax.Position
	Holder Holder
	// Ms is how long nothing else was left.
	Ms float64
	// Stopped says that it still held the process when a limit or the user stopped that.
	Stopped bool
	// Endless says that it would hold the process for ever, so that Ms is not known.
	Endless bool
	Callers []Frame
}

// Holder is a kind of thing that keeps a process alive.
type Holder string

// The holders.
const (
	Timeout  Holder = "timer"
	Interval Holder = "interval"
	Server   Holder = "server" // one that listens, which is often meant
	Socket   Holder = "socket"
	Child    Holder = "child process"
	Worker   Holder = "worker"
	Port     Holder = "message port"
	Watcher  Holder = "file watcher"
	Input    Holder = "input stream"
)

// NeverResumed is an async function that still waited when nothing was left to run.
// Where one such function awaits another, the fact is the innermost, and the rest are its Callers.
type NeverResumed struct {
	// At is the `await`.
	At Frame
	// Callers are the awaits that waited for it in turn, the nearest first.
	Callers []Frame
}

// DroppedAtExit is a call of process.exit that cut work off.
type DroppedAtExit struct {
	At syntax.Position
	// Lost is the work that had not ended, each where it was started: the label "fs.writeFile".
	Lost []trace.Pending
}

// Series is a run of waits at one `await`, each of which began after the one before had ended.
type Series struct {
	At        syntax.Position
	Count     int
	TotalMs   float64
	LongestMs float64
}

// Race is a command that passes, but fails when some operations end late.
type Race struct {
	// Late are the fewest operations that make it fail. There is at least one.
	Late []Operation
	// Overtaker is what then went first, where that is known.
	Overtaker *Operation
	// Test is the name of the test that failed, and Failure the first line of its error. Either may be empty.
	Test, Failure string
	FailedAt      syntax.Position
	Replay        string
}

// Operation is a call that starts asynchronous work.
type Operation struct {
	syntax.Position
	// Name is what was called: "readFile".
	Name    string
	Callers []Frame
}
