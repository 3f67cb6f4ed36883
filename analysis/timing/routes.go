package timing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// ServerRoutes lists the requests that the text of a server's files names, as "POST /users/:id".
// They are suggestions: a path that is computed is left out, and a method that cannot be told is GET.
func ServerRoutes(program *flow.Program, files []*ir.File) []string {
	finder := routeFinder{Program: program, mounts: map[ir.Node]route{}}
	for _, file := range files {
		for _, fn := range file.Funcs {
			finder.read(fn)
		}
	}
	var requests []string
	for _, found := range finder.routes {
		if request := strings.ToUpper(found.method) + " " + finder.wholePath(found); !slices.Contains(requests, request) {
			requests = append(requests, request)
		}
	}
	return requests
}

// route is a path on a router, which is known by the call that made it or the function that is given it.
type route struct {
	router       ir.Node
	method, path string
}

type routeFinder struct {
	*flow.Program
	routes []route
	// mounts says where each router stands in another.
	mounts map[ir.Node]route
}

const defaultMethod = "GET"

func (f *routeFinder) read(fn *ir.Func) {
	for n := range fn.All() {
		switch {
		case n.Op() == ir.Call && f.CallAt(n).Role() == catalog.Route:
			f.readCall(f.CallAt(n))
		case n.Op() == ir.Call && flow.CalleeName(n) == catalog.PluginMethod: // app.register(plugin, { prefix: '/api' })
			if plugin := f.ValueOf(n.Arg(0)).Func(); plugin != nil {
				f.mounts[plugin.Site] = route{router: f.routerOf(n.B()), path: f.prefixOf(n)}
			}
		case n.Op() == ir.Define && n.B().Op() == ir.Closure: // { 'POST /login': (request) => … }
			if method, path, found := strings.Cut(n.Name(), "/"); found && (method == "" || isMethod(strings.TrimSuffix(method, " "))) {
				f.routes = append(f.routes, route{method: cmp.Or(strings.TrimSpace(method), defaultMethod), path: "/" + path})
			}
		case strings.HasPrefix(comparedText(n), "/"): // if (request.method === 'POST' && request.url === '/login')
			if handler, _ := (handlers.Handlers{Program: f.Program}).ReachedFrom(fn); handler.Kind == handlers.RequestHandler {
				f.routes = append(f.routes, route{method: methodBeside(n), path: comparedText(n)})
			}
		}
	}
}

func (f *routeFinder) readCall(call *flow.Call) {
	path, base := f.pathIn(call.Arg(0)), call.Receiver()
	if call.ArgCount() < 2 {
		path = ""
	}
	// In `app.route('/users').get(list).post(add)`, the path is that of the chain's first call.
	for link := f.CallAt(base); link != nil && link.Role() == catalog.Route; link = f.CallAt(base) {
		if base = link.Receiver(); link.ArgCount() == 1 {
			path = cmp.Or(path, f.pathIn(link.Arg(0)))
		}
	}
	here := route{router: f.routerOf(base), method: flow.CalleeName(call.Node), path: path}
	if isMethod(here.method) {
		if here.method == catalog.AnyMethod {
			here.method = defaultMethod
		}
		if path != "" {
			f.routes = append(f.routes, here)
		}
		return
	}
	for _, argument := range call.Node.Args() { // app.use('/api', router)
		if mounted := f.routerOf(argument); mounted.Valid() && mounted != here.router {
			f.mounts[mounted] = here
		}
	}
}

func (f *routeFinder) routerOf(n ir.Node) ir.Node {
	value := f.ValueOf(n)
	if value.Kind == flow.Parameter && value.Node.Valid() {
		return value.Node.Fn.Site
	}
	return value.Node
}

func (f *routeFinder) pathIn(n ir.Node) string {
	if text, _ := f.ValueOf(n).Text(); strings.HasPrefix(text, "/") {
		return text
	}
	return ""
}

// prefixOf reads the options of a call: `new Router({ prefix: '/api' })`.
func (f *routeFinder) prefixOf(call ir.Node) string {
	for _, argument := range call.Args() {
		for _, option := range argument.Args() {
			if argument.Op() == ir.Object && option.Name() == catalog.PrefixOption {
				return f.pathIn(option.B())
			}
		}
	}
	return ""
}

func (f *routeFinder) wholePath(found route) string {
	const deepest = 8
	path := found.path
	for router, depth := found.router, 0; router.Valid() && depth < deepest; depth++ {
		mount := f.mounts[router]
		if prefix := strings.TrimSuffix(mount.path, "/") + strings.TrimSuffix(f.prefixOf(router), "/"); prefix != "" {
			path = strings.TrimSuffix(prefix+path, "/")
		}
		router = mount.router
	}
	return path
}

func isMethod(name string) bool { return catalog.HTTPMethods[strings.ToLower(name)] }

// comparedText gives the string that n tests for equality, or "".
func comparedText(n ir.Node) string {
	if n.Op() == ir.Binary && n.Operator().IsEquality() {
		for operand := range n.Operands() {
			if operand.Op() == ir.String {
				return operand.Name()
			}
		}
	}
	return ""
}

func methodBeside(comparison ir.Node) string {
	for other := range comparison.Fn.All() {
		if text := comparedText(other); isMethod(text) && other.Line() == comparison.Line() {
			return text
		}
	}
	return defaultMethod
}
