package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/secret"
)

// maxPageLines is how much of a page's text a report shows. The JSON has all of it.
const maxPageLines = 20

// finalPage is what a page shows at the end, and the indexes of the outcomes in which it does.
type finalPage struct {
	// lines is nil where there is no page, or the run did not reach its end.
	lines    []string
	outcomes []int
}

func pageLines(text string) []string {
	if text == "" {
		return []string{"(nothing)"}
	}
	return strings.Split(text, "\n")
}

func shortened(lines []string) []string {
	if more := len(lines) - maxPageLines; more > 1 {
		return append(lines[:maxPageLines:maxPageLines], "… and "+words.Count(more, "more line"))
	}
	return lines
}

func groupByPage(outcomes []trace.Outcome) (pages []*finalPage) {
	for index, outcome := range outcomes {
		var lines []string
		for _, result := range outcome.Results {
			if result.Kind == trace.ResultPage {
				lines = pageLines(result.Value)
			}
		}
		at := slices.IndexFunc(pages, func(page *finalPage) bool { return outcomes[page.outcomes[0]].Page == outcome.Page })
		if at < 0 {
			at, pages = len(pages), append(pages, &finalPage{lines: lines})
		}
		pages[at].outcomes = append(pages[at].outcomes, index)
	}
	return pages
}

// pageHeading writes the lines in which a page differs from the others, with one on each side.
func (p programPrinter) pageHeading(page *finalPage, all []*finalPage) {
	all = slices.DeleteFunc(slices.Clone(all), func(each *finalPage) bool { return each.lines == nil })
	switch {
	case page.lines == nil:
		return
	case len(all) == 1:
		p.paragraph("", "The page ends up the same in each order that was tried.")
		p.line("")
		return
	}
	p.line("%s", p.paint(fmt.Sprintf("Page %d of %d · what it shows at the end", slices.Index(all, page)+1, len(all)), bold))
	isShared := func(pick func(lines []string) string) bool {
		// Two lines that are hidden alike may still differ.
		return !strings.Contains(pick(page.lines), secret.Mark) && !slices.ContainsFunc(all, func(other *finalPage) bool { return pick(other.lines) != pick(page.lines) })
	}
	shortest := len(slices.MinFunc(all, func(a, b *finalPage) int { return len(a.lines) - len(b.lines) }).lines)
	head, tail := 0, 0
	for head < shortest && isShared(func(lines []string) string { return lines[head] }) {
		head++
	}
	for head+tail < shortest && isShared(func(lines []string) string { return lines[len(lines)-1-tail] }) {
		tail++
	}
	end := len(page.lines) - tail
	if head > 0 {
		p.paragraph("    ", page.lines[head-1], faint)
	}
	for _, line := range shortened(page.lines[head:end]) {
		p.paragraph("  ▌ ", line)
	}
	if tail > 0 {
		p.paragraph("    ", page.lines[end], faint)
	}
	p.line("")
}
