package order_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/randomjs"
)

// phasesOf gives the phases that a label's moment allows, or "" where it fixes none. A listener runs in that of whatever emits.
func phasesOf(moment catalog.When) []string {
	switch phase, queued := moment.Phase(); {
	case moment == catalog.Idle:
		return []string{phase.String(), "timer"} // its timeout may come first
	case moment == catalog.Now, queued && moment != catalog.Task && moment != catalog.Request:
		return []string{phase.String()}
	}
	return []string{""}
}

// disagreement says how a label contradicts a step. It is false where the label fixes nothing.
func disagreement(label *timing.Label, prediction *order.Prediction, at int) (why string, compared bool) {
	step := prediction.Steps[at]
	if label.Answer == "never runs" {
		return "it runs", true
	}
	var phases []string
	for _, moment := range label.Moments {
		phases = append(phases, phasesOf(moment)...)
	}
	if len(phases) == 0 || slices.Contains(phases, "") {
		return "", false
	}
	for phase := range strings.SplitSeq(step.Phase, " or ") {
		if !slices.Contains(phases, phase) {
			return "its phase is " + phase, true
		}
	}
	beatsTimers := strings.Contains(label.Reason, "before any timer") && !strings.Contains(label.Reason, "unless")
	if step.Kind == order.Resumes && beatsTimers {
		for _, earlier := range slices.Backward(prediction.Steps[:at]) {
			if earlier.Kind == order.Yields && earlier.Place == step.Place {
				break
			}
			if earlier.Kind == order.Starts && earlier.Phase == "timer" && earlier.Certain && step.Certain {
				return "a timer comes first", true
			}
		}
	}
	return "", true
}

func compareWithLabels(t *testing.T, file *ir.File, loader ir.Loader) (compared int) {
	options := optionsOf(file)
	options.Budget = 500_000
	prediction, program := order.Predict(file, loader, options), flow.NewProgram(loader, nil)
	for at, step := range prediction.Steps {
		if step.File != file.Path || step.Unplaced || step.Kind == order.Yields || step.Kind == order.Blocks {
			continue
		}
		offset := step.Span.Start
		if step.Kind == order.Prints {
			if !strings.HasPrefix(file.Source(step.Span), "console.") {
				continue
			}
			offset += int32(len("console."))
		}
		label := timing.At(program, file, offset, options.Host, nil)
		if label == nil || step.Kind != order.Prints && (label.Node.Op() == ir.Closure) != (step.Kind == order.Starts) {
			continue
		}
		why, fixed := disagreement(label, prediction, at)
		if fixed {
			compared++
		}
		if why != "" {
			t.Errorf("%s: the label is %q, but %s", step.Position, label.Text(), why)
		}
	}
	return compared
}

func TestLabelsAndPredictionsAgree(t *testing.T) {
	t.Parallel()
	loader, compared := folder{}, 0
	for _, path := range recordedCases(t, orderCases) {
		compared += compareWithLabels(t, loader.load(path), loader)
	}
	for seed := range uint64(*programs) {
		program := randomjs.Generate(*firstSeed+seed, randomjs.Options{Races: seed%2 == 0})
		compared += compareWithLabels(t, lower(t, program.Name(fmt.Sprint("seed", *firstSeed+seed)), program.Text), loader)
	}
	if t.Logf("%d labels were compared", compared); compared < 500 {
		t.Error("too few labels fix a phase")
	}
}
