package order

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/realm"
	"github.com/runswhen/runswhen/internal/eventloop"
)

// entry is one event of the merged runs, as the first run that has it recorded it.
type entry struct {
	realm.Event
	// always says that every run has it, and racing that its place among the others differs.
	always, racing bool
	repeats        string

	runs     int // that certainly have it
	position int
	next     *entry
	// swapped are the entries that it comes before in one run and after in another.
	swapped map[*entry]bool
}

// identity is what makes events of two runs the same entry.
type identity struct {
	kind       realm.EventKind
	site       realm.Site
	stderr     bool
	text       string
	known      bool
	occurrence int
}

func identityOf(event *realm.Event) identity {
	key := identity{kind: event.Kind, site: event.Site, stderr: event.Stderr, known: event.Text != nil}
	if key.known {
		key.text = *event.Text
	}
	return key
}

// merge lists the events of all runs, in the order of the first with the others' fitted in.
func merge(runs []run, coverage eventloop.Coverage) []*entry {
	varying := varyingTexts(runs)
	head, entries := &entry{}, map[identity]*entry{}
	sequences := make([][]*entry, len(runs))
	for i, each := range runs {
		previous, occurrences := head, map[identity]int{}
		for _, event := range each.Events {
			if texts := varying[event.Site]; texts != nil && event.Kind == realm.Prints {
				event.Text, event.Note = nil, describeTexts(texts)
			}
			key := identityOf(&event)
			occurrences[key]++
			key.occurrence = occurrences[key]
			if entries[key] == nil {
				entries[key] = &entry{Event: event, next: previous.next}
				previous.next = entries[key]
			}
			previous = entries[key]
			previous.Repeats = previous.Repeats || event.Repeats
			if !event.Doubtful && (coverage.Exhaustive || event.Choices <= coverage.Shared) {
				previous.runs++
			}
			sequences[i] = append(sequences[i], previous)
		}
	}
	var merged []*entry
	for each := head.next; each != nil; each = each.next {
		each.position, each.always = len(merged), each.runs == len(runs)
		merged = append(merged, each)
	}
	markRacing(merged, sequences)
	return foldRepeats(foldUnknownRounds(merged, runs), runs)
}

// varyingTexts finds the calls that print exactly once in every run, but not always the same.
func varyingTexts(runs []run) map[realm.Site][]string {
	if len(runs) == 1 {
		return nil
	}
	once, texts := map[realm.Site]int{}, map[realm.Site][]string{}
	for _, each := range runs {
		counts := map[realm.Site]int{}
		for _, event := range each.Events {
			if event.Kind != realm.Prints {
				continue
			}
			counts[event.Site]++
			text := "something unknown"
			if event.Text != nil {
				text = fmt.Sprintf("%q", *event.Text)
			}
			if len(texts[event.Site]) <= mostTextsNamed && !slices.Contains(texts[event.Site], text) {
				texts[event.Site] = append(texts[event.Site], text)
			}
		}
		for site, count := range counts {
			if count == 1 {
				once[site]++
			}
		}
	}
	for site := range texts {
		if once[site] < len(runs) || len(texts[site]) == 1 {
			delete(texts, site)
		}
	}
	return texts
}

const mostTextsNamed = 3

func describeTexts(texts []string) string {
	if len(texts) > mostTextsNamed {
		return "What it prints differs from run to run."
	}
	return "It prints " + strings.Join(texts, " or ") + "."
}

// mostSwaps bounds the work of finding which entries change places. Past it, all that do are racing.
const mostSwaps = 200_000

// markRacing marks entries until the rest have the same order in every run. It marks those first
// that change places with most others, so that one stray callback does not put all that it passes in doubt.
func markRacing(merged []*entry, sequences [][]*entry) {
	swaps := 0
	for _, sequence := range sequences[1:] {
		moved := outOfOrder(sequence)
		if swaps += len(moved) * len(moved); swaps > mostSwaps {
			for _, each := range moved {
				each.racing = true
			}
			continue
		}
		for i, first := range moved {
			for _, second := range moved[i+1:] {
				if first.position > second.position {
					first.noteSwap(second)
					second.noteSwap(first)
				}
			}
		}
	}
	moved := slices.DeleteFunc(slices.Clone(merged), func(each *entry) bool { return each.swapped == nil })
	dropMostSwapped(moved, func(each *entry) bool { return each.Kind == realm.Prints && each.always })
	for _, each := range moved {
		if each.Kind != realm.Prints || !each.always {
			each.racing = each.racing || each.degree(func(other *entry) bool {
				return other.Kind != realm.Prints || other.always && !other.racing || each.Kind == realm.Prints
			}) > 0
		}
	}
}

func (e *entry) noteSwap(other *entry) {
	if e.swapped == nil {
		e.swapped = map[*entry]bool{}
	}
	e.swapped[other] = true
}

func (e *entry) degree(counts func(*entry) bool) (degree int) {
	for other := range e.swapped {
		if counts(other) {
			degree++
		}
	}
	return degree
}

// outOfOrder gives the entries of a run that stand after one that they usually precede, or the reverse.
func outOfOrder(sequence []*entry) []*entry {
	moved := make([]bool, len(sequence))
	highest, lowest := -1, math.MaxInt
	for i := range sequence {
		j := len(sequence) - 1 - i
		moved[i], highest = moved[i] || sequence[i].position < highest, max(highest, sequence[i].position)
		moved[j], lowest = moved[j] || sequence[j].position > lowest, min(lowest, sequence[j].position)
	}
	var entries []*entry
	for i, each := range sequence {
		if moved[i] {
			entries = append(entries, each)
		}
	}
	return entries
}

func dropMostSwapped(entries []*entry, among func(*entry) bool) {
	remains := func(each *entry) bool { return among(each) && !each.racing }
	for {
		var worst []*entry
		highest := 1
		for _, each := range entries {
			if !remains(each) {
				continue
			}
			switch degree := each.degree(remains); {
			case degree > highest:
				worst, highest = []*entry{each}, degree
			case degree == highest:
				worst = append(worst, each)
			}
		}
		if worst == nil {
			return
		}
		for _, each := range worst {
			each.racing = true
		}
	}
}

// foldUnknownRounds lists once what a loop of unknown length may do again and again.
func foldUnknownRounds(merged []*entry, runs []run) []*entry {
	if !slices.ContainsFunc(runs, func(each run) bool { return each.Lost }) {
		return merged
	}
	firsts := map[identity]*entry{}
	return slices.DeleteFunc(merged, func(each *entry) bool {
		first := firsts[identityOf(&each.Event)]
		if first == nil || each.always {
			firsts[identityOf(&each.Event)] = each
			return false
		}
		first.Repeats = true
		return true
	})
}

// roundsShown is how many rounds of a repetition without an end are listed.
const roundsShown = 3

// foldRepeats drops the later rounds of what goes on without an end, or for an unknown time.
func foldRepeats(merged []*entry, runs []run) []*entry {
	const oftenRepeated = 4 * roundsShown
	how := ""
	for _, each := range runs {
		how = cmp.Or(how, each.Repeats)
		if wasCut(each.Record) {
			how = cmp.Or(how, "repeats")
		}
	}
	if how == "" {
		return merged
	}
	type place struct {
		kind realm.EventKind
		site realm.Site
	}
	totals, counts := map[place]int{}, map[place]int{}
	for _, each := range merged {
		totals[place{each.Kind, each.Site}]++
	}
	return slices.DeleteFunc(merged, func(each *entry) bool {
		key := place{each.Kind, each.Site}
		if totals[key] < oftenRepeated {
			return false
		}
		if counts[key]++; counts[key] == roundsShown {
			each.repeats = how
		}
		return counts[key] > roundsShown
	})
}
