package story

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

const (
	anonymous = "(anonymous)"
	topLevel  = trace.TopLevel
	// maxQuoted is how many characters of the program's own text a sentence repeats.
	maxQuoted = 80
	// quote stands around the program's own text until a sentence is split into parts. No legible text has it.
	quote = "\x00"
)

// code quotes the start of a name or a text of the program.
func code(text string) string {
	line, _, cut := strings.Cut(text, "\n")
	if characters := []rune(legible(line[:min(len(line), 20*maxQuoted)])); len(characters) > maxQuoted {
		line, cut = string(characters[:maxQuoted]), true
	} else {
		line = string(characters)
	}
	if cut {
		line += "…"
	}
	return quote + line + quote
}

// unquoted is a phrase for a label, where code is not set apart.
func unquoted(phrase string) string { return strings.ReplaceAll(phrase, quote, "") }

var colorCode = pattern.Lazy(`\x1b\[[0-9;:]*m`)

// legible drops a terminal's colour codes from printed text, and spells out its other control characters.
func legible(printed string) string {
	if strings.Contains(printed, "\x1b") {
		printed = colorCode().ReplaceAllString(printed, "")
	}
	lines := strings.Split(printed, "\n")
	for i, line := range lines {
		lines[i] = words.Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// nameSources gives each file as much of its path as tells it from the others: "db/index.js" and "api/index.js".
func nameSources(sources []Source) {
	ends := func(file string, visit func(end string) (isLast bool)) {
		for at := len(file); at >= 0; {
			if at = strings.LastIndex(file[:at], "/"); visit(file[at+1:]) {
				return
			}
		}
	}
	sharing := map[string]int{}
	for _, source := range sources {
		ends(source.File, func(end string) bool { sharing[end]++; return false })
	}
	for i := range sources {
		ends(sources[i].File, func(end string) bool { sources[i].Name = end; return sharing[end] == 1 })
	}
}

func (r *teller) fileName(file string) string { return legible(cmp.Or(r.fileNames[file], file)) }

// siteName shortens V8's name for the callee of `new Promise(…).then()`.
func siteName(t *trace.Trace, id trace.SiteID) string {
	return cmp.Or(strings.ReplaceAll(t.Site(id).Name, "(intermediate value)", "(…)"), anonymous)
}

// jobName is the name of the user's function that the job runs, or else of what made the job.
func jobName(t *trace.Trace, job *trace.Job) string {
	switch {
	case job.Phase == eventloop.UserInput || job.Phase == eventloop.Script:
		return job.Label
	case job.State == trace.JobRan:
		// The callback itself may be a library's, around the user's.
		return cmp.Or(t.Site(job.Callback).Name, job.Label)
	case t.IsAskedFor(job):
		return cmp.Or(job.Name, job.Label)
	default:
		return job.Label // the name is that of some function inside the host
	}
}

// cause names the request, the click or the test that led to a job, unless the job is that input itself.
func (r *teller) cause(id trace.JobID) string {
	job := r.trace.Job(id)
	switch {
	case job == nil || job.Phase == eventloop.UserInput:
		return ""
	case r.replay.Jobs[id-1].Group != 0:
		return r.replay.Groups[r.replay.Jobs[id-1].Group-1].Name
	case job.Request != 0:
		return r.trace.Job(job.Request).Label
	default:
		return ""
	}
}

// input is cause, but names an input's own job too.
func (r *teller) input(id trace.JobID) string {
	if job := r.trace.Job(id); job != nil && job.Phase == eventloop.UserInput {
		return job.Label
	}
	return r.cause(id)
}

// ledBy puts a cause before a name: "GET /login › check".
func ledBy(cause, name string) string {
	if cause == "" {
		return name
	}
	return cause + " › " + name
}

func forCause(cause string) string {
	if cause == "" {
		return ""
	}
	return " for " + code(cause)
}

// line names a position. The file is left out where there is only one.
func (r *teller) line(position syntax.Position) string {
	if len(r.trace.Sources) > 1 {
		return words.Lines(r.fileName(position.File), position.Line)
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

// startsWithArticle matches the labels that describe a part of the host, such as "a stream", and name no API.
var startsWithArticle = pattern.Lazy(`^(a|an|the) `)

// subject is how a sentence refers to a job.
func (r *teller) subject(id trace.JobID) string {
	job := r.trace.Job(id)
	name, cause := jobName(r.trace, job), r.cause(id)
	if cause != "" {
		cause = " (for " + code(cause) + ")"
	}
	switch {
	case job.Phase == eventloop.Script:
		return "the script"
	case job.Phase == eventloop.UserInput:
		return code(name)
	case job.Label == labelAwait && (name == job.Label || name == topLevel):
		return "the code after the " + code(labelAwait) + r.onLine(job.Site) + cause
	case job.Label == labelAwait:
		return "the rest of " + code(name) + cause
	case name == topLevel:
		return "the script"
	case name != job.Label:
		return code(name) + cause
	case startsWithArticle().MatchString(name) && job.Callback != 0:
		return "the callback" + r.onLine(job.Callback) + cause
	case startsWithArticle().MatchString(name):
		return "a job of " + legible(name) + cause
	case job.Callback == 0 && job.State == trace.JobRan && job.Queue == trace.QueueTask:
		return "the " + code(name) + " job" + r.onLine(job.Site) + cause
	case job.Callback == 0 && job.State == trace.JobRan:
		return "the " + code(name) + " job" + cause
	default:
		return "the " + code(name) + " callback" + r.onLine(job.Site) + cause
	}
}

// jobDetail says what the job's name does not: what made it, and where.
func (r *teller) jobDetail(id trace.JobID) string {
	job := r.trace.Job(id)
	var parts []string
	if job.Label != jobName(r.trace, job) {
		parts = append(parts, job.Label)
	}
	if job.Site != 0 {
		parts = append(parts, r.line(r.trace.Site(job.Site).Position))
	}
	if detail := r.twins[id]; detail != "" {
		parts = append(parts, detail)
	}
	return strings.Join(parts, ", ")
}

// blocker names the loop or the call that held the stack, and the request for which it did.
func (r *teller) blocker(block *trace.Block) string {
	name := "the loop"
	switch {
	case block.Kind == trace.BlockCall:
		name = code(siteName(r.trace, block.Site))
	case r.trace.Clock == trace.ClockReal: // a profile says which line was busy, not whether it has a loop
		name = "the code"
	}
	if r.trace.Host == syntax.Browser {
		return name + r.onLine(block.Site)
	}
	return name + r.onLine(block.Site) + forCause(r.input(block.Job))
}

// holders names all that kept a job waiting, each with its share if there are several.
func (r *teller) holders(job *trace.Job) string {
	const mostNamed = 5
	holds := r.trace.Holds(job)
	// A recording's blocks are in no order, and may be another thread's.
	if len(holds) < 2 || r.trace.Clock == trace.ClockReal {
		return r.blocker(r.trace.Block(job.HeldBy))
	}
	var names []string
	for _, hold := range holds[:min(len(holds), mostNamed)] {
		names = append(names, r.blocker(hold.Block)+" ("+words.Millis(hold.Ms)+")")
	}
	if more := len(holds) - len(names); more > 0 {
		names = append(names, words.Count(more, "other"))
	}
	return words.List(names, "and")
}

// sentence formats a sentence, which may start with a subject in lower case.
func sentence(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if first := text[0]; 'a' <= first && first <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// asSentence puts one of the trace's own messages on one line.
func asSentence(message string) string { return legible(strings.Join(strings.Fields(message), " ")) }
