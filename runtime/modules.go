package runtime

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

// module is something that an import can name. Without a unit it is CommonJS, JSON or one of Node's own.
type module struct {
	id   string
	unit *unit
	// imports has a module for each of the unit's.
	imports []*module
	// newLevels is the length of the longest chain of imports that were loaded for it.
	newLevels int

	namespace *goja.Object
	// getters are those of the namespace, by name.
	getters map[string]goja.Value
	// exports is module.exports, for a module without a unit.
	exports goja.Value
	// marked is the module as require gives it, if that differs.
	marked *module
	// body is the generator that runs the unit.
	body *goja.Object

	evaluation esm.Module[goja.Value]
}

// link loads a module and all that it imports, and connects their names. It runs none of their code.
func (r *realm) link(id string, u *unit) (*module, error) {
	var added []*module
	root, err := r.instantiate(id, u, &added)
	if err == nil {
		for _, m := range added {
			r.fillNamespace(m)
		}
		err = r.checkImports(added)
	}
	if err != nil {
		for _, m := range added {
			delete(r.modules, m.id)
		}
	}
	return root, err
}

// instantiate loads the unit itself if u is nil.
func (r *realm) instantiate(id string, u *unit, added *[]*module) (m *module, err error) {
	if known := r.modules[id]; known != nil {
		return known, nil
	}
	if u == nil && !strings.HasPrefix(id, builtinPrefix) && !isJSON(id) {
		if u, err = r.loadUnit(id); err != nil {
			return nil, err
		}
		if u.Kind != compile.Module && r.request.Host == syntax.Browser && u.firstSite != 0 {
			if u, err = r.program.compileWhole(id, u.text, compile.Module); err != nil {
				return nil, r.fromGoja(err)
			}
		}
	}
	m = &module{id: id, namespace: r.vm.CreateObject(nil), getters: map[string]goja.Value{}}
	m.evaluation.Source = moduleSource{r, m}
	r.modules[id], *added = m, append(*added, m)
	if u == nil || u.Kind != compile.Module {
		return m, nil
	}
	m.unit = u
	args := []goja.Value{r.importMeta(u.path)}
	for _, wanted := range u.Imports {
		importedID, err := r.resolve(u.path, wanted.Specifier, resolve.Import)
		if err != nil {
			return nil, err
		}
		isNew := r.modules[importedID] == nil
		imported, err := r.instantiate(importedID, nil, added)
		if err != nil {
			return nil, err
		}
		if isNew {
			m.newLevels = max(m.newLevels, imported.newLevels+1)
		}
		m.imports, args = append(m.imports, imported), append(args, imported.namespace)
	}
	return m, r.declare(m, args)
}

// declare runs a module up to its first statement, which makes its functions and its exports exist.
func (r *realm) declare(m *module, args []goja.Value) error {
	function, err := r.runProgram(m.unit.code)
	if err != nil {
		return err
	}
	body, err := r.Call(function, nil, args...)
	if err != nil {
		return err
	}
	m.body = body.(*goja.Object)
	step, err := r.Call(m.body.Get("next"), body)
	if err != nil {
		return err
	}
	for i, getter := range r.Elements(step.(*goja.Object).Get("value")) {
		m.getters[m.unit.Exports[i]] = getter
	}
	return nil
}

// stars lists the modules that m names in `export * from`.
func (m *module) stars() (sources []*module) {
	for i, imported := range m.imports {
		if m.unit.Imports[i].All {
			sources = append(sources, imported)
		}
	}
	return sources
}

// fillNamespace is called again for a module once the CommonJS that it re-exports has run.
func (r *realm) fillNamespace(m *module) {
	for source := range esm.Reexported(m, (*module).stars) {
		for name, getter := range source.getters {
			if m.getters[name] == nil && esm.PassesThroughStar(name) {
				m.getters[name] = getter
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.getters)) {
		r.check(m.namespace.DefineAccessorProperty(name, m.getters[name], nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	r.check(m.namespace.DefineDataPropertySymbol(goja.SymToStringTag, r.vm.ToValue("Module"), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

func (r *realm) checkImports(modules []*module) error {
	for _, m := range modules {
		for i, imported := range m.imports {
			// What CommonJS exports is known only once it has run.
			isOpen := false
			for source := range esm.Reexported(imported, (*module).stars) {
				isOpen = isOpen || source.unit == nil
			}
			wanted := m.unit.Imports[i]
			for _, name := range wanted.Names {
				if !isOpen && imported.getters[name] == nil {
					return r.syntaxError(&syntax.Error{
						Position: m.unit.lines.Position(m.unit.file, wanted.Offset),
						Message:  fmt.Sprintf("The requested module '%s' does not provide an export named '%s'", wanted.Specifier, name),
					})
				}
			}
		}
	}
	return nil
}

// evaluateForeign runs a module that has no unit. Its exports are the default export, and their keys the named ones.
func (r *realm) evaluateForeign(m *module) (err error) {
	if m.exports, err = r.library.Invoke(commonJS("load"), r.vm.ToValue(m.id)); err != nil {
		return err
	}
	m.getters["default"] = r.vm.ToValue(func(goja.FunctionCall) goja.Value { return m.exports })
	if !isJSON(m.id) && !strings.HasPrefix(m.id, builtinPrefix) {
		m.getters["module.exports"] = m.getters["default"]
	}
	var names []string
	if object, ok := m.exports.(*goja.Object); ok && !isJSON(m.id) {
		if exception := r.vm.Try(func() { names = object.Keys() }); exception != nil {
			return r.fromGoja(exception)
		}
	}
	r.exposeMembers(m, names)
	return nil
}

func (r *realm) exposeMembers(m *module, names []string) {
	for _, name := range names {
		if m.getters[name] == nil {
			m.getters[name] = r.vm.ToValue(func(goja.FunctionCall) goja.Value { return r.must(r.Get(m.exports.ToObject(r.vm), name)) })
		}
	}
	r.fillNamespace(m)
}

func (r *realm) importMeta(path string) goja.Value {
	fields := map[string]any{
		"url": fileURL(path),
		"resolve": r.newFunction("resolve", func(call goja.FunctionCall) goja.Value {
			specifier := call.Argument(0).String()
			if strings.HasPrefix(specifier, ".") {
				return r.vm.ToValue(fileURL(filepath.Join(filepath.Dir(path), specifier)))
			}
			id, err := r.resolve(path, specifier, resolve.ImportCall)
			if r.check(err); !strings.HasPrefix(id, builtinPrefix) {
				id = fileURL(id)
			}
			return r.vm.ToValue(id)
		}),
	}
	if r.request.Host == syntax.Node {
		fields["filename"], fields["dirname"], fields["main"] = r.shownPath(path), r.shownPath(filepath.Dir(path)), path == r.request.Path
	}
	meta := r.ToValue(fields).(*goja.Object)
	r.check(meta.SetPrototype(nil))
	if r.program.viteRoot() != "" {
		r.addViteMeta(meta)
	}
	return meta
}

// loweringHelpers gives the functions that esbuild's code for decorators and `using` calls.
func (r *realm) loweringHelpers(goja.FunctionCall) goja.Value {
	path := filepath.Join(r.request.Root, "node_modules", "esbuild", "helpers.mjs")
	if r.modules[path] == nil {
		u, err := r.program.compileWhole(path, compile.HelperSource(), compile.Module)
		r.check(err)
		return r.must(r.requireModule(u))
	}
	return r.modules[path].namespace
}
