// Package suggest words the advice that follows a mistyped name.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Instead says what to write in place of typed: the nearest of the known names,
// or all of them where none is near.
func Instead(typed string, known []string) string {
	if nearest := nearest(strings.ToLower(typed), known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	last := len(known) - 1
	return "use " + strings.Join(known[:last], ", ") + " or " + known[last]
}

func nearest(typed string, known []string) string {
	best, limit := "", min(len(typed), 3+len(typed)/6)
	for _, name := range known {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(name))
		if len(typed) >= 3 && strings.HasPrefix(name, typed) {
			distance = min(distance, 1)
		}
		if distance < limit {
			best, limit = name, distance
		}
	}
	return best
}

// Slip gives the first known name that typed differs from by one letter, or by two that have changed places, or "".
// Very short names are all that near to each other, so they count for nothing.
func Slip(typed string, known []string) string {
	const shortest = 3
	for _, name := range known {
		if len(typed) < shortest || len(name) < shortest || len(name) > len(typed)+1 || len(name) < len(typed)-1 {
			continue
		}
		if distance := levenshtein.ComputeDistance(typed, name); distance == 1 || distance == 2 && isSwap(typed, name) {
			return name
		}
	}
	return ""
}

func isSwap(typed, name string) bool {
	for i := 1; i < len(typed); i++ {
		if typed[:i-1]+typed[i:i+1]+typed[i-1:i]+typed[i+1:] == name {
			return true
		}
	}
	return false
}
