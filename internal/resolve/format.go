package resolve

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/runswhen/runswhen/internal/syntax"
)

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
func FormatOf(path string) Format {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return Module
	case ".cjs", ".cts":
		return CommonJS
	}
	for dir := filepath.Dir(path); filepath.Base(dir) != "node_modules"; dir = filepath.Dir(dir) {
		if manifest, err := os.ReadFile(filepath.Join(dir, "package.json")); err == nil {
			return declaredFormat(manifest)
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return BySyntax
}

func declaredFormat(manifest []byte) Format {
	var fields struct {
		Type Format `json:"type"`
	}
	err := json.Unmarshal([]byte(syntax.Decode(manifest)), &fields)
	if err != nil || (fields.Type != Module && fields.Type != CommonJS) {
		return BySyntax
	}
	return fields.Type
}
