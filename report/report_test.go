package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/trace"
)

const awkward = "<a> & {0} [x](1) 100%\n::error::\x1b[2J\u202e"

func awkwardResult() *lint.Result {
	return &lint.Result{Files: 1, Findings: []lint.Finding{{
		Position: syntax.Position{File: "a:b.js", Line: 9, Column: 3}, EndLine: 10, EndColumn: 2,
		Rule: "busy-wait", Severity: rules.Error, Message: awkward,
		Excerpt: lint.Excerpt{Before: "\t" + strings.Repeat("é", 100), Marked: "茶\x07", After: strings.Repeat("x", 100)},
	}}}
}

func written(t *testing.T, write func(*bytes.Buffer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysTextInEveryFormat(t *testing.T) {
	result := awkwardResult()
	for want, write := range map[string]func(*bytes.Buffer) error{
		`100%\n::error::\x1b[2J\u202e`: func(w *bytes.Buffer) error { return LintText(w, result, Style{}, false) },
		"::error file=a%3Ab.js,line=9,endLine=10,title=runswhen busy-wait::<a> & {0} [x](1) 100%25%0A::": func(w *bytes.Buffer) error {
			return GitHub(w, result)
		},
		`{{0}} \\[x\\](1)`: func(w *bytes.Buffer) error { return SARIF(w, result, "1") },
		`"uri":"./a:b.js"`: func(w *bytes.Buffer) error { return SARIF(w, result, "1") },
	} {
		if got := written(t, write); !strings.Contains(got, want) {
			t.Errorf("expected %s in:\n%s", want, got)
		}
	}
	var report junitReport
	if err := xml.Unmarshal([]byte(written(t, func(w *bytes.Buffer) error { return JUnit(w, result) })), &report); err != nil {
		t.Fatal(err)
	}
	if message := report.Suite.Cases[0].Failure.Message; !strings.HasPrefix(message, "<a> & {0}") {
		t.Errorf("JUnit has %q", message)
	}
}

func TestSARIFDescribesEachRuleInFull(t *testing.T) {
	got := written(t, func(w *bytes.Buffer) error { return SARIF(w, awkwardResult(), "1") })
	if count := strings.Count(got, `"fullDescription":{"text":"`); count != len(lint.Rules()) {
		t.Errorf("%d of %d rules have a full description", count, len(lint.Rules()))
	}
	if want := `"fullDescription":{"text":"An ignore comment has no effect."}`; !strings.Contains(got, want) {
		t.Errorf("expected %s in:\n%s", want, got)
	}
}

func TestLongExcerptIsClippedAroundItsMark(t *testing.T) {
	want := "  9 | …" + strings.Repeat("é", 20) + `茶\a` + strings.Repeat("x", 40) + "…\n    | " + strings.Repeat(" ", 21) + "^^^^\n"
	if got := written(t, func(w *bytes.Buffer) error { return LintText(w, awkwardResult(), Style{}, false) }); !strings.Contains(got, want) {
		t.Errorf("expected:\n%s\nin:\n%s", want, got)
	}
}

func TestTerminalStyle(t *testing.T) {
	result := awkwardResult()
	result.Findings[0].Message = strings.Repeat("word ", 10)
	got := written(t, func(w *bytes.Buffer) error { return LintText(w, result, Style{Color: true, Width: 40}, false) })
	for _, want := range []string{"\x1b[1;31merror", "\n  word word word word word word word\n  word word word\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("expected %q in %q", want, got)
		}
	}
}

// cutShort is a script that sets a timer, in which a limit stops it.
var cutShort = &trace.Trace{
	EndMs: 5,
	Sites: []trace.Site{{Position: syntax.Position{File: "a.js", Line: 1}, Name: "setTimeout"}},
	Jobs:  []trace.Job{{Phase: eventloop.Script, Label: "script", State: trace.JobRan}, {Phase: eventloop.Timer, Label: "setTimeout", State: trace.JobRan}},
	Steps: []trace.Step{
		{Kind: trace.StepRun, Ref: 1}, {Kind: trace.StepCall, Site: 1}, {Kind: trace.StepRegister, Ref: 2}, {Kind: trace.StepPop},
		{Kind: trace.StepDone, Ref: 1}, {Kind: trace.StepQueue, Ref: 2, AtMs: 5}, {Kind: trace.StepRun, Ref: 2, AtMs: 5},
	},
}

func TestPerfettoHasClosedSlicesAndArrows(t *testing.T) {
	var file struct{ TraceEvents []perfettoEvent }
	if err := json.Unmarshal([]byte(written(t, func(w *bytes.Buffer) error { return Perfetto(w, cutShort, Subject{}) })), &file); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, event := range file.TraceEvents[2:] {
		got = append(got, fmt.Sprint(event.Type, event.Micros, "#", event.ID))
	}
	if want := "B1#0 B2#0 s3#2 E4#0 E5#0 B5001#0 f5001#2 E5002#0"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestInlineResultsAreBounded(t *testing.T) {
	printed := &trace.Trace{}
	for i := range 1000 {
		printed.Output = append(printed.Output, trace.Output{Position: syntax.Position{File: "a.js", Line: 2}, Text: fmt.Sprint("line\n", i)})
	}
	results := InlineResults(printed, func(output *trace.Output) syntax.Position { return output.Position })["a.js"]
	if want := "#1 line 0 · 0 ms  #2 line 1 · 0 ms  #3 line 2 · 0 ms  and 997 more"; len(results) != 1 || results[0].Label != want {
		t.Errorf("got %+v", results)
	}
}
