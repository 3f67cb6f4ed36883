package catalog

import (
	"slices"
	"strings"
)

// This file has the naming conventions that stand in for types where a value comes from code that is not visible.

// EmitterMethods are the methods by which a class of the project is known to be an emitter.
var EmitterMethods = []string{"on", "emit"}

var (
	routerNames   = strings.Fields("app router routes server fastify")
	streamHooks   = strings.Fields("transform flush write writev final destroy construct")
	timingOptions = strings.Fields("sync async immediate immediately defer deferred leading")
	testFunctions = strings.Fields("test it describe suite before beforeAll beforeEach")
	userEvents    = strings.Fields("click dblclick keydown keypress keyup mousedown mousemove mouseup scroll submit")
	httpMethods   = strings.Fields(httpVerbs)
	startUpVerbs  = strings.Fields("init setup start connect open load boot run begin")
	endings       = strings.Fields("done complete completed finish finished ready load loaded success result")
)

// IsRouterName reports whether a variable or property is named as a server's application or router is.
func IsRouterName(name string) bool {
	return slices.Contains(routerNames, name) || strings.HasSuffix(name, "Router") || strings.HasSuffix(name, "App")
}

// IsCallbackName reports whether a variable is named as a completion callback usually is.
func IsCallbackName(name string) bool {
	name = strings.ToLower(name)
	return name == "cb" || strings.HasSuffix(name, "callback") || IsContinuationName(name) ||
		slices.Contains(endings, strings.TrimPrefix(name, "on")) && (name == "done" || strings.HasPrefix(name, "on"))
}

// IsContinuationName reports whether a parameter is named as a callback that may be called at any time.
func IsContinuationName(name string) bool {
	return IsMiddlewareNext(name) || name == "dispatch" || name == "resolve" || name == "reject"
}

// IsHostHook reports whether a method is one that the host calls with a callback: a stream's _write, a thenable's then.
func IsHostHook(name string) bool {
	hook, ok := strings.CutPrefix(name, "_")
	return name == "then" || ok && slices.Contains(streamHooks, hook)
}

// IsTimingOption reports whether a flag is named as one that chooses between now and later.
func IsTimingOption(name string) bool {
	return slices.Contains(timingOptions, strings.TrimPrefix(strings.ToLower(name), "is"))
}

// IsStartUpName reports whether a method is named as one that sets its object going.
func IsStartUpName(name string) bool {
	return slices.ContainsFunc(startUpVerbs, func(verb string) bool { return strings.HasPrefix(strings.ToLower(name), verb) })
}

// IsTestFunctionName reports whether a function is named as those of test runners are.
func IsTestFunctionName(name string) bool { return slices.Contains(testFunctions, name) }

// IsUserEvent reports whether an event is one that only a user's input raises.
func IsUserEvent(event string) bool { return slices.Contains(userEvents, event) }

// IsHTTPMethod reports whether text is a method such as "GET".
func IsHTTPMethod(text string) bool { return slices.Contains(httpMethods, strings.ToLower(text)) }

// IsRouteKey reports whether a key is written as in a table of routes: "/users" or "GET /users".
func IsRouteKey(key string) bool {
	method, _, found := strings.Cut(key, " /")
	return strings.HasPrefix(key, "/") || found && IsHTTPMethod(method)
}
