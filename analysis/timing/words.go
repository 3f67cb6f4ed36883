package timing

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
)

// maxQuote is how many characters of the user's code a label repeats.
const maxQuote = 40

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxQuote {
		return string(runes[:maxQuote-1]) + "…"
	}
	return text
}

// onLine says where an instruction is. A method call is on the line of its name, however long the chain before it.
func (l labeller) onLine(n ir.Node) string { return "on line " + l.lineOf(n) }

func (l labeller) lineOf(n ir.Node) string {
	offset := n.Span().Start
	if n.Op().IsCall() && n.A().Op() == ir.Get {
		offset = n.A().Span().End - 1
	}
	line := strconv.Itoa(n.Fn.File.Line(offset))
	if n.Fn.File != l.file {
		line += " of " + path.Base(n.Fn.File.Path)
	}
	return line
}

// onLines lists the first few lines that nodes are on.
func (l labeller) onLines(nodes []ir.Node) string {
	nodes = slices.Clone(nodes)
	slices.SortStableFunc(nodes, func(a, b ir.Node) int { return int(a.Span().Start - b.Span().Start) })
	var lines []string
	for _, n := range nodes {
		if line := l.lineOf(n); !slices.Contains(lines, line) {
			if len(lines) == maxWays {
				lines = append(lines, "elsewhere")
				break
			}
			lines = append(lines, line)
		}
	}
	return "on line " + joinWords(lines, "or")
}

// nameFor quotes a plain name such as `this.jobs`, and gives otherwise for any other expression.
func (l labeller) nameFor(n ir.Node, otherwise string) string {
	root := n
	for root.Op() == ir.Get && root.Name() != "" {
		root = root.A()
	}
	if root.Op() != ir.Load && root.Op() != ir.This || len(n.Source()) > maxQuote || strings.ContainsAny(n.Source(), " \t\r\n") {
		return otherwise
	}
	return n.Source()
}

func (l labeller) calleeText(call ir.Node) string {
	name := shorten(flow.CalleeName(call))
	switch {
	case call.Op() == ir.SuperCall:
		return "super"
	case name == "":
		name = "the function"
	}
	return l.nameFor(call.A(), name)
}
