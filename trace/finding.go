package trace

import "github.com/runswhen/runswhen/internal/syntax"

// Clock says what a trace's times are.
type Clock string

// The clocks. A trace without one is virtual.
const (
	ClockVirtual Clock = "virtual" // the embedded runtime's
	ClockReal    Clock = "real"    // a recording of Node
)

// Severity is how sure and how grave a finding is, in lint's words.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityHint    Severity = "hint"
)

// The rules that a run's findings name.
const (
	RuleStall         = "stall"
	RuleKeptAlive     = "kept-alive"
	RuleNeverResumed  = "never-resumed"
	RuleDroppedAtExit = "dropped-at-exit"
	RuleInSeries      = "in-series"
	RuleRace          = "race"
)

// Finding is a fault that a run showed, on a line of the user's own source.
// Up to Related, its JSON is that of a finding of lint.
type Finding struct {
	syntax.Position
	EndLine   int       `json:"endLine"`
	EndColumn int       `json:"endColumn"`
	Rule      string    `json:"rule"`
	Severity  Severity  `json:"severity"`
	Message   string    `json:"message"`
	Related   []Related `json:"related"`

	// Inline is a few words to show beside the line: "held the loop 241 ms, 3 times".
	Inline string `json:"inline"`
	// Count is how often it happened. WorstMs is the longest time, and TotalMs the sum of all.
	Count   int     `json:"count"`
	WorstMs float64 `json:"worstMs,omitempty"`
	TotalMs float64 `json:"totalMs,omitempty"`
	// Block is the worst stall's entry of Trace.Blocks.
	Block BlockID `json:"block,omitempty"`
	// Replay is what `record --replay` takes to make a race fail again.
	Replay string `json:"replay,omitempty"`
}

// Related is another place that explains a finding: a caller, or the other side.
type Related struct {
	syntax.Position
	Message string `json:"message"`
}
