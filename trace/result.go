package trace

// ResultKind says what a Result tells.
type ResultKind string

// The kinds of result. All but the last two are the states of a call.
const (
	ResultReturned   ResultKind = "returned"
	ResultThrew      ResultKind = "threw"
	ResultResolved   ResultKind = "resolved"
	ResultRejected   ResultKind = "rejected"
	ResultPending    ResultKind = "pending"    // its promise never settled
	ResultSkipped    ResultKind = "skipped"    // the run ended before the call
	ResultSuggestion ResultKind = "suggestion" // the file only exports, and Call would run some of it
	ResultPage       ResultKind = "page"       // Value is the text that the page shows at the end
)

// Result is something that a run came to, besides its output.
type Result struct {
	Kind ResultKind `json:"kind"`
	// Call is the expression that --call gave.
	Call  string `json:"call,omitempty"`
	Value string `json:"value,omitempty"`
}

// Failed reports whether it is a call that threw or was rejected.
func (r Result) Failed() bool { return r.Kind == ResultThrew || r.Kind == ResultRejected }

// String gives the result as a sentence.
func (r Result) String() string {
	switch r.Kind {
	case ResultResolved:
		return r.Call + " resolved to " + r.Value
	case ResultRejected:
		return r.Call + " was rejected with " + r.Value
	case ResultPending:
		return r.Call + " never settled"
	case ResultSkipped:
		return r.Call + " was never called"
	case ResultSuggestion:
		return "This file only exports, so none of its functions ran. Call one, as in --call '" + r.Call + "'"
	case ResultPage:
		return "The page shows:\n" + r.Value
	default:
		return r.Call + " " + string(r.Kind) + " " + r.Value
	}
}
