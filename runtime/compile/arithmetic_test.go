package compile

import (
	"slices"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
)

func TestWhichLoopsAreArithmetic(t *testing.T) {
	for code, want := range map[string]bool{
		"for (let i = 0; i < n; i++) sum += i":                                         true,
		"while (x < list.length) { const y = Math.sqrt(x); if (y > 9) break; x += y }": true,
		"for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) sum ^= j":             true,
		"for (let i = 0; i < n; i++) sum += list[i]":                                   false,
		"for (let i = 0; i < n; i++) sum += f(i)":                                      false,
		"for (let i = 0; i < n; i++) sum += i++":                                       false,
		"for (let i = 0; i < n; i++) sum = i < 5":                                      false,
		"for (let i = 0; i < n; i++) sum &&= i":                                        false,
		"for (let i = 0; i < n; i++) if (i % 2) return":                                false,
		"for (const i of list) sum += i":                                               false,
	} {
		unit, err := Compile(Input{Path: "a.js", Text: code, Span: syntax.Span{End: int32(len(code))}, Kind: Function, Traced: true, FirstSite: 1})
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(unit.Sites, func(site Site) bool { return site.Arithmetic != nil }); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}
