package runtime

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
	"github.com/runswhen/runswhen/trace"
)

func init() {
	registerNatives(map[string]native{
		// page() gives {path, text, served}. For a script that no page loads, they are its path and null. Only a Vite page
		// has served, the path of its URL.
		"page": func(r *realm, _ goja.FunctionCall) goja.Value {
			current := stateOf[pageFile](r)
			if !current.exists {
				return r.ToValue(map[string]any{"path": current.path, "text": goja.Null()})
			}
			page := map[string]any{"path": current.path, "text": current.text}
			if r.program.viteRoot() != "" {
				page["served"] = strings.TrimSuffix(r.program.servedURL(current.path), "index.html")
			}
			return r.ToValue(page)
		},
		"runScript": (*realm).runScript,
	})
}

// pageFile is the page that the browser host shows.
type pageFile struct {
	path, text string
	exists     bool
}

func (r *realm) runPage() error {
	current := stateOf[pageFile](r)
	current.path = r.request.Path
	if syntax.KindOf(current.path) == syntax.Page {
		current.text, current.exists = r.request.Text, true
	} else if text, err := r.readSource(r.request.Page); r.request.Page != "" && err == nil {
		*current = pageFile{r.request.Page, text, true}
	}
	if current.exists {
		r.recorder.AddSource(trace.Source{File: r.program.relative(current.path), Text: current.text})
	}
	_, err := r.library.Invoke(hostlib.Export{Module: "web/page", Name: "start"})
	return err
}

var scriptKinds = map[string]compile.Kind{"classic": compile.Script, "module": compile.Module, "handler": compile.Function}

// runScript({kind, src, text, offset}) runs a classic script, gives the promise of a module's evaluation, or gives the
// function of an on… attribute. The kind "entry" is the script that is traced alone. It gives false if src cannot be read.
func (r *realm) runScript(call goja.FunctionCall) goja.Value {
	u, err := r.scriptUnit(call.Argument(0).ToObject(r.vm))
	r.check(err)
	switch {
	case u == nil:
		return r.vm.ToValue(false)
	case u.Kind == compile.Module:
		evaluation, err := r.runModule(u)
		r.check(err)
		return evaluation.Object
	case u.Kind == compile.Function:
		return r.attributeHandler(u)
	}
	leave := r.enterTopLevel(u)
	_, err = r.runProgram(u.code)
	leave(err)
	r.check(err)
	return goja.Undefined()
}

func (r *realm) scriptUnit(script *goja.Object) (*unit, error) {
	kind, ok := scriptKinds[textField(script, "kind")]
	if !ok {
		return r.program.entry, nil
	}
	current := stateOf[pageFile](r)
	if src := textField(script, "src"); src != "" {
		path, isLocal := r.scriptPath(current.path, src)
		if !isLocal {
			return nil, nil
		}
		if text, err := r.readSource(path); err == nil {
			return r.program.compileWhole(path, text, kind)
		}
		return nil, nil
	}
	// With the page before it, the code has the page's lines and columns.
	before := current.text[:max(0, min(script.Get("offset").ToInteger(), int64(len(current.text))))]
	text := before + textField(script, "text")
	span := syntax.Span{Start: int32(len(before)), End: int32(len(text))}
	return r.program.compile(current.path, compile.Input{Text: text, Span: span, Kind: kind, Params: []string{"event"}})
}

// scriptPath takes a src that starts with a slash to start at the page's own folder, as under a development server.
func (r *realm) scriptPath(page, src string) (path string, isLocal bool) {
	address, err := url.Parse(strings.TrimSpace(src))
	switch {
	case err != nil || address.Host != "":
		return "", false
	case address.Scheme == "file":
		return pathOf(src), true
	case address.Scheme == "" && strings.HasPrefix(address.Path, "/") && r.program.viteRoot() != "":
		return r.program.servedFile(address.Path), true
	}
	return filepath.Join(filepath.Dir(page), filepath.FromSlash(address.Path)), address.Scheme == ""
}

func (r *realm) attributeHandler(u *unit) goja.Value {
	body := r.must(r.runProgram(u.code))
	return r.newFunction("", func(call goja.FunctionCall) goja.Value {
		leave := r.enterTopLevel(u)
		result, err := r.Call(body, call.This, call.Arguments...)
		leave(err)
		return r.must(result, err)
	})
}
