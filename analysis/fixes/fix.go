// Package fixes writes the changes that mend findings. A rule says what is wanted; this package works out the edits and
// their risk, and offers nothing where they are known to break the program.
package fixes

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Fixer writes fixes for the files of a program. Each method gives the fixes to offer, the best first, or none.
type Fixer struct{ *flow.Program }

// Fix is a change to a finding's file that removes the fault.
type Fix struct {
	Title string
	// Risk says what else may change, which makes the fix a suggestion. It is empty where nothing but the fault does.
	Risk string
	// Edits have \n for line breaks, whatever the file uses.
	Edits []syntax.Edit
	// Frees is an import of which the fix removes one use.
	Frees *ir.Var
}

// Safe reports whether the fix may be applied unseen.
func (f Fix) Safe() bool { return f.Risk == "" }

// Label is the title with the risk.
func (f Fix) Label() string {
	if f.Safe() {
		return f.Title
	}
	return f.Title + " (" + f.Risk + ")"
}

// Risks that many fixes share.
const (
	NoRisk     = ""
	OthersRun  = "other code can then run in between"
	RestWaits  = "the code after it then waits"
	readsLater = "its arguments are then read later"
)

func offer(title, risk string, edits ...syntax.Edit) []Fix {
	return []Fix{{Title: title, Risk: risk, Edits: edits}}
}

func riskIf(isRisky bool, risk string) string {
	if isRisky {
		return risk
	}
	return NoRisk
}

// isShadowed reports whether a file declares a name of its own that an edit needs to mean the global.
func (p Fixer) isShadowed(file *ir.File, name string) bool {
	return slices.ContainsFunc(p.VarsNamed(file, name), func(v *ir.Var) bool { return v.Kind != ir.Global })
}

// isPure reports whether a call gives the same whenever it is made, and changes nothing.
func isPure(call *flow.Call) bool {
	return call.API != nil && call.API.Pure && call.Role() != catalog.Clock && call.Role() != catalog.Random
}
