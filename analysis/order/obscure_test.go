package order_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/syntax"
)

var obscured = flag.Int("obscured", 1, "how many arguments of each recorded case to hide, one at a time")

// arguments gives the spans of the arguments of a file's calls.
func arguments(file *ir.File) (spans []syntax.Span) {
	for _, code := range file.Funcs {
		for node := range code.All() {
			if !node.Op().IsCall() || node.Has(ir.Implicit|ir.Tagged) {
				continue
			}
			for _, argument := range node.Args() {
				if argument.Op() != ir.Spread && node.Span().Covers(argument.Span()) && argument.Span().Len() > 0 {
					spans = append(spans, argument.Span())
				}
			}
		}
	}
	return spans
}

// breaksAssumption reports whether a prediction may be contradicted although nothing is amiss: the
// hidden value ends the program, or is a promise that never settles.
func breaksAssumption(path string, expected recording) bool {
	return expected.Exit != 0 || strings.Contains(path, "exit")
}

// TestHidingAValueNeverMisleads passes an argument in a recorded program through an undeclared
// function. That function could be the identity, so the recorded runs must still fit the prediction.
func TestHidingAValueNeverMisleads(t *testing.T) {
	t.Parallel()
	for _, path := range slices.Concat(recordedCases(t, orderCases), recordedCases(t, "testdata/recorded")) {
		expected, file := readRecording(t, path), folder{}.load(path)
		if breaksAssumption(path, expected) {
			continue
		}
		spans, random := arguments(file), rand.New(rand.NewPCG(*firstSeed, uint64(len(file.Text))))
		for _, i := range random.Perm(len(spans))[:min(*obscured, len(spans))] {
			span := spans[i]
			parsed, err := syntax.Parse(path, file.Text[:span.Start]+"hide("+file.Source(span)+")"+file.Text[span.End:])
			if err != nil {
				continue
			}
			options := optionsOf(file)
			options.Budget = 300_000
			prediction := order.Predict(ir.Lower(parsed), nil, options)
			for _, printed := range expected.Outputs {
				if why := contradiction(prediction, printed); why != "" {
					t.Errorf("%s:%d, hiding %.40q: %s", filepath.Base(path), file.Line(span.Start), file.Source(span), why)
					break
				}
			}
		}
	}
}
