package syntax

// Host is the environment that a program runs in.
type Host string

// The hosts, as they are spelled in flags and JSON.
const (
	Node    Host = "node"
	Browser Host = "browser"
)
