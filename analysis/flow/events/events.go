// Package events finds code that comes too late for an event: a listener that is added after it, and a use of it after
// its dispatch.
package events

import "github.com/runswhen/runswhen/analysis/flow/state"

// Events answers questions about the events of a program.
type Events struct{ state.State }
