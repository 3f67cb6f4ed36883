package timing

import (
	"path"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/words"
)

// maxQuote is how many characters of the user's code a label repeats.
const maxQuote = 40

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxQuote {
		return string(runes[:maxQuote-1]) + "…"
	}
	return text
}

// onLine says where an instruction is.
func (l labeller) onLine(n ir.Node) string { return l.onLines([]ir.Node{n}) }

// onLines names the first few lines that nodes are on: "on line 4 or 9, or on line 2 of store.js".
func (l labeller) onLines(nodes []ir.Node) string {
	files := []*ir.File{l.file}
	lines := map[*ir.File][]int{}
	for _, n := range nodes {
		if file := n.Fn.File; !slices.Contains(files, file) {
			files = append(files, file)
		}
		lines[n.Fn.File] = append(lines[n.Fn.File], lineOf(n))
	}
	var places []string
	room := maxWays
	for _, file := range files {
		slices.Sort(lines[file])
		var numbers []int
		for _, line := range slices.Compact(lines[file]) {
			if room--; room >= 0 {
				numbers = append(numbers, line)
			}
		}
		if len(numbers) == 0 {
			continue
		}
		places = append(places, "on "+words.Lines(l.otherName(file), numbers...))
	}
	if room < 0 {
		places = append(places, "elsewhere")
	}
	return strings.Join(places, ", or ")
}

func (l labeller) onLineAt(file *ir.File, offset int32) string {
	return "on " + words.Lines(l.otherName(file), file.Line(offset))
}

// otherName is the name of a file other than the one that is labelled.
func (l labeller) otherName(file *ir.File) string {
	if file == l.file {
		return ""
	}
	return path.Base(file.Path)
}

// lineOf puts a method call on the line of its name, however long the chain before it.
func lineOf(n ir.Node) int {
	if n.Op().IsCall() && n.A().Op() == ir.Get {
		return n.Fn.File.Line(n.A().Span().End - 1)
	}
	return n.Line()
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
