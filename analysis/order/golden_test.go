package order_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/need"
)

var update = flag.Bool("update", false, "rewrite the expected part of the files in testdata")

// render writes a prediction with a line for each step, race and unknown.
func render(prediction *order.Prediction) string {
	var out strings.Builder
	for _, step := range prediction.Steps {
		text := string(step.Kind)
		if step.Text != nil {
			text = fmt.Sprintf("%q", *step.Text)
		}
		if step.Kind != order.Prints && prediction.Function == "" && step.Note == "" {
			continue
		}
		fmt.Fprintf(&out, "%d: %s %s", step.Line, step.Phase, text)
		for _, remark := range []struct {
			applies bool
			text    string
		}{{step.Racing, "racing"}, {step.MayRun, "may run"}, {step.Repeats != "", step.Repeats}, {step.Note != "", step.Note}} {
			if remark.applies {
				out.WriteString("; " + remark.text)
			}
		}
		out.WriteString("\n")
	}
	for _, race := range prediction.Races {
		fmt.Fprintf(&out, "race of %d and %d: %s\n", race.Between[0].Line, race.Between[1].Line, race.Reason)
	}
	for _, note := range prediction.Unknowns {
		fmt.Fprintf(&out, "unknown at %d: %s\n", note.Line, note.Message)
	}
	if prediction.Ending != "" {
		out.WriteString(prediction.Ending + "\n")
	}
	fmt.Fprintf(&out, "complete: %t\n", prediction.Complete)
	return out.String()
}

var functionComment = regexp.MustCompile(`(?m)^ *// function: (\S+)`)

// TestPredictions checks each file in testdata against the comment at its end. A line
// `// function: NAME` asks for a call of that function in place of the program.
func TestPredictions(t *testing.T) {
	paths := need.Files(t, "testdata/*.*js")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			loader := folder{}
			file := loader.load(path)
			var got string
			for _, match := range functionComment.FindAllStringSubmatch(file.Text, -1) {
				code, err := order.FindFunction(file, match[1])
				if err != nil {
					t.Fatal(err)
				}
				got += "# " + match[1] + "\n" + render(order.Predict(file, loader, order.Options{Function: code}))
			}
			if got == "" {
				got = render(predictFile(t, path))
			}
			checkEnding(t, path, file.Text, got)
		})
	}
}

// checkEnding compares the comment at the end of a file with got.
func checkEnding(t *testing.T, path, text, got string) {
	t.Helper()
	const opening = "\n/* expected\n"
	source, _, _ := strings.Cut(text, opening)
	switch rewritten := source + opening + got + "*/\n"; {
	case rewritten == text:
	case *update:
		if err := os.WriteFile(path, []byte(rewritten), 0o600); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("got:\n%s", got)
	}
}
