package realm

import (
	"path"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
)

// module is one script of the project, as an ES module or a CommonJS one.
type module struct {
	script *ir.Script
	code   interp.Script
	// commonJS is the `module` object, and is nil for an ES module.
	commonJS *interp.Object
	started  bool
	// done is the promise of an evaluation that is not over when it returns.
	done *eventloop.Promise[value]
	// waitingFor counts the dependencies that are still evaluating; importers are those that wait for this one.
	waitingFor int
	importers  []*module
}

func (mod *module) file() *ir.File { return mod.script.Body.File }

func (r *realm) isModule(file *ir.File) bool {
	if file.Kind != syntax.Plain {
		return false
	}
	if extension := path.Ext(file.Path); extension == ".mjs" || extension == ".mts" {
		return true
	}
	return file.Scripts[0].HasModuleSyntax || file == r.File && r.Module
}

// projectModule gives the module that a specifier names, or nil if it is not a script of the project.
func (r *realm) projectModule(from *ir.File, specifier string) *module {
	file := r.projectFile(from, specifier)
	if file == nil {
		return nil
	}
	return r.moduleOf(file.Scripts[0], r.isModule(file))
}

func (r *realm) projectFile(from *ir.File, specifier string) *ir.File {
	if r.Loader == nil || from == nil {
		return nil
	}
	file := r.Loader.Import(from, specifier)
	if file == nil || file.Kind != syntax.Plain {
		return nil
	}
	if !r.loaded[file] {
		// The loader may have had to parse it. Only the first run pays, so the count of steps, which replays go by, stays as it is.
		const bytesPerStep = 10
		r.loaded[file] = true
		r.Steps += len(file.Text) / bytesPerStep
		r.m.StepLimit -= len(file.Text) / bytesPerStep
		r.m.Spend(0)
	}
	return file
}

func (r *realm) moduleOf(script *ir.Script, isModule bool) *module {
	if r.modules[script] != nil {
		return r.modules[script]
	}
	r.m.Commit()
	mod := &module{script: script}
	r.modules[script] = mod
	if isModule {
		mod.code = r.m.Load(script.Body, nil, false)
		return mod
	}
	exports, file := r.m.NewObject(), mod.file()
	mod.commonJS, mod.code = r.m.NewObject("exports", exports), r.m.Load(script.Body, exports, false)
	mod.commonJS.Missing = func(name string) (value, bool) { return hostValue("module."+name, nil), true }
	require := r.m.NewFunction("require", func(_ *interp.Machine, c interp.Call) value { return r.require(file, c.Arg(0)) })
	require.Missing = func(name string) (value, bool) {
		return hostValue("require."+name, nil), name != "call" && name != "apply"
	}
	r.m.Define(require, "main", r.modules[r.File.Scripts[0]].mainObject())
	r.m.SetShared(require, true)
	r.m.Provide(file, "module", mod.commonJS)
	r.m.Provide(file, "exports", exports)
	r.m.Provide(file, "require", require)
	r.m.Provide(file, "__filename", ownPathValue("file"))
	r.m.Provide(file, "__dirname", ownPathValue("folder"))
	return mod
}

func (mod *module) mainObject() value {
	if mod == nil || mod.commonJS == nil {
		return nil
	}
	return mod.commonJS
}

func ownPathValue(kind ownPath) value {
	text := interp.NewUnknown(interp.KindString)
	text.Name, text.Tag = "the script's path", kind
	return text
}

// ImportMeta implements interp.Host.
func (r *realm) ImportMeta(*ir.File) value {
	meta := r.m.NewObject("url", ownPathValue("file"), "filename", ownPathValue("file"), "dirname", ownPathValue("folder"))
	meta.Missing = func(name string) (value, bool) { return hostValue("import.meta."+name, nil), true }
	return meta
}

// evaluate runs a module after its dependencies, unless it has started. It gives a promise if that is not over.
func (r *realm) evaluate(mod *module) *eventloop.Promise[value] {
	if mod.started {
		return mod.done
	}
	mod.started = true
	r.link(mod)
	for _, dependency := range mod.script.Imports {
		imported := r.projectModule(mod.file(), dependency.Specifier)
		if imported == nil {
			r.external(dependency.Specifier, Site{mod.file(), dependency.Span})
		} else if done := r.evaluate(imported); done != nil && done.State == eventloop.Pending {
			mod.waitingFor++
			imported.importers = append(imported.importers, mod)
		}
	}
	if mod.waitingFor > 0 || mod.script.Body.Async {
		mod.done = promiseOf(r.NewPromise())
	}
	if mod.waitingFor == 0 {
		r.runBody(mod)
	}
	return mod.done
}

// runBody is ExecuteAsyncModule, or ExecuteModule.
func (r *realm) runBody(mod *module) {
	result := r.m.Evaluate(mod.code)
	switch {
	case mod.done == nil:
	case !mod.script.Body.Async:
		r.finishModule(mod)
	default:
		r.loop.React(promiseOf(result), "module", func(reason value, rejected bool) error {
			if rejected {
				r.failModule(mod, reason)
			} else {
				r.finishModule(mod)
			}
			return nil
		})
	}
}

// finishModule is AsyncModuleExecutionFulfilled.
func (r *realm) finishModule(mod *module) {
	r.check(r.loop.Resolve(mod.done, nil))
	for _, importer := range mod.importers {
		if importer.waitingFor--; importer.waitingFor != 0 || importer.done.State != eventloop.Pending {
			continue
		}
		if exception, threw := r.m.Try(func() { r.runBody(importer) }); threw {
			r.failModule(importer, exception)
		}
	}
}

// failModule is AsyncModuleExecutionRejected.
func (r *realm) failModule(mod *module, reason value) {
	if mod.done.State != eventloop.Pending {
		return
	}
	r.loop.Reject(mod.done, reason)
	for _, importer := range mod.importers {
		r.loop.React(mod.done, "module", func(value, bool) error { return nil })
		r.failModule(importer, reason)
	}
}

func (r *realm) link(mod *module) {
	body := mod.script.Body
	for _, variable := range body.Slots[:body.Own] {
		if variable.Import != nil {
			mod.code.Link(variable, r.importCell(body.File, *variable.Import, 0))
		}
	}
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
	script := file.Scripts[0]
	r.m.Spend(len(script.Exports))
	at := slices.IndexFunc(script.Exports, func(export ir.Export) bool { return export.Name == name })
	switch {
	case depth > longestReexport:
		return nil
	case at >= 0:
		return r.cellOfExport(script, script.Exports[at], depth)
	}
	for _, export := range script.Exports {
		if export.Name != ir.Namespace {
			continue
		}
		if other := r.projectFile(file, export.From.Specifier); other != nil && r.isModule(other) {
			if cell := r.exportCell(other, name, depth+1); cell != nil {
				return cell
			}
		}
	}
	return nil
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

func (r *realm) namespaceOf(file *ir.File) *interp.Object {
	namespace := r.m.NewInstance(interp.ClassObject, nil)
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
		r.gap(Gap{Site: site, Cause: "unknown module", Message: specifier + " is not followed, so it may print or schedule when it loads", Hides: true})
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
		if mod := r.projectModule(from, name); mod != nil && !mod.started {
			r.m.Commit()
			if mod.commonJS == nil && (mod.script.Body.Async || len(mod.script.Imports) > 0) {
				// Node refuses a module graph with a top-level await, before it runs any of it.
				r.m.Halt(interp.NotModelled)
			}
			r.evaluate(mod)
		}
	}
	exports := r.exportsOf(from, name, false)
	if unknown, ok := exports.(*interp.Unknown); ok && unknown.Foreign && r.m.InTry() {
		r.MayFail(name)
	}
	return exports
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
	namespace := r.m.NewInstance(interp.ClassObject, nil)
	r.m.Define(namespace, "default", exports)
	namespace.Missing = func(name string) (value, bool) { return r.m.Get(exports, name), name != "then" }
	return namespace
}
