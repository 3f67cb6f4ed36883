package rules_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
)

type noImports struct{}

func (noImports) Import(*ir.File, string) *ir.File { return nil }

func applyEdits(text string, edits []syntax.Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return int(a.Span.Start - b.Span.Start) })
	for _, edit := range slices.Backward(slices.Compact(edits)) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

// FuzzAnalysis checks that rules and labels cope with any program, and that a fixed program still parses.
func FuzzAnalysis(f *testing.F) {
	archives := need.Files(f, "testdata/*.txtar")
	comments := regexp.MustCompile(` *// want .*`)
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, section := range archive.Files {
			f.Add(filepath.Ext(section.Name) == ".ts", comments.ReplaceAllString(string(section.Data), ""))
		}
	}
	f.Fuzz(func(t *testing.T, isTypeScript bool, text string) {
		name := map[bool]string{false: "a.js", true: "a.ts"}[isTypeScript]
		parsed, err := syntax.Parse(name, text)
		if err != nil {
			return
		}
		file, program := ir.Lower(parsed), flow.NewProgram(noImports{}, nil)
		for _, finding := range rules.Check(t.Context(), program, file).Findings {
			if whole := (syntax.Span{End: int32(len(text))}); !whole.Covers(finding.Span) || finding.Span.Len() < 0 {
				t.Fatalf("%s has the span %v", finding.Rule, finding.Span)
			}
			for _, fix := range finding.Fixes {
				if _, err := syntax.Parse(name, applyEdits(text, fix.Edits)); err != nil {
					t.Fatalf("%s: %v\n%s", fix.Title, err, applyEdits(text, fix.Edits))
				}
			}
		}
		for _, fn := range file.Funcs {
			timing.At(program, file, fn.Span.Start, syntax.Node, nil)
			for n := range fn.All() {
				if n.Op().IsCall() || n.Op() == ir.Await {
					timing.At(program, file, n.Span().Start, syntax.Browser, nil)
					timing.At(program, file, n.A().Span().End-1, syntax.Node, nil)
				}
			}
		}
	})
}
