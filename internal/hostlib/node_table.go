package hostlib

var nodeTable = table{
	shared: map[string]Export{
		"console": {Module: "node/console"},
	},
	builtins: map[string]Export{
		"console": {Module: "node/console"},
		"events":  {Module: "node/events"},
	},
}
