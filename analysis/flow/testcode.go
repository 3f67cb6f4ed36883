package flow

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// TestOf is the test or hook that fn is written in, or nil.
func TestOf(fn *ir.Func) *ir.Func {
	for ; fn.Parent != nil; fn = fn.Parent {
		if call := EnclosingCall(fn); call.Valid() && catalog.TestBodies[testName(call)] {
			return fn
		}
	}
	return nil
}

// testName is "it" for `it.only(…)` and `it.each(rows)(…)`, and "describe" for `test.describe(…)`.
func testName(call ir.Node) string {
	callee := ChainStart(call).A()
	if name := NameOf(callee); catalog.TestFunctions[name] || catalog.TestBodies[name] {
		return name
	}
	return NameOf(RootOf(callee))
}

// IsTestCode reports whether fn is in a test, or in a file that is named as tests and their fixtures are.
func IsTestCode(fn *ir.Func) bool { return naming.IsTestFile(fn.File.Path) || TestOf(fn) != nil }
