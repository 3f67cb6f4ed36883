// Package order predicts the order in which a program runs, from its text alone.
//
// It runs the program in an abstract interpreter once for each way in which a race or an unknown
// condition can go, and merges the runs. What every run does, in the same order, is certain.
package order

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/analysis/order/realm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Options say what to predict. The zero value is a CommonJS script in Node.
type Options struct {
	Host syntax.Host
	// HostGuessed says that only the file's own text points to Host, so a crash that the other host would not have is not certain.
	HostGuessed bool
	// Bundled says that a build changes the code before it runs, and may supply what the host lacks.
	Bundled bool
	// Module says that the file is an ES module even if it has no module syntax.
	Module bool
	// Page is the page that loads the file, if that is a script.
	Page   *ir.File
	Inputs []eventloop.Input
	// Function, if set, asks for one call of it, with unknown arguments, in place of the whole program.
	Function *ir.Func
	// Budget is the work allowed, in steps of the interpreter. It is DefaultBudget if 0.
	Budget int
}

// DefaultBudget suits a prediction that somebody has asked for. Spending all of it takes under a second.
const DefaultBudget = 6_000_000

const (
	// runCost is what starting a run takes, in steps.
	runCost = 300
	// loopsPerBudget is how many of the longest loops that are still followed lap by lap fit in a budget.
	loopsPerBudget = 25
	// deepestHandOver is how many levels of functions in unknown hands are looked into.
	deepestHandOver = 2
)

// Predict predicts a run of a file. The loader may be nil, and then no import is followed.
func Predict(file *ir.File, loader ir.Loader, options Options) *Prediction {
	p := &predictor{budget: cmp.Or(options.Budget, DefaultBudget)}
	return p.predict(newProgram(file, loader, options), 0)
}

func newProgram(file *ir.File, loader ir.Loader, options Options) realm.Program {
	program := realm.Program{
		File: file, Loader: loader, Host: cmp.Or(options.Host, syntax.Node), HostGuessed: options.HostGuessed, Module: options.Module,
		Bundled: options.Bundled,
		Page:    options.Page, Inputs: options.Inputs, Function: options.Function, Analyses: &interp.Analyses{},
	}
	if program.Function != nil {
		program.Inputs = nil
	}
	return program
}

// predictor spends one budget.
type predictor struct {
	budget int
}

// run is one record, with the choices that led to it.
type run struct {
	*realm.Record
	// departures are its choices, up to the last that is not the usual one.
	departures []int
}

func (p *predictor) predict(program realm.Program, depth int) *Prediction {
	runs, coverage := p.search(&program)
	prediction := &Prediction{Host: program.Host, Complete: coverage.Exhaustive, Stopped: !coverage.Exhaustive}
	if program.Function != nil {
		_, name := nameOf(program.Function)
		line := program.Function.File.Line(program.Function.Span.Start)
		prediction.Function = cmp.Or(name, fmt.Sprintf("the function on line %d", line))
	}
	prediction.keepCalls(&program, runs)
	entries := merge(runs, coverage)
	prediction.addSteps(entries, program.File)
	prediction.addRaces(runs, program.Function != nil)
	prediction.addNotes(runs, program.File)
	prediction.tidyUnknowns()
	if !coverage.Exhaustive {
		prediction.noteStop(runs, coverage, program.File)
	}
	listed := map[*ir.Func]bool{}
	for _, each := range entries {
		if each.Kind == realm.HandsOver && !listed[each.Code] {
			listed[each.Code] = true
			prediction.addHandedOver(each.Event, p.lookInto(program, each.Code, depth))
		}
	}
	prediction.number()
	return prediction
}

// search runs a program along every path, as far as the budget goes. It gives at least one run.
func (p *predictor) search(program *realm.Program) ([]run, eventloop.Coverage) {
	var runs []run
	program.LongLoop = p.budget / loopsPerBudget
	coverage := eventloop.Search(p.budget, func(path *eventloop.Path) bool {
		record := program.Run(path, max(p.budget, runCost))
		p.budget -= record.Steps + runCost
		if !record.Excluded || len(runs) == 0 {
			runs = append(runs, run{record, path.Choices[:min(path.Given(), len(path.Choices))]})
		}
		return p.budget > record.Steps+runCost
	})
	return runs, coverage
}

// lookInto predicts one call of a function that unknown code has, or gives nil where that is not worth the budget.
func (p *predictor) lookInto(program realm.Program, code *ir.Func, depth int) *Prediction {
	const share = 8
	if depth >= deepestHandOver || p.budget < share*runCost || code == program.Function {
		return nil
	}
	inner := &predictor{budget: p.budget / share}
	p.budget -= inner.budget
	program.Function, program.Inputs, program.Calls = code, nil, nil
	prediction := inner.predict(program, depth+1)
	p.budget += inner.budget
	return prediction
}

// FindFunction gives the function of a file that has a name, such as "load" or "Store.load", or that starts on a line.
func FindFunction(file *ir.File, name string) (*ir.Func, error) {
	var found []*ir.Func
	var names, lines []string
	for _, code := range file.Funcs {
		if !isWritten(code) {
			continue
		}
		line := strconv.Itoa(file.Line(code.Span.Start))
		owner, own := nameOf(code)
		if own != "" {
			names = union(names, own)
		}
		if own == name || line == name && found == nil || owner+"."+own == name {
			found, lines = append(found, code), append(lines, line)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s has several functions named %q, on lines %s; give the line instead",
			file.Path, name, strings.Join(lines, ", "))
	case len(names) == 0:
		return nil, fmt.Errorf("%s has no function named %q; give the line on which one starts", file.Path, name)
	}
	return nil, fmt.Errorf("%s has no function named %q (the line on which one starts works too); %s",
		file.Path, name, suggest.Instead(name, names))
}

// nameOf gives the name of a function, and of the class or object that it is a method of.
func nameOf(code *ir.Func) (owner, name string) {
	if code.Class != nil {
		return code.Class.Name, code.Name
	}
	if set := code.Site.User(); set.Op() == ir.Set && set.B() == code.Site {
		return strings.TrimSuffix(set.A().Source(), ".prototype"), cmp.Or(set.Name(), code.Name)
	}
	return "", code.Name
}

// isWritten reports whether a function stands in the source as one.
func isWritten(code *ir.Func) bool { return code.Kind != ir.TopLevel && code.Kind != ir.Initializer }
