package catalog

import (
	"slices"
	"strings"
)

var (
	arrivalEvents = strings.Fields("load loadend readystatechange open message success response data end close finish exit")
	lockWords     = strings.Fields("lock mutex acquire semaphore turn queue")
	uniqueKeys    = strings.Fields("id _id key name path url")
	parsers       = strings.Fields("JSON.parse decodeURIComponent URL")
)

// IsArrival reports whether an event tells that I/O has ended or brought something, rather than what a user did.
func IsArrival(event string) bool { return slices.Contains(arrivalEvents, event) }

// SuggestsLock reports whether code is worded as taking a lock is.
func SuggestsLock(code string) bool {
	code = strings.ToLower(code)
	return slices.ContainsFunc(lockWords, func(word string) bool { return strings.Contains(code, word) })
}

// SuggestsUniqueKey reports whether a property commonly differs between the items of a list.
func SuggestsUniqueKey(property string) bool { return slices.Contains(uniqueKeys, property) }

// ThrowsOnBadInput reports whether an API is one that programs guard with a try.
func ThrowsOnBadInput(api *API) bool { return api.Blocks || slices.Contains(parsers, api.Name) }

// ReadsEntry reports whether a method gives the entry of a Map, and WritesEntry whether it sets one.
func ReadsEntry(api *API) bool { return api != nil && api.Name == "Map#get" }

// WritesEntry is the counterpart of ReadsEntry.
func WritesEntry(api *API) bool { return api != nil && api.Name == "Map#set" }

// Serializes reports whether a call turns its first argument into text, which for a promise is of no use.
func Serializes(api *API) bool { return api != nil && slices.Contains(serializers, api.Name) }

var serializers = strings.Fields("JSON.stringify JSON.parse String Number parseInt parseFloat " +
	"Object.keys Object.values Object.entries Array.from")

// IsReply reports whether a method of a server's response sends its argument.
func IsReply(owner, method string) bool {
	return (owner == "res" || owner == "response") && (method == "json" || method == "send" || method == "end")
}

// IsStreamed reports whether an event brings one of many pieces, with no regard for a listener that is still at work.
func IsStreamed(event string) bool { return event == "data" || event == "line" || event == "message" }

// ReturnsNothing reports whether a function or method of this name is, in the browser, one that gives no result.
func ReturnsNothing(name string) bool { return slices.Contains(voidMethods, name) }

var voidMethods = strings.Fields("alert reload focus blur click scrollTo scrollIntoView submit preventDefault showModal")

// SuggestsStream reports whether a name is that of a stream or a cursor, whose forEach, map and filter wait for promises.
func SuggestsStream(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(streamWords, func(word string) bool { return strings.HasSuffix(name, word) })
}

var streamWords = strings.Fields("stream readable cursor $")

// ErrorEvent is the event by which an emitter tells of a failure.
const ErrorEvent = "error"

// SuggestsReport reports whether calls on an object of this name only log or reply, so that no try is written for them.
func SuggestsReport(name string) bool { return slices.Contains(reporters, name) }

var reporters = strings.Fields("res response reply log logger debug")

// FailsWithAny reports whether a combinator rejects as soon as one of its promises does.
func FailsWithAny(combinator *API) bool {
	return combinator.Name == "Promise.all" || combinator.Name == "Promise.race"
}
