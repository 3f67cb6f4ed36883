package markup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/runswhen/runswhen/internal/pattern"
)

// Selector is a parsed list of selectors.
type Selector struct {
	// Chain says what the first selector of the list asks of each element that it names, from left to right.
	Chain []Parts
	// IsSimple says that the selector is Chain's only entry and nothing more.
	IsSimple bool
	// Attributes names the attributes that a match depends on.
	Attributes []string
	// States names the pseudo-classes, such as "checked", that only the DOM can judge. An element is in such a state
	// if it is given to Match with an attribute of that name after a colon.
	States []string

	group cascadia.SelectorGroup
}

// Parts is what a compound selector such as `li.done[data-id="3"]` asks for, leaving out its pseudo-classes.
type Parts struct {
	Tag, ID    string
	Classes    []string
	Attributes []Attribute
}

// Element is one element of a tree that is listed in document order.
type Element struct {
	// Parent is an index in the list, or -1.
	Parent     int
	Tag        string
	Attributes []Attribute
}

// LackingError reports a selector that browsers accept and the matcher does not.
type LackingError struct {
	Feature string
}

func (e LackingError) Error() string { return "cannot match " + e.Feature }

const (
	identifier = `(?:[\w-]|[^\x00-\x7f]|\\.)+`
	quoted     = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
)

var (
	// A piece is an attribute test, a pseudo-class, a name with its # or dot, or any other single character.
	piecePattern     = pattern.Lazy(`(?s)\[(?:` + quoted + `|[^\]])*\]|(?:::?|[#.])?` + identifier + `|.`)
	attributePattern = pattern.Lazy(`(?s)^\[\s*(` + identifier + `)\s*(?:.?=\s*(` + quoted + `|` + identifier + `))?`)
	simplePattern    = pattern.Lazy(`^(?:[A-Za-z][\w-]*)?(?:#[A-Za-z_][\w-]*)?(?:\.[A-Za-z_][\w-]*)*$`)
	relativeHas      = pattern.Lazy(`:has\(\s*[+~]`)
	childHas         = pattern.Lazy(`:has\(\s*>`)
	// Cascadia lets a name start with a digit, where CSS does not.
	digitFirst = pattern.Lazy(`^[#.]-?\d`)

	states = strings.Fields("checked disabled empty enabled focus focus-within hover invalid scope valid")
	// Cascadia's own additions to CSS.
	inventions = strings.Fields(":contains :containsown :haschild :input :matches :matchesown")
	lacking    = strings.Fields(`:any-link :autofill :default :defined :dir :focus-visible :fullscreen :in-range
		:indeterminate :modal :open :optional :out-of-range :placeholder-shown :popover-open :read-only :read-write
		:required :user-invalid :user-valid`)
)

// ParseSelector parses what querySelector takes.
func ParseSelector(text string) (*Selector, error) {
	text = strings.TrimSpace(text)
	if feature := relativeHas().FindString(text); feature != "" {
		return nil, LackingError{feature + " …)"}
	}
	pieces := piecePattern().FindAllString(text, -1)
	selector := &Selector{Chain: chainOf(pieces), IsSimple: simplePattern().MatchString(text)}
	rewritten, err := selector.rewrite(pieces)
	if err != nil {
		return nil, err
	}
	if selector.group, err = cascadia.ParseGroupWithPseudoElements(childHas().ReplaceAllString(rewritten, ":haschild(")); err != nil {
		return nil, fmt.Errorf("invalid selector %q: %w", text, err)
	}
	return selector, nil
}

// rewrite puts a selector in terms that cascadia has, and notes the attributes and states that it depends on.
func (s *Selector) rewrite(pieces []string) (string, error) {
	var (
		rewritten strings.Builder
		closers   []string // what ends each open parenthesis
		closer    = ")"
	)
	for _, piece := range pieces {
		lower := strings.ToLower(piece)
		switch {
		case slices.Contains(lacking, lower):
			return "", LackingError{lower}
		case slices.Contains(inventions, lower), digitFirst().MatchString(piece):
			return "", fmt.Errorf("%s is not CSS", piece)
		case lower == ":is", lower == ":where":
			piece, closer = ":not(:not", "))"
		case piece == "(":
			closers, closer = append(closers, closer), ")"
		case piece == ")" && len(closers) > 0:
			piece, closers = closers[len(closers)-1], closers[:len(closers)-1]
		case piece[0] == ':' && slices.Contains(states, lower[1:]):
			s.States = append(s.States, lower[1:])
			piece = `[\` + lower + `]`
		default:
			if name := attributeRead(lower); name != "" {
				s.Attributes = append(s.Attributes, name)
			}
		}
		rewritten.WriteString(piece)
	}
	return rewritten.String(), nil
}

func attributeRead(piece string) string {
	switch {
	case piece[0] == '#':
		return "id"
	case piece[0] == '.':
		return "class"
	case piece == ":link":
		return "href"
	case piece == ":lang":
		return "lang"
	}
	attribute, _ := attributeTest(piece)
	return attribute.Name
}

func attributeTest(piece string) (Attribute, bool) {
	match := attributePattern().FindStringSubmatch(piece)
	if match == nil {
		return Attribute{}, false
	}
	return Attribute{unescape(match[1]), unescape(strings.Trim(match[2], `"'`))}, true
}

func unescape(text string) string { return strings.ReplaceAll(text, `\`, "") }

func chainOf(pieces []string) []Parts {
	var (
		chain      []Parts
		depth      int
		startsNext = true
	)
	for _, piece := range pieces {
		switch {
		case piece == "(":
			depth++
		case piece == ")":
			depth--
		case depth > 0, piece[0] == ':':
		case piece == ",":
			return chain
		case strings.Contains(" \t\r\n>+~", piece):
			startsNext = true
		default:
			if startsNext {
				chain, startsNext = append(chain, Parts{}), false
			}
			chain[len(chain)-1].add(piece)
		}
	}
	return chain
}

func (p *Parts) add(piece string) {
	attribute, isAttribute := attributeTest(piece)
	switch {
	case isAttribute:
		p.Attributes = append(p.Attributes, attribute)
	case piece[0] == '#':
		p.ID = unescape(piece[1:])
	case piece[0] == '.':
		p.Classes = append(p.Classes, unescape(piece[1:]))
	case piece != "*":
		p.Tag = strings.ToLower(piece)
	}
}

// Match returns the indexes of the elements that match.
func (s *Selector) Match(elements []Element) []int {
	document := &html.Node{Type: html.DocumentNode}
	nodes := make([]*html.Node, len(elements))
	for i, element := range elements {
		nodes[i] = &html.Node{Type: html.ElementNode, Data: element.Tag, DataAtom: atom.Lookup([]byte(element.Tag))}
		for _, attribute := range element.Attributes {
			nodes[i].Attr = append(nodes[i].Attr, html.Attribute{Key: attribute.Name, Val: attribute.Value})
		}
		parent := document
		if element.Parent >= 0 {
			parent = nodes[element.Parent]
		}
		parent.AppendChild(nodes[i])
	}
	var matches []int
	for i, node := range nodes {
		matchesNode := func(one cascadia.Sel) bool { return one.PseudoElement() == "" && one.Match(node) }
		if slices.ContainsFunc(s.group, matchesNode) {
			matches = append(matches, i)
		}
	}
	return matches
}
