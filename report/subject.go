package report

import (
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// Subject is the program that an order or a trace is about.
type Subject = trace.Subject

// programPrinter writes a report on one program, whose own file goes without saying.
type programPrinter struct {
	*printer
	Subject
}

func (p programPrinter) heading(title string) {
	host := "· host: " + string(p.Host)
	if p.Reason != "" {
		host += " (" + p.Reason + ")"
	}
	p.line("%s %s\n", p.paint(title, bold), p.paint(host, faint))
}

func (p programPrinter) where(position syntax.Position) string { return words.Where(position, p.File) }

func (p programPrinter) placed(thing string, position syntax.Position) string {
	return words.Placed(thing, position, p.File)
}

// printed writes what a program printed after lead, with a remark beside its first line.
func (p programPrinter) printed(lead, text, remark string, attributes ...color.Attribute) {
	const remarkColumn = 36
	first, rest, hasMore := strings.Cut(text, "\n")
	if remark != "" {
		gap := max(2, remarkColumn-uniseg.StringWidth(words.Printable(first)))
		remark = strings.Repeat(" ", gap) + p.paint(remark, faint)
	}
	p.line("%s%s%s", lead, p.paint(first, attributes...), remark)
	if hasMore {
		indent := strings.Repeat(" ", uniseg.StringWidth(lead))
		for line := range strings.SplitSeq(rest, "\n") {
			p.line("%s%s", indent, p.paint(line, attributes...))
		}
	}
}

// section writes a titled list, unless it is empty.
func (p programPrinter) section(title string, items []string) {
	if len(items) > 0 {
		p.line("\n%s", p.paint(title, bold))
	}
	for _, item := range items {
		p.paragraph("  - ", item)
	}
}

// phaseColor takes a name, since a prediction may have several phases in one, or none.
func phaseColor(phase string) color.Attribute {
	switch phase {
	case eventloop.Script.String():
		return green
	case eventloop.Microtask.String(), eventloop.Tick.String():
		return magenta
	case "unknown":
		return yellow
	default:
		return blue
	}
}

func streamColors(stream string) []color.Attribute {
	if stream == trace.Stderr {
		return []color.Attribute{red}
	}
	return []color.Attribute{bold}
}

// joined puts a dot between the parts that are not empty.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}
