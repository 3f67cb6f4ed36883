package catalog

import (
	"maps"
	"time"

	"github.com/runswhen/runswhen/internal/syntax"
)

const elementInstance = "Element#"

// addSharedGlobals adds the web APIs that Node has too.
func (t *table) addSharedGlobals() {
	t.add("", "setTimeout", API{When: Timer, Callbacks: First, Delay: Second})
	t.add("", "setInterval", API{When: Timer, Callbacks: First, Delay: Second, Repeats: true})
	t.add("", "clearTimeout clearInterval", API{Role: Cancel, Traits: CancelsTimer})
	t.add("", "queueMicrotask", API{When: Microtask, Callbacks: First})
	t.add("", "structuredClone atob btoa URLSearchParams", API{Pure: true})
	t.add("", "URL", API{Pure: true, Traits: ThrowsOnBadInput | KeepsPath})
	t.add("", "console performance", API{})
	t.add("console", "log info debug warn error trace dir table assert count group groupCollapsed "+
		"timeLog timeEnd", API{Role: Print, Pure: true})
	t.add("performance", "now", API{Role: Clock, Pure: true})

	t.instance("Response#", "")
	t.add("", "Response", API{Returns: "Response#"})
	t.add("Response", "json error redirect", API{Returns: "Response#"})
	t.add("", "fetch", API{Promise: true, Settles: IO, Returns: "Response#", Subject: "has its reply"})
	t.add("Response#", "json text arrayBuffer blob bytes formData", API{Promise: true, Subject: "has read the body"})

	for _, owner := range []string{TargetInstance, "#"} {
		t.add(owner, "addEventListener", API{Role: Listen, When: Event, Callbacks: Second, Repeats: true, Held: holding("handleEvent", API{When: Event, Repeats: true})})
		t.add(owner, "removeEventListener", API{Role: Unlisten})
		t.add(owner, "dispatchEvent", API{Role: Emit})
	}
	t.add("", "EventTarget", API{Role: Emitter, Returns: TargetInstance})
	t.instance("MessagePort#", TargetInstance)
	t.add("MessagePort#", "on once", API{Role: Listen, When: Event, Callbacks: Second, Repeats: true, Returns: receiver})
	t.add("", "MessageChannel", API{Returns: "MessageChannel#"})
	t.instance("MessageChannel#", "")
	t.alias("MessageChannel#", "port1 port2", "MessagePort#")
	t.add("", "Event CustomEvent", API{Pure: true})
	t.add("", "WebSocket EventSource BroadcastChannel", API{Returns: TargetInstance})
	t.add("", "PerformanceObserver", API{When: Task, Callbacks: First, Repeats: true, Subject: "after entries that it observes are recorded"})

	webStream := API{Held: holding("start", API{When: Now})}
	webStream.Held["pull"] = new(decided(0, "runs after sync code · once start has ended, and again each time the stream wants more data"))
	maps.Copy(webStream.Held, holding("write transform", decided(0, "runs for each chunk · once start has ended and the chunks before it are done")))
	maps.Copy(webStream.Held, holding("close flush cancel abort", decided(0, "runs at the stream's end · when it is closed, cancelled or aborted, as its name says")))
	t.add("", "ReadableStream WritableStream TransformStream", webStream)
}

func (t *table) addBrowser() {
	t.host = syntax.Browser
	for _, name := range []string{"addEventListener", "removeEventListener", "dispatchEvent"} {
		t.alias("globalThis", name, TargetInstance+name)
	}
	t.add("", "requestAnimationFrame", API{When: Frame, Callbacks: First})
	t.add("", "requestIdleCallback", API{When: Idle, Callbacks: First})
	t.add("", "cancelAnimationFrame cancelIdleCallback", API{Role: Cancel})
	t.add("", "scheduler navigator localStorage sessionStorage location history alert confirm prompt", API{})
	t.add("navigator", "geolocation clipboard", API{})
	position := API{When: IO, Callbacks: First | Second, Subject: "has its answer"}
	t.add("navigator.geolocation", "getCurrentPosition", position)
	position.Repeats = true
	t.add("navigator.geolocation", "watchPosition", position)
	t.add("navigator.clipboard", "read readText write writeText", API{Promise: true, Settles: IO})
	t.add("", "chrome", API{})
	t.add("chrome", "storage", API{})
	t.add("chrome.storage", "local sync session", API{})
	for _, area := range []string{"local", "sync", "session"} {
		t.add("chrome.storage."+area, "get set remove clear", API{When: IO, Callbacks: Last, OrPromise: true, Settles: IO})
	}
	t.add("scheduler", "postTask", API{When: Task, Callbacks: First, Promise: true, Settles: Task})
	t.add("scheduler", "yield", API{Promise: true, Settles: Task})
	t.add("", "importScripts", API{Role: Worker})
	t.add("", "Worker FileReader Image", API{Returns: TargetInstance})
	t.add("", "MutationObserver", API{When: Microtask, Callbacks: First, Repeats: true, Subject: "after the nodes that it observes change"})
	t.add("", "ResizeObserver", API{When: Frame, Callbacks: First, Repeats: true, Subject: "after an element that it observes changes size"})
	t.add("", "IntersectionObserver", API{When: Task, Callbacks: First, Repeats: true, Subject: "after an element that it observes enters or leaves view"})

	t.instance(elementInstance, TargetInstance)
	t.add("", "document", API{base: t.rows[TargetInstance]})
	t.alias("document", "body head documentElement", elementInstance)
	t.add("document", "createElement", API{Pure: true, Returns: elementInstance})
	t.add("document", "getElementById", API{Role: FindByID, Pure: true, Returns: elementInstance})
	for _, owner := range []string{"document", elementInstance} {
		t.add(owner, "querySelector", API{Role: FindBySelector, Pure: true, Returns: elementInstance})
		t.add(owner, "querySelectorAll", API{Role: FindBySelector, Pure: true, Returns: "NodeList#"})
	}
	nodes := iterating(First, Ignored, "")
	nodes.Params = []string{elementInstance}
	t.add("NodeList#", "forEach", nodes)

	t.instance("XMLHttpRequest#", TargetInstance)
	t.add("", "XMLHttpRequest", API{Returns: "XMLHttpRequest#"})
	for _, owner := range []string{"XMLHttpRequest#", "#"} {
		t.add(owner, "open", API{Role: Open, Cost: 100 * time.Millisecond})
	}
}
