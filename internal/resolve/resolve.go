// Package resolve finds the file that an import names, for analysis and runtime alike.
package resolve

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/cache"
	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/fs"
	"github.com/ije/esbuild-internal/logger"
	"github.com/ije/esbuild-internal/resolver"
)

// Kind says how a module is asked for, which decides the conditions in a package's exports.
type Kind uint8

// The two ways to ask for a module.
const (
	Import Kind = iota
	Require
)

var importKinds = [...]ast.ImportKind{Import: ast.ImportStmt, Require: ast.ImportRequire}

// Resolver follows Node's rules, and TypeScript's where they add to them: optional extensions,
// ".js" for a ".ts" file, and the paths of a tsconfig.json. It remembers the directories that it
// has read, so make a new one when files come or go. It is safe for concurrent use.
type Resolver struct {
	esbuild *resolver.Resolver
}

// New returns a Resolver that has read nothing yet.
func New() *Resolver {
	root, _ := filepath.Abs(string(filepath.Separator))
	disk, err := fs.RealFS(fs.RealFSOptions{AbsWorkingDir: root})
	if err != nil {
		panic(fmt.Sprintf("resolve: the root directory is not absolute: %v", err))
	}
	options := &config.Options{
		Platform:       config.PlatformNode,
		MainFields:     []string{"main"},
		Conditions:     []string{"module-sync"},
		ExtensionOrder: []string{".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"},
		// By these, esbuild knows to prefer a package's JavaScript to the TypeScript beside it.
		ExtensionToLoader: map[string]config.Loader{
			".js": config.LoaderJS, ".jsx": config.LoaderJSX, ".ts": config.LoaderTS, ".tsx": config.LoaderTSX,
		},
	}
	silent := logger.Log{AddMsg: func(logger.Msg) {}, HasErrors: func() bool { return false }, Level: logger.LevelSilent}
	return &Resolver{resolver.NewResolver(config.BuildCall, disk, silent, cache.MakeCacheSet(), options)}
}

// Resolve returns the absolute path, with symbolic links followed, of the file that the file at the
// absolute path importer means by specifier. Node's built-in modules and URLs are not files.
func (r *Resolver) Resolve(importer, specifier string, kind Kind) (path string, ok bool) {
	result, _ := r.esbuild.Resolve(filepath.Dir(importer), specifier, importKinds[kind])
	if result == nil || result.PathPair.IsExternal || result.PathPair.Primary.Namespace != "file" {
		return "", false
	}
	return result.PathPair.Primary.Text, true
}

// IsHidden reports whether Resolve fails because a package's exports leave the specifier out.
func (r *Resolver) IsHidden(importer, specifier string, kind Kind) (hidden bool) {
	_, reasons := r.esbuild.Resolve(filepath.Dir(importer), specifier, importKinds[kind])
	// esbuild gives its reasons only as the notes of a message.
	reasons.LogErrorMsg(logger.Log{AddMsg: func(message logger.Msg) {
		hidden = slices.ContainsFunc(message.Notes, func(note logger.MsgData) bool { return strings.Contains(note.Text, "exported by package") })
	}}, nil, logger.Range{}, "", "", nil)
	return hidden
}

// ApplyTSConfig sets the TypeScript and JSX options that the nearest tsconfig.json gives the file at path.
func (r *Resolver) ApplyTSConfig(path string, options *config.Options) {
	result, _ := r.esbuild.Resolve(filepath.Dir(path), path, ast.ImportEntryPoint)
	if result == nil || result.TSConfig == nil {
		return
	}
	options.TS.Config = *result.TSConfig
	result.TSConfigJSX.ApplyTo(&options.JSX)
}
