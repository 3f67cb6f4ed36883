package diagnose

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// maxRelated bounds each list of related places, and maxNamed each list within a sentence.
const maxRelated, maxNamed = 8, 2

// Sentence says what happened, without advice: the line that is shown while the program still runs.
func (s Stall) Sentence() string {
	text := fmt.Sprintf("%s held the event loop for %s", opening(cmp.Or(s.Task, "a task")), words.RoughDuration(s.Ms))
	if s.Endless {
		text += " and had not ended"
	}
	if s.At.Line > 0 {
		text += fmt.Sprintf(", %s of it at %s", s.share(s.AtMs), place(s.At))
	}
	if s.Inside != "" {
		text += ", in " + s.Inside
	}
	if s.CollectingMs >= s.Ms/5 {
		text += fmt.Sprintf("; garbage collection took %s", s.share(s.CollectingMs))
	}
	for _, waiter := range s.Waiters[:min(len(s.Waiters), maxNamed)] {
		text += "; " + waiter.clause()
	}
	return text + "."
}

func (w Waiter) clause() string {
	if w.AtMost {
		return w.Task + " waited up to " + words.RoughDuration(w.Ms)
	}
	return w.Task + " waited " + words.RoughDuration(w.Ms)
}

func (s Stall) share(ms float64) string { return fmt.Sprintf("%.0f%%", min(100, 100*ms/s.Ms)) }

func (s Stall) word(f *trace.Finding) {
	f.Message, f.Inline, f.Block = s.Sentence(), "held the loop "+words.RoughDuration(s.Ms)+times(f.Count), s.Block
	if f.Count > 1 {
		f.Message += fmt.Sprintf(" That was the worst of %d stalls here, %s in all.", f.Count, words.RoughDuration(f.TotalMs))
	}
	switch {
	case s.Endless:
		f.Message += " Nothing else can run until it does: make it end, or await a timer in it."
	case s.CollectingMs >= s.Ms/2:
		f.Message += " Make or keep fewer objects."
	default:
		f.Message += " Do less here, do it in slices, or move it off this thread."
	}
	relateCallers(f, "called from", s.Callers)
	for _, waiter := range s.Waiters[:min(len(s.Waiters), maxRelated)] {
		relate(f, waiter.Position, waiter.clause())
	}
}

var releases = map[Holder]string{
	Timeout:  "Clear it when it is no longer needed, or call unref() on it.",
	Interval: "Clear it when it is no longer needed, or call unref() on it.",
	Server:   "If it is not meant to go on serving, close it.",
	Child:    "End it, or call unref() on it.",
	Worker:   "Terminate it, or call unref() on it.",
}

func (k KeptAlive) word(f *trace.Finding) {
	span := "for " + words.RoughDuration(k.Ms)
	if k.Stopped {
		span += ", until it was stopped"
	}
	advice := cmp.Or(releases[k.Holder], "Close it when it is no longer needed.")
	f.Message = fmt.Sprintf("The work was done, but this %s kept the process alive %s. %s", k.Holder, span, advice)
	f.Inline = "kept the process alive " + words.RoughDuration(k.Ms)
	if k.Endless {
		f.Inline = "keeps the process alive"
		f.Message = fmt.Sprintf("The work is done, but this %s keeps the process alive. %s", k.Holder, advice)
	}
	relateCallers(f, "called from", k.Callers)
}

func (n NeverResumed) word(f *trace.Finding) {
	waiter := "this code"
	if n.At.Function != "" && n.At.Function != trace.TopLevel {
		waiter = n.At.Function
	}
	f.Message = fmt.Sprintf("The process ran out of work while %s still waited here, so the rest of it never ran. "+
		"Nothing was left that could settle this promise: look for an event that had passed, or a path that never resolves.", waiter)
	f.Inline = "never resumed" + times(f.Count)
	relateCallers(f, "awaited in turn by", n.Callers)
}

func (d DroppedAtExit) word(f *trace.Finding) {
	var names []string
	for _, lost := range d.Lost[:min(len(d.Lost), maxNamed)] {
		names = append(names, placed(lost.Label, lost.Position))
	}
	if more := len(d.Lost) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	f.Message = fmt.Sprintf("process.exit cut off %s. Wait for that work first, or set process.exitCode and let the process end by itself.", words.List(names, "and"))
	f.Inline = "cut off " + d.Lost[0].Label
	if len(d.Lost) > 1 {
		f.Inline += fmt.Sprintf(" and %d more", len(d.Lost)-1)
	}
	for _, lost := range d.Lost[:min(len(d.Lost), maxRelated)] {
		relate(f, lost.Position, lost.Label+" had not ended")
	}
}

func (s Series) word(f *trace.Finding) {
	f.Message = fmt.Sprintf("%d waits here ran one after another, for %s; the longest took %s. "+
		"If they do not depend on each other, start them together and await Promise.all.", s.Count, words.RoughDuration(s.TotalMs), words.RoughDuration(s.LongestMs))
	f.Inline = fmt.Sprintf("waited %s in %d awaits%s", words.RoughDuration(s.TotalMs), s.Count, times(f.Count))
}

func (r Race) word(f *trace.Finding) {
	subject := "The command"
	if r.Test != "" {
		subject = fmt.Sprintf("The test %q", r.Test)
	}
	var names []string
	for _, late := range r.Late {
		names = append(names, placed(late.Name, late.Position))
	}
	when := "ends"
	if len(names) > 1 {
		when = "end"
	}
	if r.Overtaker == nil {
		when += " late"
	} else {
		when += " after " + placed(r.Overtaker.Name, r.Overtaker.Position)
	}
	f.Message = fmt.Sprintf("%s fails when %s %s. Node allows that order: wait for the operation, or do not rely on when it ends.", subject, words.List(names, "and"), when)
	f.Inline, f.Replay = "a run fails when this ends late", r.Replay
	relateCallers(f, "called from", r.Late[0].Callers)
	for _, late := range r.Late[1:] {
		relate(f, late.Position, "this "+late.Name+" must be late too")
	}
	if r.Overtaker != nil {
		relate(f, r.Overtaker.Position, "this "+r.Overtaker.Name+" then goes first")
	}
	relate(f, r.FailedAt, "fails here: "+cmp.Or(r.Failure, "an error"))
}

func relate(f *trace.Finding, at syntax.Position, message string) {
	if at.Line > 0 {
		f.Related = append(f.Related, trace.Related{Position: at, Message: message})
	}
}

func relateCallers(f *trace.Finding, relation string, callers []Frame) {
	for _, caller := range callers[:min(len(callers), maxRelated)] {
		relate(f, caller.Position, relation+" "+cmp.Or(caller.Function, "this line"))
	}
}

// opening starts a sentence with a phrase. Only an article is capitalised, because a name such as onTick must stay as it is.
func opening(phrase string) string {
	if first, _, _ := strings.Cut(phrase, " "); first == "a" || first == "an" || first == "the" {
		return strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return phrase
}

// short keeps only the name of a file, since the finding itself has the path.
func short(at syntax.Position) syntax.Position {
	at.File = path.Base(at.File)
	return at
}

func place(at syntax.Position) string { return words.Where(short(at), "") }

// placed gives "the readFile at pages.ts:9".
func placed(name string, at syntax.Position) string { return words.Placed("the "+name, short(at), "") }

func times(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(", %d times", count)
}
