package catalog

import (
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
)

type phaseRow struct {
	when When
	kind eventloop.Kind
}

// phases pairs the moments that fix a queue of the event loop with that queue. The first row of a moment is its usual queue.
var phases = []phaseRow{
	{Tick, eventloop.Tick},
	{Microtask, eventloop.Microtask},
	{Timer, eventloop.Timer},
	{Immediate, eventloop.Immediate},
	{IO, eventloop.IO},
	{Frame, eventloop.Frame},
	{Idle, eventloop.Idle},
	{Task, eventloop.Task},
	{Task, eventloop.Close},
	{Task, eventloop.Exit},
	{Request, eventloop.UserInput},
}

// Phase gives the queue that the function runs from. It is false where the moment fixes none, as for a Listener.
func (w When) Phase() (eventloop.Kind, bool) {
	at := slices.IndexFunc(phases, func(row phaseRow) bool { return row.when == w })
	if at < 0 {
		return eventloop.Script, false
	}
	return phases[at].kind, true
}

// MomentOf is the reverse of Phase. It is Unknown for the main script.
func MomentOf(kind eventloop.Kind) When {
	at := slices.IndexFunc(phases, func(row phaseRow) bool { return row.kind == kind })
	if at < 0 {
		return Unknown
	}
	return phases[at].when
}
