package story

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/runswhen/runswhen/trace"
)

var attributeStart = regexp.MustCompile(`(?i)\b(on[a-z]+)\s*=\s*["']?$`)

// withAttributeNames gives a copy of a trace in which the code of an attribute such as onclick has that name.
// A trace calls it a top level, since it is compiled as one.
func withAttributeNames(t *trace.Trace, lines map[string][]string) *trace.Trace {
	named := *t
	named.Sites = slices.Clone(t.Sites)
	for i, site := range named.Sites {
		if site.Name != topLevel || site.Line < 1 || site.Line > len(lines[site.File]) || site.Column < 2 {
			continue
		}
		line := utf16.Encode([]rune(lines[site.File][site.Line-1]))
		before := string(utf16.Decode(line[:min(site.Column-1, len(line))]))
		if match := attributeStart.FindStringSubmatch(before); match != nil {
			named.Sites[i].Name = strings.ToLower(match[1])
		}
	}
	return &named
}
