package story_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

func TestMain(m *testing.M) {
	runtime.ServeChild()
	os.Exit(m.Run())
}

// TestStories traces each program in testdata. Each of its `// want: TEXT` comments must be part of a
// line of the story's listing, in order. A page gets a click on #go.
func TestStories(t *testing.T) {
	paths, err := filepath.Glob("testdata/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			told := listing(story.Run(run(t, path)).Runs[0])
			wants := strings.Split(read(t, path), "// want: ")[1:]
			if len(wants) == 0 {
				t.Fatal("the case wants nothing")
			}
			rest := told
			for _, want := range wants {
				want, _, _ = strings.Cut(want, "\n")
				var found bool
				if _, rest, found = strings.Cut(rest, want); !found {
					t.Fatalf("missing or out of order: %s\n\n%s", want, told)
				}
			}
		})
	}
}

func TestNothingIsClaimedOfOmittedSteps(t *testing.T) {
	replay := story.Run(&trace.Trace{
		Host:    syntax.Node,
		Jobs:    []trace.Job{{Queue: trace.QueueTask, Label: "setTimeout"}},
		Steps:   []trace.Step{{Kind: trace.StepRegister, Ref: 1}, {Kind: trace.StepPush}},
		Output:  []trace.Output{{Text: "late", AtMs: 70}},
		Omitted: &trace.Omitted{FromMs: 50, Steps: 9},
	}).Runs[0]
	if got := replay.Output[0].Step; got != len(replay.Steps) {
		t.Errorf("the output is at step %d of %d", got, len(replay.Steps))
	}
	if want := "only its output is known. |  |  | \n"; !strings.Contains(listing(replay), want) {
		t.Errorf("the stack and the queues outlast the recording:\n%s", listing(replay))
	}
	if len(replay.Notes) != 1 || !strings.Contains(replay.Notes[0], "9 steps from 50 ms on are left out") {
		t.Errorf("the notes are %q", replay.Notes)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func run(t *testing.T, path string) *trace.Trace {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	request := runtime.Request{Path: path, Text: read(t, path)}
	if syntax.KindOf(path) == syntax.Page {
		request.Host = syntax.Browser
		request.Inputs = []eventloop.Input{{Kind: eventloop.Click, Selector: "#go"}}
	}
	result, err := runtime.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// listing has a line for each step: its sentence | the phase | the stack | what is waiting, and where.
func listing(replay *story.Replay) string {
	var text strings.Builder
	for i, step := range replay.Steps {
		var stack, waiting []string
		for frame := step.Frame; frame != 0; frame = replay.Frames[frame-1].Caller {
			stack = slices.Insert(stack, 0, replay.Frames[frame-1].Name)
		}
		for _, stay := range replay.Stays {
			if stay.From <= i+1 && i+1 < stay.To {
				waiting = append(waiting, stay.Place+": "+stay.Name)
			}
		}
		fmt.Fprintf(&text, "%s | %s | %s | %s\n", step.Say, step.Phase, strings.Join(stack, " "), strings.Join(waiting, ", "))
	}
	for _, button := range replay.Buttons {
		fmt.Fprintf(&text, "button %q: %s\n", button.Label, button.Click)
	}
	return text.String()
}
