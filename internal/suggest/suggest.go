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
