package catalog

import (
	"slices"
	"strings"
)

// Handling is what a built-in does with a function that it is given, where that is not its callback.
type Handling uint8

// The ways to handle a function.
const (
	MayCall  Handling = iota
	Stores            // it keeps the function, or passes it back, without calling it
	Inspects          // it neither calls nor keeps it
)

var (
	storing = strings.Fields("Object.assign Object.create Object.defineProperty Object.defineProperties " +
		"Object.setPrototypeOf Object.values Object.entries Reflect.defineProperty Reflect.setPrototypeOf Array.of")
	inspecting = strings.Fields("Error.captureStackTrace Object.is Object.hasOwn Object.keys " +
		"Object.getOwnPropertyNames Reflect.has Reflect.ownKeys Array.isArray")
)

// HandlingOf says what a method of owner does with a function. The method need not have a row.
func HandlingOf(owner *API, method string) Handling {
	switch name := owner.Name + "." + method; {
	case slices.Contains(storing, name):
		return Stores
	case slices.Contains(inspecting, name):
		return Inspects
	}
	return MayCall
}

// IsLastEvent reports whether the event loop never turns again once a receiver has emitted the event.
func IsLastEvent(receiver *API, event string) bool {
	return receiver.Name == "process" && event == "exit"
}
