package order_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

// folder is an ir.Loader for relative imports on disk.
type folder map[string]*ir.File

func (f folder) Import(from *ir.File, specifier string) *ir.File {
	path := filepath.Join(filepath.Dir(from.Path), specifier)
	if file := f.load(path); file != nil || !strings.HasPrefix(specifier, ".") {
		return file
	}
	return f.load(path + ".js")
}

func (f folder) load(path string) *ir.File {
	if _, ok := f[path]; !ok {
		f[path] = nil
		if text, err := os.ReadFile(path); err == nil {
			if parsed, _ := syntax.Parse(path, syntax.Decode(text)); parsed != nil {
				f[path] = ir.Lower(parsed)
			}
		}
	}
	return f[path]
}

func lower(t testing.TB, path, text string) *ir.File {
	t.Helper()
	parsed, err := syntax.Parse(path, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return ir.Lower(parsed)
}

var clickComment = regexp.MustCompile(`^<!-- click: (.*?) -->`)

// predictFile predicts a program, or a page with the clicks that its first line names.
func predictFile(t testing.TB, path string) *order.Prediction {
	t.Helper()
	loader := folder{}
	file := loader.load(path)
	if file == nil {
		t.Fatalf("%s does not parse", path)
	}
	return order.Predict(file, loader, optionsOf(file))
}

func optionsOf(file *ir.File) order.Options {
	options := order.Options{Host: syntax.Node}
	if file.Kind == syntax.Page {
		options.Host = syntax.Browser
	}
	if match := clickComment.FindStringSubmatch(file.Text); match != nil {
		for click := range strings.FieldsSeq(match[1]) {
			input := eventloop.Input{Kind: eventloop.Click}
			var at string
			if input.Selector, at, _ = strings.Cut(click, "@"); at != "" {
				_ = json.Unmarshal([]byte(at), &input.AtMs)
			}
			options.Inputs = append(options.Inputs, input)
		}
	}
	return options
}

// lines gives the lines of standard output, with nil for one that is not known.
func lines(prediction *order.Prediction, onlyCertain bool) (all []*string) {
	for _, step := range prediction.Output {
		switch {
		case step.Stream != "stdout" || onlyCertain && !step.Certain:
		case step.Text == nil:
			all = append(all, nil)
		default:
			for line := range strings.SplitSeq(*step.Text, "\n") {
				all = append(all, &line)
			}
		}
	}
	return all
}

// contradiction says how the lines of a real run contradict a prediction, or is empty.
func contradiction(prediction *order.Prediction, printed []string) string {
	certain, all := lines(prediction, true), lines(prediction, false)
	next := 0
	for _, line := range printed {
		if next < len(certain) && (certain[next] == nil || *certain[next] == line) {
			next++
		}
	}
	if next < len(certain) {
		missing, _ := json.Marshal(certain[next])
		return "the certain line " + string(missing) + " is missing or out of order"
	}
	if !prediction.Complete {
		return ""
	}
	if len(certain) == len(all) && len(all) != len(printed) {
		return "it is complete and certain, but the run prints more"
	}
	for _, line := range printed {
		if !slices.ContainsFunc(all, func(predicted *string) bool { return predicted == nil || *predicted == line }) {
			return "it is complete, but lacks " + line
		}
	}
	return ""
}

// shortfall says how a prediction falls short of the whole answer, or is empty.
func shortfall(prediction *order.Prediction, isRace bool) string {
	all := lines(prediction, false)
	known := slices.DeleteFunc(slices.Clone(all), func(line *string) bool { return line == nil })
	switch {
	case isRace && len(prediction.Races) == 0:
		return "the race is not named"
	case isRace:
	case !prediction.Complete || len(prediction.Races) > 0 || len(lines(prediction, true)) < len(all):
		return "it is not complete and certain"
	case 2*len(known) < len(all):
		return "most texts are unknown"
	}
	return ""
}

const orderCases = "../../testdata/order"

func recordedCases(t testing.TB, folder string) []string {
	t.Helper()
	paths := need.Files(t, folder+"/*/*.expected.json")
	for i := range paths {
		paths[i] = strings.TrimSuffix(paths[i], ".expected.json")
	}
	return paths
}

// recording is what real runs of a case did.
type recording struct {
	Race    bool
	Outputs [][]string
	Exit    int
}

func readRecording(t *testing.T, path string) (expected recording) {
	t.Helper()
	data, _ := os.ReadFile(path + ".expected.json")
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	return expected
}

// TestRecordedRuns wants the whole answer for the cases about order. Those about the hosts' APIs
// use much that is not modelled, and need only not be contradicted.
func TestRecordedRuns(t *testing.T) {
	t.Parallel()
	whole := slices.Concat(recordedCases(t, orderCases), recordedCases(t, "testdata/recorded"))
	for _, path := range slices.Concat(whole, recordedCases(t, "../../testdata/hosts")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			expected := readRecording(t, path)
			prediction := predictFile(t, path)
			for _, printed := range expected.Outputs {
				if why := contradiction(prediction, printed); why != "" {
					t.Fatalf("wrong: %s\n%s", why, render(prediction))
				}
			}
			if filepath.Base(filepath.Dir(path)) == "language" && slices.Contains(lines(prediction, false), nil) {
				t.Errorf("a text is not known:\n%s", render(prediction))
			}
			if why := shortfall(prediction, expected.Race); why != "" && slices.Contains(whole, path) {
				t.Errorf("missed: %s\n%s", why, render(prediction))
			}
		})
	}
}

func BenchmarkRecordedCases(b *testing.B) {
	for _, host := range []syntax.Host{syntax.Node, syntax.Browser} {
		loader := folder{}
		var files []*ir.File
		for _, path := range recordedCases(b, orderCases) {
			if file := loader.load(path); optionsOf(file).Host == host {
				files = append(files, file)
			}
		}
		b.Run(string(host), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				order.Predict(files[i%len(files)], loader, optionsOf(files[i%len(files)]))
			}
		})
	}
}
