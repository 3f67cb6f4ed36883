package runtime

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"
	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
)

// A page of a Vite project runs as Vite's development server would give it to the browser. No plugin runs, and
// vite.config.js is not read.

const viteMode = "development"

// findViteRoot gives the folder that the development server would serve, or "" where there is no such server.
func (p *program) findViteRoot() string {
	if p.request.Host != syntax.Browser {
		return ""
	}
	page := cmp.Or(p.request.Page, p.request.Path)
	project := p.resolver().ViteProject(filepath.Dir(page))
	if project == "" || syntax.KindOf(page) != syntax.Page {
		return project
	}
	// The root has the outermost index.html. A page in a folder below it is one more of the same site.
	root := filepath.Dir(page)
	for dir := range resolve.Ancestors(root) {
		if len(dir) >= len(project) && isFile(filepath.Join(dir, "index.html")) {
			root = dir
		}
		if filepath.Base(dir) == "dist" && len(dir) > len(project) {
			return dir // what a build wrote is a site of its own
		}
	}
	return root
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// servedFile gives the file that a path from the site's root names.
func (p *program) servedFile(fromRoot string) string {
	if public := filepath.Join(p.viteRoot(), "public", filepath.FromSlash(fromRoot)); isFile(public) {
		return public
	}
	return filepath.Join(p.viteRoot(), filepath.FromSlash(fromRoot))
}

// servedURL undoes servedFile.
func (p *program) servedURL(path string) string {
	inside, _ := filepath.Rel(p.viteRoot(), path)
	return "/" + strings.TrimPrefix(filepath.ToSlash(inside), "public/")
}

// configure gives a file the options that its build would.
func (p *program) configure(path string, options *config.Options) {
	// A page can have a package's code only through a bundler, and each of those replaces process.env.NODE_ENV.
	if p.viteRoot() != "" || p.request.Host == syntax.Browser && resolve.IsInstalled(path) {
		mode := &config.DefineExpr{Constant: &js_ast.EString{Value: utf16.Encode([]rune(viteMode))}}
		options.Defines = &config.ProcessedDefines{DotDefines: map[string][]config.DefineData{
			"NODE_ENV": {{KeyParts: []string{"process", "env", "NODE_ENV"}, DefineExpr: mode}},
		}}
	}
	if !needsNoBuild(path) {
		options.JSX.AutomaticRuntime = p.viteRoot() != ""
		p.resolver().ApplyTSConfig(path, options)
	}
}

// browserTarget finds what a page imports. isEmpty is as for resolve.ForBrowser.
func (p *program) browserTarget(importer, specifier string, kind resolve.Kind) (found resolve.Target, isEmpty bool) {
	find := func(specifier string) (resolve.Target, bool) {
		return p.resolver().ForBrowser(importer, specifier, kind)
	}
	if p.viteRoot() == "" {
		specifier, _, _ = strings.Cut(specifier, "?")
		if page := cmp.Or(p.request.Page, p.request.Path); strings.HasPrefix(specifier, "/") && !isFile(specifier) {
			specifier = filepath.Join(filepath.Dir(page), specifier)
		}
		return find(specifier)
	}
	specifier, query, _ := strings.Cut(specifier, "?")
	if strings.HasPrefix(specifier, "/") && !strings.HasPrefix(specifier, p.viteRoot()) {
		specifier = p.servedFile(specifier)
	}
	found, isEmpty = find(specifier)
	// The alias that nearly every vite.config.js has.
	if inSource, ok := strings.CutPrefix(specifier, "@/"); ok && found.Path == "" {
		found, isEmpty = find(filepath.Join(p.viteRoot(), "src", inSource))
	}
	if found.Path != "" && assetQuery().MatchString(query) {
		found.Path += "?" + query
	}
	return found, isEmpty
}

// addViteMeta gives import.meta what Vite adds to it.
func (r *realm) addViteMeta(meta *goja.Object) {
	env := func(goja.FunctionCall) goja.Value {
		state := stateOf[viteEnv](r)
		if state.object == nil {
			state.object = r.ToValue(r.readViteEnv())
		}
		return state.object
	}
	r.check(meta.DefineAccessorProperty("env", r.vm.ToValue(env), nil, goja.FLAG_TRUE, goja.FLAG_TRUE))
	r.define(meta, "glob", r.newFunction("glob", func(goja.FunctionCall) goja.Value { panic(r.unsupported("import.meta.glob")) }))
}

type viteEnv struct{ object goja.Value }

var (
	envLine      = pattern.Lazy(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^#\r\n]*))`)
	envReference = pattern.Lazy(`\\\$|\$\{\w+\}|\$\w+`)
)

// readViteEnv gives import.meta.env, which has those variables of the .env files whose names start with VITE_.
func (r *realm) readViteEnv() map[string]any {
	env := map[string]any{"MODE": viteMode, "DEV": true, "PROD": false, "SSR": false, "BASE_URL": "/"}
	all := map[string]string{`\$`: "$"}
	for _, name := range []string{".env", ".env.local", ".env." + viteMode, ".env." + viteMode + ".local"} {
		text, _ := r.readSource(filepath.Join(r.program.viteRoot(), name)) // each of them is optional
		for _, match := range envLine().FindAllStringSubmatch(text, -1) {
			value := strings.ReplaceAll(match[2], `\n`, "\n") + match[3] + strings.TrimSpace(match[4])
			value = envReference().ReplaceAllStringFunc(value, func(reference string) string {
				return cmp.Or(all[reference], all[strings.Trim(reference, "${}")])
			})
			if all[match[1]] = value; strings.HasPrefix(match[1], "VITE_") {
				env[match[1]] = value
			}
		}
	}
	return env
}
