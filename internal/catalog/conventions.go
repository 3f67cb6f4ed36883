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
func Serializes(api *API) bool {
	return api != nil && (slices.Contains(serializers, api.Name) || strings.HasPrefix(api.Name, "Math."))
}

// Stringifies reports whether a call turns the properties of its argument into text too.
func Stringifies(api *API) bool { return api != nil && api.Name == "JSON.stringify" }

// ShowsText reports whether a property of an element shows what it is set to as text.
func ShowsText(property string) bool {
	return property == "textContent" || property == "innerText" || property == "innerHTML"
}

// ReadsFile reports whether an API gives a promise of a file's contents, and WritesFile whether it replaces them.
func ReadsFile(api *API) bool { return api != nil && api.Name == "fs/promises.readFile" }

// WritesFile is the counterpart of ReadsFile.
func WritesFile(api *API) bool { return api != nil && api.Name == "fs/promises.writeFile" }

// FailsByEvent reports whether what a call starts tells of its failure by an error event.
func FailsByEvent(api *API) bool { return api != nil && slices.Contains(failingByEvent, api.Name) }

var failingByEvent = strings.Fields("fs.createReadStream fs.createWriteStream http.Server#listen server.App#listen " +
	"child_process.spawn net.connect http.get https.get")

var serializers = strings.Fields("JSON.stringify JSON.parse String Number parseInt parseFloat " +
	"Object.keys Object.values Object.entries Array.from")

// IsReply reports whether a method of a server's response sends its argument.
func IsReply(owner, method string) bool {
	return (owner == "res" || owner == "response") && (method == "json" || method == "send" || method == "end")
}

// IsStreamed reports whether an event brings one of many pieces, with no regard for a listener that is still at work.
func IsStreamed(event string) bool { return event == "data" || event == "line" || event == "message" }

// GivesNoFunction reports whether a method of this name, on an owner of this name, is one that acts and gives no function.
func GivesNoFunction(owner, method string) bool {
	return slices.Contains(voidMethods, method) || owner == "classList" || IsReply(owner, method)
}

var voidMethods = strings.Fields("alert reload focus blur click scrollTo scrollIntoView submit preventDefault showModal remove abort close pause play")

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

// FakesTimers reports whether a file's text shows a test that runs timers by hand, inside its own calls.
func FakesTimers(text string) bool {
	return slices.ContainsFunc(fakeClocks, func(name string) bool { return strings.Contains(text, name) })
}

var fakeClocks = strings.Fields("FakeTimers mock.timers jasmine.clock fakeAsync advanceTimers runAllTimers")

// SendsFunction reports whether a package's method of this name runs a function in a worker or another process.
func SendsFunction(method string) bool { return slices.Contains(senders, method) }

var senders = strings.Fields("exec spawn evaluate useWorker greenlet workerize")
