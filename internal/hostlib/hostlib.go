// Package hostlib holds the APIs of Node and of the browser, written once in JavaScript for every engine.
//
// A module is a file under js/, named without its extension, such as "core/timers". It is the body of a function of
// Parameters, loaded on first use. Its `binding` has the natives: those of this package, which every engine shares, and
// any that the engine adds. The tables (core_table.go and its siblings) say which global or import is which module.
package hostlib

import (
	"embed"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/runswhen/runswhen/internal/syntax"
)

//go:embed js
var sources embed.FS

// Parameters are those of the function whose body a module is.
const Parameters = "module, exports, require, binding"

// Source returns the text of a module.
func Source(module string) (text string, ok bool) {
	data, err := sources.ReadFile(fileOf(module))
	return string(data), err == nil
}

func exists(module string) bool {
	_, err := fs.Stat(sources, fileOf(module))
	return err == nil
}

func fileOf(module string) string { return "js/" + module + ".js" }

// Export is a module's export, or with an empty Name its module.exports.
type Export struct {
	Module, Name string
}

// table says what one part of the library provides.
type table struct {
	// shared has the globals of both hosts, and node and browser those of one.
	shared, node, browser map[string]Export
	// builtins has Node's modules, by their specifiers without "node:".
	builtins map[string]Export
}

var tables = []*table{&coreTable, &nodeTable, &webTable}

func merged(parts func(*table) []map[string]Export) func() map[string]Export {
	return sync.OnceValue(func() map[string]Export {
		all := map[string]Export{}
		for _, each := range tables {
			for _, part := range parts(each) {
				maps.Copy(all, part)
			}
		}
		return all
	})
}

var (
	nodeGlobals    = merged(func(t *table) []map[string]Export { return []map[string]Export{t.shared, t.node} })
	browserGlobals = merged(func(t *table) []map[string]Export { return []map[string]Export{t.shared, t.browser} })
	builtins       = merged(func(t *table) []map[string]Export { return []map[string]Export{t.builtins} })
)

// Globals returns a host's globals by name. The map is shared, and must not be changed.
func Globals(host syntax.Host) map[string]Export {
	if host == syntax.Browser {
		return browserGlobals()
	}
	return nodeGlobals()
}

// Builtin returns the module of Node's that a specifier such as "fs" or "node:fs" names, if the library has it.
func Builtin(specifier string) (Export, bool) {
	export, ok := builtins()[strings.TrimPrefix(specifier, "node:")]
	return export, ok
}
