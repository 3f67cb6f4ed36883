package story

import (
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// Term is a name that steps and stays refer to, and its title on the screen.
type Term struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// The places other than the trace's queues.
const (
	placeHost   = "host"   // what is not ready yet
	placePaused = "paused" // the functions that stand at an await or a yield
)

// The labels of the jobs that the language itself makes.
const (
	labelAwait = "await"
	labelAdopt = "resolve with a promise"
)

func phase(name trace.Phase, title string) Term { return Term{name.String(), title} }

type terms struct {
	phases, places []Term
	// within gives the phase of the loop for each of the trace's phases that is not one itself.
	within map[trace.Phase]trace.Phase
}

var (
	paused         = Term{placePaused, "Paused functions"}
	microtaskQueue = Term{string(trace.QueueMicrotask), "Microtask queue"}
	taskQueue      = Term{string(trace.QueueTask), "Task queue"}
)

var hostTerms = map[syntax.Host]terms{
	syntax.Node: {
		phases: []Term{
			phase(eventloop.Script, "script"), phase(eventloop.Timer, "timers"), phase(eventloop.IO, "poll"),
			phase(eventloop.Immediate, "check"), phase(eventloop.Close, "close"), phase(eventloop.Exit, "exit"),
		},
		places: []Term{paused, {placeHost, "Held by Node"}, {string(trace.QueueTick), "Next-tick queue"}, microtaskQueue, taskQueue},
		within: map[trace.Phase]trace.Phase{eventloop.Task: eventloop.IO, eventloop.UserInput: eventloop.IO},
	},
	syntax.Browser: {
		phases: []Term{phase(eventloop.Script, "script"), phase(eventloop.Task, "task"), phase(eventloop.Frame, "render"), phase(eventloop.Idle, "idle")},
		places: []Term{paused, {placeHost, "Held by the browser"}, microtaskQueue, taskQueue},
		within: map[trace.Phase]trace.Phase{eventloop.Timer: eventloop.Task, eventloop.IO: eventloop.Task, eventloop.UserInput: eventloop.Task},
	},
}
