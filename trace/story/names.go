package story

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

const (
	anonymous = "(anonymous)"
	topLevel  = trace.TopLevel
	// maxQuoted is how many characters of the program's own text a sentence repeats.
	maxQuoted = 80
)

// code quotes the start of a name or a text of the program.
func code(text string) string {
	line, _, cut := strings.Cut(text, "\n")
	if characters := []rune(line[:min(len(line), 5*maxQuoted)]); len(characters) > maxQuoted {
		line, cut = string(characters[:maxQuoted]), true
	}
	if cut {
		line += "…"
	}
	return "`" + plain(line) + "`"
}

var colorCode = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

// legible drops a terminal's colour codes from printed text, and spells out its other control characters.
func legible(printed string) string {
	lines := strings.Split(colorCode.ReplaceAllString(printed, ""), "\n")
	for i, line := range lines {
		lines[i] = words.Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// plain keeps a backtick in text from being read as a quote.
func plain(text string) string { return strings.ReplaceAll(text, "`", "'") }

func siteName(t *trace.Trace, id trace.SiteID) string { return cmp.Or(t.Site(id).Name, anonymous) }

// jobName is the name of the user's function that the job runs, or else of what made the job.
func jobName(t *trace.Trace, job *trace.Job) string {
	switch {
	case job.Phase == eventloop.UserInput || job.Phase == eventloop.Script:
		return job.Label
	case job.State == trace.JobRan:
		// The callback itself may be a library's, around the user's.
		return cmp.Or(t.Site(job.Callback).Name, job.Label)
	default:
		return cmp.Or(job.Name, job.Label)
	}
}

// line names a position. The file is left out where there is only one.
func (r *teller) line(position syntax.Position) string {
	if len(r.trace.Sources) > 1 {
		return words.Lines(plain(path.Base(position.File)), position.Line)
	}
	return words.Lines("", position.Line)
}

// onLine gives " on line 3", or nothing for no site.
func (r *teller) onLine(id trace.SiteID) string {
	if id == 0 {
		return ""
	}
	return " on " + r.line(r.trace.Site(id).Position)
}

// subject is how a sentence refers to a job.
func (r *teller) subject(id trace.JobID) string {
	job, name := r.trace.Job(id), r.replay.Jobs[id-1].Name
	switch {
	case job.Phase == eventloop.Script:
		return "the script"
	case job.Phase == eventloop.UserInput:
		return code(name)
	case job.Label == labelAwait && (name == job.Label || name == topLevel):
		return "the code after the `await`" + r.onLine(job.Site)
	case job.Label == labelAwait:
		return "the rest of " + code(name)
	case name == topLevel:
		return "the script"
	case name == job.Label && job.Callback == 0 && job.State == trace.JobRan:
		return "the " + code(name) + " job"
	case name == job.Label:
		return "the " + code(name) + " callback" + r.onLine(job.Site)
	default:
		return code(name)
	}
}

// jobDetail says what the job's name does not: what made it, and where.
func (r *teller) jobDetail(id trace.JobID) string {
	job := r.trace.Job(id)
	var parts []string
	if job.Label != r.replay.Jobs[id-1].Name {
		parts = append(parts, job.Label)
	}
	if job.Site != 0 {
		parts = append(parts, words.Lines("", r.trace.Site(job.Site).Line))
	}
	return strings.Join(parts, ", ")
}

func (r *teller) blocker(block *trace.Block) string {
	if block.Kind == trace.BlockCall {
		return code(siteName(r.trace, block.Site)) + r.onLine(block.Site)
	}
	return "the loop" + r.onLine(block.Site)
}

func (r *teller) blockLabel(block *trace.Block) string {
	return words.Millis(block.EndMs-block.StartMs) + ": " + strings.ReplaceAll(r.blocker(block), "`", "")
}

// sentence formats a sentence, which may start with a subject in lower case.
func sentence(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if first := text[0]; 'a' <= first && first <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
