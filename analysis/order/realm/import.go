package realm

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
)

func (r *realm) link(mod *module) {
	body := mod.script.Body
	for _, variable := range body.Slots[:body.Own] {
		if variable.Import != nil {
			mod.code.Link(variable, r.importCell(body.File, *variable.Import, 0))
		}
	}
}

// checkImports stops before a graph that imports a name which is not exported. A real host runs none of that graph.
func (r *realm) checkImports(mod *module) {
	if mod == nil || mod.checked || mod.commonJS != nil {
		return
	}
	mod.checked = true
	body := mod.script.Body
	for _, variable := range body.Slots[:body.Own] {
		if variable.Import != nil && r.lacksExport(body.File, *variable.Import) {
			r.gap(Gap{Site: Site{body.File, variable.Span}, Cause: "unknown export", Hides: true, Ends: true,
				Message: variable.Import.Specifier + " exports no " + variable.Import.Name + ", so the program is unlikely to start"})
			r.m.Stop(errCut)
		}
	}
	for _, dependency := range mod.script.Imports {
		r.checkImports(r.projectModule(body.File, dependency.Specifier))
	}
}

func (r *realm) lacksExport(from *ir.File, imported ir.Imported) bool {
	file := r.projectFile(from, imported.Specifier)
	// TypeScript has exports that leave no trace in the code, such as `export declare const`.
	if file == nil || imported.Name == ir.Namespace || !r.isModule(file) || syntax.DialectOf(file.Path).TypeScript {
		return false
	}
	return !slices.ContainsFunc(file.Scripts[0].Exports, func(export ir.Export) bool {
		return export.Name == imported.Name || export.Name == ir.Namespace
	})
}

// longestReexport bounds a chain of re-exports, which may be a cycle.
const longestReexport = 50

// importCell gives the variable that an import stands for.
func (r *realm) importCell(from *ir.File, imported ir.Imported, depth int) *interp.Cell {
	if file := r.projectFile(from, imported.Specifier); file != nil && r.isModule(file) && imported.Name != ir.Namespace {
		if cell := r.exportCell(file, imported.Name, depth+1); cell != nil {
			return cell
		}
		return r.m.NewCell(func() value { return interp.NewForeign(imported.Name) })
	}
	return r.m.NewCell(func() value {
		if imported.Name == ir.Namespace {
			return r.namespaceFor(from, imported.Specifier)
		}
		whole := r.exportsOf(from, imported.Specifier, true)
		if imported.Name == "default" {
			return whole
		}
		if unknown, ok := whole.(*interp.Unknown); ok && unknown.Foreign {
			return interp.NewForeign(imported.Name)
		}
		return r.m.Get(whole, imported.Name)
	})
}

// exportCell gives the variable that an ES module exports under a name, or nil.
func (r *realm) exportCell(file *ir.File, name string, depth int) *interp.Cell {
	if depth > longestReexport {
		return nil
	}
	cell, _ := esm.Export(file, name, r.stars, func(source *ir.File) (*interp.Cell, bool) {
		script := source.Scripts[0]
		r.m.Spend(len(script.Exports))
		at := slices.IndexFunc(script.Exports, func(export ir.Export) bool { return export.Name == name })
		if at < 0 {
			return nil, false
		}
		return r.cellOfExport(script, script.Exports[at], depth), true
	})
	return cell
}

// stars lists the project's ES modules that a file names in `export * from`.
func (r *realm) stars(file *ir.File) (sources []*ir.File) {
	for _, export := range file.Scripts[0].Exports {
		if export.Name != ir.Namespace {
			continue
		}
		if other := r.projectFile(file, export.From.Specifier); other != nil && r.isModule(other) {
			sources = append(sources, other)
		}
	}
	return sources
}

func (r *realm) cellOfExport(script *ir.Script, export ir.Export, depth int) *interp.Cell {
	switch {
	case export.Var == nil:
		return r.importCell(script.Body.File, export.From, depth)
	case export.Var.Import != nil:
		return r.importCell(script.Body.File, *export.Var.Import, depth)
	case r.Function != nil || export.Var.Owner == nil:
		return r.m.DetachedCell(export.Var)
	}
	return r.moduleOf(script, true).code.Cell(export.Var)
}

// Import implements interp.Host. An import without a name is a require.
func (r *realm) Import(from *ir.File, imported ir.Imported) value {
	if imported.Name == "" {
		return r.exportsOf(from, imported.Specifier, false)
	}
	return r.m.Read(r.importCell(from, imported, 0), imported.Name)
}

// exportsOf gives a module's namespace or its module.exports, without running it.
func (r *realm) exportsOf(from *ir.File, specifier string, quiet bool) value {
	file := r.projectFile(from, specifier)
	switch {
	case file == nil && (quiet || r.Function != nil):
		return r.external(specifier, Site{})
	case file == nil:
		return r.external(specifier, r.here())
	case r.isModule(file):
		return r.namespaceOf(file)
	case r.Function != nil:
		return r.m.DetachedExports(file.Scripts[0].Body, specifier)
	}
	return r.m.Get(r.moduleOf(file.Scripts[0], false).commonJS, "exports")
}

// moduleNamespace marks a module's namespace, which is printed in a way of its own.
type moduleNamespace struct{}

func (r *realm) newNamespace() *interp.Object {
	namespace := r.m.NewInstance(interp.ClassObject, nil)
	namespace.Internal = &moduleNamespace{}
	r.m.DefineHidden(namespace, interp.KeyToStringTag, "Module")
	return namespace
}

func (r *realm) namespaceOf(file *ir.File) *interp.Object {
	namespace := r.newNamespace()
	var names []string
	for _, export := range file.Scripts[0].Exports {
		names = append(names, export.Name)
	}
	slices.Sort(names)
	for _, name := range names {
		if name == ir.Namespace {
			namespace.Missing = func(name string) (value, bool) {
				cell := r.exportCell(file, name, 0)
				if cell == nil {
					return interp.NewForeign(name), name != "then"
				}
				return r.m.Read(cell, name), true
			}
		} else {
			r.m.DefineAlias(namespace, name, r.exportCell(file, name, 0))
		}
	}
	return namespace
}

// external gives a module of the host, or one that is not visible. Site is where that is loaded, if anywhere.
func (r *realm) external(specifier string, site Site) value {
	export, isBuiltin := hostlib.Builtin(specifier)
	api := catalog.Module(specifier)
	r.hasFakeClock = r.hasFakeClock || catalog.FakeClockPackages[specifier]
	if isBuiltin && isFollowed(export.Module) {
		return r.must(r.library.Load(export))
	}
	if isBuiltin || api != nil && api.Host == syntax.Node {
		if name := strings.TrimPrefix(specifier, "node:"); api == nil {
			return hostValue(name, settledValue{})
		}
		return r.apiValue(api.Name, api)
	}
	if site.File != nil && !strings.HasPrefix(specifier, "node:") {
		r.gap(Gap{
			Site: site, Cause: "unknown module", Hides: true,
			Message: specifier + " is not followed, so it may print or schedule when it loads",
		})
	}
	return interp.NewForeign(specifier)
}

func (r *realm) require(from *ir.File, specifier value) value {
	name, ok := specifier.(string)
	if !ok {
		return r.m.Call(interp.NewForeign("a module whose name is computed"), nil)
	}
	r.loop.Slow()
	r.slack += eventloop.SlowCall
	if r.Function == nil {
		r.runRequired(r.projectModule(from, name))
	}
	exports := r.exportsOf(from, name, false)
	if internalOf[*moduleNamespace](exports) != nil && r.m.Has(exports.(*interp.Object), "default") == true {
		r.m.Define(exports.(*interp.Object), "__esModule", true)
	}
	if unknown, ok := exports.(*interp.Unknown); ok && unknown.Foreign && r.m.InTry() {
		r.MayFail(name)
	}
	return exports
}

// runRequired runs a module of the project for require. It may be nil.
func (r *realm) runRequired(mod *module) {
	switch {
	case mod == nil:
	case mod.commonJS != nil:
		r.runCommonJS(mod)
	case mod.script.Body.Async || len(mod.script.Imports) > 0:
		// Node refuses a module graph with a top-level await, before it runs any of it.
		r.m.Commit()
		r.m.Halt(interp.NotModelled)
	default:
		r.m.Commit()
		r.evaluate(mod)
	}
}

// ImportLater implements interp.Host. How long a module takes to load differs between versions of the host.
func (r *realm) ImportLater(from *ir.File, specifier value) value {
	name, _ := specifier.(string)
	file := r.projectFile(from, name)
	_, isBuiltin := hostlib.Builtin(name)
	if !isBuiltin && (file == nil || r.Function != nil) {
		return r.m.Call(interp.NewForeign("import"), nil)
	}
	promise := r.NewPromise()
	later := func(step func()) { r.float(&settlement{name: "import()", settle: step}) }
	deliver := func(reason value, rejected bool) error {
		later(func() {
			if rejected {
				r.Reject(promise, reason)
			} else {
				r.Resolve(promise, r.namespaceFor(from, name))
			}
		})
		return nil
	}
	if isBuiltin {
		r.check(deliver(nil, false))
		return promise
	}
	later(func() {
		var done *eventloop.Promise[value]
		exception, threw := r.m.Try(func() { done = r.evaluate(r.projectModule(from, name)) })
		if done == nil {
			r.check(deliver(exception, threw))
		} else {
			r.loop.React(done, "import()", deliver)
		}
	})
	return promise
}

// namespaceFor gives the namespace of any module that has been evaluated.
func (r *realm) namespaceFor(from *ir.File, specifier string) value {
	exports := r.exportsOf(from, specifier, true)
	if file := r.projectFile(from, specifier); file != nil && r.isModule(file) {
		return exports
	}
	namespace := r.newNamespace()
	r.m.Define(namespace, "default", exports)
	namespace.Missing = func(name string) (value, bool) { return r.m.Get(exports, name), name != "then" }
	return namespace
}
