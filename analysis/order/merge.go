package order

import (
	"cmp"
	"fmt"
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
	phases         []string

	runs     int // that certainly have it
	position int
	// followers come straight after it in some run; leaders counts those that it follows and are not yet listed.
	followers []*entry
	leaders   int
	listed    bool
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
	var found []*entry
	entries := map[identity]*entry{}
	sequences := make([][]*entry, len(runs))
	for i, each := range runs {
		occurrences := map[identity]int{}
		for _, event := range each.Events {
			if texts := varying[event.Site]; texts != nil && event.Kind == realm.Prints {
				event.Text, event.Note = nil, describeTexts(texts)
			}
			key := identityOf(&event)
			occurrences[key]++
			if key.occurrence = occurrences[key]; entries[key] == nil {
				entries[key] = &entry{Event: event, position: len(found)}
				found = append(found, entries[key])
			}
			entries[key].add(event, coverage)
			sequences[i] = append(sequences[i], entries[key])
		}
	}
	merged := interleave(found, sequences)
	for position, each := range merged {
		each.position, each.always = position, each.runs == len(runs)
	}
	markRacing(merged, sequences)
	return foldRepeats(foldUnknownRounds(merged, runs), runs)
}

// add counts one run's occurrence of the entry.
func (e *entry) add(event realm.Event, coverage eventloop.Coverage) {
	e.Repeats = e.Repeats || event.Repeats
	if event.Note != e.Note && event.Kind != realm.Blocks && event.Kind != realm.HandsOver {
		e.Note = ""
	}
	e.phases = union(e.phases, event.Task.Phase)
	if !event.Doubtful && (coverage.Exhaustive || event.Choices <= coverage.Shared) {
		e.runs++
	}
}

// rank puts synchronous code before what other runs defer.
func (e *entry) rank() int {
	if e.Task.Phase == eventloop.Script.String() {
		return 0
	}
	return 1
}

// union appends the words that a list lacks.
func union(list []string, words ...string) []string {
	for _, word := range words {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}

// interleave sorts entries so that every run's order is kept. Where runs disagree, or leave a choice,
// the entry that was found first goes first, so the first run's order is always kept.
func interleave(found []*entry, sequences [][]*entry) []*entry {
	for _, sequence := range sequences {
		for i := 1; i < len(sequence); i++ {
			if leader := sequence[i-1]; !slices.Contains(leader.followers, sequence[i]) {
				leader.followers = append(leader.followers, sequence[i])
				sequence[i].leaders++
			}
		}
	}
	bySoonest := func(a, b *entry) int {
		return cmp.Or(a.rank()-b.rank(), a.position-b.position)
	}
	ready := slices.DeleteFunc(slices.Clone(found), func(each *entry) bool { return each.leaders > 0 })
	merged := make([]*entry, 0, len(found))
	for unlisted := found; len(merged) < len(found); {
		for unlisted[0].listed {
			unlisted = unlisted[1:]
		}
		next := unlisted[0]
		if len(ready) > 0 {
			next = slices.MinFunc(ready, bySoonest)
			ready = slices.DeleteFunc(ready, func(each *entry) bool { return each == next })
		}
		next.listed, merged = true, append(merged, next)
		for _, follower := range next.followers {
			if follower.leaders--; follower.leaders == 0 && !follower.listed {
				ready = append(ready, follower)
			}
		}
	}
	return merged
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
