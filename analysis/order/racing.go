package order

import (
	"math"
	"slices"

	"github.com/runswhen/runswhen/analysis/order/realm"
)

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
