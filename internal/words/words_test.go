package words

import (
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
)

func TestWords(t *testing.T) {
	at := syntax.Position{File: "a.js", Line: 4}
	for _, each := range [][2]string{
		{Millis(1100.54), "1100.5 ms"}, {Duration(12.5), "12.5 ms"}, {Duration(999.7), "1 s"}, {Duration(1254), "1.25 s"},
		{RoughDuration(12.6), "13 ms"}, {RoughDuration(1254), "1.3 s"},
		{Lines("", 4), "line 4"}, {Lines("b.js", 1, 4, 9), "line 1, 4 or 9 of b.js"},
		{Placed("it", at, "a.js"), "it on line 4"}, {Placed("it", at, "b.js"), "it at a.js:4"}, {Placed("it", syntax.Position{}, ""), "it"},
	} {
		if each[0] != each[1] {
			t.Errorf("got %q, want %q", each[0], each[1])
		}
	}
}
