package index

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

var sources = flag.String("sources", "../../testdata/lint", "a folder of code to summarize")

// A search may find too much, but must never miss what the parser sees.
func TestASummaryHasAllThatTheParserSees(t *testing.T) {
	names := 0
	err := filepath.WalkDir(*sources, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !syntax.HoldsCode(path) {
			return err
		}
		raw, err := os.ReadFile(path)
		parsed, _ := syntax.Parse(path, syntax.Decode(raw))
		if parsed == nil || syntax.IsMinified(parsed.Text) {
			return err
		}
		file, summary := ir.Lower(parsed), Summarize(parsed.Text)
		for _, script := range file.Scripts {
			for _, module := range script.Imports {
				if !slices.Contains(summary.Specifiers(), module.Specifier) {
					t.Errorf("%s imports %s", path, module.Specifier)
				}
			}
		}
		for _, fn := range file.Funcs {
			for n := range fn.All() {
				way := ir.Anyhow
				if n.Op() != ir.Get && n.Op() != ir.Set || n.Has(ir.Implicit) || !strings.Contains(n.Source(), n.Name()) {
					continue
				} else if n.Op() == ir.Set && n.B().Op() == ir.Closure && strings.Contains(n.Source(), "."+n.Name()) {
					way = ir.Assigned
				}
				if names++; !summary.Matches(word1(ir.WholeProject, n.Name(), way)) {
					t.Errorf("%s:%d has %s", path, n.Line(), n.Name())
				}
			}
		}
		return err
	})
	if err != nil || names == 0 {
		t.Fatalf("%d names were looked for: %v", names, err)
	}
}

func TestBrokenTextIsScannedToItsEnd(t *testing.T) {
	pieces := strings.Split("a|.|...|(|)|[|]|'|\"|`|/*|*/|//|\n| |=|await|from|require|then|extends|./|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		Summarize(text.String())
		if !Summarize(text.String() + "\nz.last").Matches(word1(ir.WholeProject, "last", ir.Dotted)) {
			t.Fatalf("%q hides what follows it", &text)
		}
	}
}
