package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MayRunOffMainThread reports whether n may be code for a worker or a forked process. In a file that serves as both,
// code runs on the main thread where a handler reaches it, or where a test of isMainThread guards it.
// It looks at every name in the file, so ask it last.
func (p *Program) MayRunOffMainThread(n ir.Node) bool {
	for fn := n.Fn; fn.Parent != nil; fn = fn.Parent {
		if p.isSentAway(fn) {
			return true
		}
	}
	if handler, _ := p.ReachedFrom(n.Fn); handler.Kind == RequestHandler {
		return false
	}
	if !p.RunsInWorker(n.Fn.File) && !p.onlyWorkersImport(n.Fn.File) {
		return false
	}
	sites := []ir.Node{n}
	if n.Fn.Parent != nil {
		sites = p.Callers(n.Fn)
	}
	for fn := n.Fn; fn.Parent != nil; fn = fn.Parent { // a function that is made on one thread stays there
		sites = append(sites, fn.Site)
	}
	return !slices.ContainsFunc(sites, func(site ir.Node) bool {
		return slices.ContainsFunc(Guards(site, nil), func(test ir.Node) bool {
			value := p.ValueOf(test.A())
			return value.Kind == Host && catalog.HoldsOnMainThread(value.API) &&
				site.Fn.BlockDominates(site.Fn.Blocks[test.Block()].Next[0], site.Block())
		})
	})
}

// Neighbourhood is a Loader that can also look for a file's importers.
type Neighbourhood interface {
	// Neighbours lists the files near one that mention its name.
	Neighbours(file *ir.File) []*ir.File
}

// onlyWorkersImport reports whether the files nearby that import this one are all workers, and there is one.
func (p *Program) onlyWorkersImport(file *ir.File) bool {
	q := p.ask()
	defer q.done()
	return remember(q, &q.facts(file).servesWorkers, new(bool), func() bool { return p.findWorkerImporters(file) })
}

func (p *Program) findWorkerImporters(file *ir.File) (found bool) {
	neighbourhood, ok := p.loader.(Neighbourhood)
	if !ok {
		return false
	}
	for _, other := range neighbourhood.Neighbours(file) {
		if p.imports(other, file) {
			if found = p.RunsInWorker(other); !found {
				break
			}
		}
	}
	return found
}

func (p *Program) imports(from, file *ir.File) bool {
	return slices.ContainsFunc(from.Scripts, func(script *ir.Script) bool {
		return slices.ContainsFunc(script.Imports, func(module ir.Dependency) bool { return p.loader.Import(from, module.Specifier) == file })
	}) || slices.ContainsFunc(from.Funcs, func(fn *ir.Func) bool {
		return slices.ContainsFunc(p.Calls(fn), func(call Call) bool {
			loads := call.Role() == catalog.Require || call.Role() == catalog.Worker
			return loads && call.Arg(0).Op() == ir.String && p.loader.Import(from, call.Arg(0).Name()) == file
		})
	})
}

// answersParent reports whether a file posts to, or listens to, whoever started it.
func answersParent(file *ir.File) bool {
	if catalog.IsWorkerPath(file.Path) {
		return true
	}
	for name, global := range file.Globals {
		if catalog.TalksToParent("", name) {
			return true
		}
		for _, load := range global.Loads {
			if catalog.TalksToParent(name, load.User().Name()) {
				return true
			}
		}
	}
	return false
}

// isSentAway reports whether a function is only turned into text, or given to a pool, so that it runs elsewhere.
func (p *Program) isSentAway(fn *ir.Func) bool {
	uses := []ir.Node{fn.Site}
	if v := fn.Site.User().Var(); v != nil {
		uses = v.Loads
	}
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use ir.Node) bool {
		switch user := use.User(); user.Op() {
		case ir.Template, ir.Binary:
			return false
		case ir.Get:
			return !catalog.GivesText(user.Name())
		case ir.Call:
			return user.A() == use || p.CallAt(user).Func != nil || !catalog.SendsFunction(CalleeName(user))
		default:
			return true
		}
	})
}

// callsNearby lists the calls of fn in the files near its own, as runs.
func (q *query) callsNearby(fn *ir.Func) (runs []Run) {
	neighbourhood, ok := q.loader.(Neighbourhood)
	if !ok || !slices.ContainsFunc(q.runs(fn), func(run Run) bool { return run.When == catalog.Unknown && isPublished(run) }) {
		return nil
	}
	for _, other := range neighbourhood.Neighbours(fn.File) {
		for _, caller := range other.Funcs {
			for _, call := range q.calls(caller) {
				if call.Func == fn && other != fn.File {
					runs = append(runs, Run{When: catalog.Now, Direct: true, Site: call.Node, Origin: call.Node})
				}
			}
		}
	}
	return runs
}
