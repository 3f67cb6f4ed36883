package catalog

import (
	"slices"
	"strings"
)

var hostState = strings.Fields("readyState aborted complete exitCode signalCode bufferedAmount connecting " +
	"writableFinished readableEnded naturalWidth")

// IsHostState reports whether a property is one that the host changes only between tasks, as a request's readyState.
func IsHostState(property string) bool { return slices.Contains(hostState, property) }

// IsPromiseMember reports whether a promise has the property, or code commonly attaches it to one.
func IsPromiseMember(property string) bool {
	return Lookup(PromiseInstance).Member(property) != nil || slices.Contains(promiseExtras, property)
}

var promiseExtras = strings.Fields("constructor toString hasOwnProperty __proto__ cancel abort child")

// Length is the property that gives the size of an array.
const Length = "length"

// CountsMilliseconds reports whether a Clock gives milliseconds. Those of process do not.
func CountsMilliseconds(clock *API) bool { return !strings.HasPrefix(clock.Name, "process.") }

// GivesTimeOfReceiver reports whether a method turns a Date into its milliseconds.
func GivesTimeOfReceiver(method *API) bool {
	return method.Name == "Date#getTime" || method.Name == "Date#valueOf"
}

// TakesLength reports whether a global constructor makes a list as long as the number that it is given.
func TakesLength(constructor string) bool { return slices.Contains(sizedLists, constructor) }

var sizedLists = strings.Fields("Array Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array " +
	"Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array")

// Grows reports whether a method makes its array longer.
func Grows(method *API) bool { return method.ShortName() == "push" || method.ShortName() == "unshift" }

// Joins reports whether a method turns the elements of an array into text.
func Joins(method *API) bool { return method != nil && method.ShortName() == "join" }

// GivesText reports whether a method turns a function into its source.
func GivesText(method string) bool { return method == "toString" }
