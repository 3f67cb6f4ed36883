package runtime

import (
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/ije/esbuild-internal/config"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

// program is the compiled code of a request, which all its runs share.
type program struct {
	request  Request
	resolver func() *resolve.Resolver
	viteRoot func() string
	// stdin asks the parent for standard input, the first time.
	stdin func() piped
	// entry is nil for a page.
	entry   *unit
	units   []*unit
	byKey   map[unitKey]*unit
	library map[string]*goja.Program
	// madeTexts has the text of each function that `new AsyncFunction` made, by its compiled text.
	madeTexts map[string]string

	// mutex guards sites against the watchdog. The program's own goroutine needs it only to write.
	mutex sync.Mutex
	sites []site
}

// unit is a compiled file, or one script of a page.
type unit struct {
	*compile.Unit
	code *goja.Program
	// path is absolute, and file is how the trace names it.
	path, file string
	text       string
	lines      *syntax.Lines
	// firstSite is 0 in a package's code, which is not traced.
	firstSite int32
	// lowered is made on first use by functionText.
	lowered *ir.File
}

// moduleID tells a page's inline modules apart.
func (u *unit) moduleID() string {
	if syntax.KindOf(u.path) == syntax.Page {
		return fmt.Sprintf("%s#%p", u.path, u)
	}
	return u.path
}

type unitKey struct {
	path, text string
	start      int32
	kind       compile.Kind
}

type site struct {
	*compile.Site
	unit *unit
	// position is computed on first use.
	position syntax.Position
}

// The first letter of a goja.Program's name says whose code it is. The index of a unit follows.
const (
	tracedCode  = "t"
	packageCode = "p"
	libraryCode = "h"
)

var commonJSParams = []string{"exports", "require", "module", "__filename", "__dirname"}

func newProgram(request Request) *program {
	p := &program{
		request:   request,
		resolver:  sync.OnceValue(resolve.New),
		byKey:     map[unitKey]*unit{},
		library:   map[string]*goja.Program{},
		madeTexts: map[string]string{},
		sites:     []site{{}},
	}
	p.viteRoot = sync.OnceValue(p.findViteRoot)
	return p
}

// Site gives what the compiler knows of a site.
func (p *program) Site(id int32) *compile.Site { return p.sites[id].Site }

// Name implements build.Sites.
func (p *program) Name(id int32) string { return p.sites[id].Name }

// LastIn implements build.Sites.
func (p *program) LastIn(loop int32) int32 { return p.sites[loop].Last }

// Position implements build.Sites.
func (p *program) Position(id int32) syntax.Position {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s := &p.sites[id]
	if s.position.Line == 0 {
		s.position = s.unit.lines.Position(s.unit.file, s.Offset)
	}
	return s.position
}

func (p *program) compileEntry() (err error) {
	request := p.request
	switch syntax.KindOf(request.Path) {
	case syntax.Page:
		if request.Host != syntax.Browser {
			return fmt.Errorf("%s is a page, which only the browser host can run", p.relative(request.Path))
		}
		return syntax.CheckSize(p.relative(request.Path), int64(len(request.Text)))
	case syntax.Component:
		return fmt.Errorf("%s is a component, which only its framework can run; trace a script or a page", p.relative(request.Path))
	}
	p.entry, err = p.compileFile(request.Path, request.Text)
	if err == nil && p.entry.Kind == compile.Function && request.Host == syntax.Browser {
		p.entry, err = p.compileWhole(request.Path, request.Text, compile.Script)
	}
	return err
}

// compileFile compiles a file as CommonJS or as a module, by Node's rule.
func (p *program) compileFile(path, text string) (*unit, error) {
	format := p.request.Format
	if path != p.request.Path || format == resolve.BySyntax {
		format = resolve.FormatOf(path)
	}
	kind := compile.BySyntax
	if format == resolve.Module {
		kind = compile.Module
	} else if format == resolve.CommonJS && needsNoBuild(path) && p.request.Host == syntax.Node {
		kind = compile.Function
	}
	return p.compileWhole(path, text, kind)
}

// needsNoBuild reports whether Node runs a file as it is. A build would turn the others' imports into whatever is needed.
func needsNoBuild(path string) bool {
	return !syntax.DialectOf(path).TypeScript && filepath.Ext(path) != ".jsx"
}

func (p *program) compileWhole(path, text string, kind compile.Kind) (*unit, error) {
	return p.compile(path, compile.Input{Text: text, Span: syntax.Span{End: int32(len(text))}, Kind: kind, Params: commonJSParams})
}

// compile fills in the rest of input, and compiles each piece of code once.
func (p *program) compile(path string, input compile.Input) (*unit, error) {
	key := unitKey{path, input.Text, input.Span.Start, input.Kind}
	if known := p.byKey[key]; known != nil {
		return known, nil
	}
	u := &unit{path: path, file: p.relative(path), text: input.Text, lines: syntax.NewLines(input.Text)}
	owner := packageCode
	if path == p.request.Path || !p.isInPackage(path) {
		owner, u.firstSite = tracedCode, int32(len(p.sites))
	}
	input.Path, input.Dialect, input.Traced, input.FirstSite = path, syntax.DialectOf(path), owner == tracedCode, u.firstSite
	input.Configure = func(options *config.Options) { p.configure(path, options) }
	var err error
	if u.Unit, err = compile.Compile(input); err != nil {
		if refusal, ok := errors.AsType[*syntax.Error](err); ok {
			refusal.Position.File = u.file
		}
		return nil, err
	}
	if u.code, err = assemble(owner+strconv.Itoa(len(p.units)), u.Code); err != nil {
		return nil, u.refusal(err)
	}

	p.byKey[key], p.units = u, append(p.units, u)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i := range u.Sites {
		p.sites = append(p.sites, site{Site: &u.Sites[i], unit: u})
	}
	return u, nil
}

func (p *program) isInPackage(path string) bool {
	inside, err := filepath.Rel(filepath.Dir(p.request.Path), path)
	return err == nil && slices.Contains(strings.Split(inside, string(filepath.Separator)), "node_modules")
}

func (p *program) relative(path string) string { return p.request.relative(path) }

// assemble keeps goja from following a source map's comment, which would read a file.
func assemble(name, code string) (*goja.Program, error) {
	tree, err := parser.ParseFile(nil, name, code, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

// refusal places an error of goja's, about code that esbuild accepted, in the original text.
func (u *unit) refusal(err error) *syntax.Error {
	var offset int32
	message := err.Error()
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		at := list[0].File.Position(list[0].Offset)
		offset, message = u.Offset(at.Line, at.Column), list[0].Message
	} else if refused, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && refused.File != nil {
		at := refused.File.Position(refused.Offset)
		offset, message = u.Offset(at.Line, at.Column), refused.Message
	}
	return &syntax.Error{Span: syntax.Span{Start: offset, End: offset}, Position: u.lines.Position(u.file, offset), Message: message}
}

// engineModules are library modules that only this engine needs. Their names start with "runtime/".
//
//go:embed js
var engineModules embed.FS

// mayHaveAsync reports whether the word async starts anywhere but in a line of comment.
func mayHaveAsync(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.Contains(line, "async ") && line[0] != '/' && line[0] != '*' {
			return true
		}
	}
	return false
}

// libraryModule gives the code that evaluates to the function whose body is a module of the library.
func (p *program) libraryModule(name string) (*goja.Program, error) {
	if known := p.library[name]; known != nil {
		return known, nil
	}
	text, ok := hostlib.Source(name)
	if !ok {
		embedded, err := engineModules.ReadFile("js/" + strings.TrimPrefix(name, "runtime/") + ".js")
		if err != nil {
			return nil, fmt.Errorf("the library has no module %q", name)
		}
		text = string(embedded)
	}
	code := "(function (" + hostlib.Parameters + ") {" + text + "\n})"
	// Most modules have no async function, and are spared the rewriting.
	if mayHaveAsync(text) {
		rewritten, err := compile.Compile(compile.Input{Path: name, Text: code, Span: syntax.Span{End: int32(len(code))}, Kind: compile.Script, OfHost: true})
		if err != nil {
			return nil, err
		}
		code = rewritten.Code
	}
	assembled, err := assemble(libraryCode+":"+name, code)
	p.library[name] = assembled
	return assembled, err
}
