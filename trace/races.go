package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
)

// remoteMs is how far off a rival must be for a race with it to be only a matter of theory.
const remoteMs = 1000

// IsRemote reports whether a rival in a race was still far from due, as a 60 s timeout is while a file is read.
func (t *Trace) IsRemote(race Race, rival JobID) bool {
	job := t.Job(rival)
	return job != nil && job.ReadyMs-race.AtMs >= remoteMs
}

// Twins tells apart the jobs that raced each other although one line made them with the same API.
// It gives each a few words: `called from line 9`, `name = "a"`.
func (t *Trace) Twins() map[JobID]string {
	type origin struct {
		label, file string
		line        int
	}
	groups := map[origin]map[JobID]bool{}
	for _, race := range t.Races {
		racers := map[origin][]JobID{}
		for _, id := range append([]JobID{race.Taken}, race.Others...) {
			if job := t.Job(id); job != nil && job.Site != 0 {
				key := origin{job.Label, t.Site(job.Site).File, t.Site(job.Site).Line}
				racers[key] = append(racers[key], id)
			}
		}
		for key, ids := range racers {
			if len(ids) > 1 && groups[key] == nil {
				groups[key] = map[JobID]bool{}
			}
			for i := 0; len(ids) > 1 && i < len(ids); i++ {
				groups[key][ids[i]] = true
			}
		}
	}
	details, code := map[JobID]string{}, t.Code()
	for _, group := range groups {
		t.tellApart(slices.Sorted(maps.Keys(group)), code, details)
	}
	return details
}

// tellApart takes the first trait in which most of the jobs differ, and counts those that it leaves alike.
func (t *Trace) tellApart(ids []JobID, code Code, details map[JobID]string) {
	var names []string
	traits := map[string][]string{}
	for i, id := range ids {
		t.eachTrait(t.Job(id), code, func(name, value string) {
			if traits[name] == nil {
				names, traits[name] = append(names, name), make([]string, len(ids))
			}
			traits[name][i] = value
		})
	}
	best, mostValues := make([]string, len(ids)), 1
	for _, name := range names {
		if values := len(slices.Compact(slices.Sorted(slices.Values(traits[name])))); values > mostValues {
			best, mostValues = traits[name], values
		}
	}
	alike, seen := map[string]int{}, map[string]int{}
	for _, value := range best {
		alike[value]++
	}
	for i, value := range best {
		if seen[value]++; alike[value] > 1 || value == "" {
			value = strings.TrimPrefix(fmt.Sprintf("%s, call %d", value, seen[value]), ", ")
		}
		details[ids[i]] = value
	}
}

// eachTrait gives what may set a job apart, the most telling first.
func (t *Trace) eachTrait(job *Job, code Code, give func(name, value string)) {
	site := t.Site(job.Site)
	give("call", code.Call(site.Position))
	for depth, id := range job.Callers {
		caller := t.Site(id)
		give(fmt.Sprint("caller's line ", depth), "called from "+words.Where(caller.Position, site.File))
		give(fmt.Sprint("caller's call ", depth), "in "+code.Call(caller.Position))
	}
	if job.Scope != 0 {
		// The latest variables are the nearest to the call.
		for _, variable := range slices.Backward(t.Scopes[job.Scope-1]) {
			if variable.Object == 0 && !variable.Outer {
				give("."+variable.Name, variable.Name+" = "+variable.Value)
			}
		}
		for _, variable := range t.Scopes[job.Scope-1] {
			if variable.Object == 0 {
				give("."+variable.Name, variable.Name+" = "+variable.Value)
				continue
			}
			for _, property := range t.Objects[variable.Object-1].Properties {
				if name := variable.Name + "." + property.Name; property.Object == 0 && !strings.HasPrefix(property.Name, "_") {
					give("."+name, name+" = "+property.Value)
				}
			}
		}
	}
	if request := t.Job(job.Request); request != nil {
		give("request", "for "+request.Label)
	}
}

// Code reads a trace's sources by position.
type Code map[string]sourceCode

type sourceCode struct {
	text  string
	lines *syntax.Lines
}

// Code indexes the sources.
func (t *Trace) Code() Code {
	code := Code{}
	for _, source := range t.Sources {
		code[source.File] = sourceCode{source.Text, syntax.NewLines(source.Text)}
	}
	return code
}

// Around gives the parts of a line before and after a position.
func (c Code) Around(at syntax.Position) (before, after string) {
	source, ok := c[at.File]
	if !ok || at.Line < 1 {
		return "", ""
	}
	line, offset := source.lines.Span(at.Line-1), source.lines.Offset(at.Line-1, at.Column-1, syntax.UTF16)
	return source.text[line.Start:offset], source.text[offset:line.End]
}

// Call quotes the call that starts at a position, up to the end of its first argument: readFile('a.txt', …).
func (c Code) Call(at syntax.Position) string {
	_, text := c.Around(at)
	depth := 0
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"' || b == '\'' || b == '`':
			i = int(syntax.Code(text).QuotedEnd(int32(i+1), b)) - 1
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ',' && depth == 1:
			return text[:i] + ", …)"
		case b == ')' || b == ']' || b == '}':
			if depth--; depth <= 0 && b == ')' {
				return text[:i+1]
			}
		}
	}
	return text
}
