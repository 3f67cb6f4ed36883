package story_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

func TestPastTheLimitsTheLinesStayTrueAndTheGapsAreMarked(t *testing.T) {
	replay := story.Run(runText(t, "main.cjs", `function leaf(a, b, c, d) {
		  return a;
		}
		for (let i = 0; i < 60000; i++) {
		  const pair = [i, i];
		  leaf(i, pair, i, i);
		}`)).Runs[0]
	var lacks []string
	for _, gap := range replay.Gaps {
		lacks = append(lacks, gap.Lacks)
		if !slices.Contains(replay.Notes, gap.Note) {
			t.Errorf("the notes lack %q", gap.Note)
		}
	}
	if !slices.Equal(lacks, []string{"statements", "variables", "steps"}) {
		t.Fatalf("the gaps are %+v", replay.Gaps)
	}
	for i, step := range replay.Steps {
		if lines := stackLines(replay, step); len(lines) == 2 && lines[0] != 6 {
			t.Fatalf("step %d: the stack is at %v", i+1, lines)
		}
		if step.Kind == trace.StepLine && i+1 >= replay.Gaps[0].From || step.Scope != 0 && i+1 >= replay.Gaps[1].From {
			t.Fatalf("step %d has what %+v say is missing", i+1, replay.Gaps)
		}
	}
	if kind := replay.Steps[replay.Gaps[2].From-1].Kind; kind != "omitted" {
		t.Errorf("the steps end at one of the kind %s", kind)
	}
}

// `while (true) console.log(n++)`, as the time limit leaves it.
func TestARunawayHasASmallStory(t *testing.T) {
	const steps, lines = 100_000, 500_000
	run := &trace.Trace{
		Host: syntax.Node, End: trace.EndLimit, Limit: &trace.Limit{Kind: trace.LimitTime, Message: "Stopped."}, Omitted: &trace.Omitted{Steps: 1},
		Sites: []trace.Site{{Name: "console.log"}},
	}
	for n := range lines {
		output := trace.Output{Text: fmt.Sprint(n), Stream: trace.Stdout}
		if len(run.Steps) < steps {
			run.Steps = append(run.Steps, trace.Step{Kind: trace.StepCall, Site: 1}, trace.Step{Kind: trace.StepOutput, Ref: int32(n + 1)}, trace.Step{Kind: trace.StepPop})
			output.Step = trace.StepID(len(run.Steps) - 1)
		}
		run.Output = append(run.Output, output)
	}
	document := story.Run(run)
	if data, err := json.Marshal(document); err != nil || len(data) > 2<<20 {
		t.Errorf("the story has %d bytes: %v", len(data), err)
	}
	output := document.Runs[0].Output
	if gap := output[5000]; !strings.HasPrefix(gap.Text, "494000 writes are left out") || output[5001].Text != "499000" || output[len(output)-1].Text != "499999" {
		t.Errorf("the output goes %v … %v", output[4999:5002], output[len(output)-1])
	}
}

func TestOutcomesThatHaveNoRoomAreCounted(t *testing.T) {
	outcomes := make([]trace.Outcome, 24)
	outcomes[1].ExitCode = 3
	document := story.Explore(&trace.Exploration{Host: syntax.Node, Exhaustive: true, Outcomes: outcomes})
	if document.Found != 24 || len(document.Runs) != 12 || document.Runs[1].Ending != "exit status 3" {
		t.Errorf("%d of %d outcomes, the second with %q", len(document.Runs), document.Found, document.Runs[1].Ending)
	}
}

func TestFilesOfOneNameAreToldApart(t *testing.T) {
	run := &trace.Trace{Host: syntax.Node}
	for _, file := range []string{"index.js", "src/db/index.js", "src/api/index.js", "test/api/index.js", "src/main.js"} {
		run.Sources = append(run.Sources, trace.Source{File: file})
	}
	var names []string
	for _, source := range story.Run(run).Sources {
		names = append(names, source.Name)
	}
	if want := []string{"index.js", "db/index.js", "src/api/index.js", "test/api/index.js", "main.js"}; !slices.Equal(names, want) {
		t.Errorf("the names are %q", names)
	}
}

func saved(t *testing.T, name string) *story.Document {
	t.Helper()
	data, err := os.ReadFile("testdata/saved/" + name)
	if err != nil {
		t.Fatal(err)
	}
	run, _, err := trace.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return story.Run(run)
}

// Version 0.1 saved this trace of testdata/await.cjs. Its steps do not say who called, or which pause ends.
func TestAnOlderTraceIsToldAsTruly(t *testing.T) {
	told := listing(saved(t, "await-0.1.json").Runs[0])
	for _, want := range []string{"so that other code can run. | sync | (top level) | paused: async1, host: setTimeout\n  at [11]", "ready: waits for its microtask"} {
		if !strings.Contains(told, want) {
			t.Errorf("missing: %s\n\n%s", want, told)
		}
	}
}

func TestTheSparseEndOfARecordingIsMarked(t *testing.T) {
	gaps := story.Run(&trace.Trace{Host: syntax.Node, Clock: trace.ClockReal, EndMs: 90, Recording: &trace.Recording{SparseFromMs: 50}}).Runs[0].Gaps
	if len(gaps) != 1 || gaps[0].FromMs != 50 {
		t.Errorf("the gaps are %+v", gaps)
	}
}

func TestARecordingHasOnlyWhatWasSeen(t *testing.T) {
	document := saved(t, "recording.json")
	replay := document.Runs[0]
	if !document.Recorded || document.Title != "node main.js" || len(document.Places)+len(replay.Stays)+len(replay.Scopes) > 0 {
		t.Errorf("%q has the places %v", document.Title, document.Places)
	}
	for i, step := range replay.Steps {
		if step.Frame != 0 && step.Kind != trace.StepBlock || i > 0 && step.AtMs < replay.Steps[i-1].AtMs {
			t.Errorf("step %d is %+v", i+1, step)
		}
	}
	stall := replay.Steps[replay.Findings[0].Step-1]
	if lines := stackLines(replay, stall); stall.Kind != trace.StepBlock || lines[len(lines)-1] != 4 || len(lines) < 2 {
		t.Errorf("the finding leads to %+v, at %v", stall, lines)
	}
	for _, group := range replay.Groups {
		if job := replay.Jobs[replay.Steps[group.Step-1].Job-1]; job.Name != group.Name || job.StartMs != group.StartMs {
			t.Errorf("%+v leads to %+v", group, job)
		}
	}
	if want := "on line 4 for `GET /report` held the event loop."; !strings.Contains(listing(replay), want) {
		t.Errorf("missing: %s\n\n%s", want, listing(replay))
	}
}
