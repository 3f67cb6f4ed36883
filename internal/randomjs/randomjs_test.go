package randomjs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/randomjs"
	"github.com/runswhen/runswhen/internal/syntax"
)

func TestProgramsParseAndDependOnlyOnTheSeed(t *testing.T) {
	options := randomjs.Options{Races: true, Conditions: []string{"flag"}, Callees: []string{"elsewhere"}}
	var all strings.Builder
	for seed := range uint64(100) {
		program := randomjs.Generate(seed, options)
		if program != randomjs.Generate(seed, options) {
			t.Fatalf("seed %d gives two programs", seed)
		}
		if _, err := syntax.Parse(program.Name("main"), program.Text); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, program.Text)
		}
		all.WriteString(program.Text)
	}
	for _, feature := range []string{"if (flag)", "elsewhere(", "yield*", "for await", "setImmediate", "Promise.any"} {
		if !strings.Contains(all.String(), feature) {
			t.Errorf("no program has %q", feature)
		}
	}
}

func TestProgramsWithoutRacesPrintTheSameInEveryRun(t *testing.T) {
	node := need.Node(t)
	var programs []randomjs.Program
	for seed := range uint64(150) {
		programs = append(programs, randomjs.Generate(seed, randomjs.Options{}))
	}
	outputs, err := randomjs.RunInNode(node, t.TempDir(), slices.Concat(programs, programs))
	if err != nil {
		t.Fatal(err)
	}
	for seed, program := range programs {
		if first, second := outputs[seed], outputs[seed+len(programs)]; first != second {
			t.Errorf("seed %d printed\n%s\nand then\n%s\n%s", seed, first, second, program.Text)
		}
	}
}
