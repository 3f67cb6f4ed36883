package runtime

import (
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/trace"
)

func TestRecordedRuns(t *testing.T) {
	forEachRecording(t, func(t *testing.T, request Request, want recording) {
		t.Helper()
		result := mustRun(t, request)
		got := strings.TrimSuffix(written(result, trace.Stdout), "\n")
		isSeen := slices.ContainsFunc(want.Outputs, func(lines []string) bool { return strings.Join(lines, "\n") == got })
		if want.Race && !isSeen {
			// The recordings of a race need not hold the textbook order.
			isSeen = slices.Equal(slices.Sorted(strings.SplitSeq(got, "\n")), slices.Sorted(slices.Values(want.Outputs[0])))
		}
		if !isSeen || result.ExitCode != want.Exit {
			t.Errorf("exit %d with\n%s\n%s%#v\nwant exit %d with\n%s", result.ExitCode, got, written(result, trace.Stderr),
				result.Limit, want.Exit, strings.Join(want.Outputs[0], "\n"))
		}
	})
}
