// Package state follows what changes while code waits: who fills a place and when, which calls overlap, what an
// emitter's listeners miss, and which work is still pending.
package state

import "github.com/runswhen/runswhen/analysis/flow/handlers"

// State answers questions about the shared state of a program.
type State struct{ handlers.Handlers }
