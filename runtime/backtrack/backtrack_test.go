package backtrack

import (
	"strings"
	"testing"
)

type ascii string

func (a ascii) Length() int             { return len(a) }
func (a ascii) CharAt(index int) uint16 { return uint16(a[index]) }

func TestStepsGrowAsBacktrackingDoes(t *testing.T) {
	for _, test := range []struct {
		source, unit string
		// growth is how many times the steps grow from 20 units to 40.
		least, most float64
	}{
		{`^a+$`, "a", 1.5, 2.5},
		{`a+$`, "a", 3, 5},
		{`^(a+)+$`, "a", 1 << 19, 1 << 21},
		{`^(?:a+)+$`, "a", 1 << 19, 1 << 21},
		{`^(\w+\s?)*$`, "a", 1 << 19, 1 << 21},
		{`^(a*)*$`, "a", 1 << 19, 1 << 21},
		{`^(ab)+$`, "ab", 1.5, 2.5},
	} {
		count := func(units int) float64 {
			steps, matches := Compile(test.source, "").Count(ascii(strings.Repeat(test.unit, units)+"!"), Search{})
			if matches != 0 {
				t.Errorf("/%s/ matched", test.source)
			}
			return steps
		}
		if growth := count(40) / count(20); growth < test.least || growth > test.most {
			t.Errorf("/%s/: the steps grew %g times", test.source, growth)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		source, flags string
		search        Search
		want          int
	}{
		{`\d+`, "", Search{}, 1},
		{`\d+`, "", Search{All: true}, 2},
		{`\d+`, "", Search{Sticky: true}, 0},
		{`\d+`, "", Search{Sticky: true, From: 3}, 1},
		{`^CD`, "i", Search{}, 0},
		{`^CD`, "im", Search{}, 1},
		{`2.c`, "", Search{}, 0},
		{`2.c`, "s", Search{}, 1},
	} {
		if _, got := Compile(test.source, test.flags).Count(ascii("ab 12\ncd 3"), test.search); got != test.want {
			t.Errorf("/%s/%s with %+v: %d matches, want %d", test.source, test.flags, test.search, got, test.want)
		}
	}
	if Compile(`(a)\1`, "") != nil || Compile(`a(?=b)`, "") != nil {
		t.Error("compiled a pattern that Go cannot express")
	}
}
