// Package cost is the one table of how long work takes, for traces and for predictions.
//
// The figures are Node 24's CPU time, and `go run ./bench costs` compares them with it. What a blocking call
// of the host usually takes is in that call's row of the catalog.
package cost

import "github.com/runswhen/runswhen/internal/eventloop"

// Nanos is an amount of work, as the nanoseconds that it usually takes.
type Nanos float64

// Millisecond is the unit in which the clock is charged.
const Millisecond Nanos = 1e6

// Ms gives the work in milliseconds.
func (n Nanos) Ms() float64 { return float64(n / Millisecond) }

// The program's own code, once V8 has optimised it.
const (
	// Iteration is a round of a loop that only counts or computes, and the least that any round or call takes.
	Iteration Nanos = 1
	// FastestIteration and SlowestInstruction bound a loop that a prediction does not follow round by round.
	FastestIteration   Nanos = 0.15
	SlowestInstruction Nanos = 3

	Operator Nanos = 0.3
	Member   Nanos = 1.5
	// Call is an average over small functions, which are inlined, and built-ins such as push and Map's get.
	Call Nanos = 10
	// Allocation makes an object, an array, a closure or a template's string.
	Allocation Nanos = 15
	// Spread copies a small object or array.
	Spread Nanos = 100
	// Entry is added to each call of a function, for those that a built-in such as filter makes.
	Entry Nanos = 2
)

// The built-ins whose time grows with their input.
const (
	// JSONCharacter is for each character that JSON.parse reads or JSON.stringify writes.
	JSONCharacter Nanos = 5
	// ClonedValue is for each value that structuredClone or postMessage copies.
	ClonedValue Nanos = 150
	// Comparison is sort's own part of a comparison. With no comparator, it compares strings.
	Comparison       Nanos = 15
	StringComparison Nanos = 30
	// SearchedElement is for each element that indexOf or includes looks at.
	SearchedElement Nanos = 1
	// MatchStep is for each character that a regular expression tests, and each choice that it makes.
	MatchStep Nanos = 1.5
	// ColdMatchStep is the same on a short text, which V8 interprets the first time, about eight times slower.
	ColdMatchStep Nanos = 4
	// Match is for each match that a regular expression gives.
	Match Nanos = 50
)

// ColdRounds of a loop, or as many calls, may take as long as WarmUp, since V8 has yet to optimise them.
const ColdRounds = 20_000

// WarmUp is what ColdRounds may add.
var WarmUp = eventloop.Range{Max: 5}

// spread is how many times faster or slower another machine may be.
const spread = 4

// Computing gives what work that usually takes ms may take.
func Computing(ms float64) eventloop.Range {
	return eventloop.Range{Min: ms / spread, Usual: ms, Max: ms * spread}
}

// BlockingCall gives the same for a call of the host, which may also have to wait for the system.
func BlockingCall(ms float64) eventloop.Range {
	taken := Computing(ms)
	taken.Max = max(taken.Max, eventloop.SlowCall)
	return taken
}

// UnsizedCall is a BlockingCall whose arguments are not known. One that computes may then take any time.
func UnsizedCall(usualMs float64) eventloop.Range {
	if usualMs > 1 {
		return eventloop.Range{Usual: usualMs, Max: eventloop.Forever}
	}
	return eventloop.Range{Usual: usualMs, Max: eventloop.SlowCall}
}

// Sleep gives the time of a wait that only its timeout ends.
func Sleep(ms float64) eventloop.Range { return eventloop.Range{Min: ms, Usual: ms, Max: ms + 1} }
