package eventloop

import "math"

// Kind says which queue a job waits in.
type Kind uint8

// The kinds of job.
const (
	Script    Kind = iota // the main script
	Tick                  // process.nextTick
	Microtask             // a promise reaction or queueMicrotask
	Timer                 // setTimeout or one round of setInterval
	Immediate             // setImmediate, in Node's check phase
	IO                    // I/O or thread-pool work, which ends at any time
	Task                  // a browser task, or a message in Node's poll phase
	Close                 // Node's close callbacks
	Frame                 // requestAnimationFrame
	Idle                  // requestIdleCallback
	UserInput             // a click or a request
	Exit                  // Node's beforeExit and exit events
)

var kindNames = [...]string{
	Script: "sync", Tick: "nextTick", Microtask: "microtask", Timer: "timer", Immediate: "immediate", IO: "io",
	Task: "task", Close: "close", Frame: "frame", Idle: "idle", UserInput: "input", Exit: "exit",
}

// String returns the name of the kind's phase in reports.
func (k Kind) String() string { return kindNames[k] }

// Forever is the upper end of a range of milliseconds that has none.
var Forever = math.Inf(1)

// Job is one callback that the loop runs, or will. Times are virtual milliseconds since the start.
type Job struct {
	// ID counts the jobs of a run from 1, in the order in which they were added.
	ID int
	// Handle is what Cancel and SetRef take. It is the ID, or for an interval the ID of its first round.
	Handle int
	// Parent is the ID of the job that was running when this one was added, or 0.
	Parent int
	// Label names the API that made the job, such as "setTimeout" or "await".
	Label string
	// Site is where the user's code asked for the job; for a promise reaction, the then or the await.
	Site Site
	// Callback is the engine's value for the function that will run, or nil.
	Callback any
	// Delay is a timer's delay after coercion, or the usual latency of other jobs.
	Delay float64
	// AddedAt is when the job was scheduled, and ReadyAt when it is usually ready to run.
	AddedAt, ReadyAt float64
	// Round counts an interval's runs from 0.
	Round int32
	Kind  Kind
	// Repeats marks an interval.
	Repeats bool

	state     jobState
	unrefed   bool
	askedZero bool
	byModule  bool  // what it throws comes from evaluating the main module
	nesting   uint8 // HTML's timer nesting level
	run       func() error
	context   any
	schedule  *schedule // nil for ticks and microtasks, which are many and need none
}

// KeepsAlive reports whether Node waits for the job before it exits.
func (j *Job) KeepsAlive() bool { return !j.unrefed }

type jobState uint8

const (
	waiting jobState = iota
	ready
	running
	finished
)

// schedule is what decides when a task may run.
type schedule struct {
	lane *lane
	due  instant
	// started orders jobs by the moments that their due times count from.
	started float64
	// firstTurn is the first turn of Node's loop in which I/O can end.
	firstTurn int
	// requested is a timer's delay before the browser's clamp.
	requested Range
	nextPoll  bool
	urgent    bool
}

// Range is a number of milliseconds that is known only within bounds.
type Range struct {
	Min, Usual, Max float64
}

// Exactly returns the range that holds only ms.
func Exactly(ms float64) Range { return Range{Min: ms, Usual: ms, Max: ms} }

// Work describes a job to be scheduled.
type Work struct {
	Kind     Kind
	Label    string
	Callback any
	Run      func() error
	// Delay is a Timer's or a UserInput's delay, or a Task's latency. Of I/O only Usual counts.
	Delay Range
	// AskedZero says that the program asked for no delay, which is then how a race names the Timer.
	AskedZero bool
	// Repeats makes a Timer an interval.
	Repeats bool
	// Source keeps Tasks, or I/O, that share it in the order in which they were added.
	Source string
	// Urgent makes a browser's Task usually go first, as the parser does, unless the running task has taken long.
	Urgent bool
	// Prioritized makes it go first however long that has taken.
	Prioritized bool
	// NextPoll keeps a Task that is added in Node's poll phase for the next one.
	NextPoll bool
	// Turns is the least number of turns of Node's loop that I/O takes: reading a file is four operations in a row.
	Turns int
}

// queue is a first-in, first-out list of jobs. Cancelled jobs stay in it until they reach its head.
type queue struct {
	jobs []*Job
}

func (q *queue) push(job *Job) { q.jobs = append(q.jobs, job) }

func (q *queue) head() *Job {
	for len(q.jobs) > 0 {
		if job := q.jobs[0]; job.state < running {
			return job
		}
		q.jobs[0] = nil
		q.jobs = q.jobs[1:]
	}
	return nil
}
