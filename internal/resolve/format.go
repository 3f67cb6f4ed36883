package resolve

import "path/filepath"

// Format is a file's module system.
type Format string

// The formats. Where a file's name and package leave it open, Node looks at the text: a file with
// import, export, import.meta or a top-level await is a module, and any other is CommonJS.
const (
	BySyntax Format = ""
	CommonJS Format = "commonjs"
	Module   Format = "module"
)

// FormatOf applies Node's rule to the file at an absolute path: its extension decides, and then the
// "type" of the nearest package.json.
func FormatOf(path string) Format { return New().formatOf(path) }

func (r *Resolver) formatOf(path string) Format {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return Module
	case ".cjs", ".cts":
		return CommonJS
	}
	if format := Format(r.scopeOf(filepath.Dir(path)).text("type")); format == Module || format == CommonJS {
		return format
	}
	return BySyntax
}
