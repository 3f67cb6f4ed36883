package order_test

import (
	_ "embed"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/randomjs"
)

var (
	programs  = flag.Int("programs", 40, "how many random programs to try")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
)

func needNode(t *testing.T) string {
	t.Helper()
	node := need.Node(t)
	return node
}

func runInNode(t *testing.T, batch []randomjs.Program) [][]string {
	t.Helper()
	outputs, err := randomjs.RunInNode(needNode(t), t.TempDir(), batch)
	if err != nil {
		t.Fatal(err)
	}
	printed := make([][]string, len(outputs))
	for i, output := range outputs {
		printed[i] = strings.Split(output, "\n")
		printed[i] = printed[i][:len(printed[i])-1]
	}
	return printed
}

func predictProgram(t *testing.T, program randomjs.Program, budget int) *order.Prediction {
	t.Helper()
	return order.Predict(lower(t, program.Name("program"), program.Text), nil, order.Options{Budget: budget})
}

func TestRandomProgramsArePredictedWhole(t *testing.T) {
	t.Parallel()
	batch := make([]randomjs.Program, *programs)
	for i := range batch {
		batch[i] = randomjs.Generate(*firstSeed+uint64(i), randomjs.Options{})
	}
	missed := 0
	for i, printed := range runInNode(t, batch) {
		prediction := predictProgram(t, batch[i], 0)
		if why := contradiction(prediction, printed); why != "" {
			t.Errorf("seed %d: %s\n%s\n%s", *firstSeed+uint64(i), why, batch[i].Text, render(prediction))
		} else if why := shortfall(prediction, false); why != "" {
			missed++
			t.Logf("seed %d: %s: %v %v", *firstSeed+uint64(i), why, prediction.Races, prediction.Unknowns)
		}
	}
	if t.Logf("%d of %d missed", missed, len(batch)); missed*50 > len(batch) {
		t.Error("more than 2% were missed")
	}
}

// world defines, for a real run, the names that the predictor cannot see.
//
//go:embed testdata/world/world.js
var world string

// state is what the conditions and callees share with each other, and with the world.
const state = "let count = 0, flag = false; const box = { n: 0 }, list = [];\n"

var (
	conditions = []string{
		"Math.random() < 0.5", "coin()", "count++ % 2", "count > 1", "(flag = !flag)", "flag", "box.n++ % 2",
		"list.push(1) % 2", "list.length > 1", "(coin() ? count++ : flag)", "(coin() && list.pop())",
		"(flag = coin() || flag)", "[1, 2, 3].some((n) => n > howMany() + count)",
	}
	callees = []string{
		"sometime",
		"((f) => { change(box); f(); })",
		"((f) => { sometime(() => count++); f(); })",
		"((f) => { sometime({ list }); f(); })",
		"((f) => promised().then(f))",
		"(async (f) => { await maybePromised(); f(); })",
		"(async (f) => { try { await risky(); } catch { flag = true; } f(); })",
		"((f) => Promise.resolve(1).then(maybePromised).then(f))",
		"((f) => new Promise((resolve) => sometime(resolve)).then(f))",
		"((f) => { const timer = setTimeout(f, 1); sometime(() => clearTimeout(timer)); })",
		"((f) => { for (let n = howMany(); n > 0; n--) f(); })",
		"((f) => { for (let n = howMany(); n > 0; n--) { count++; if (coin()) break; box.n = n; } f(); })",
		"((f) => (coin() ? f : () => list.push(2))())",
		"((f) => setTimeout(f, howMany()))",
	}
)

// uncertainProgram is by turns about state, and about scheduling. The second kind uses only a few
// of the conditions and callees, so that much of it stays predictable.
func uncertainProgram(seed uint64) randomjs.Program {
	if seed%2 == 1 {
		return randomjs.Stateful(seed)
	}
	seed /= 2
	some := func(all []string, stride uint64) []string {
		size := uint64(len(all))
		return []string{all[seed%size], all[seed/stride%size], all[seed/stride/stride%size]}
	}
	options := randomjs.Options{Races: seed%3 == 0, Conditions: some(conditions, 5), Callees: some(callees, 11)}
	var program randomjs.Program
	isUsed := func(callee string) bool { return strings.Contains(program.Text, callee) }
	for attempt := seed << 8; !slices.ContainsFunc(options.Callees, isUsed); attempt++ {
		program = randomjs.Generate(attempt, options)
	}
	program.Text = state + program.Text
	return program
}

func inWorld(program randomjs.Program, seed uint64) randomjs.Program {
	program.Text = fmt.Sprintf("{ let seed = %d;\n%s}\n%s", seed, world, program.Text)
	return program
}

// TestNoCertainClaimIsContradicted runs programs with unknown inputs, unknown callees and races in
// real Node, each in several worlds.
func TestNoCertainClaimIsContradicted(t *testing.T) {
	t.Parallel()
	const worlds, budget = 4, 1_000_000
	var batch []randomjs.Program
	for i := range uint64(*programs * worlds) {
		batch = append(batch, inWorld(uncertainProgram(*firstSeed+i/worlds), *firstSeed*worlds+i))
	}
	printed := runInNode(t, batch)
	certain, all := 0, 0
	for i := range *programs {
		seed := *firstSeed + uint64(i)
		prediction := predictProgram(t, uncertainProgram(seed), budget)
		contradicts := func(lines []string) bool { return contradiction(prediction, lines) != "" }
		for at := i * worlds; at < (i+1)*worlds; at++ {
			certain, all = certain+len(lines(prediction, true)), all+len(printed[at])
			// A machine that stalls breaks the timing model, but not twice at the same place.
			if contradicts(printed[at]) && slices.ContainsFunc(runInNode(t, slices.Repeat(batch[at:at+1], 5)), contradicts) {
				t.Errorf("seed %d: %s\n%s\n%s\nprinted: %q", seed, contradiction(prediction, printed[at]),
					uncertainProgram(seed).Text, render(prediction), printed[at])
				break
			}
		}
	}
	if t.Logf("%d of %d printed lines were certain", certain, all); certain*10 < all {
		t.Error("so little is certain that the test shows nothing")
	}
}
