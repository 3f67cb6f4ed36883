package story

import "github.com/runswhen/runswhen/trace"

// Aligned tells a trace, and gives by the ID of each of its steps the step of the story that shows it.
func Aligned(t *trace.Trace) (replay *Replay, told []int) {
	r := tell(t, newDocument(t.Subject(), t).Sources)
	return r.replay, r.told
}
