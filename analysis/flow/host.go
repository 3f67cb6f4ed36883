package flow

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// HostOfFile is where a file is seen to run, or "". One that renders a user interface counts as the browser's.
func (p *Program) HostOfFile(file *ir.File) syntax.Host {
	return fileHosts.Of(p, file, func() syntax.Host {
		host, _ := EvidentHost(file)
		if host == "" && (strings.HasSuffix(file.Path, "sx") || slices.ContainsFunc(specifiers(file), isForBrowsers)) {
			return syntax.Browser
		}
		return host
	})
}

var fileHosts PerFile[syntax.Host]

func isForBrowsers(specifier string) bool {
	module := catalog.Module(specifier)
	return module != nil && module.Host == syntax.Browser
}

// EvidentHost gives the host that a file's own text points to, or "", and says why: "it imports node:fs".
func EvidentHost(file *ir.File) (host syntax.Host, reason string) {
	switch extension := path.Ext(file.Path); {
	case file.Kind != syntax.Plain:
		return syntax.Browser, "it is a " + extension + " file"
	case extension == ".cjs" || extension == ".cts":
		return syntax.Node, "it is a " + extension + " file"
	case strings.HasPrefix(file.Text, "#!"):
		return syntax.Node, "it starts with #!"
	}
	for _, specifier := range specifiers(file) {
		if module := catalog.Module(specifier); strings.HasPrefix(specifier, "node:") || module != nil && module.Host == syntax.Node {
			return syntax.Node, "it imports " + specifier
		}
	}
	// Bundlers give browser code `process` and `require`, but nothing gives Node a `document`.
	for _, host := range []syntax.Host{syntax.Browser, syntax.Node} {
		for _, name := range slices.Sorted(maps.Keys(file.Globals)) {
			if catalog.HostOfGlobal(name) == host && isReliedOn(file.Globals[name]) {
				return host, "it uses " + name
			}
		}
	}
	return "", ""
}

// isReliedOn is false for a global that the code sets itself, or tests with typeof.
func isReliedOn(global *ir.Var) bool {
	return len(global.Stores) == 0 && !slices.ContainsFunc(global.Loads, func(load ir.Node) bool { return load.Has(ir.Quiet) })
}

// specifiers lists the modules that a file imports or requires.
func specifiers(file *ir.File) (names []string) {
	for _, script := range file.Scripts {
		for _, dependency := range script.Imports {
			names = append(names, dependency.Specifier)
		}
	}
	for name, global := range file.Globals {
		if api := catalog.Global(name); api == nil || api.Role != catalog.Require {
			continue
		}
		for _, load := range global.Loads {
			for user := range load.Users() {
				if user.Op() == ir.Call && user.A() == load && user.Arg(0).Op() == ir.String {
					names = append(names, user.Arg(0).Name())
				}
			}
		}
	}
	return names
}

// IsTestCode reports whether fn is in a test, or in a file that is named as tests and their fixtures are.
func IsTestCode(fn *ir.Func) bool { return naming.IsTestFile(fn.File.Path) || TestOf(fn) != nil }
