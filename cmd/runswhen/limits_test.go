package main

import (
	"bytes"
	"strings"
	"testing"
)

// These would overflow the parser's stack, or take it exponential time.
func TestEveryCommandRefusesHostileNesting(t *testing.T) {
	for name, input := range map[string]struct{ text, refusal string }{
		"parentheses.js": {strings.Repeat("(", 250_000), "nested deeper than the limit"},
		"calls.js":       {"a" + strings.Repeat("()", 100_000), "nested deeper than the limit"},
		"arrows.js":      {strings.Repeat("a=>", 100_000) + "a", "nested deeper than the limit"},
		"ambiguous.ts":   {strings.Repeat("a?(b):c=>", 40) + "d", "put them in parentheses"},
	} {
		for command, want := range map[string]int{"lint": statusFaults, "order": statusCannotRun, "trace": statusCannotRun} {
			var output bytes.Buffer
			status := run(t.Context(), []string{command, "--stdin-name", name, "-"}, strings.NewReader(input.text), &output, &output)
			if status != want || !strings.Contains(output.String(), input.refusal) {
				t.Errorf("%s %s: status %d: %s", command, name, status, &output)
			}
		}
	}
}
