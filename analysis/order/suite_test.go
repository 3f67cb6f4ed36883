package order_test

import (
	"flag"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/need"
)

var suites = flag.String("suites", "../../testdata/contradicted", "a pattern for folders of programs, each with its NAME.expected.json")

// TestNoRecordingContradicts asks only that nothing false is claimed. With -v it says how much of each folder is known.
func TestNoRecordingContradicts(t *testing.T) {
	t.Parallel()
	folders := need.Files(t, *suites)
	for _, dir := range folders {
		paths := need.Files(t, filepath.Join(dir, "*.expected.json"))
		verdicts := map[string]int{}
		for _, path := range paths {
			verdicts[judge(t, strings.TrimSuffix(path, ".expected.json"))]++
		}
		t.Logf("%s: %d programs: %v", dir, len(paths), verdicts)
	}
}

func judge(t *testing.T, path string) (verdict string) {
	defer func() {
		if fault := recover(); fault != nil {
			verdict = "wrong"
			t.Errorf("%s: %v\n%s", path, fault, debug.Stack())
		}
	}()
	loader, expected := folder{}, readRecording(t, path)
	file := loader.load(path)
	if file == nil {
		return "not parsed"
	}
	prediction := order.Predict(file, loader, optionsOf(file))
	for _, printed := range expected.Outputs {
		if why := contradiction(prediction, printed); why != "" {
			t.Errorf("%s: %s\n%s", path, why, render(prediction))
			return "wrong"
		}
	}
	if shortfall(prediction, expected.Race) != "" {
		return "partly unknown"
	}
	return "known"
}
