package timing

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Test is a test or a suite that a file declares.
type Test struct {
	Span syntax.Span // the whole call
	// Titles are those of the suites around it, and then its own. One that only a run can tell is empty.
	Titles  []string
	IsSuite bool
}

// Tests lists a file's tests and suites, each before those inside it.
func Tests(program *flow.Program, file *ir.File) (tests []Test) {
	titles := map[*ir.Func][]string{}
	for _, fn := range file.Funcs {
		titles[fn] = titles[fn.Parent]
		call := flow.EnclosingCall(fn)
		if !call.Valid() || call.Arg(0) == fn.Site || call.A() == fn.Site {
			continue
		}
		isTest, isSuite := declares(program, call)
		if !isTest && !isSuite {
			continue
		}
		title, _ := program.ValueOf(call.Arg(0)).Text()
		if call.A().Op() == ir.Call {
			title = "" // `it.each(rows)('adds %d', …)` fills its title in
		}
		titles[fn] = append(slices.Clone(titles[fn]), title)
		tests = append(tests, Test{Span: call.Span(), Titles: titles[fn], IsSuite: isSuite})
	}
	return tests
}

func declares(program *flow.Program, call ir.Node) (isTest, isSuite bool) {
	callee := flow.ChainStart(call).A()
	for ; callee.Op() == ir.Get; callee = callee.A() {
		name := callee.Name()
		if isSuite = isSuite || catalog.SuiteDeclarers[name]; !catalog.SuiteDeclarers[name] && !catalog.TestDeclarers[name] && !catalog.TestModifiers[name] {
			return false, false
		}
	}
	// A script with its own `function test(name, body)` needs no runner.
	if v := callee.Var(); v == nil || v.Kind == ir.Parameter || program.ValueOf(callee).Func() != nil {
		return false, false
	}
	name := callee.Var().Name
	if !catalog.TestDeclarers[name] && !catalog.SuiteDeclarers[name] {
		return false, false
	}
	isSuite = isSuite || catalog.SuiteDeclarers[name]
	return !isSuite, isSuite
}
