package realm

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Record is what one run did. A run stands for every real run that makes the same choices.
type Record struct {
	Events []Event
	Gaps   []Gap
	// Assumptions are sentences that the record rests on.
	Assumptions []string
	// Race is the race that the run's last departure from the usual choices decided, if it was one.
	Race *Race
	// Ending says how the program ends, where that is worth saying.
	Ending string
	// Repeats says how often the program goes round, where it was cut off because it never ends.
	Repeats string
	// Lost says that from some event on, the run no longer stands for every real run that makes its choices.
	Lost bool
	// Excluded says that the run breaks an assumption, and so stands for nothing.
	Excluded bool
	// Steps is the work that the run took.
	Steps int
}

// Site is a piece of source text. The zero Site is nowhere.
type Site struct {
	File *ir.File
	Span syntax.Span
}

func siteOf(node ir.Node) Site {
	if !node.Valid() {
		return Site{}
	}
	return Site{node.Fn.File, node.Span()}
}

// Line is the line on which the site starts.
func (s Site) Line() int { return s.File.Line(s.Span.Start) }

// EventKind says what happens at an event.
type EventKind uint8

// The kinds of event.
const (
	Prints EventKind = iota
	Starts
	Yields
	Resumes
	Blocks
	// HandsOver gives a function to something that decides by itself when to call it.
	HandsOver
)

// Event is one thing that a run does.
type Event struct {
	Kind EventKind
	Site Site
	// PrintedAt is the call that prints, where that is in a helper which Site calls.
	PrintedAt Site
	Task      *Task
	// Text is what is printed, and is nil where that is unknown.
	Text   *string
	Stderr bool
	// Doubtful says that it happens in only some of the real runs that the record stands for.
	Doubtful bool
	// Repeats says that it stands for any number of occurrences.
	Repeats bool
	// Choices is the number of choices that were made before it.
	Choices int
	Note    string
	// Code and Phase are the function that is handed over, and when it runs if it does.
	Code  *ir.Func
	Phase string

	// openLine says that the output may not end its line.
	openLine bool
}

// Task is one turn of the call stack.
type Task struct {
	Phase, Title string
	QueuedAt     Site
	AtMs         float64
	// Lineage tells apart tasks that one place queued. It is the same in every run.
	Lineage int
}

// Gap is something that could not be known.
type Gap struct {
	Site           Site
	Cause, Message string
	// Hides says that there may be output that the record lacks.
	Hides bool
	// Ends says that the record stops here, although the program goes on.
	Ends bool
}

// Race is two places whose callbacks can run in either order. Usual is nowhere if that is not scheduled yet.
type Race struct {
	Usual, Other Site
	Reason       string
	HasUsual     bool
}

// joinLines makes one event of the pieces in which a line is written to standard output.
func joinLines(events []Event) []Event {
	joined, open := events[:0], -1
	for _, event := range events {
		if event.Kind != Prints || event.Stderr {
			joined = append(joined, event)
			continue
		}
		switch {
		case open < 0:
		case joined[open].Text != nil && event.Text != nil && !joined[open].Doubtful && !event.Doubtful:
			joined[open].Text, joined[open].Choices = new(*joined[open].Text+*event.Text), event.Choices
			if !event.openLine {
				open = -1
			}
			continue
		default:
			joined[open].Doubtful, event.Doubtful = true, true
		}
		if open = -1; event.openLine {
			open = len(joined)
		}
		joined = append(joined, event)
	}
	return joined
}

// foldDoubtful makes one event of those that several paths through one branch or loop recorded.
func foldDoubtful(events []Event) []Event {
	type identity struct {
		kind EventKind
		site Site
		task *Task
		text string
	}
	folded, seen := events[:0], map[identity]int{}
	for _, event := range events {
		key := identity{kind: event.Kind, site: event.Site, task: event.Task}
		if event.Text != nil && !event.Repeats {
			key.text = *event.Text
		}
		at, ok := seen[key]
		switch {
		case !event.Doubtful:
			clear(seen)
		case !ok:
			seen[key] = len(folded)
		default:
			first := &folded[at]
			first.Repeats = first.Repeats || event.Repeats
			if event.Text == nil || first.Text != nil && *first.Text != *event.Text {
				first.Text = nil
			}
			continue
		}
		folded = append(folded, event)
	}
	return folded
}
