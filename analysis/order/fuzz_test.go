package order_test

import (
	"os"
	"reflect"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

// FuzzPredict checks that any program is predicted without a panic, and the same each time.
func FuzzPredict(f *testing.F) {
	for _, pattern := range []string{"testdata/*.*js", "testdata/recorded/*/*.*js"} {
		paths := need.Files(f, pattern)
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			f.Add(string(text), false)
		}
	}
	f.Fuzz(func(t *testing.T, text string, inBrowser bool) {
		parsed, err := syntax.Parse("fuzz.js", text)
		if err != nil {
			return
		}
		file, options := ir.Lower(parsed), order.Options{Budget: 100_000}
		if inBrowser {
			options.Host = syntax.Browser
		}
		first, second := order.Predict(file, nil, options), order.Predict(file, nil, options)
		if !reflect.DeepEqual(first, second) {
			t.Errorf("two predictions differ:\n%s\n%s", render(first), render(second))
		}
	})
}
