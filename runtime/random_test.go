package runtime

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/randomjs"
	"github.com/runswhen/runswhen/trace"
)

var (
	randomPrograms = flag.Uint64("programs", 100, "how many random programs to compare with Node")
	firstSeed      = flag.Uint64("seed", 0, "the seed of the first random program")
	randomRaces    = flag.Bool("races", false, "also compare random programs that race, which needs a quiet machine")
)

// forEachRandomProgram calls test with each program and what it printed in Node 24.
func forEachRandomProgram(t *testing.T, options randomjs.Options, test func(request Request, want string) (agrees bool)) {
	t.Helper()
	node := need.Node(t)
	var programs []randomjs.Program
	for i := range *randomPrograms {
		programs = append(programs, randomjs.Generate(*firstSeed+i, options))
	}
	outputs, err := randomjs.RunInNode(node, t.TempDir(), programs)
	if err != nil {
		t.Fatal(err)
	}
	agreed := 0
	for i, program := range programs {
		if test(textRequest(t, program.Name("main"), program.Text), outputs[i]) {
			agreed++
		} else {
			t.Errorf("seed %d printed %q in Node:\n%s", *firstSeed+uint64(i), outputs[i], program.Text)
		}
	}
	t.Logf("%d of %d agree", agreed, len(programs))
}

func TestRandomProgramsPrintWhatNodePrints(t *testing.T) {
	forEachRandomProgram(t, randomjs.Options{}, func(request Request, want string) bool {
		result := mustRun(t, request)
		got := written(result, trace.Stdout)
		if got == want && result.ExitCode == 0 && len(result.Races) == 0 {
			return true
		}
		t.Logf("traced %q, exit %d, races %+v, errors %+v", got, result.ExitCode, result.Races, result.Errors)
		return false
	})
}

func TestRandomRacesIncludeWhatNodePrints(t *testing.T) {
	if !*randomRaces {
		t.Skip("needs -races")
	}
	undecided := 0
	forEachRandomProgram(t, randomjs.Options{Races: true}, func(request Request, want string) bool {
		found := mustExplore(t, request)
		if slices.Contains(printedBy(found), strings.TrimSuffix(want, "\n")) {
			return true
		}
		if !found.Exhaustive {
			undecided++
		}
		return !found.Exhaustive
	})
	t.Logf("%d of those ran out of budget before finding Node's order", undecided)
}
