package runtime

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runswhen/runswhen/trace"
)

// The test cannot tell when the child has printed, so it interrupts later and later.
func TestAnInterruptedRunKeepsItsTrace(t *testing.T) {
	request := Request{
		Path: filepath.Join(t.TempDir(), "spin.js"), Timeout: time.Minute,
		Text: "console.log('before');\nfor (let n = 1; n > 0; ) n = (n * 3) % 7;",
	}
	for wait := 100 * time.Millisecond; wait < request.Timeout; wait *= 2 {
		ctx, cancel := context.WithTimeoutCause(t.Context(), wait, ErrInterrupted)
		result, err := Run(ctx, request)
		cancel()
		if err != nil || result.Limit.Kind != trace.LimitInterrupt || result.ExitCode != 130 {
			t.Fatalf("got %+v, %v", result, err)
		}
		if len(result.Output) == 1 && len(result.Steps) > 0 && strings.Contains(result.Limit.Message, "spin.js:2") {
			return
		}
	}
	t.Error("no interrupted run kept its output, its steps and its place")
}
