package catalog

import (
	"math"
	"slices"
	"time"
)

// Names of the instances that analysis makes itself, from literals and async functions.
const (
	ArrayInstance    = "Array#"
	IteratorInstance = "Iterator#"
	StringInstance   = "String#"
	PromiseInstance  = "Promise#"
	EmitterInstance  = "events#"
	TargetInstance   = "EventTarget#"
)

var computations = map[string]func(args []float64) float64{
	"abs":   func(args []float64) float64 { return math.Abs(args[0]) },
	"ceil":  func(args []float64) float64 { return math.Ceil(args[0]) },
	"floor": func(args []float64) float64 { return math.Floor(args[0]) },
	"round": func(args []float64) float64 { return math.Floor(args[0] + 0.5) },
	"sqrt":  func(args []float64) float64 { return math.Sqrt(args[0]) },
	"trunc": func(args []float64) float64 { return math.Trunc(args[0]) },
	"max":   slices.Max[[]float64],
	"min":   slices.Min[[]float64],
	"pow": func(args []float64) float64 {
		if len(args) < 2 {
			return math.NaN()
		}
		return math.Pow(args[0], args[1])
	},
}

// addLanguage adds ECMAScript's built-ins.
func (t *table) addLanguage() {
	t.alias("globalThis", "globalThis window self global", "globalThis")
	t.addPromises()
	t.addCollections()

	t.add("", "Math JSON Reflect Atomics", API{})
	t.add("", "Object Number Boolean BigInt Symbol RegExp parseInt parseFloat isNaN isFinite "+
		"encodeURI encodeURIComponent decodeURI decodeURIComponent "+
		"Error TypeError RangeError SyntaxError", API{Pure: true})
	t.add("", "String", API{Pure: true, Returns: StringInstance})
	t.add("", "Date", API{Role: Clock, Pure: true, Returns: "Date#"})
	t.add("Date", "now", API{Role: Clock, Pure: true})
	t.add("Date", "parse UTC", API{Pure: true})
	t.add("Date#", "getTime valueOf getMilliseconds getSeconds getMinutes getHours toISOString", API{Pure: true})
	t.add("Math", "acos asin atan atan2 cbrt clz32 cos cosh exp fround hypot imul log log10 log2 sign sin sinh "+
		"tan tanh", API{Pure: true, Traits: Serializes})
	for name, compute := range computations {
		t.add("Math", name, API{Pure: true, Compute: compute, Traits: Serializes})
	}
	t.add("Math", "random", API{Role: Random, Pure: true})
	t.add("Number", "isInteger isFinite isNaN isSafeInteger parseInt parseFloat", API{Pure: true})
	t.add("String", "fromCharCode fromCodePoint", API{Pure: true, Returns: StringInstance})
	t.add("JSON", "parse", API{When: Now, Callbacks: Second, Repeats: true, Pure: true})
	t.add("JSON", "stringify", API{When: Now, Traits: OrData, Callbacks: Second, Repeats: true, Pure: true, Returns: StringInstance})
	t.add("Object", "keys values entries getOwnPropertyNames", API{Pure: true, Returns: ArrayInstance})
	t.add("Object", "is hasOwn fromEntries getPrototypeOf", API{Pure: true})
	t.add("Object", "freeze seal", API{Role: Identity})
	t.add("Object", "groupBy", API{When: Now, Callbacks: Second, Repeats: true, Results: Converted, Pure: true})
	t.add("Atomics", "wait", API{Blocks: true, Cost: 100 * time.Millisecond, Traits: Sleeps | NeverFails})
	t.add("Object", "assign", API{Traits: StoresFunction | CopiesProperties})
	t.add("Object", "create defineProperty defineProperties setPrototypeOf", API{Traits: StoresFunction})
	t.add("Reflect", "defineProperty setPrototypeOf", API{Traits: StoresFunction})
	t.add("Reflect", "has ownKeys", API{Pure: true, Traits: InspectsFunction})
	t.add("Reflect", "set", API{Traits: StoresFunction | SetsProperty})
	t.add("Error", "captureStackTrace", API{Traits: InspectsFunction})
	t.add("", "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array "+
		"Float32Array Float64Array BigInt64Array BigUint64Array", API{Traits: TakesLength})
	t.mark(Serializes, "", "String Number parseInt parseFloat")
	t.mark(Serializes, "Object", "keys values entries")
	t.mark(Serializes|ThrowsOnBadInput, "JSON", "parse")
	t.mark(Serializes|Stringifies, "JSON", "stringify")
	t.mark(ThrowsOnBadInput, "", "decodeURIComponent")
	t.mark(GivesOwnTime, "Date#", "getTime valueOf")
	t.mark(StoresFunction, "Object", "values entries")
	t.mark(InspectsFunction, "Object", "is hasOwn keys getOwnPropertyNames")

	t.add("#", "bind", API{Role: Bind, Pure: true})
	t.add("#", "inherits setPrototypeOf create", API{Role: Inherit})
	t.add("#", "call", API{Role: Call})
	t.add("#", "apply", API{Role: Apply})
}

func (t *table) addPromises() {
	t.add("", "Promise", API{Role: NewPromise, When: Now, Callbacks: First, Promise: true})
	t.add("Promise", "resolve", API{Role: Resolve, Promise: true})
	t.add("Promise", "reject", API{Role: Reject, Promise: true, Settles: Now})
	t.add("Promise", "all race", API{Role: Combine, Promise: true, Traits: FailsWithAny})
	t.add("Promise", "allSettled any", API{Role: Combine, Promise: true})
	t.add("Promise", "try", API{When: Now, Callbacks: First, Promise: true})
	t.mark(GivesOwnClass, "Promise", "resolve reject all allSettled any race try")
	for _, owner := range []string{PromiseInstance, "#"} {
		t.add(owner, "then", API{Role: Then, When: Microtask, Callbacks: First | Second, Promise: true})
		t.add(owner, "catch", API{Role: Catch, When: Microtask, Callbacks: First, Promise: true})
		t.add(owner, "finally", API{Role: Finally, When: Microtask, Callbacks: First, Promise: true})
	}
}

func iterating(callback Args, results Results, returns string) API {
	return API{When: Now, Callbacks: callback, Repeats: true, Results: results, Returns: returns, Pure: true}
}

func (t *table) addCollections() {
	t.add("", "Array", API{Pure: true, Returns: ArrayInstance, Traits: TakesLength})
	t.add("Array", "from", iterating(Second, Collected, ArrayInstance))
	t.add("Array", "of", API{Pure: true, Returns: ArrayInstance, Traits: StoresFunction})
	t.mark(Serializes, "Array", "from")
	t.mark(GivesOwnClass, "Array", "from of")
	t.add("Array", "isArray", API{Pure: true, Traits: InspectsFunction})
	awaiting := decided(Second, "runs after sync code · microtask, for each value once it has been awaited")
	awaiting.Promise = true
	t.add("Array", "fromAsync", awaiting)
	t.add("", "Map WeakMap", API{Pure: true, Returns: "Map#"})
	t.add("Map", "groupBy", iterating(Second, NotIterated, "Map#"))
	t.add("", "FinalizationRegistry", decided(First, "may never run · from a task, some time after a registered object is collected"))
	t.add("", "DisposableStack AsyncDisposableStack", API{Returns: "DisposableStack#"})
	t.add("DisposableStack#", "defer adopt", decided(Last, "runs on clean-up · when the stack is disposed of, the last one added first"))
	t.add("", "Set WeakSet", API{Pure: true, Returns: "Set#"})

	// A result is known to be an array or a string only where the receiver is known.
	for _, is := range []struct{ array, text string }{{ArrayInstance, StringInstance}, {}} {
		array, text := is.array, is.text
		if array == "" {
			array, text = "#", "#"
		}
		t.add(array, "forEach", iterating(First, Ignored, ""))
		t.add(array, "map", iterating(First, Collected, is.array))
		t.add(array, "flatMap", iterating(First, Flattened, is.array))
		t.add(array, "filter", iterating(First, Tested, is.array))
		t.add(array, "some every find findIndex findLast findLastIndex", iterating(First, Tested, ""))
		t.add(array, "reduce reduceRight", iterating(First, Accumulated, ""))
		t.add(array, "toSorted", iterating(First, Compared, is.array))
		t.add(array, "sort", API{When: Now, Callbacks: First, Repeats: true, Results: Compared, Mutates: true, Returns: is.array})
		t.add(array, "push unshift", API{Mutates: true, Traits: Grows})
		t.add(array, "pop shift", API{Mutates: true})
		t.add(array, "splice fill reverse", API{Mutates: true, Returns: is.array})
		t.add(array, "slice concat flat", API{Pure: true, Returns: is.array})
		t.add(array, "includes indexOf lastIndexOf at keys values entries", API{Pure: true})
		t.add(array, "join", API{Pure: true, Returns: is.text, Traits: Joins})
		t.add(text, "replace replaceAll", iterating(Second, Converted, is.text))
		t.add(text, "trim trimStart trimEnd toLowerCase toUpperCase padStart padEnd repeat substring substr "+
			"charAt toString toFixed", API{Pure: true, Returns: is.text})
		t.add(text, "startsWith endsWith charCodeAt codePointAt", API{Pure: true})
		t.add(text, "split", API{Pure: true, Returns: ArrayInstance})
	}
	for _, owner := range []string{"Map#", "Set#", "#"} {
		t.add(owner, "forEach", iterating(First, Ignored, ""))
		t.add(owner, "has keys values entries", API{Pure: true})
	}
	const iterator = IteratorInstance
	for _, owner := range []string{ArrayInstance, "Map#", "Set#"} {
		t.add(owner, "keys values entries", API{Pure: true, Returns: iterator})
	}
	lazy := API{When: Framework, Callbacks: First, Repeats: true, Returns: iterator}
	lazy.Subject = "runs on demand · an iterator calls it only when it is asked for its next value"
	t.add(iterator, "map filter flatMap", lazy)
	t.add(iterator, "forEach", iterating(First, Ignored, ""))
	t.add(iterator, "some every find", iterating(First, Tested, ""))
	t.add(iterator, "reduce", iterating(First, Accumulated, ""))
	t.add(iterator, "toArray", API{Returns: ArrayInstance})
	t.add(iterator, "take drop", API{Returns: iterator})
	t.add("", "Iterator", API{})
	t.add("Iterator", "from", API{Returns: iterator})
	for _, owner := range []string{StringInstance, "#"} {
		t.add(owner, "matchAll", API{Pure: true, Returns: iterator})
	}
	t.add("Map#", "get", API{Pure: true, Traits: ReadsEntry})
	t.add("Map#", "set", API{Mutates: true, Remembers: true, Traits: WritesEntry})
	t.add("Set#", "add", API{Mutates: true, Remembers: true})
	t.add("Map#", "delete clear", API{Mutates: true})
	t.add("Set#", "delete clear", API{Mutates: true})
}
