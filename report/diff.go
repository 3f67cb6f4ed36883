package report

import (
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/runswhen/runswhen/project/lint"
)

// Diff writes changes as a unified diff. Where that is no terminal, it is exact, so that `git apply` takes it.
func Diff(w io.Writer, changes []lint.Change, style Style) error {
	p := newPrinter(w, style)
	for _, change := range changes {
		text := string(diff.Diff("a/"+change.Name, []byte(change.Before), "b/"+change.Name, []byte(change.After)))
		if style == (Style{}) {
			_, _ = p.WriteString(text)
			continue
		}
		for line := range strings.Lines(text) {
			switch line = strings.TrimRight(line, "\r\n"); {
			case strings.HasPrefix(line, "+"):
				p.line("%s", p.paint(line, green))
			case strings.HasPrefix(line, "-"):
				p.line("%s", p.paint(line, red))
			default:
				p.line("%s", p.paint(line))
			}
		}
	}
	return p.Flush()
}
