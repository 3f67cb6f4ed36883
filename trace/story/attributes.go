package story

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/trace"
)

var attributeStart = pattern.Lazy(`(?i)\b(on[a-z]+)\s*=\s*["']?$`)

// withAttributeNames gives a copy of a trace in which the code of an attribute such as onclick has that name.
// A trace calls it a top level, since it is compiled as one.
func withAttributeNames(t *trace.Trace, code trace.Code) *trace.Trace {
	named := *t
	named.Sites = slices.Clone(t.Sites)
	for i, site := range named.Sites {
		if site.Name != topLevel {
			continue
		}
		before, _ := code.Around(site.Position)
		if match := attributeStart().FindStringSubmatch(before); match != nil {
			named.Sites[i].Name = strings.ToLower(match[1])
		}
	}
	return &named
}
