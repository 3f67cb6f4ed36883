package ir_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// checkFile holds the invariants that readers of the form rely on.
func checkFile(t *testing.T, file *ir.File) {
	t.Helper()
	for _, fn := range file.Funcs {
		checkBlocks(t, fn)
		inText := func(span syntax.Span) bool {
			return span.Start >= 0 && span.Start <= span.End && int(span.End) <= len(file.Text)
		}
		for _, loop := range fn.Loops {
			if !inText(loop.Span) || !inText(loop.Head) || !inText(loop.Block) || !inText(loop.Cond) {
				t.Fatalf("%s: loop %+v is outside the text", file.Path, loop)
			}
		}
		for n := range fn.All() {
			if !inText(n.Span()) {
				t.Fatalf("%s: %s has span %v", file.Position(n.Span().Start), n, n.Span())
			}
			for operand := range n.Operands() {
				if operand.V < 0 || operand.V >= n.V {
					t.Fatalf("%s: %s reads a value that is not made yet", file.Position(n.Span().Start), n)
				}
			}
			if variable := n.Var(); variable != nil && n.Slot() >= 0 && fn.Slots[n.Slot()] != variable {
				t.Fatalf("%s: %s has another variable's slot", file.Position(n.Span().Start), n)
			}
		}
		for i, slot := range fn.Captures {
			if slot < 0 || fn.Parent.Slots[slot] != fn.Slots[fn.Own+i] {
				t.Fatalf("%s: %s is not captured from its parent", file.Position(fn.Span.Start), fn.Slots[fn.Own+i].Name)
			}
		}
	}
}

func checkBlocks(t *testing.T, fn *ir.Func) {
	t.Helper()
	next := ir.Value(0)
	for b, block := range fn.Blocks {
		last := fn.Terminator(ir.BlockID(b)).Op()
		wanted := map[ir.Op]int{ir.Jump: 1, ir.Branch: 2}[last]
		for range fn.Successors(ir.BlockID(b)) {
			wanted--
		}
		if block.Start != next || last < ir.Jump || wanted != 0 {
			t.Fatalf("%s: block %d is malformed\n%s", fn.File.Position(fn.Span.Start), b, fn)
		}
		next = block.End
	}
}

// checkRanges parses the text of each call, function and loop on its own: a wrong range does not parse.
func checkRanges(t *testing.T, file *ir.File) {
	t.Helper()
	name := "range.js"
	if syntax.DialectOf(file.Path).TypeScript || file.Kind == syntax.Component {
		name = "range" + strings.NewReplacer(".vue", ".ts", ".svelte", ".ts").Replace(filepath.Ext(file.Path))
	}
	check := func(span syntax.Span, before, after string) {
		text := file.Source(span)
		if len(text) > 400 || strings.Contains(text, "#") || strings.Contains(text, "break ") || strings.Contains(text, "continue ") {
			return
		}
		_, err := syntax.Parse(name, "class A extends B { async *m() { "+before+text+after+" } }")
		if err != nil && !strings.Contains(text, "super(") && !strings.Contains(err.Error(), "strict mode") {
			t.Errorf("%s: %q: %v", file.Position(span.Start), text, err)
		}
	}
	for _, fn := range file.Funcs {
		for _, loop := range fn.Loops {
			check(loop.Span, "", "\n")
		}
		for n := range fn.All() {
			isArrow := n.Op() == ir.Closure && n.Func().Kind == ir.Arrow
			if (n.Op().IsCall() || n.Op() == ir.Await || n.Op() == ir.Set || isArrow) && !n.Has(ir.Implicit) && n.Span().Len() > 0 {
				check(n.Span(), "(", ")")
			}
		}
	}
}

// Set RUNSWHEN_CORPUS to check another folder of code.
func TestRealFilesAreWellFormed(t *testing.T) {
	root := os.Getenv("RUNSWHEN_CORPUS")
	if root == "" {
		root = "../../testdata/lint"
	}
	count := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !syntax.HoldsCode(path) {
			return err
		}
		raw, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		parsed, err := syntax.Parse(path, syntax.Decode(raw))
		if err != nil {
			t.Error(err)
			return nil
		}
		file := ir.Lower(parsed)
		checkFile(t, file)
		checkRanges(t, file)
		count++
		return nil
	})
	if err != nil || count == 0 {
		t.Fatalf("checked %d files: %v", count, err)
	}
}

func BenchmarkFrontEnd(b *testing.B) {
	raw, err := os.ReadFile("../../internal/hostlib/js/node/events.js")
	if err != nil {
		b.Fatal(err)
	}
	text := strings.Repeat("{"+string(raw)+"}", 10)
	parsed, err := syntax.Parse("a.js", text)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("parse", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			_, _ = syntax.Parse("a.js", text)
		}
	})
	b.Run("lower", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			ir.Lower(parsed)
		}
	})
}
