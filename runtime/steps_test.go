package runtime

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/trace"
)

// TestSteps compares the steps of each program of testdata/steps with the .steps file beside it.
func TestSteps(t *testing.T) {
	paths := need.Files(t, "testdata/steps/*js")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			got := listSteps(mustRun(t, fileRequest(t, path)))
			compareGolden(t, path+".steps", got, func() string { return got })
		})
	}
}

// listSteps has a line for each step, indented by the depth of the stack, with the variables where they change.
func listSteps(t *trace.Trace) string {
	var list strings.Builder
	depth, variables := 0, ""
	for _, step := range t.Steps {
		if step.Kind == trace.StepPop || step.Kind == trace.StepSuspend {
			depth--
		}
		site := t.Site(step.Site)
		line := fmt.Sprintf("%5.0f %3d:%-3d %s%s %s", step.AtMs, site.Line, site.Column, strings.Repeat("  ", depth), step.Kind, subjectOf(t, step))
		if step.Scope != 0 && listVariables(t, t.Scopes[step.Scope-1]) != variables {
			variables = listVariables(t, t.Scopes[step.Scope-1])
			line += "  | " + variables
		}
		list.WriteString(strings.TrimRight(line, " ") + "\n")
		if step.Kind == trace.StepPush || step.Kind == trace.StepCall || step.Kind == trace.StepResume {
			depth++
		}
	}
	return list.String()
}

func subjectOf(t *trace.Trace, step trace.Step) string {
	switch step.Kind {
	case trace.StepRegister, trace.StepQueue, trace.StepCancel, trace.StepRun:
		job := t.Job(trace.JobID(step.Ref))
		subject := strings.TrimSpace(fmt.Sprintf("#%d %s %s", step.Ref, job.Label, job.Name))
		if step.Kind == trace.StepRun {
			subject += fmt.Sprintf(" (%s, from #%d, waited %.0f, held by %d)", job.Phase, job.Parent, job.WaitedMs, job.HeldBy)
		}
		return subject
	case trace.StepOutput:
		text, _, _ := strings.Cut(t.Output[step.Ref-1].Text, "\n")
		return filepath.Base(text)
	case trace.StepBlock:
		block := t.Blocks[step.Ref-1]
		return fmt.Sprintf("%d: %s until %g", step.Ref, block.Kind, block.EndMs)
	case trace.StepRace:
		return fmt.Sprintf("#%d before %v", t.Races[step.Ref-1].Taken, t.Races[step.Ref-1].Others)
	case trace.StepError:
		return t.Errors[step.Ref-1].String() + " " + t.Errors[step.Ref-1].Message
	}
	return t.Site(step.Site).Name
}

func listVariables(t *trace.Trace, variables []trace.Variable) string {
	var parts []string
	for _, variable := range variables {
		text := variable.Name + "=" + variable.Value
		if variable.Outer {
			text = "^" + text
		}
		if variable.Object != 0 {
			object := t.Objects[variable.Object-1]
			text += fmt.Sprintf("@%d{%s%s}", object.Identity, listVariables(t, object.Properties), strings.Repeat(" …", min(1, object.More)))
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

// TestStepsAreWellFormed replays every recorded program as a viewer would.
func TestStepsAreWellFormed(t *testing.T) {
	forEachRecording(t, func(t *testing.T, request Request, _ recording) {
		t.Helper()
		result := mustRun(t, request)
		depth, now := 0, 0.0
		last := map[int32]trace.StepKind{}
		follows := map[trace.StepKind]trace.StepKind{trace.StepDone: trace.StepRun, trace.StepRegister: ""}
		for i, step := range result.Steps {
			switch step.Kind {
			case trace.StepPush, trace.StepCall, trace.StepResume:
				depth++
			case trace.StepPop, trace.StepSuspend:
				depth--
			case trace.StepRegister, trace.StepRun, trace.StepDone:
				if want, ok := follows[step.Kind]; ok && last[step.Ref] != want {
					t.Fatalf("step %d: %s of job %d after %q", i+1, step.Kind, step.Ref, last[step.Ref])
				}
				last[step.Ref] = step.Kind
			}
			if depth < 0 || step.AtMs < now {
				t.Fatalf("step %d: depth %d, at %g ms after %g ms", i+1, depth, step.AtMs, now)
			}
			now = step.AtMs
		}
		if depth != 0 && result.End != trace.EndExit {
			t.Errorf("%d frames are left on the stack", depth)
		}
		for i, output := range result.Output {
			if step := result.Steps[output.Step-1]; step.Kind != trace.StepOutput || int(step.Ref) != i+1 || output.Job == 0 {
				t.Errorf("output %d: %+v has the step %+v", i+1, output, step)
			}
		}
	})
}

func TestRunsAreIdentical(t *testing.T) {
	request := textRequest(t, "main.js", `
		console.log(Math.random(), Date.now(), performance.now(), Object.keys(globalThis), require('crypto').randomUUID());
		require('fs').readFile(__filename, () => console.log(new Date()));
		setTimeout(() => console.log(process.hrtime.bigint()), Math.random() * 10);`)
	first, second := mustRun(t, request), mustRun(t, request)
	if len(first.Output) != 3 || !reflect.DeepEqual(first, second) {
		t.Errorf("got\n%+v\nand\n%+v", first.Output, second.Output)
	}
}

func TestClickWaitsForFrozenPage(t *testing.T) {
	for button, wantMs := range map[string]float64{"#brew-and-stare": 4000, "#brew-with-alarm": 0} {
		request := fileRequest(t, "../examples/frozen-page/index.html")
		request.Inputs = []eventloop.Input{
			{Kind: eventloop.Click, Selector: button, AtMs: new(100.0)},
			{Kind: eventloop.Click, Selector: "#ring", AtMs: new(1100.0)},
		}
		result := mustRun(t, request)
		bell := result.Job(outputWith(t, result, "bell answered").Job)
		if bell.WaitedMs != wantMs {
			t.Errorf("after %s the bell waited %g ms, want %g", button, bell.WaitedMs, wantMs)
		}
		if wantMs > 0 {
			if loop := result.Site(result.Block(bell.HeldBy).Site); loop.String() != "tea-room.js:7:5" {
				t.Errorf("held by %v", loop)
			}
		}
	}
}

func outputWith(t *testing.T, result *trace.Trace, text string) trace.Output {
	t.Helper()
	for _, output := range result.Output {
		if strings.Contains(output.Text, text) {
			return output
		}
	}
	t.Fatalf("%q is not among %+v", text, result.Output)
	return trace.Output{}
}
