package realm

import (
	"path"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/eventloop"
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
		// The loader may have had to parse it. Only the first run pays, so this must not move the
		// machine's count of steps, which has to be the same in a replay.
		const bytesPerStep = 3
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
