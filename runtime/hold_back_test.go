package runtime

import (
	"slices"
	"testing"
)

// Twelve reads race, which is far more orders than a search has runs. The first one ends last only after eleven lost races.
func TestExploreHoldsBackEachRequest(t *testing.T) {
	request := textRequest(t, "main.cjs", `let last;
		for (let i = 0; i < 12; i++) require('dns').lookup('localhost', () => (last = i));
		process.on('exit', () => console.log(last));`)
	found := mustExplore(t, request)
	at := slices.Index(printedBy(found), "0")
	if at < 0 || found.Exhaustive {
		t.Fatalf("found %q, exhaustive %v", printedBy(found), found.Exhaustive)
	}
	request.Choices = found.Outcomes[at].Replay
	expectWritten(t, mustRun(t, request), "0\n")
}
