package trace

import "github.com/runswhen/runswhen/internal/syntax"

// Exploration is the result of replaying a program under every legal order.
type Exploration struct {
	// Entry, Private and Hidden are as in a Trace.
	Entry string      `json:"entry,omitempty"`
	Host  syntax.Host `json:"host"`
	// Exhaustive says that no legal order was left untried.
	Exhaustive bool `json:"exhaustive"`
	// Runs counts the replays.
	Runs int `json:"runs"`
	// Outcomes has one entry for each distinct output. The first is that of a plain trace.
	Outcomes []Outcome `json:"outcomes"`

	// Witness is one run, whose sources and variables tell what is secret where no outcome has its trace. It is never saved.
	Witness *Trace   `json:"-"`
	Private []string `json:"-"`
	Hidden  *int     `json:"hidden,omitempty"`
}

// Outcome is one distinct result of a program.
type Outcome struct {
	Output   []Output `json:"output"`
	ExitCode int      `json:"exitCode"`
	End      End      `json:"end"`
	// Results are as in a Trace. Runs that differ in them are distinct outcomes.
	Results []Result `json:"results,omitempty"`
	// Page is the same number in outcomes whose pages end alike, which their texts no longer tell once they are hidden.
	Page int `json:"page,omitempty"`
	// Choices are the places where this run left the order of a plain trace.
	Choices []Choice `json:"choices"`
	// Replay is what Request.Choices takes to trace this outcome.
	Replay []int `json:"replay"`
	// Limit says what stopped the run, if something did.
	Limit *Limit `json:"limit,omitempty"`
	// Trace is the whole run, where the request asked for it.
	Trace *Trace `json:"trace,omitempty"`
}

// Choice says that one callback ran before another, where either order is legal.
// Where something else differs, such as the numbers of Math.random, it has only a Reason.
type Choice struct {
	Reason string  `json:"reason"`
	First  Pending `json:"first,omitzero"`
	Before Pending `json:"before,omitzero"`
	// Race is the index of its race in the outcome's whole trace. It is never saved.
	Race int `json:"-"`
}
