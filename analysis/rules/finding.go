package rules

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Finding is one fault in a file.
type Finding struct {
	Rule     string
	Severity Severity
	Span     syntax.Span
	Message  string // what will happen, then what to do
	Related  []Related
	Fixes    []Fix

	causes []ir.Node
}

// Related is another place that explains a finding, perhaps in another file.
type Related struct {
	File    *ir.File
	Span    syntax.Span
	Message string
}

// Fix is a change to the finding's file that removes the fault.
type Fix struct {
	Title string
	Safe  bool // no caller has to change, so it may be applied unseen
	Edits []Edit
}

// Edit replaces a span. Line breaks in Text are \n, whatever the file uses.
type Edit struct {
	Span syntax.Span
	Text string
}
