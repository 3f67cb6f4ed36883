// Package markup parses HTML and matches selectors for the library's DOM, which keeps the tree itself.
package markup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/runswhen/runswhen/internal/pattern"
)

// NodeType is the DOM's nodeType.
type NodeType int

// The kinds of node that the parser makes.
const (
	ElementNode NodeType = 1
	TextNode    NodeType = 3
	CommentNode NodeType = 8
	DoctypeNode NodeType = 10
)

var nodeTypes = map[html.NodeType]NodeType{
	html.ElementNode: ElementNode, html.TextNode: TextNode, html.CommentNode: CommentNode, html.DoctypeNode: DoctypeNode,
}

// Node is one entry of a tree that is listed in document order.
type Node struct {
	// Depth is 0 for a child of the document or the fragment.
	Depth int
	Type  NodeType
	// Name is an element's or a doctype's, and Text a text's or a comment's.
	Name, Text string
	// Namespace is "svg", "math", or empty for HTML.
	Namespace  string
	Attributes []Attribute
	// Origin is set for an element of a page that holds code.
	Origin *Origin
}

// Attribute is a name and its value.
type Attribute struct {
	Name, Value string
}

// Origin says where an element's code stands in the page. Offsets are in bytes.
type Origin struct {
	// Tag is the offset of the start tag.
	Tag    int
	Script Code
	// Handlers has the on… attributes by name.
	Handlers map[string]Code
}

// Code is a piece of JavaScript in a page.
type Code struct {
	Text   string
	Offset int
}

// originAttribute carries an element's index among the origins through the parser, which keeps no positions.
const originAttribute = "runswhen:origin"

// ParsePage parses a whole page.
func ParsePage(text string) ([]Node, error) {
	marked, origins := markOrigins(text)
	document, err := html.Parse(strings.NewReader(marked))
	if err != nil {
		return nil, fmt.Errorf("cannot parse the page: %w", err)
	}
	return appendNodes(nil, slices.Collect(document.ChildNodes()), 0, origins), nil
}

// ParseFragment parses text as the contents of an element with the tag context.
func ParseFragment(text, context string) ([]Node, error) {
	parent := &html.Node{Type: html.ElementNode, Data: context, DataAtom: atom.Lookup([]byte(context))}
	nodes, err := html.ParseFragment(strings.NewReader(text), parent)
	if err != nil {
		return nil, fmt.Errorf("cannot parse the HTML given to <%s>: %w", context, err)
	}
	return appendNodes(nil, nodes, 0, nil), nil
}

// markOrigins returns the page with originAttribute in each start tag that has code, and what those refer to.
func markOrigins(text string) (string, map[string]*Origin) {
	var (
		marked  strings.Builder
		origins = map[string]*Origin{}
		script  *Origin // the script whose start tag was the last token
		offset  int
	)
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := text[offset : offset+len(tokens.Raw())]
		if kind == html.TextToken && script != nil {
			script.Script.Text = raw
		}
		script = nil
		nameEnd, mark := 0, ""
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			tag := tokens.Token()
			origin := &Origin{Tag: offset, Script: Code{Offset: offset + len(raw)}, Handlers: handlersOf(tag, raw, offset)}
			if tag.DataAtom == atom.Script {
				script = origin
			}
			if script != nil || len(origin.Handlers) > 0 {
				key := strconv.Itoa(len(origins))
				origins[key] = origin
				nameEnd, mark = strings.IndexAny(raw, " \t\r\n\f/>"), fmt.Sprintf(" %s=%q", originAttribute, key)
			}
		}
		marked.WriteString(raw[:nameEnd] + mark + raw[nameEnd:])
		offset += len(raw)
	}
	return marked.String(), origins
}

// writtenAttribute matches a name and its value, with any quotes.
var writtenAttribute = pattern.Lazy(`([^\s"'/=]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)`)

func handlersOf(tag html.Token, raw string, offset int) map[string]Code {
	handlers := map[string]Code{}
	for _, attribute := range slices.Backward(tag.Attr) { // the first of two wins
		if !strings.HasPrefix(attribute.Key, "on") {
			continue
		}
		for _, match := range slices.Backward(writtenAttribute().FindAllStringSubmatchIndex(raw, -1)) {
			if strings.EqualFold(raw[match[2]:match[3]], attribute.Key) {
				start := match[4]
				if raw[start] == '"' || raw[start] == '\'' {
					start++
				}
				handlers[attribute.Key] = Code{Text: attribute.Val, Offset: offset + start}
			}
		}
	}
	return handlers
}

func appendNodes(list []Node, nodes []*html.Node, depth int, origins map[string]*Origin) []Node {
	for _, parsed := range nodes {
		node := Node{Depth: depth, Type: nodeTypes[parsed.Type], Namespace: parsed.Namespace}
		if node.Type == TextNode || node.Type == CommentNode {
			node.Text = parsed.Data
		} else {
			node.Name = parsed.Data
		}
		for _, attribute := range parsed.Attr {
			isRepeat := slices.ContainsFunc(node.Attributes, func(earlier Attribute) bool { return earlier.Name == attribute.Key })
			if attribute.Key == originAttribute {
				node.Origin = origins[attribute.Val]
			} else if !isRepeat {
				node.Attributes = append(node.Attributes, Attribute{attribute.Key, attribute.Val})
			}
		}
		list = appendNodes(append(list, node), slices.Collect(parsed.ChildNodes()), depth+1, origins)
	}
	return list
}
