package order_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

// TestOutline checks the hints of each file in testdata/outline, and what a hover on each adds.
func TestOutline(t *testing.T) {
	paths := need.Files(t, "testdata/outline/*")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			loader := folder{}
			file := loader.load(path)
			outline := order.NewOutline(file, loader, optionsOf(file))
			var got strings.Builder
			for _, hint := range outline.Hints(syntax.Span{End: int32(len(file.Text))}, order.Detail{Unreached: true}) {
				fmt.Fprintf(&got, "%d: %s", hint.Line, hint.Label)
				if found := outline.At(hint.Span.Start); found != nil {
					got.WriteString(describe(found))
				}
				got.WriteString("\n")
			}
			checkEnding(t, path, file.Text, got.String())
		})
	}
}

func describe(found *order.Neighbours) (text string) {
	if found.Before != nil {
		text += fmt.Sprintf("; after line %d", found.Before.Line)
	}
	if found.After != nil {
		text += fmt.Sprintf("; before line %d", found.After.Line)
	}
	for _, race := range found.Races {
		text += fmt.Sprintf("; lines %d and %d race", race.Between[0].Line, race.Between[1].Line)
	}
	return text
}

func TestFindFunctionExplainsAMiss(t *testing.T) {
	file := lower(t, "a.js", "function load() {}\nclass A { save() {} }\nclass B { save() {} }\n")
	for name, want := range map[string]string{"lod": "load", "save": "on lines 2, 3"} {
		if _, err := order.FindFunction(file, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, which should mention %q", name, err, want)
		}
	}
	for _, name := range []string{"B.save", "3"} {
		if code, err := order.FindFunction(file, name); err != nil || file.Line(code.Span.Start) != 3 {
			t.Errorf("%s is not the function on line 3: %v", name, err)
		}
	}
}
