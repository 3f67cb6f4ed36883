package order

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Detail asks for the order within functions, beside that of the program's output.
type Detail struct {
	// Unreached asks for each function that the top level does not reach.
	Unreached bool
	// Within asks for one function, in place of what the program says of its lines.
	Within *ir.Func
}

// Hints gives the hints in a span, in the order of the text. They stand on the lines that print and that the top level
// reaches, with the numbers of that output. A function's own hints count within one call of it, and mark its awaits too.
func (o *Outline) Hints(span syntax.Span, detail Detail) []Hint {
	hints := o.outputHints()
	if detail.Unreached {
		hints = append(hints, o.unreachedHints(span, hints)...)
	}
	if code := detail.Within; code != nil {
		hints = slices.DeleteFunc(hints, func(hint Hint) bool { return code.Span.Covers(hint.Span) })
		hints = append(hints, o.FunctionHints(code)...)
	}
	hints = slices.DeleteFunc(hints, func(hint Hint) bool { return !touches(hint.Span, span) })
	slices.SortStableFunc(hints, func(a, b Hint) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return hints
}

func touches(a, b syntax.Span) bool { return a.Start <= b.End && b.Start <= a.End }

// outputHints gives none where all the file's output is sync, since it then comes as it reads.
func (o *Outline) outputHints() []Hint {
	program, _ := o.predict(nil)
	isOutput := func(step *Step) bool { return step.Kind == Prints && !step.Unplaced }
	isDeferredHere := func(step *Step) bool { return isDeferred(step) && step.File == o.file.Path && hasText(step.Place) }
	if !slices.ContainsFunc(program.Output, isDeferredHere) {
		return nil
	}
	return slices.DeleteFunc(o.hintsOf(program, isOutput), func(hint Hint) bool { return !hasText(hint.Place) })
}

// hasText is false of the error of an import that fails, which stands at the start of the file for want of a place.
func hasText(place Place) bool { return place.Span.Len() > 0 }

// FunctionHints gives the order within one call of a function. There is none where it defers nothing.
func (o *Outline) FunctionHints(code *ir.Func) []Hint {
	prediction, _ := o.predict(code)
	if !defers(prediction) {
		return nil
	}
	hints := slices.DeleteFunc(o.hintsOf(prediction, isHinted), func(hint Hint) bool { return !code.Span.Covers(hint.Span) })
	for i := range hints {
		hints[i].Tooltip = strings.TrimSpace(fmt.Sprintf("Counted within one call of %s. %s", prediction.Function, hints[i].Tooltip))
	}
	return hints
}

// unreachedHints gives those of the functions in a span that have none of the program's.
func (o *Outline) unreachedHints(span syntax.Span, ofProgram []Hint) (hints []Hint) {
	program, spent := o.predict(nil)
	covered := o.covered(program)
	for _, hint := range ofProgram {
		covered[o.file.FuncAt(hint.Span.Start)] = true
	}
	for _, code := range o.file.Funcs {
		if !isWritten(code) || !touches(code.Span, span) || covered[code] || spent > requestBudget {
			continue
		}
		prediction, work := o.predict(code)
		spent += work
		// A number that stands alone orders nothing.
		if own := o.FunctionHints(code); len(own) > 1 {
			hints = append(hints, slices.DeleteFunc(own, func(hint Hint) bool { return covered[o.file.FuncAt(hint.Span.Start)] })...)
		}
		for inner := range o.covered(prediction) {
			covered[inner] = covered[inner] || inner.Within(code)
		}
	}
	return hints
}

// covered gives the functions in which a prediction with something deferred has a step.
func (o *Outline) covered(prediction *Prediction) map[*ir.Func]bool {
	functions := map[*ir.Func]bool{}
	if !defers(prediction) {
		return functions
	}
	seen := map[int32]bool{}
	for _, step := range o.steps(prediction) {
		if !step.Unplaced && !seen[step.Span.Start] {
			seen[step.Span.Start] = true
			if code := o.file.FuncAt(step.Span.Start); code != nil {
				functions[code] = true
			}
		}
	}
	return functions
}

// hintsOf numbers the steps of a prediction that count. A place that runs several times gets one hint.
func (o *Outline) hintsOf(prediction *Prediction, counts func(*Step) bool) []Hint {
	var places []Place
	steps, numbers := map[Place][]*Step{}, map[Place][]string{}
	number, sharing := 0, false
	for _, step := range prediction.Steps {
		if !counts(step) {
			continue
		}
		if !sharing || !step.Racing {
			number++
		}
		if sharing = step.Racing; steps[step.Place] == nil && step.File == o.file.Path {
			places = append(places, step.Place)
		}
		steps[step.Place] = append(steps[step.Place], step)
		numbers[step.Place] = slices.Compact(append(numbers[step.Place], strconv.Itoa(number)))
	}
	hints := make([]Hint, len(places))
	for i, place := range places {
		first := steps[place][0]
		hints[i] = Hint{Place: place, Kind: first.Kind, Label: label(numbers[place], steps[place]), Tooltip: first.Note}
	}
	return hints
}

func label(numbers []string, steps []*Step) string {
	const mostNumbers = 3
	text := strings.Join(numbers[:min(len(numbers), mostNumbers)], ", ")
	if len(numbers) > mostNumbers {
		text += ", …"
	}
	var phases, remarks []string
	for _, step := range steps {
		phases = union(phases, strings.Split(step.Phase, phaseSeparator)...)
		if step.Racing {
			remarks = union(remarks, "either order")
		}
		if step.Repeats != "" {
			remarks = union(remarks, step.Repeats)
		}
	}
	if steps[0].MayRun && !slices.Contains(remarks, mayRepeat) {
		remarks = append(remarks, "may run")
	}
	return strings.Join(append([]string{text + " " + strings.Join(phases, phaseSeparator)}, remarks...), " · ")
}
