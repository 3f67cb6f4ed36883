package runtime

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/runtime/internal/overlayfs"
)

func commonJS(name string) hostlib.Export {
	return hostlib.Export{Module: "runtime/commonjs", Name: name}
}

// builtinPrefix starts the ID of one of Node's modules. A file's ID is its path.
const builtinPrefix = "node:"

// dataScheme starts a URL that holds a module's text, and is its ID.
const dataScheme = "data:"

// nodeModules are those that Node lets programs name without the prefix, whether the library has them or not.
var nodeModules = strings.Fields(`assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os
	path path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers
	stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi
	worker_threads zlib _stream_duplex _stream_passthrough _stream_readable _stream_transform _stream_writable`)

// prefixedModules are the rest of Node's.
var prefixedModules = []string{"sea", "sqlite", "test", "test/reporters"}

func init() {
	registerNatives(map[string]native{
		// resolveRequire(importer, specifier) gives a module's ID.
		"resolveRequire": func(r *realm, call goja.FunctionCall) goja.Value {
			id, err := r.resolve(call.Argument(0).String(), call.Argument(1).String(), resolve.Require)
			r.check(err)
			return r.vm.ToValue(id)
		},
		// loadBuiltin(id) gives the exports of one of Node's modules.
		"loadBuiltin": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.must(r.loadBuiltin(call.Argument(0).String()))
		},
		"loadFile": (*realm).loadFile,
		"directoryOf": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(filepath.Dir(call.Argument(0).String()))
		},
		// createRequire(pathOrURL) gives the require function of a file.
		"createRequire": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.must(r.library.Invoke(commonJS("createRequire"), r.vm.ToValue(pathOf(call.Argument(0).String()))))
		},
	})
}

func isNodeModule(specifier string) bool {
	return strings.HasPrefix(specifier, builtinPrefix) || slices.Contains(nodeModules, specifier)
}

// resolve gives the ID of the module that a file asks for.
func (r *realm) resolve(importer, specifier string, kind resolve.Kind) (id string, err error) {
	if r.request.Host == syntax.Node && isNodeModule(specifier) {
		name := strings.TrimPrefix(specifier, builtinPrefix)
		if !slices.Contains(nodeModules, name) && !slices.Contains(prefixedModules, name) {
			return "", r.codedError("ERR_UNKNOWN_BUILTIN_MODULE", "No such built-in module: %s", specifier)
		}
		return builtinPrefix + name, nil
	}
	if kind != resolve.Require && strings.HasPrefix(specifier, dataScheme) {
		return specifier, nil
	}
	wanted := pathOf(specifier)
	if strings.HasPrefix(wanted, ".") {
		// A file that was never saved cannot be found on the disk.
		path := filepath.Join(filepath.Dir(importer), wanted)
		if _, ok := r.unsavedText(path); ok {
			return path, nil
		}
	}
	var target resolve.Target
	var isEmpty bool
	if r.request.Host == syntax.Node {
		target = r.program.resolver().Target(importer, wanted, kind)
	} else if target, isEmpty = r.program.browserTarget(importer, wanted, kind); isEmpty {
		return emptyModule, nil
	}
	if r.request.Host == syntax.Node && isNodeModule(target.Package) {
		return r.resolve(importer, target.Package, kind)
	}
	if path := target.Path; path != "" {
		if entry, _ := followLinks(r.request.Path); path == entry {
			return r.request.Path, nil
		}
		if _, ok := r.readablePath(fileOfModule(path)); ok {
			return path, nil
		}
		r.recorder.Note(fmt.Sprintf("%s was not loaded: %v.", specifier, errOutsideProject))
	}
	if target.Hidden {
		return "", r.codedError("ERR_PACKAGE_PATH_NOT_EXPORTED", "'%s' is not defined by \"exports\" in its package.json", specifier)
	}
	if kind == resolve.Require {
		return "", r.codedError("MODULE_NOT_FOUND", "Cannot find module '%s'\nRequire stack:\n- %s", specifier, importer)
	}
	return "", r.codedError("ERR_MODULE_NOT_FOUND", "Cannot find module '%s' imported from %s", specifier, importer)
}

func (r *realm) loadBuiltin(id string) (goja.Value, error) {
	if export, ok := hostlib.Builtin(id); ok {
		if !r.library.Loaded(export.Module) {
			r.loop.Slow()
		}
		return r.library.Load(export)
	}
	return r.library.Invoke(hostlib.Export{Module: "runtime/missing"}, r.vm.ToValue(strings.TrimPrefix(id, builtinPrefix)))
}

// shownPath is a path as programs see it. Their path module is POSIX's, on Windows too.
func (r *realm) shownPath(path string) goja.Value { return r.vm.ToValue(overlayfs.FromHost(path)) }

func isJSON(path string) bool { return filepath.Ext(path) == ".json" }

func (r *realm) readModule(path string) (string, error) {
	if path != r.request.Path {
		r.loop.Slow()
	}
	text, err := r.readSource(path)
	if _, tooLarge := errors.AsType[*syntax.Error](err); err != nil && !tooLarge {
		return "", r.codedError("ERR_MODULE_NOT_FOUND", "Cannot read module '%s': %v", path, err)
	}
	return text, err
}

func (r *realm) loadUnit(path string) (*unit, error) {
	if rest, ok := strings.CutPrefix(path, dataScheme); ok {
		u, err := r.program.compileWhole(path, dataReply(rest).body, compile.Module)
		return u, r.fromGoja(err)
	}
	if filepath.Ext(path) == ".node" {
		return nil, r.codedError("ERR_DLOPEN_DISABLED", "Cannot load the native addon %s: a trace runs only JavaScript", path)
	}
	if asset, err := r.loadAsset(path); asset != nil || err != nil {
		return asset, err
	}
	text, err := r.readModule(path)
	if err != nil {
		return nil, err
	}
	u, err := r.program.compileFile(path, text)
	return u, r.fromGoja(err)
}

// loadFile(module, require) runs module.filename, which sets module.exports. For JSON it gives the text instead.
func (r *realm) loadFile(call goja.FunctionCall) goja.Value {
	module, require := call.Argument(0).ToObject(r.vm), call.Argument(1)
	path := textField(module, "filename")
	if isJSON(path) {
		text, err := r.readModule(path)
		r.check(err)
		return r.vm.ToValue(text)
	}
	u, err := r.loadUnit(path)
	r.check(err)
	if u.Kind == compile.Module {
		r.check(module.Set("exports", r.must(r.requireModule(u))))
		return goja.Undefined()
	}
	body, exports := r.must(r.runProgram(u.code)), module.Get("exports")
	leave := r.enterTopLevel(u)
	_, err = r.Call(body, exports, exports, require, module, r.shownPath(path), r.shownPath(filepath.Dir(path)))
	leave(err)
	r.check(err)
	return goja.Undefined()
}
