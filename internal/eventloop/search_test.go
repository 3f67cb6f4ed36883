package eventloop_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// lopsided asks a second question only after one answer to its first.
func lopsided(path *eventloop.Path) string {
	if path.Choose(2) == 1 {
		path.Choose(3)
	}
	path.Choose(2)
	return fmt.Sprint(path.Choices)
}

func TestSearchTriesEachOrderOnceWithTheUsualOnesFirst(t *testing.T) {
	var seen []string
	coverage := eventloop.Search(100, func(path *eventloop.Path) bool {
		seen = append(seen, lopsided(path))
		return true
	})
	want := []string{"[0 0]", "[1 0 0]", "[0 1]", "[1 1 0]", "[1 2 0]", "[1 0 1]", "[1 1 1]", "[1 2 1]"}
	if !slices.Equal(seen, want) || !coverage.Exhaustive || coverage.Runs != len(want) {
		t.Errorf("tried %v with coverage %+v, want %v", seen, coverage, want)
	}
}

func TestSearchSaysWhereItsBudgetEnded(t *testing.T) {
	for budget, want := range map[int]eventloop.Coverage{
		1: {Runs: 1},
		2: {Runs: 2, Shared: 1},
		3: {Runs: 3, Shared: 1},
		5: {Runs: 5, Exhaustive: true},
	} {
		got := eventloop.Search(budget, func(path *eventloop.Path) bool {
			if path.Choose(2) == 0 && path.Choose(2) >= 0 {
				path.Choose(2)
			}
			return true
		})
		if got != want {
			t.Errorf("budget %d: got %+v, want %+v", budget, got, want)
		}
	}
}

func TestPathNoticesChoicesOfAnotherProgram(t *testing.T) {
	path := eventloop.Follow([]int{1, 3})
	if got := lopsided(path); got != "[1 0 0]" || !path.Strayed {
		t.Errorf("made %s, strayed %v", got, path.Strayed)
	}
}

func TestSearchLeavesAStateOnlyOnce(t *testing.T) {
	coverage := eventloop.Search(1000, func(path *eventloop.Path) bool {
		left, done := []uint64{1, 2, 4, 8, 16}, uint64(0)
		for len(left) > 1 {
			path.Arrive(done)
			taken := path.Choose(len(left))
			done += left[taken]
			left = slices.Delete(left, taken, taken+1)
		}
		return true
	})
	// One run, and one more for each other way out of each subset: 1 + 4 + 5×3 + 10×2 + 10×1, in place of 5! = 120.
	if !coverage.Exhaustive || coverage.Runs != 50 {
		t.Errorf("got %+v, want 50 runs", coverage)
	}
}
