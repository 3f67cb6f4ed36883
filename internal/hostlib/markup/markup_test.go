package markup

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestCodeKeepsItsPlaceInThePage(t *testing.T) {
	const page = "<!doctype html>\r\n<p title='é😀 onclick=no' ONCLICK = \"a &amp;&amp; b\" onclick=second>x</p>\r\n" +
		"<!-- <script>no</script> --><table><SCRIPT defer>one\r\ntwo</SCRIPT></table>"
	nodes, err := ParsePage(page)
	if err != nil {
		t.Fatal(err)
	}
	nodes = slices.DeleteFunc(nodes, func(node Node) bool { return node.Origin == nil })
	if len(nodes) != 2 {
		t.Fatalf("got %d elements with code, want 2", len(nodes))
	}
	paragraph, script := nodes[0], nodes[1]
	if want := []Attribute{{"title", "é😀 onclick=no"}, {"onclick", "a && b"}}; !slices.Equal(paragraph.Attributes, want) {
		t.Errorf("attributes = %q, want %q", paragraph.Attributes, want)
	}
	if got, want := paragraph.Origin.Handlers["onclick"], (Code{"a && b", strings.Index(page, "a &amp;")}); got != want {
		t.Errorf("handler = %+v, want %+v", got, want)
	}
	want := Origin{Tag: strings.Index(page, "<SCRIPT"), Script: Code{"one\r\ntwo", strings.Index(page, "one")}}
	if got := script.Origin; got.Tag != want.Tag || got.Script != want.Script {
		t.Errorf("script = %+v, want %+v", got, want)
	}
}

func TestFragmentFollowsItsContext(t *testing.T) {
	for context, want := range map[string]NodeType{"tbody": ElementNode, "div": TextNode} {
		nodes, err := ParseFragment("<tr><td>x", context)
		if err != nil || nodes[0].Type != want {
			t.Errorf("in <%s>: %+v, %v", context, nodes, err)
		}
	}
}

func TestDeepPageIsRefused(t *testing.T) {
	if _, err := ParsePage(strings.Repeat("<div>", 100_000)); err == nil || !strings.Contains(err.Error(), "cannot parse the page") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestMatch(t *testing.T) {
	elements := []Element{
		{Parent: -1, Tag: "ul", Attributes: []Attribute{{"id", "list"}}},
		{Parent: 0, Tag: "li", Attributes: []Attribute{{"class", "a b"}, {"title", ":checked]"}}},
		{Parent: 0, Tag: "li"},
		{Parent: 2, Tag: "input", Attributes: []Attribute{{":checked", ""}}},
	}
	for text, want := range map[string][]int{
		"#list > li.b":            {1},
		"li:nth-child(2n) *, UL":  {0, 3},
		":is(ul, input):not(li)":  {0, 3},
		"li:has(> :checked)":      {2},
		`[title=":checked]"]`:     {1},
		":where(li:not(.a)) > * ": {3},
		"li::before":              nil,
	} {
		selector, err := ParseSelector(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := selector.Match(elements); !slices.Equal(got, want) {
			t.Errorf("%s matches %v, want %v", text, got, want)
		}
	}
}

func TestSelectorParts(t *testing.T) {
	selector, err := ParseSelector(`#menu > a.item:not(.off):checked[data-id="3"], p`)
	if err != nil {
		t.Fatal(err)
	}
	want := []Parts{{ID: "menu"}, {Tag: "a", Classes: []string{"item"}, Attributes: []Attribute{{"data-id", "3"}}}}
	if !reflect.DeepEqual(selector.Chain, want) || selector.IsSimple {
		t.Errorf("chain = %+v, want %+v", selector.Chain, want)
	}
	if !slices.Equal(selector.States, []string{"checked"}) || !slices.Contains(selector.Attributes, "data-id") {
		t.Errorf("depends on %v and %v", selector.States, selector.Attributes)
	}
}

func TestRefusedSelectors(t *testing.T) {
	for text, isLacking := range map[string]bool{
		"": false, "##": false, "#1": false, "a >": false, "p:contains(x)": false, "a)": false, "[": false,
		"input:required": true, "p:has(+ p)": true,
	} {
		_, err := ParseSelector(text)
		if _, lacking := errors.AsType[LackingError](err); err == nil || lacking != isLacking {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<p onclick='a'><script>b</script>")
	f.Add(`ul > li:is(.a, [b="c"]):checked`)
	f.Fuzz(func(t *testing.T, text string) {
		if selector, err := ParseSelector(text); err == nil {
			selector.Match([]Element{{Parent: -1, Tag: "p"}})
		}
		nodes, _ := ParsePage(text)
		for _, node := range nodes {
			if node.Origin != nil && !strings.HasPrefix(text[node.Origin.Script.Offset:], node.Origin.Script.Text) {
				t.Errorf("the script %+v is not at its offset", node.Origin.Script)
			}
		}
	})
}
