package story_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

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
// line of the story's listing, in order. A page gets a click on #go, and each `// send: PATH@MS` is a request.
// No line may have the text of a `// never: TEXT`.
func TestStories(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.*")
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
			for _, never := range regexp.MustCompile(`// never: (.*)`).FindAllStringSubmatch(read(t, path), -1) {
				if strings.Contains(told, never[1]) {
					t.Errorf("it says %s\n\n%s", never[1], told)
				}
			}
			rest := told
			for _, want := range wants {
				want, _, _ = strings.Cut(want, "\n")
				want = strings.ReplaceAll(want, `\n`, "\n")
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
		Sites:   []trace.Site{{}},
		Steps:   []trace.Step{{Kind: trace.StepRegister, Ref: 1}, {Kind: trace.StepPush, Site: 1}},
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
	for _, send := range regexp.MustCompile(`// send: (.*)@(\d+)`).FindAllStringSubmatch(request.Text, -1) {
		ms, _ := strconv.ParseFloat(send[2], 64)
		request.Inputs = append(request.Inputs, eventloop.Input{Kind: eventloop.Request, Method: "GET", Path: send[1], AtMs: &ms})
	}
	return runRequest(t, request)
}

func runText(t *testing.T, name, text string) *trace.Trace {
	t.Helper()
	return runRequest(t, runtime.Request{Path: filepath.Join(t.TempDir(), name), Text: text})
}

func runRequest(t *testing.T, request runtime.Request) *trace.Trace {
	t.Helper()
	request.Timeout = time.Minute // no case is about the time limit, so none may meet it on a busy machine
	result, err := runtime.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// said is a step's sentence, with the program's own text between backticks.
func said(replay *story.Replay, step int) string {
	return strings.Join(replay.Sentences[replay.Steps[step-1].Say-1], "`")
}

// stackLines has the line of each frame, from the bottom up.
func stackLines(replay *story.Replay, step story.Step) (lines []int) {
	for frame, site := step.Frame, step.Site; frame != 0; frame, site = replay.Frames[frame-1].Caller, replay.Frames[frame-1].CalledAt {
		lines = slices.Insert(lines, 0, replay.Sites[site-1].Line)
	}
	return lines
}

func scopeOf(replay *story.Replay, step story.Step) trace.Scope {
	if step.Scope == 0 {
		return nil
	}
	return replay.Scopes[step.Scope-1]
}

func variables(replay *story.Replay, step story.Step) string {
	var parts []string
	for _, variable := range scopeOf(replay, step) {
		parts = append(parts, variable.Name+"="+variable.Value)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func staysAt(replay *story.Replay, step int, place string) (stays []story.Stay) {
	for _, stay := range replay.Stays {
		if stay.Place == place && stay.From <= step && step < stay.To {
			stays = append(stays, stay)
		}
	}
	return stays
}

// listing has a line for each step: its sentence | the phase | the stack | what is waiting, and where.
// Under that are the stack's lines with the variables, and the paused functions.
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
		fmt.Fprintf(&text, "%s | %s | %s | %s\n", said(replay, i+1), step.Phase, strings.Join(stack, " "), strings.Join(waiting, ", "))
		fmt.Fprintf(&text, "  at %v with %s\n", stackLines(replay, step), variables(replay, step))
		for _, stay := range staysAt(replay, i+1, "paused") {
			fmt.Fprintf(&text, "  %s is paused on %s\n", stay.Name, stay.Detail)
		}
	}
	for _, finding := range replay.Findings {
		fmt.Fprintf(&text, "%s leads to: %s\n", finding.Rule, said(replay, finding.Step))
	}
	for _, answer := range replay.Answers {
		fmt.Fprintf(&text, "answer: %s\n", answer.Text)
	}
	for _, button := range replay.Buttons {
		fmt.Fprintf(&text, "button %q: %s\n", button.Label, button.Click)
	}
	return text.String()
}
