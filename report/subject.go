package report

import (
	"math"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/runswhen/runswhen/internal/syntax"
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

// where gives "line 4", or "other.js:4".
func (p programPrinter) where(position syntax.Position) string {
	switch {
	case position.Line == 0:
		return ""
	case position.File == p.File:
		return "line " + strconv.Itoa(position.Line)
	default:
		return position.File + ":" + strconv.Itoa(position.Line)
	}
}

// placed gives "the loop on line 4", "the loop at other.js:4", or only "the loop" where the place is not known.
func (p programPrinter) placed(thing string, position syntax.Position) string {
	switch {
	case position.Line == 0:
		return thing
	case position.File == p.File:
		return thing + " on " + p.where(position)
	default:
		return thing + " at " + p.where(position)
	}
}

// printed writes what a program printed after lead, with a remark beside its first line.
func (p programPrinter) printed(lead, text, remark string, attributes ...color.Attribute) {
	const remarkColumn = 36
	first, rest, hasMore := strings.Cut(text, "\n")
	if remark != "" {
		gap := max(2, remarkColumn-uniseg.StringWidth(Printable(first)))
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

func phaseColor(phase string) color.Attribute {
	switch phase {
	case "sync":
		return green
	case "microtask", "nextTick":
		return magenta
	case "unknown":
		return yellow
	default:
		return blue
	}
}

func streamColors(stream string) []color.Attribute {
	if stream == "stderr" {
		return []color.Attribute{red}
	}
	return []color.Attribute{bold}
}

// Millis gives a moment of virtual time, to a tenth of a millisecond.
func Millis(ms float64) string {
	return strconv.FormatFloat(math.Round(ms*10)/10, 'f', -1, 64) + " ms"
}

// duration gives a length of virtual time, in seconds from one second up.
func duration(ms float64) string {
	if math.Round(ms) < 1000 {
		return Millis(ms)
	}
	return strconv.FormatFloat(math.Round(ms/10)/100, 'f', -1, 64) + " s"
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
