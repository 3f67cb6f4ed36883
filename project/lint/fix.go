package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
)

// maxFixRounds bounds the rounds. Fixes that overlap wait for the next one.
const maxFixRounds = 10

// mend is a file's text before and after one round of fixes.
type mend struct {
	before, after string
	fixes         int
}

// fixAll saves the mended files and checks all files again, until nothing is left to fix. It updates outcomes.
func fixAll(snapshot *workspace.Snapshot, paths []string, outcomes []outcome) (fixed int, err error) {
	for range maxFixRounds {
		before := fixed
		for i, outcome := range outcomes {
			if outcome.mend.fixes == 0 {
				continue
			}
			if err := workspace.Rewrite(paths[i], outcome.mend.before, outcome.mend.after); err != nil {
				return fixed, fmt.Errorf("cannot fix %s: %s", workspace.Relative(snapshot.Dir, paths[i]), workspace.Cause(err))
			}
			fixed += outcome.mend.fixes
		}
		if fixed == before {
			break
		}
		copy(outcomes, checkAll(snapshot.Released(), paths, Options{Fix: true}))
	}
	return fixed, nil
}

func planMend(code *ir.File, findings []rules.Finding) mend {
	edits, fixes := SafeEdits(findings)
	if fixes == 0 {
		return mend{}
	}
	var text strings.Builder
	end := int32(0)
	for _, edit := range WithLineEnds(code.Text, edits) {
		text.WriteString(code.Text[end:edit.Span.Start])
		text.WriteString(edit.Text)
		end = edit.Span.End
	}
	text.WriteString(code.Text[end:])
	// A fix that breaks the file is worse than the finding.
	if _, err := syntax.Parse(code.Path, text.String()); err != nil {
		return mend{}
	}
	return mend{code.Text, text.String(), fixes}
}

// SafeEdits gives the edits of as many safe fixes as do not overlap, in source order, and the number of those fixes.
func SafeEdits(findings []rules.Finding) (edits []rules.Edit, fixes int) {
	for _, finding := range findings {
		fix := safeFix(finding)
		if fix == nil || slices.ContainsFunc(fix.Edits, func(edit rules.Edit) bool { return collides(edits, edit) }) {
			continue
		}
		fixes++
		for _, edit := range fix.Edits {
			// Two fixes may need the same edit, such as one import.
			if at, isKnown := slices.BinarySearchFunc(edits, edit, compareEdits); !isKnown {
				edits = slices.Insert(edits, at, edit)
			} else if edits[at] != edit {
				edits = slices.Insert(edits, at+1, edit)
			}
		}
	}
	return edits, fixes
}

func compareEdits(a, b rules.Edit) int {
	return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
}

// collides says whether edit touches one of the sorted edits, other than one that is the same.
func collides(edits []rules.Edit, edit rules.Edit) bool {
	at, isKnown := slices.BinarySearchFunc(edits, edit, compareEdits)
	if isKnown {
		return edits[at] != edit
	}
	return at > 0 && edits[at-1].Span.End >= edit.Span.Start || at < len(edits) && edits[at].Span.Start <= edit.Span.End
}

func safeFix(finding rules.Finding) *rules.Fix {
	for i, fix := range finding.Fixes {
		if fix.Safe {
			return &finding.Fixes[i]
		}
	}
	return nil
}

// WithLineEnds gives edits whose lines end as the first line of text does.
func WithLineEnds(text string, edits []rules.Edit) []rules.Edit {
	lineEnd := "\n"
	if at := strings.IndexAny(text, "\r\n"); at >= 0 && text[at] == '\r' {
		lineEnd = "\r"
		if strings.HasPrefix(text[at:], "\r\n") {
			lineEnd = "\r\n"
		}
	}
	convert := strings.NewReplacer("\r\n", lineEnd, "\n", lineEnd)
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Text = convert.Replace(edits[i].Text)
	}
	return edits
}
