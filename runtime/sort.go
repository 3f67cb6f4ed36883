package runtime

import (
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/cost"
)

// sortLikeV8 is Array.prototype.sort. The order of comparisons shows when a comparator logs, or returns a boolean.
func (r *realm) sortLikeV8(original goja.Value, call goja.FunctionCall) goja.Value {
	array, isObject := call.This.(*goja.Object)
	comparator, hasComparator := goja.AssertFunction(call.Argument(0))
	if !isObject || array.ClassName() != "Array" || !hasComparator {
		sorted := r.must(r.Call(original, call.This, call.Arguments...))
		r.chargeSortOfStrings(sorted)
		return sorted
	}
	items := r.Elements(array)
	if slices.ContainsFunc(items, goja.IsUndefined) {
		r.must(r.Call(original, array, r.newFunction("", func(goja.FunctionCall) goja.Value { return r.vm.ToValue(0) })))
		items = slices.DeleteFunc(items, goja.IsUndefined) // goja has moved them, and the holes, to the end
	}
	comparisons := 0.0
	sortStably(items, func(a, b goja.Value) bool {
		comparisons++
		order, err := comparator(goja.Undefined(), a, b)
		r.check(err)
		return order.ToFloat() < 0
	})
	r.charge(cost.Nanos(comparisons) * cost.Comparison)
	for i, item := range items {
		r.check(array.Set(strconv.Itoa(i), item))
	}
	return array
}

func (r *realm) chargeSortOfStrings(sorted goja.Value) {
	if length := arrayLength(sorted); length > 1 {
		r.chargeCall("sort", cost.Nanos(length*math.Log2(length))*cost.StringComparison)
	}
}

func (r *realm) toSortedLikeV8(original goja.Value, call goja.FunctionCall) goja.Value {
	if !r.IsFunction(call.Argument(0)) {
		return r.sortLikeV8(original, call)
	}
	call.This = r.must(r.Call(r.toSpliced, call.This))
	return r.sortLikeV8(r.sort, call)
}

// shortestMerged is the length from which V8 merges runs. Below it, sortStably makes exactly V8's comparisons.
const shortestMerged = 64

func sortStably[E any](items []E, less func(a, b E) bool) {
	if len(items) < shortestMerged {
		for sorted := leadingRun(items, less); sorted < len(items); sorted++ {
			insertLast(items[:sorted+1], less)
		}
		return
	}
	if leadingRun(items, less) == len(items) {
		return
	}
	left, right := slices.Clone(items[:len(items)/2]), items[len(items)/2:]
	sortStably(left, less)
	sortStably(right, less)
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}

// leadingRun counts the first items that are in order. If they are in the opposite order, it reverses them.
func leadingRun[E any](items []E, less func(a, b E) bool) int {
	if len(items) < 2 {
		return len(items)
	}
	descends, length := less(items[1], items[0]), 2
	for length < len(items) && less(items[length], items[length-1]) == descends {
		length++
	}
	if descends {
		slices.Reverse(items[:length])
	}
	return length
}

// insertLast moves the last item to its place among the others, which are sorted.
func insertLast[E any](items []E, less func(a, b E) bool) {
	low, high := 0, len(items)-1
	item := items[high]
	for low < high {
		if middle := (low + high) / 2; less(item, items[middle]) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	copy(items[low+1:], items[low:])
	items[low] = item
}
