// Package report writes lint results, predicted orders and traces for people and for other tools.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/runswhen/runswhen/internal/words"
)

// Style says how text reports look.
type Style struct {
	// Color turns on ANSI colours.
	Color bool
	// Width is the column at which explanations wrap. With 0 they do not.
	Width int
}

const (
	bold    = color.Bold
	faint   = color.Faint
	red     = color.FgRed
	yellow  = color.FgYellow
	green   = color.FgGreen
	blue    = color.FgBlue
	cyan    = color.FgCyan
	magenta = color.FgMagenta
)

// printer writes a text report. The first write error comes back from Flush.
type printer struct {
	*bufio.Writer
	Style
}

func newPrinter(w io.Writer, style Style) *printer {
	return &printer{bufio.NewWriter(w), style}
}

func (p *printer) line(format string, args ...any) {
	_, _ = fmt.Fprintf(p, format+"\n", args...)
}

// paint makes text safe for a terminal, and colours it.
func (p *printer) paint(text string, attributes ...color.Attribute) string {
	text = words.Printable(text)
	if !p.Color || len(attributes) == 0 || text == "" {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// paragraph writes text after lead, wrapped so that its later lines start under its first.
func (p *printer) paragraph(lead, text string, attributes ...color.Attribute) {
	indent := uniseg.StringWidth(lead)
	for _, line := range wrap(text, p.Width-indent) {
		p.line("%s%s", lead, p.paint(line, attributes...))
		lead = strings.Repeat(" ", indent)
	}
}

// narrowest is the least width in which wrapped text is still easier to read than a long line.
const narrowest = 30

func wrap(text string, width int) []string {
	if width < narrowest || len(text) <= width {
		return []string{text}
	}
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		switch {
		case line == "":
			line = word
		case uniseg.StringWidth(line)+1+uniseg.StringWidth(word) > width:
			lines = append(lines, line)
			line = word
		default:
			line += " " + word
		}
	}
	return append(lines, line)
}

// JSON writes a value as one line of JSON.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
