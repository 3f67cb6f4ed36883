package story

import (
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// Term is a name that steps and stays refer to, and its title on the screen.
type Term struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// placeHost holds what is not ready yet. The other places are the trace's queues.
const placeHost = "host"

// The trace's phases.
const (
	phaseSync      = "sync"
	phaseTimer     = "timer"
	phaseImmediate = "immediate"
	phaseIO        = "io"
	phaseTask      = "task"
	phaseClose     = "close"
	phaseFrame     = "frame"
	phaseIdle      = "idle"
	phaseInput     = "input"
	phaseExit      = "exit"
)

// The labels of the jobs that the language itself makes.
const (
	labelAwait = "await"
	labelAdopt = "resolve with a promise"
)

type terms struct {
	phases, places []Term
	// within gives the phase of the loop for each of the trace's phases that is not one itself.
	within map[string]string
}

var (
	microtaskQueue = Term{string(trace.QueueMicrotask), "Microtask queue"}
	taskQueue      = Term{string(trace.QueueTask), "Task queue"}
)

var hostTerms = map[syntax.Host]terms{
	syntax.Node: {
		phases: []Term{
			{phaseSync, "script"}, {phaseTimer, "timers"}, {phaseIO, "poll"},
			{phaseImmediate, "check"}, {phaseClose, "close"}, {phaseExit, "exit"},
		},
		places: []Term{{placeHost, "Held by Node"}, {string(trace.QueueTick), "Next-tick queue"}, microtaskQueue, taskQueue},
		within: map[string]string{phaseTask: phaseIO, phaseInput: phaseIO},
	},
	syntax.Browser: {
		phases: []Term{{phaseSync, "script"}, {phaseTask, "task"}, {phaseFrame, "render"}, {phaseIdle, "idle"}},
		places: []Term{{placeHost, "Held by the browser"}, microtaskQueue, taskQueue},
		within: map[string]string{phaseTimer: phaseTask, phaseIO: phaseTask, phaseInput: phaseTask},
	},
}
