package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MayBeHandlerCode is a quick test that is false where ReachedFrom would find no handler. It reads the file once, from
// the places that could register a handler downwards, so most files cost nothing more.
func (p *Program) MayBeHandlerCode(fn *ir.Func) bool {
	q := p.ask()
	defer q.done()
	slot := &q.facts(fn.File).handlerCode
	if slot.Load() == nil {
		slot.Store(new(q.markHandlerCode(fn.File)))
	}
	return (*slot.Load())[fn.Index]
}

func (q *query) markHandlerCode(file *ir.File) []bool {
	marked := make([]bool, len(file.Funcs))
	var pending []*ir.Func
	mark := func(fn *ir.Func) {
		if fn != nil && fn.File == file && !marked[fn.Index] {
			marked[fn.Index], pending = true, append(pending, fn)
		}
	}
	// A handler may be wrapped, or stand in a list or among options.
	markGiven := func(n ir.Node) {
		for _, part := range Ingredients(n) {
			mark(q.value(part).Func())
		}
	}
	for _, fn := range file.Funcs {
		if fn.Parent != nil && (len(fn.Decorators) > 0 || looksLikeHandler(fn) || q.isHandlerExport(fn)) {
			mark(fn)
		}
		for v := range fn.Code {
			if op := fn.Code[v].Op; op == ir.Set || op == ir.Define {
				if write := fn.Node(ir.Value(v)); catalog.MayHoldHandler(write.Name()) {
					markGiven(write.B())
				}
			}
		}
		calls := q.calls(fn)
		for i := range calls {
			for index := range calls[i].ArgCount() {
				if q.mayRegister(&calls[i], index) {
					markGiven(calls[i].Arg(index))
				}
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for n := range pending[0].All() {
			mark(n.Func())
		}
		for _, call := range q.calls(pending[0]) {
			mark(call.Func)
			for index := range call.ArgCount() {
				mark(q.value(call.Arg(index)).Func())
			}
		}
	}
	return marked
}

func (q *query) mayRegister(call *Call, index int) bool {
	if !call.Takes(index) && (call.Func == nil || q.value(call.Arg(index)).Func() == nil) {
		return false
	}
	return slices.ContainsFunc(q.argumentRuns(call, index), func(run Run) bool {
		maySetItself := (run.When == catalog.Timer || run.When == catalog.Frame) && call.Node.Fn.Parent != nil
		return maySetItself || q.kindOfRun(run) != NoHandler
	})
}
