package hostlib

import "strings"

var webTable = table{
	shared: withExports(map[string]Export{"DOMException": {Module: "web/dom-exception"}}, map[string]string{
		"web/abort":            "AbortController AbortSignal",
		"web/base64":           "atob btoa",
		"web/event":            "CustomEvent Event",
		"web/event-target":     "EventTarget",
		"web/fetch/fetch":      "fetch",
		"web/fetch/form-data":  "FormData",
		"web/fetch/headers":    "Headers",
		"web/fetch/request":    "Request",
		"web/fetch/response":   "Response",
		"web/host-events":      "MessageEvent",
		"web/message-channel":  "MessageChannel MessagePort",
		"web/performance":      "Performance performance",
		"web/structured-clone": "structuredClone",
		"web/performance-timeline": `PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
			PerformanceObserverEntryList`,
	}),
	browser: withExports(map[string]Export{
		"console":   {Module: "web/console"},
		"navigator": {Module: "web/navigator"},
	}, map[string]string{
		"web/dialogs":               "alert confirm prompt",
		"web/dom/character-data":    "CharacterData Comment DocumentType Text",
		"web/dom/collections":       "HTMLCollection NodeList",
		"web/dom/document":          "Document HTMLDocument document",
		"web/dom/element":           "Element",
		"web/dom/html-element":      "HTMLElement",
		"web/dom/mixins":            "DocumentFragment",
		"web/dom/mutation-observer": "MutationObserver MutationRecord",
		"web/dom/node":              "Node",
		"web/dom/select":            "Option",
		"web/dom/special-elements":  "Image",
		"web/dom/style":             "CSSStyleDeclaration getComputedStyle",
		"web/dom/token-list":        "DOMTokenList",
		"web/errors":                "reportError",
		"web/fetch/xhr":             "XMLHttpRequest",
		"web/location":              "history",
		"web/post-message":          "postMessage",
		"web/scheduler":             "Scheduler scheduler",
		"web/task-controller":       "TaskController TaskPriorityChangeEvent TaskSignal",
		"web/storage":               "Storage localStorage sessionStorage",
		"web/window":                "Window",
		"web/frames": `IdleDeadline cancelAnimationFrame cancelIdleCallback requestAnimationFrame
			requestIdleCallback`,
		"web/host-events": `ErrorEvent HashChangeEvent PageTransitionEvent PopStateEvent ProgressEvent
			PromiseRejectionEvent StorageEvent`,
		"web/ui-events": `FocusEvent InputEvent KeyboardEvent MouseEvent PointerEvent SubmitEvent ToggleEvent UIEvent
			WheelEvent`,
		"web/dom/elements": `HTMLAnchorElement HTMLAudioElement HTMLBRElement HTMLBodyElement HTMLButtonElement
			HTMLCanvasElement HTMLDetailsElement HTMLDialogElement HTMLDivElement HTMLFieldSetElement HTMLFormElement
			HTMLHeadElement HTMLHeadingElement HTMLHtmlElement HTMLIFrameElement HTMLImageElement HTMLInputElement
			HTMLLIElement HTMLLabelElement HTMLLinkElement HTMLMetaElement HTMLOListElement HTMLOptionElement
			HTMLOutputElement HTMLParagraphElement HTMLPreElement HTMLProgressElement HTMLScriptElement
			HTMLSelectElement HTMLSpanElement HTMLStyleElement HTMLTableCellElement HTMLTableElement
			HTMLTableRowElement HTMLTableSectionElement HTMLTemplateElement HTMLTextAreaElement HTMLTitleElement
			HTMLUListElement HTMLVideoElement`,
	}),
	builtins: map[string]Export{
		"events":         {Module: "node/events"},
		"perf_hooks":     {Module: "node/perf-hooks"},
		"worker_threads": {Module: "node/worker-threads"},
	},
}

// withExports adds to globals the exports that each module lists, under their own names.
func withExports(globals map[string]Export, namesByModule map[string]string) map[string]Export {
	for module, names := range namesByModule {
		for name := range strings.FieldsSeq(names) {
			globals[name] = Export{module, name}
		}
	}
	return globals
}
