package order_test

import (
	"cmp"
	"flag"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
)

var (
	corpus       = flag.String("corpus", "../../testdata/lint", "a folder of real code, every function of which is predicted")
	corpusBudget = flag.Int("corpus-budget", 100_000, "the budget for each of its functions")
	sourceName   = regexp.MustCompile(`\.([cm]?[jt]s|[jt]sx|html)$`)
)

// tally sums up many predictions.
type tally struct {
	predicted, complete, finished int
	causes                        map[string]int
	slowest                       time.Duration
	slowestAt                     string
}

func (s *tally) predict(t *testing.T, file *ir.File, loader ir.Loader, code *ir.Func) {
	place := file.Position(code.Span.Start).String()
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s: %v\n%s", place, fault, debug.Stack())
		}
	}()
	options := optionsOf(file)
	if options.Budget = *corpusBudget; code.Kind != ir.TopLevel {
		options.Function = code
	}
	start := time.Now()
	prediction := order.Predict(file, loader, options)
	if took := time.Since(start); took > s.slowest {
		s.slowest, s.slowestAt = took, place
	}
	s.predicted++
	if !prediction.Stopped {
		s.finished++
	}
	if prediction.Complete {
		s.complete++
	}
	causes := map[string]bool{}
	for _, note := range prediction.Unknowns {
		if note.Hides && !causes[note.Cause] {
			causes[note.Cause] = true
			s.causes[note.Cause]++
		}
	}
}

// TestEveryFunctionIsPredicted fails on a panic. With -v it reports how much is complete, and why the rest is not.
func TestEveryFunctionIsPredicted(t *testing.T) {
	t.Parallel()
	s := tally{causes: map[string]int{}}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !sourceName.MatchString(path) {
			return err
		}
		loader := folder{}
		if file := loader.load(path); file != nil {
			for _, code := range file.Funcs {
				s.predict(t, file, loader, code)
			}
		}
		return nil
	})
	if err != nil || s.predicted == 0 {
		t.Fatalf("nothing was predicted: %v", err)
	}
	share := func(count int) float64 { return 100 * float64(count) / float64(s.predicted) }
	t.Logf("%d predicted, %.1f%% followed to the end, %.1f%% complete; the slowest took %v at %s",
		s.predicted, share(s.finished), share(s.complete), s.slowest, s.slowestAt)
	commonestFirst := func(a, b string) int { return cmp.Compare(s.causes[b], s.causes[a]) }
	for _, cause := range slices.SortedFunc(maps.Keys(s.causes), commonestFirst) {
		t.Logf("%5.1f%% %s", share(s.causes[cause]), cause)
	}
}
