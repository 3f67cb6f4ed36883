package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Scope says which fixes to apply.
type Scope uint8

// The scopes.
const (
	NoFixes   Scope = iota
	SafeFixes       // those that change nothing but the fault
	AllFixes        // suggestions too
)

// pick gives the first fix in scope of each finding that has one.
func (s Scope) pick(findings ...rules.Finding) (fixes []rules.Fix) {
	for _, finding := range findings {
		if at := slices.IndexFunc(finding.Fixes, func(fix rules.Fix) bool { return s == AllFixes || s == SafeFixes && fix.Safe }); at >= 0 {
			fixes = append(fixes, finding.Fixes[at])
		}
	}
	return fixes
}

// Mend gives the edits that fix as many of a file's findings as can be fixed at once, and the number of those findings.
func Mend(code *ir.File, findings []rules.Finding, scope Scope) (edits []syntax.Edit, fixed int) {
	return Edits(code, scope.pick(findings...)...)
}

// Edits turns fixes into edits in source order, with the file's line ends, and counts the fixes that it took. It leaves
// out one that overlaps an earlier one, and one that would change the code around it. Every fix goes this way.
func Edits(code *ir.File, fixes ...rules.Fix) (edits []syntax.Edit, taken int) {
	if len(fixes) == 0 {
		return nil, 0
	}
	parsed, err := syntax.Parse(code.Path, code.Text)
	if err != nil {
		return nil, 0
	}
	// Nearly always all are sound, and one parse shows that. Halving finds those that are not.
	var take func(fixes []rules.Fix)
	take = func(fixes []rules.Fix) {
		switch more, n := merge(edits, fixes); {
		case n == 0:
		case parsed.CheckEdits(more) == nil:
			edits, taken = more, taken+n
		case len(fixes) > 1:
			take(fixes[:len(fixes)/2])
			take(fixes[len(fixes)/2:])
		}
	}
	take(fixes)
	return withLineEnds(code.Text, edits), taken
}

// merge adds to sorted edits those of each fix that collides with none so far.
func merge(edits []syntax.Edit, fixes []rules.Fix) (merged []syntax.Edit, taken int) {
	merged = slices.Clone(edits)
	for _, fix := range fixes {
		if slices.ContainsFunc(fix.Edits, func(edit rules.Edit) bool { return collides(merged, syntax.Edit(edit)) }) {
			continue
		}
		taken++
		for _, edit := range fix.Edits {
			// Two fixes may need the same edit, such as one import.
			if at, isKnown := slices.BinarySearchFunc(merged, syntax.Edit(edit), compareEdits); !isKnown {
				merged = slices.Insert(merged, at, syntax.Edit(edit))
			} else if merged[at] != syntax.Edit(edit) {
				merged = slices.Insert(merged, at+1, syntax.Edit(edit))
			}
		}
	}
	return merged, taken
}

func compareEdits(a, b syntax.Edit) int {
	return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
}

// collides says whether edit touches one of the sorted edits, other than one that is the same.
func collides(edits []syntax.Edit, edit syntax.Edit) bool {
	at, isKnown := slices.BinarySearchFunc(edits, edit, compareEdits)
	if isKnown {
		return edits[at] != edit
	}
	return at > 0 && edits[at-1].Span.End >= edit.Span.Start || at < len(edits) && edits[at].Span.Start <= edit.Span.End
}

// withLineEnds makes the lines of the edits end as the first line of text does.
func withLineEnds(text string, edits []syntax.Edit) []syntax.Edit {
	lineEnd := "\n"
	if at := strings.IndexAny(text, "\r\n"); at >= 0 && text[at] == '\r' {
		lineEnd = "\r"
		if strings.HasPrefix(text[at:], "\r\n") {
			lineEnd = "\r\n"
		}
	}
	convert := strings.NewReplacer("\r\n", lineEnd, "\n", lineEnd)
	for i := range edits {
		edits[i].Text = convert.Replace(edits[i].Text)
	}
	return edits
}
