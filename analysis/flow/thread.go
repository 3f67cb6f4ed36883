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
	if !p.RunsInWorker(n.Fn.File) {
		return false
	}
	if handler, _ := p.ReachedFrom(n.Fn); handler.Kind == RequestHandler {
		return false
	}
	sites := []ir.Node{n}
	if n.Fn.Parent != nil {
		sites = p.Callers(n.Fn)
	}
	return !slices.ContainsFunc(sites, func(site ir.Node) bool {
		return slices.ContainsFunc(Guards(site, nil), func(test ir.Node) bool {
			value := p.ValueOf(test.A())
			return value.Kind == Host && catalog.HoldsOnMainThread(value.API) &&
				site.Fn.BlockDominates(site.Fn.Blocks[test.Block()].Next[0], site.Block())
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
