package catalog

const (
	// AnyMethod is the router's method that takes requests of every method.
	AnyMethod = "all"
	// PrefixOption is the option of a router or a plugin that goes before each of its paths.
	PrefixOption = "prefix"
)
