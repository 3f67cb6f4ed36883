package record

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

const tries = 4

var (
	wantMark      = regexp.MustCompile(`// want \S+`)
	needsPackages = regexp.MustCompile(`\b(tsx|vitest|jest|express|bcryptjs)\b`)
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project writes files into a new folder, and gives the options that run a command there.
func project(t *testing.T, files map[string]string, command ...string) Options {
	t.Helper()
	need.Node(t)
	parent := t.TempDir()
	options := Options{Dir: filepath.Join(parent, "project"), Command: command, Env: os.Environ(), Stdout: io.Discard, Stderr: io.Discard}
	succeed(t, os.Mkdir(options.Dir, 0o700))
	all := strings.Join(command, " ")
	for name, text := range files {
		path := filepath.Join(options.Dir, name)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o700))
		succeed(t, os.WriteFile(path, []byte(text), 0o600))
		all += " " + text
	}
	if needsPackages.MatchString(all) {
		installed := need.Packages(t)
		succeed(t, os.Symlink(filepath.Join(installed, "node_modules"), filepath.Join(parent, "node_modules")))
		if needsPackages.MatchString(command[0]) {
			options.Command[0] = filepath.Join(installed, "node_modules", ".bin", command[0])
		}
	}
	return options
}

// TestCases runs each program in testdata/RULE.txtar on real Node. It must give that rule's findings on just the marked lines.
func TestCases(t *testing.T) {
	archives := need.Files(t, "testdata/*.txtar")
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		succeed(t, err)
		cases := map[string]map[string]string{}
		for _, file := range archive.Files {
			name, rest, _ := strings.Cut(file.Name, "/")
			if cases[name] == nil {
				cases[name] = map[string]string{}
			}
			cases[name][rest] = string(file.Data)
		}
		rule := strings.TrimSuffix(filepath.Base(path), ".txtar")
		for name, files := range cases {
			t.Run(rule+"/"+name, func(t *testing.T) {
				t.Parallel()
				runCase(t, rule, files)
			})
		}
	}
}

func runCase(t *testing.T, rule string, files map[string]string) {
	var want []string
	arguments := files["command"]
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if wantMark.MatchString(line) {
				want = append(want, fmt.Sprintf("%s:%d", name, i+1))
			}
		}
		if strings.HasPrefix(name, "main.") && files["command"] == "" {
			arguments = "node " + name
		}
	}
	flags := flag.NewFlagSet("record", flag.ContinueOnError)
	explore, runs, timeout := flags.Bool("explore", false, ""), flags.Int("runs", 0, ""), flags.Duration("timeout", 0, "")
	succeed(t, flags.Parse(strings.Fields(arguments)))
	options := project(t, files, flags.Args()...)
	options.Timeout = *timeout

	recorder := Record
	if *explore {
		recorder = func(ctx context.Context, options Options) (*trace.Trace, error) {
			return Explore(ctx, options, Search{Runs: *runs})
		}
	}
	result, err := recorder(t.Context(), options)
	// On a busy machine the time can run out before the program shows its fault, and a program with a race can lose it
	// with nothing held back. So these get more tries. A wrong finding gets none.
	for try := 1; try < tries && (*explore || options.Timeout > 0); try++ {
		_, isUndisturbed := errors.AsType[*UndisturbedError](err)
		isMissed := err == nil && want != nil && !slices.ContainsFunc(result.Findings, func(f trace.Finding) bool { return f.Rule == rule })
		if !isMissed && !isUndisturbed && !errors.Is(err, ErrNoNode) {
			break
		}
		t.Logf("try %d gave no finding (error: %v)", try, err)
		options.Timeout = min(3*options.Timeout, time.Minute)
		result, err = recorder(t.Context(), options)
	}
	succeed(t, err)
	checkOpens(t, result)

	var got []string
	for _, finding := range result.Findings {
		// A listening server is only a hint, and how long other code takes is the machine's doing.
		isHint := finding.Severity == trace.SeverityHint && rule != trace.RuleInSeries
		if isHint || finding.Rule == trace.RuleStall && rule != trace.RuleStall || finding.Rule != rule && want == nil {
			continue
		}
		place := fmt.Sprintf("%s:%d", finding.File, finding.Line)
		// A race has two sides.
		for _, related := range finding.Related {
			if other := fmt.Sprintf("%s:%d", related.File, related.Line); rule == trace.RuleRace && slices.Contains(want, other) {
				place = other
			}
		}
		got = append(got, place)
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings at %v, want %v: %+v %+v", got, want, result.Findings, result.Notes)
	}
}

// checkOpens checks that a recording can be saved, read again and told step by step, with its stack empty between jobs.
func checkOpens(t *testing.T, result *trace.Trace) {
	t.Helper()
	var saved bytes.Buffer
	succeed(t, json.NewEncoder(&saved).Encode(result))
	read, _, err := trace.Read(saved.Bytes())
	succeed(t, err)
	story.Run(read)
	depth := 0
	for i, step := range read.Steps {
		depth += count(step.Kind == trace.StepPush || step.Kind == trace.StepResume) - count(step.Kind == trace.StepPop)
		if depth < 0 || depth > 0 && step.Kind == trace.StepDone {
			t.Fatalf("the stack has %d frames at step %d", depth, i+1)
		}
	}
}
