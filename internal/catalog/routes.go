package catalog

const (
	// AnyMethod is the router's method that takes requests of every method.
	AnyMethod = "all"
	// PluginMethod gives a function a router of its own, inside the one that it is called on.
	PluginMethod = "register"
	// PrefixOption is the option of a router or a plugin that goes before each of its paths.
	PrefixOption = "prefix"
)
