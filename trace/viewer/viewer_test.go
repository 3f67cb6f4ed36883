package viewer

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

func TestPageKeepsMarkupAsTextAndAllowsOnlyItsOwnCode(t *testing.T) {
	const markup = "</script></title><!--<script>\u2028<b>"
	var page strings.Builder
	err := WriteHTML(&page, story.Run(&trace.Trace{
		Host:    syntax.Node,
		Sources: []trace.Source{{File: "<b>.js", Text: markup}},
		Output:  []trace.Output{{Text: markup}},
	}))
	if err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(page.String()))
	if err != nil {
		t.Fatal(err)
	}
	texts, policy := map[string][]string{}, ""
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			texts[node.Parent.Data] = append(texts[node.Parent.Data], node.Data)
		}
		for _, attribute := range node.Attr {
			if strings.HasPrefix(attribute.Val, "default-src 'none'") {
				policy = attribute.Val
			}
		}
	}
	if len(texts["script"]) != 2 || len(texts["style"]) != 1 || len(texts["b"]) != 0 {
		t.Fatalf("the page has other elements than its own:\n%s", &page)
	}

	var document story.Document
	if err := json.Unmarshal([]byte(texts["script"][0]), &document); err != nil {
		t.Fatal(err)
	}
	if got := document.Runs[0].Output[0].Text; got != markup {
		t.Errorf("the output became %q", got)
	}
	for _, code := range []string{texts["script"][1], texts["style"][0]} {
		if !strings.Contains(policy, hashSource(code)) {
			t.Errorf("the policy %q does not allow %.60q", policy, code)
		}
	}
}
