package order_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
)

func TestMain(m *testing.M) {
	runtime.ServeChild()
	os.Exit(m.Run())
}

// programsOfTheRepository lists every file that runs by itself. The lint cases are parts of projects.
func programsOfTheRepository(t *testing.T) (paths []string) {
	t.Helper()
	for _, root := range []string{"../../examples", "../../testdata", "../../runtime/testdata", "testdata"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case slices.Contains([]string{"lint", "node_modules", "packages", "support", "world"}, entry.Name()):
				return filepath.SkipDir
			case !entry.IsDir() && sourceName.MatchString(path):
				path, err = filepath.Abs(path)
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func stdoutOf(output []trace.Output) []string {
	var text strings.Builder
	for _, each := range output {
		if each.Stream == trace.Stdout {
			text.WriteString(each.Written())
		}
	}
	if text.Len() == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

// whereGojaDiffers has the programs on which order prints what Node does, and a trace does not. docs/hosts/node.md lists them.
var whereGojaDiffers = map[string]string{
	"control-flow.cjs": "goja throws a TypeError where a constant is assigned before its declaration, and Node a ReferenceError",
	"key-of-null.cjs":  "goja converts the key of null[key] before it throws, and Node does not",
}

func TestOrderAndExploreNeverDisagree(t *testing.T) {
	t.Parallel()
	for _, path := range programsOfTheRepository(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			if difference := whereGojaDiffers[filepath.Base(path)]; difference != "" {
				t.Skip(difference)
			}
			loader := folder{}
			file := loader.load(path)
			if file == nil {
				t.Skip("it does not parse")
			}
			options := optionsOf(file)
			prediction := order.Predict(file, loader, options)
			if prediction.Stopped && len(lines(prediction, true)) == 0 || strings.HasPrefix(prediction.Ending, "never") {
				t.Skip("there is no order to compare")
			}
			found, err := runtime.Explore(t.Context(), runtime.Request{
				Path: path, Text: file.Text, Host: options.Host, Inputs: options.Inputs, Timeout: 2 * time.Second,
			})
			if err != nil {
				t.Skipf("it cannot be traced: %v", err)
			}
			compareWithOutcomes(t, prediction, found)
		})
	}
}

func compareWithOutcomes(t *testing.T, prediction *order.Prediction, found *trace.Exploration) {
	// A prediction assumes that what it cannot see exists and works. A trace finds out that it does not.
	assumes := slices.ContainsFunc(prediction.Assumptions, func(sentence string) bool {
		return strings.Contains(sentence, "elsewhere") || strings.Contains(sentence, "not visible")
	})
	for _, outcome := range found.Outcomes {
		if outcome.Limit != nil || outcome.ExitCode != 0 && (assumes || !prediction.Complete) {
			continue
		}
		if why := contradiction(prediction, stdoutOf(outcome.Output)); why != "" {
			t.Fatalf("%s\nexplored: %q\n%s", why, stdoutOf(outcome.Output), render(prediction))
		}
	}
	isKnown := prediction.Complete && len(prediction.Unknowns) == 0 && !assumes &&
		!slices.ContainsFunc(prediction.Races, func(race order.Race) bool { return strings.Contains(race.Reason, "not known") })
	isRacing := slices.ContainsFunc(prediction.Output, func(step *order.Step) bool { return step.Racing && step.Text != nil })
	if isKnown && isRacing && found.Exhaustive && len(found.Outcomes) == 1 {
		t.Errorf("the prediction has a race, and the exploration one outcome\n%s", render(prediction))
	}
}
