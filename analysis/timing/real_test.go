package timing_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

// observation is what testdata/observe.cjs saw at one console.log.
type observation struct {
	Line, Column    int
	Moment          string
	InEmit          bool
	Delay           float64
	TimersMeanwhile int
}

// Real Node runs each program, and the label of every console.log that it reaches must agree with what Node was doing.
func TestLabelsAgreeWithNode(t *testing.T) {
	need.Node(t)
	const dir = "../../testdata/order/node"
	project := flowtest.NewProject(t, os.DirFS(dir))
	program := flow.NewProgram(project, nil)
	var seen, judged atomic.Int32
	t.Run("programs", func(t *testing.T) {
		for _, file := range project.Files() {
			t.Run(file.Path, func(t *testing.T) {
				t.Parallel()
				for _, actual := range observe(t, filepath.Join(dir, file.Path)) {
					seen.Add(1)
					offset := file.Lines.Offset(actual.Line-1, actual.Column-1, syntax.UTF16)
					label := timing.At(program, file, offset, syntax.Node, nil)
					if label == nil || !isTestable(label) {
						continue
					}
					judged.Add(1)
					if !agrees(label, actual) {
						t.Errorf("%q, but Node: %+v", label.Text(), actual)
					}
				}
			})
		}
	})
	t.Logf("judged %d of %d lines printed", judged.Load(), seen.Load())
	if judged.Load() <= seen.Load()/2 {
		t.Error("most labels name no moment")
	}
}

func observe(t *testing.T, path string) []observation {
	command := exec.CommandContext(t.Context(), "node", "--require", "./testdata/observe.cjs", path)
	command.Env = append(os.Environ(), "OBSERVED="+filepath.Base(path))
	output, _ := command.Output() // some programs fail on purpose
	var observations []observation
	for line := range strings.Lines(string(output)) {
		if record, ok := strings.CutPrefix(line, "observed "); ok {
			var actual observation
			if err := json.Unmarshal([]byte(record), &actual); err != nil {
				t.Fatal(err)
			}
			observations = append(observations, actual)
		}
	}
	return observations
}

func isTestable(label *timing.Label) bool {
	if label.Answer == "never runs" {
		return true
	}
	return len(label.Moments) > 0 && !slices.Contains(label.Moments, catalog.Unknown) && !slices.Contains(label.Moments, catalog.Event)
}

var delayClaim = regexp.MustCompile(`no sooner than (\d+) ms`)

func agrees(label *timing.Label, actual observation) bool {
	if strings.Contains(label.Reason, "before any timer") && !strings.Contains(label.Reason, "unless") && actual.TimersMeanwhile > 0 {
		return false
	}
	// A timer that has been cleared has a delay of -1.
	if claim := delayClaim.FindStringSubmatch(label.Reason); claim != nil && actual.Delay >= 0 {
		if claim[1] != strconv.Itoa(int(actual.Delay)) && (claim[1] != "0" || actual.Delay != 1) {
			return false
		}
	}
	return slices.ContainsFunc(label.Moments, func(when catalog.When) bool {
		return when.String() == actual.Moment || when == catalog.Listener && actual.InEmit
	})
}
