package record

import (
	"fmt"
	"maps"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// trace makes the trace of a run that has ended.
func (c *collector) trace() *trace.Trace {
	l := &c.timeline
	t := &trace.Trace{
		Version: trace.Version, Entry: ShellWords(c.options.Command), Host: syntax.Node, Clock: trace.ClockReal,
		ExitCode: c.exitCode, EndMs: c.endMs, Recording: &trace.Recording{Processes: l.processes, Threads: []trace.Thread{}, Groups: []trace.Group{}},
		Output: []trace.Output{}, Steps: []trace.Step{}, Sources: []trace.Source{}, Sites: []trace.Site{}, Jobs: []trace.Job{}, Blocks: []trace.Block{},
		Races: []trace.Race{}, Scopes: []trace.Scope{}, Objects: []trace.Object{}, Listeners: []trace.Listener{}, Errors: []trace.Error{},
	}
	if l.first != nil {
		t.Recording.Node = l.first.Text
	}
	if t.Recording.SparseFromMs = l.omittedMs; l.omittedMs > 0 {
		c.note(syntax.Position{}, fmt.Sprintf("This run is long, so from %s on its timeline may have only the stalls.", words.RoughDuration(l.omittedMs)))
	}
	t.Notes = append([]trace.Note{}, c.notes...)
	c.describeEnd(t)
	(&assembler{timeline: l, trace: t, sites: map[trace.Site]trace.SiteID{}, ids: map[*job]trace.JobID{}}).assemble()
	c.addSources(t)
	t.Findings = c.diagnosis.Findings(t.Sources)
	return t
}

func (c *collector) describeEnd(t *trace.Trace) {
	t.End = trace.EndDone
	if c.stopped != "" {
		reason := "The command was interrupted"
		if c.stopped == trace.LimitTime {
			reason = "The time limit stopped the command"
		}
		t.End = trace.EndLimit
		t.Limit = &trace.Limit{Kind: c.stopped, Message: fmt.Sprintf("%s after %s.", reason, words.RoughDuration(c.stoppedMs)), NeverRan: []trace.Pending{}}
		return
	}
	// The last process of the user's tells most, since a runner such as npm only passes its status on.
	for _, thread := range c.threads {
		if thread.end != nil && thread.hasUserCode && thread.start.Worker == 0 && !c.isHelper(thread) {
			t.End = trace.End(thread.end.Text)
		}
	}
}

// addSources adds the files that the trace refers to, the first that ran first.
func (c *collector) addSources(t *trace.Trace) {
	var names []string
	for _, site := range t.Sites {
		names = append(names, site.File)
	}
	for _, finding := range c.diagnosis.Findings(nil) {
		names = append(names, finding.File)
		for _, related := range finding.Related {
			names = append(names, related.File)
		}
	}
	files := maps.Clone(c.sources.files)
	for _, name := range names {
		if file := files[name]; file != nil {
			t.Sources = append(t.Sources, trace.Source{File: name, Text: file.text})
			delete(files, name)
		}
	}
}

// ShellWords writes a command as it would be typed into a shell.
func ShellWords(command []string) string {
	quoted := make([]string, len(command))
	for i, word := range command {
		if quoted[i] = word; word == "" || strings.ContainsAny(word, " \t\n\"'`$&|;<>()*?[]{}#~!\\") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
