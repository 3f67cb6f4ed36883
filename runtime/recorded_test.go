package runtime

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/runtime/trace"
)

var clickComment = regexp.MustCompile(`^<!-- click: (.*?) -->`)

// TestRecordedRuns compares each program of testdata/order with what Node or Chromium printed.
func TestRecordedRuns(t *testing.T) {
	const suffix = ".expected.json"
	paths, err := filepath.Glob("../testdata/order/*/*" + suffix)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), suffix), func(t *testing.T) {
			t.Parallel()
			var want struct {
				Outputs [][]string
				Exit    int
			}
			raw, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(raw, &want); err != nil {
				t.Fatal(err)
			}
			request := fileRequest(t, strings.TrimSuffix(path, suffix))
			if clicks := clickComment.FindStringSubmatch(request.Text); clicks != nil {
				for selector := range strings.FieldsSeq(clicks[1]) {
					request.Inputs = append(request.Inputs, eventloop.Input{Kind: eventloop.Click, Selector: selector})
				}
			}

			result := mustRun(t, request)
			got := strings.TrimSuffix(written(result, trace.Stdout), "\n")
			isSeen := slices.ContainsFunc(want.Outputs, func(lines []string) bool { return strings.Join(lines, "\n") == got })
			if !isSeen || result.ExitCode != want.Exit {
				t.Errorf("exit %d with\n%s\n%s%#v\nwant exit %d with\n%s", result.ExitCode, got, written(result, trace.Stderr),
					result.Limit, want.Exit, strings.Join(want.Outputs[0], "\n"))
			}
		})
	}
}
