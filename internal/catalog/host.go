package catalog

import "github.com/runswhen/runswhen/internal/syntax"

// globalHosts has the globals whose host their row does not tell: other names for the global object,
// the variables of a CommonJS module, and what Node has taken over from browsers.
var globalHosts = map[string]syntax.Host{
	"window":     syntax.Browser,
	"global":     syntax.Node,
	"module":     syntax.Node,
	"exports":    syntax.Node,
	"__dirname":  syntax.Node,
	"__filename": syntax.Node,
	"navigator":  "",
}

// HostOfGlobal gives the only host that has a global, or "" where both or neither do.
func HostOfGlobal(name string) syntax.Host {
	if host, ok := globalHosts[name]; ok {
		return host
	}
	if row := Global(name); row != nil {
		return row.Host
	}
	return ""
}
