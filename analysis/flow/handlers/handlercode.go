package handlers

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MayBeHandlerCode is a quick test that is false where ReachedFrom would find no handler. It reads the file once, from
// the places that could register a handler downwards, so most files cost nothing more.
func (p Handlers) MayBeHandlerCode(fn *ir.Func) bool {
	return handlerCode.Of(p.Program, fn.File, func() []bool { return p.markHandlerCode(fn.File) })[fn.Index]
}

var handlerCode flow.PerFile[[]bool] // by Func.Index

func (p Handlers) markHandlerCode(file *ir.File) []bool {
	marked := make([]bool, len(file.Funcs))
	var pending []*ir.Func
	mark := func(fn *ir.Func) {
		if fn != nil && fn.File == file && !marked[fn.Index] {
			marked[fn.Index], pending = true, append(pending, fn)
		}
	}
	// A handler may be wrapped, or stand in a list or among options.
	markGiven := func(n ir.Node) {
		for _, part := range flow.Ingredients(n) {
			mark(p.ValueOf(part).Func())
		}
	}
	for _, fn := range file.Funcs {
		if fn.Parent != nil && (len(fn.Decorators) > 0 || looksLikeHandler(fn) || p.isHandlerExport(fn)) {
			mark(fn)
		}
		for v := range fn.Code {
			if op := fn.Code[v].Op; op == ir.Set || op == ir.Define {
				if write := fn.Node(ir.Value(v)); catalog.MayHoldHandler(write.Name()) {
					markGiven(write.B())
				}
			}
		}
		calls := p.Calls(fn)
		for i := range calls {
			for index := range calls[i].ArgCount() {
				if p.mayRegister(&calls[i], index) {
					markGiven(calls[i].Arg(index))
				}
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for n := range pending[0].All() {
			mark(n.Func())
		}
		for _, call := range p.Calls(pending[0]) {
			mark(call.Func)
			for index := range call.ArgCount() {
				mark(p.ValueOf(call.Arg(index)).Func())
			}
		}
	}
	return marked
}

func (p Handlers) mayRegister(call *flow.Call, index int) bool {
	if !call.Takes(index) && (call.Func == nil || p.ValueOf(call.Arg(index)).Func() == nil) {
		return false
	}
	return slices.ContainsFunc(p.ArgumentRuns(call, index), func(run flow.Run) bool {
		maySetItself := (run.When == catalog.Timer || run.When == catalog.Frame) && call.Node.Fn.Parent != nil
		return maySetItself || p.KindOfRun(run) != NoHandler
	})
}
