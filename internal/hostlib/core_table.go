package hostlib

var coreTable = table{
	shared: map[string]Export{
		"Promise":        {"core/promise", "Promise"},
		"queueMicrotask": {Module: "core/queue-microtask"},
	},
	node: map[string]Export{
		"process":        {Module: "core/process"},
		"setTimeout":     {"core/node-timers", "setTimeout"},
		"setInterval":    {"core/node-timers", "setInterval"},
		"setImmediate":   {"core/node-timers", "setImmediate"},
		"clearTimeout":   {"core/node-timers", "clearTimeout"},
		"clearInterval":  {"core/node-timers", "clearInterval"},
		"clearImmediate": {"core/node-timers", "clearImmediate"},
	},
	browser: map[string]Export{
		"setTimeout":    {"core/browser-timers", "setTimeout"},
		"setInterval":   {"core/browser-timers", "setInterval"},
		"clearTimeout":  {"core/browser-timers", "clearTimeout"},
		"clearInterval": {"core/browser-timers", "clearInterval"},
	},
	builtins: map[string]Export{
		"process":         {Module: "core/process"},
		"timers":          {Module: "core/node-timers"},
		"timers/promises": {Module: "core/timer-promises"},
	},
}
