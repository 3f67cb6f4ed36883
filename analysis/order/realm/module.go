package realm

import (
	"path"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/esm"
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

// module is one script of the project, as an ES module or a CommonJS one.
type module struct {
	script *ir.Script
	code   interp.Script
	// commonJS is the `module` object, and is nil for an ES module.
	commonJS *interp.Object
	// required says that a CommonJS module has begun to run, and checked that an ES module's imports have been looked up.
	required, checked bool
	evaluation        esm.Module[value]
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
	mod.evaluation.Source, r.modules[script] = moduleSource{r, mod}, mod
	if isModule {
		mod.code = r.m.Load(script.Body, nil, false)
		return mod
	}
	exports, file := r.m.NewObject(), mod.file()
	mod.commonJS, mod.code = r.m.NewObject("exports", exports), r.m.Load(script.Body, exports, false)
	mod.commonJS.Missing = func(name string) (value, bool) { return hostValue("module."+name, nil), true }
	require := r.m.NewFunction("require", func(_ *interp.Machine, c interp.Call) value { return r.require(file, c.Arg(0)) })
	require.Missing = func(name string) (value, bool) {
		if name == "cache" {
			r.m.Halt(interp.NotModelled) // a module that is taken out of it runs again
		}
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
	r.checkImports(mod)
	waits, err := r.evaluator.Start(&mod.evaluation)
	if r.check(err); !waits {
		return nil
	}
	done, err := r.evaluator.Evaluate(&mod.evaluation)
	r.check(err)
	return done
}

// runCommonJS runs a CommonJS module once. Node forgets one that throws, so the next require runs it again.
func (r *realm) runCommonJS(mod *module) {
	if mod.required {
		return
	}
	r.m.Commit()
	mod.required = true
	if exception, threw := r.m.Try(func() { r.m.Evaluate(mod.code) }); threw {
		delete(r.modules, mod.script)
		r.m.Throw(exception)
	}
}

// moduleSource is a module as the evaluator sees it. It implements esm.Source.
type moduleSource struct {
	*realm
	mod *module
}

func (s moduleSource) EachImport(evaluate func(*esm.Module[value]) error) error {
	s.link(s.mod)
	for _, dependency := range s.mod.script.Imports {
		imported := s.projectModule(s.mod.file(), dependency.Specifier)
		if imported == nil {
			s.external(dependency.Specifier, Site{s.mod.file(), dependency.Span})
		} else if err := evaluate(&imported.evaluation); err != nil {
			return err
		}
	}
	return nil
}

func (s moduleSource) Awaits() bool { return s.mod.script.Body.Async }

func (s moduleSource) Run(watch func(*eventloop.Promise[value])) error {
	return s.try(func() {
		if s.mod.commonJS != nil {
			s.runCommonJS(s.mod)
		} else if result := s.m.Evaluate(s.mod.code); s.Awaits() {
			watch(promiseOf(result))
		}
	})
}
