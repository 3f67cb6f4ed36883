// Package loops says how repeating code ends, and how long it holds the thread: a loop, or callbacks that queue
// each other again.
package loops

import "github.com/runswhen/runswhen/analysis/flow"

// Loops answers questions about the repeating code of a program.
type Loops struct{ *flow.Program }
