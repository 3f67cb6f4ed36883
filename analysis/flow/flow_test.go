package flow_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// A marker is a comment such as `// value: host setTimeout` at the end of a line in testdata.
// It asks about the argument of the `probe(…)` on its line, or else about the first function that starts there.
var marker = regexp.MustCompile(`// (value|number|settles|writes|runs|param|effects|handler): (.*)`)

func TestMarkers(t *testing.T) {
	project := flowtest.NewProject(t, os.DirFS("testdata"))
	program := flow.NewProgram(project, catalog.NewProject([]string{"legacy-zip.pack"}, []string{"bus.subscribe"}))
	// All at once, so that the race detector sees answers being shared.
	var group sync.WaitGroup
	for _, file := range project.Files() {
		for index, line := range strings.Split(file.Text, "\n") {
			if match := marker.FindStringSubmatch(line); match != nil {
				group.Go(func() {
					if got := answer(program, file, index+1, match[1]); got != match[2] {
						t.Errorf("%s:%d: %s is %q, want %q", file.Path, index+1, match[1], got, match[2])
					}
				})
			}
		}
	}
	group.Wait()
}

func answer(p *flow.Program, file *ir.File, line int, question string) string {
	switch question {
	case "value":
		return describeValue(p.ValueOf(probed(file, line)))
	case "number":
		// Where a call is probed, this asks about what its callee returns, in that call.
		n := probed(file, line)
		via := p.CallAt(n)
		if via != nil && via.Func != nil {
			n = slices.Collect(flow.Exits(via.Func))[0].A()
		}
		number, _ := p.Number(n, via)
		return fmt.Sprint(number)
	case "settles":
		return p.SettlementOf(probed(file, line)).When.String()
	case "writes":
		var lines []int
		for _, write := range p.Writes(probed(file, line)) {
			lines = append(lines, write.Line())
		}
		slices.Sort(lines)
		return fmt.Sprint(lines)
	}
	fn := file.Funcs[slices.IndexFunc(file.Funcs, func(fn *ir.Func) bool {
		return fn.Parent != nil && fn.Kind != ir.Initializer && file.Line(fn.Span.Start) == line
	})]
	switch question {
	case "runs":
		return describeRuns(p.Runs(fn))
	case "param":
		return describeRuns(p.ReceivedRuns(fn.Params[len(fn.Params)-1].Var))
	case "handler":
		handler, chain := handlers.Handlers{Program: p}.ReachedFrom(fn)
		return []string{"none", "request", "event", "timer"}[handler.Kind] + strings.Repeat(" >", len(chain))
	}
	var names []string
	for bit, name := range strings.Fields("blocks exits throws schedules writes clock prints emits unknown") {
		if p.Effects(fn).Has(1 << bit) {
			names = append(names, name)
		}
	}
	return fmt.Sprint(names)
}

func probed(file *ir.File, line int) ir.Node {
	loads := file.Globals["probe"].Loads
	return loads[slices.IndexFunc(loads, func(n ir.Node) bool { return n.Line() == line })].User().Arg(0)
}

func describeValue(v flow.Value) string {
	text := strings.Fields("unknown constant primitive function class instance object module host promise parameter external")[v.Kind]
	switch {
	case v.API != nil:
		text += " " + v.API.Name
	case v.Kind == flow.Constant:
		text += " " + v.Node.Source()
	case v.Node.Func() != nil:
		text += " " + v.Node.Func().Name
	case v.Node.Class() != nil:
		text += " " + v.Node.Class().Name
	}
	if v.Nullable {
		text += " or nothing"
	}
	return text
}

func describeRuns(runs []flow.Run) string {
	var moments []string
	for _, run := range runs {
		moments = append(moments, strings.TrimSpace(run.When.String()+" "+run.Event))
	}
	slices.Sort(moments)
	return "[" + strings.Join(slices.Compact(moments), ", ") + "]"
}

func TestChainThroughManyFiles(t *testing.T) {
	const length = 1000
	files := fstest.MapFS{}
	for i := range length {
		text := fmt.Sprintf("import { step as next } from './%d.js'; export const step = (done) => next(done);", i+1)
		files[fmt.Sprintf("%d.js", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	files[fmt.Sprintf("%d.js", length)] = &fstest.MapFile{Data: []byte(`import fs from 'fs';
		export function step(done) { setTimeout(done); return fetch(fs.readFileSync('url')); }`)}
	project := flowtest.NewProject(t, files)
	p := flow.NewProgram(project, nil)
	first := project.File("0.js").Funcs[1]

	if chain := p.Chain(&p.Calls(first)[0], flow.Blocks, nil); len(chain) != length+1 {
		t.Errorf("the chain to the blocking call has %d calls, want %d", len(chain), length+1)
	}
	if !p.ReturnsPromise(first) {
		t.Error("the promise was lost on the way")
	}
	if got := describeRuns(p.ReceivedRuns(first.Params[0].Var)); got != "[timer]" {
		t.Errorf("the callback runs from %s, want a timer", got)
	}
}
