package order

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/analysis/order/realm"
)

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
		first.phases = union(first.phases, each.phases...)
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
