package order

import (
	"slices"
	"sync"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/realm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// The budgets of an Outline, in steps. A step takes up to about 100 ns, and a hover predicts at most
// the program and three functions. A page needs more, because each run builds its document.
const (
	programBudget  = 180_000
	pageBudget     = 350_000
	functionBudget = 70_000
	// requestBudget bounds the work of one request for hints.
	requestBudget = 2_000_000
)

// Outline answers an editor's questions about one version of a file. It predicts the program, and
// then each function that the program does not reach, on first use. It is safe for concurrent use.
type Outline struct {
	file    *ir.File
	loader  ir.Loader
	options Options

	mutex sync.Mutex
	// predictions has that of the whole program under nil.
	predictions map[*ir.Func]*Prediction
}

// NewOutline makes an outline, and predicts nothing yet. The options' Function and Budget are ignored.
func NewOutline(file *ir.File, loader ir.Loader, options Options) *Outline {
	return &Outline{file: file, loader: loader, options: options, predictions: map[*ir.Func]*Prediction{}}
}

// predict gives the prediction of a function, or with nil of the program, and the work that it took.
func (o *Outline) predict(code *ir.Func) (prediction *Prediction, spent int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.predictions[code] == nil {
		options, budget := o.options, functionBudget
		if options.Function = code; code == nil && options.Host == syntax.Browser {
			budget = pageBudget
		} else if code == nil {
			budget = programBudget
		}
		p := &predictor{budget: budget}
		program := newProgram(o.file, o.loader, options)
		if code == nil {
			program.Calls = &realm.Calls{Ways: map[*ir.Func][]realm.Way{}, Lost: map[*ir.Func]bool{}}
		}
		o.predictions[code] = p.predict(program, deepestHandOver)
		spent = budget - p.budget
	}
	return o.predictions[code], spent
}

// steps gives the steps of a prediction that stand in this file, in order.
func (o *Outline) steps(prediction *Prediction) []*Step {
	return slices.DeleteFunc(slices.Clone(prediction.Steps), func(step *Step) bool { return step.File != o.file.Path })
}

func isDeferred(step *Step) bool { return !step.Unplaced && step.Phase != eventloop.Script.String() }

func defers(prediction *Prediction) bool { return slices.ContainsFunc(prediction.Steps, isDeferred) }

// isHinted reports whether a step counts in a function's order: it prints, or begins a task that prints nothing.
func isHinted(step *Step) bool {
	if step.Kind == Prints || step.Unplaced {
		return !step.Unplaced
	}
	silent := !slices.ContainsFunc(step.Task.Steps, func(other *Step) bool { return other.Kind == Prints })
	return silent && (step.Kind == Starts || step.Kind == Resumes)
}

// At gives what runs around the innermost step that holds an offset, or nil. For a place that runs
// several times, that is its first time.
func (o *Outline) At(offset int32) *Neighbours {
	program, _ := o.predict(nil)
	code := o.file.FuncAt(offset)
	if found := o.neighbours(program, offset, code); found != nil {
		return found
	}
	// A callback is best seen from the function that schedules it.
	var candidates []*ir.Func
	for outer := code; outer != nil && len(candidates) < 3; outer = outer.Parent {
		if isWritten(outer) {
			candidates = append(candidates, outer)
		}
	}
	for _, outer := range slices.Backward(candidates) {
		prediction, _ := o.predict(outer)
		if found := o.neighbours(prediction, offset, code); found != nil {
			return found
		}
	}
	return nil
}

func (o *Outline) neighbours(prediction *Prediction, offset int32, code *ir.Func) *Neighbours {
	var step *Step
	for _, each := range o.steps(prediction) {
		isHere := each.Span.Contains(offset) && !each.Unplaced && each.Kind != Yields && o.file.FuncAt(each.Span.Start) == code
		if isHere && (each.Kind != Starts || offset <= code.Body.Start) && (step == nil || each.Span.Len() < step.Span.Len()) {
			step = each
		}
	}
	if step == nil || !defers(prediction) {
		return nil
	}
	found := &Neighbours{Step: step}
	if at := slices.Index(prediction.Steps, step); !step.passed && !prediction.Stopped {
		earlier := slices.Clone(prediction.Steps[:at])
		slices.Reverse(earlier)
		found.Before, found.After = nearest(step, earlier), nearest(step, prediction.Steps[at+1:])
	}
	for _, race := range prediction.Races {
		if queuedAt := step.Task.QueuedAt; queuedAt != nil && slices.Contains(race.Between[:], *queuedAt) {
			found.Races = append(found.Races, race)
		}
	}
	return found
}

// nearest gives the first of some steps that is numbered, if it is certain. A callback's neighbours lie outside it.
func nearest(step *Step, steps []*Step) *Step {
	for _, other := range steps {
		if isHinted(other) && (step.Kind == Prints || step.Kind == Blocks || other.Task != step.Task) {
			if other.Certain {
				return other
			}
			break
		}
	}
	return nil
}
