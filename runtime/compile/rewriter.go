package compile

import (
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/trace"
)

// rewriter changes esbuild's tree in place, in one walk.
type rewriter struct {
	builder
	input Input
	unit  *Unit
	tree  *js_ast.AST

	current *function
	tally   tally
	// furthest is the greatest offset that the walk has seen.
	furthest int32
	// owners maps each variable that is worth showing to the function that declares it.
	owners map[ast.Ref]*function
	traced []*function
	// imported maps each imported name to its place in another module.
	imported map[ast.Ref]importedName
	getters  []expr
	// spreadsInChain notes a call such as `f?.(...args)`.
	spreadsInChain bool
}

func newRewriter(input Input, unit *Unit, tree *js_ast.AST) *rewriter {
	r := &rewriter{
		builder:  builder{symbols: tree.Symbols, added: map[string]ast.Ref{}, renamed: map[ast.Ref]bool{}},
		input:    input,
		unit:     unit,
		tree:     tree,
		owners:   map[ast.Ref]*function{},
		imported: map[ast.Ref]importedName{},
	}
	r.renameTemporaries(tree.ModuleScope)
	return r
}

// blanked is a single line as long as the text, so that the source map's columns are byte offsets.
func (r *rewriter) blanked() string { return strings.Repeat(" ", len(r.input.Text)) }

func (r *rewriter) program() {
	start := loc{Start: r.input.Span.Start}
	r.current = &function{name: trace.TopLevel, hasFrame: true, isAsync: r.unit.Kind == Module}
	r.addSite(Site{Kind: SiteFunction, Offset: start.Start, Name: trace.TopLevel})

	var body []stmt
	for _, part := range r.tree.Parts {
		body = append(body, part.Stmts...)
	}
	body = r.statements(r.unlink(body))
	if r.input.Traced && r.unit.Kind != Script {
		end := loc{Start: start.Start + int32(len(strings.TrimRight(r.input.Text[start.Start:r.input.Span.End], " \t\r\n")))}
		body = append(body, r.evaluate(r.hook(HookAt, end, r.undefined())))
	}
	r.resolveOuterVariables()

	r.loc = start
	var directives []stmt
	for _, directive := range r.tree.Directives {
		directives = append(directives, r.directive(directive))
	}
	body = slices.Concat(directives, body)
	switch r.unit.Kind {
	case Module:
		body = []stmt{r.evaluate(r.withLocalHooks(r.moduleFunction(body[len(directives):])))}
	case Function:
		body = []stmt{r.evaluate(r.withLocalHooks(r.function(js_ast.Fn{Args: r.params(r.input.Params...), Body: r.body(body...)})))}
	}
	r.tree.Parts, r.tree.Directives, r.tree.ExprComments = []js_ast.Part{{Stmts: body}}, nil, nil
}

// frequent are the globals of which a unit may have its own copy.
var frequent = []string{HookEnter, HookLeave, HookAt, HookCall, HookLoop, HookSuspend, HookResume, HookAsync, Temporary, Spent}

// withLocalHooks passes those globals in as parameters, since goja looks a global up by its name in every scope on the way.
func (r *rewriter) withLocalHooks(unit expr) expr {
	var names []string
	var values []expr
	for _, name := range frequent {
		if _, isUsed := r.added[name]; isUsed {
			names, values = append(names, name), append(values, r.name(name))
		}
	}
	return r.expr(&js_ast.ECall{Target: r.arrow(unit, names...), Args: values})
}

func (r *rewriter) directive(text string) stmt {
	return r.stmt(&js_ast.SDirective{Value: helpers.StringToUTF16(text)})
}

// addSite gives the site's ID, or 0 in code that is not traced.
func (r *rewriter) addSite(site Site) int32 {
	if !r.input.Traced {
		return 0
	}
	r.unit.Sites = append(r.unit.Sites, site)
	return r.lastSite()
}

func (r *rewriter) lastSite() int32     { return r.input.FirstSite + int32(len(r.unit.Sites)) - 1 }
func (r *rewriter) site(id int32) *Site { return &r.unit.Sites[id-r.input.FirstSite] }

const frameName = Prefix + "frame"

func (r *rewriter) frame() expr {
	switch {
	case !r.current.hasFrame:
		return r.number(0)
	case r.current.parent == nil:
		return r.number(-float64(r.input.FirstSite))
	}
	return r.name(frameName)
}

// hook passes value through a hook at a new site.
func (r *rewriter) hook(name string, at loc, value expr) expr {
	r.loc = at
	return r.hookAt(name, Site{Offset: at.Start}, value)
}

func (r *rewriter) hookAt(name string, site Site, value expr) expr {
	if !r.input.Traced {
		return value
	}
	var values []expr
	site.Variables, values = r.visibleVariables()
	return r.call(name, append([]expr{r.frame(), r.number(float64(r.addSite(site))), value}, values...)...)
}
