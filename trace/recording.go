package trace

// Recording is what only a trace of real Node has.
type Recording struct {
	// Node is the version of the first process, such as "v24.16.0".
	Node string `json:"node"`
	// Processes counts all that were recorded, with or without the user's code in them.
	Processes int `json:"processes"`
	// Threads are those that have jobs. Jobs of different threads can overlap in time.
	Threads []Thread `json:"threads"`
	Groups  []Group  `json:"groups"`
	// SparseFromMs is, in a long run, the time from which jobs may be missing. Its stalls go on to the end.
	SparseFromMs float64 `json:"sparseFromMs,omitempty"`
	// Search is set where the command was run many times, to look for races.
	Search *Search `json:"search,omitempty"`
}

// Thread is a process's main thread, or a worker.
type Thread struct {
	PID int `json:"pid"`
	// Worker is a worker's threadId, and 0 for a main thread.
	Worker int `json:"worker,omitempty"`
	// Name is that of the process's main file.
	Name string  `json:"name"`
	Jobs []JobID `json:"jobs"`
}

// GroupKind says what a Group is.
type GroupKind string

// The kinds of group.
const (
	GroupRequest GroupKind = "request"
	GroupTest    GroupKind = "test"
)

// Group is one request that a server handled or one test, with the jobs that it led to.
type Group struct {
	Kind GroupKind `json:"kind"`
	// Name is a test's name, or a request's method and path: "GET /owners".
	Name    string  `json:"name"`
	StartMs float64 `json:"startMs"`
	EndMs   float64 `json:"endMs"`
	Jobs    []JobID `json:"jobs"`
}

// Search says what a search for races covered.
type Search struct {
	Runs int `json:"runs"`
	// FoundBy has, for each race in the order of its discovery, the run by which it had been narrowed down and confirmed.
	FoundBy []int `json:"foundBy,omitempty"`
	// Operations are those of the undisturbed run that Node could have made late, on this many Lines of the user's.
	Operations int `json:"operations"`
	Lines      int `json:"lines"`
	// Held counts those that were held back in at least one run.
	Held int `json:"held"`
	// Finished says that all the planned runs were made. Interrupted says that the user stopped it.
	Finished    bool `json:"finished"`
	Interrupted bool `json:"interrupted,omitempty"`
}
