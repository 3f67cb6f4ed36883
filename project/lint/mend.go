package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/fixes"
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
func (s Scope) pick(findings ...rules.Finding) (picked []fixes.Fix) {
	for _, finding := range findings {
		if at := slices.IndexFunc(finding.Fixes, func(fix fixes.Fix) bool { return s == AllFixes || s == SafeFixes && fix.Safe() }); at >= 0 {
			picked = append(picked, finding.Fixes[at])
		}
	}
	return picked
}

// Mend gives the edits that fix as many of a file's findings as can be fixed at once, and the number of those findings.
func Mend(code *ir.File, findings []rules.Finding, scope Scope) (edits []syntax.Edit, fixed int) {
	return Edits(code, scope.pick(findings...)...)
}

// Edits turns fixes into edits in source order, with the file's line ends, and counts the fixes that it took. It leaves
// out one that overlaps an earlier one, and one that would change the code around it. Every fix goes this way.
func Edits(code *ir.File, offered ...fixes.Fix) (edits []syntax.Edit, taken int) {
	if len(offered) == 0 {
		return nil, 0
	}
	parsed, err := syntax.Parse(code.Path, code.Text)
	if err != nil {
		return nil, 0
	}
	// Nearly always all are sound, and one parse shows that. Halving finds those that are not.
	var take func(offered []fixes.Fix)
	take = func(offered []fixes.Fix) {
		switch more, n := merge(edits, offered); {
		case n == 0:
		case parsed.CheckEdits(more) == nil:
			edits, taken = more, taken+n
		case len(offered) > 1:
			take(offered[:len(offered)/2])
			take(offered[len(offered)/2:])
		}
	}
	take(offered)
	return withLineEnds(code.Text, edits), taken
}

// merge adds to sorted edits those of each fix that collides with none so far.
func merge(edits []syntax.Edit, offered []fixes.Fix) (merged []syntax.Edit, taken int) {
	merged = slices.Clone(edits)
	freed := map[*ir.Var]int{}
	for _, fix := range offered {
		// The last use of an import waits for the next round, where its fix can see that the import must go too.
		if v := fix.Frees; v != nil {
			if freed[v]++; freed[v] > 1 && freed[v] >= len(v.Loads) {
				continue
			}
		}
		if slices.ContainsFunc(fix.Edits, func(edit syntax.Edit) bool { return collides(merged, edit) }) {
			continue
		}
		taken++
		for _, edit := range fix.Edits {
			// Two fixes may need the same edit, such as one import.
			if at, isKnown := slices.BinarySearchFunc(merged, edit, compareEdits); !isKnown {
				merged = slices.Insert(merged, at, edit)
			} else if merged[at] != edit {
				merged = slices.Insert(merged, at+1, edit)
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
