package timing

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// target is a piece of text that may have a label. Each is kept small, so that it never crowds a type hover.
type target struct {
	kind targetKind
	node ir.Node
	span syntax.Span
}

type targetKind uint8

const (
	functionHead targetKind = iota
	awaitKeyword
	calleeName
	referenceName // a name that is handed over, as in setTimeout(tick)
)

// targetsAt lists the targets that hold offset. Callees come before references, since a callee is both.
func targetsAt(file *ir.File, offset int32) []target {
	var targets, references []target
	for _, fn := range file.Funcs {
		if !fn.Span.Contains(offset) {
			continue
		}
		if head := fn.Head(); head.Contains(offset) && canBeCallback(fn) && !onParameter(fn, offset) {
			targets = append(targets, target{functionHead, fn.Site, head})
		}
		for n := range fn.All() {
			if !n.Span().Contains(offset) {
				continue
			}
			switch t := targetOf(n); {
			case !t.span.Contains(offset):
			case t.kind == referenceName:
				references = append(references, t)
			default:
				targets = append(targets, t)
			}
		}
	}
	return append(targets, references...)
}

func targetOf(n ir.Node) target {
	switch n.Op() {
	case ir.Await:
		return target{awaitKeyword, n, keywordOf(n)}
	case ir.Call, ir.New:
		return target{calleeName, n, calleeSpan(n.A())}
	case ir.Load, ir.Get:
		return target{referenceName, n, nameSpan(n)}
	default:
		return target{}
	}
}

// canBeCallback is false for the functions that only the language calls.
func canBeCallback(fn *ir.Func) bool {
	return fn.Parent != nil && fn.Kind != ir.Initializer && fn.Kind != ir.Constructor
}

// onParameter is false for the x of `x => …`, where the function has no other start.
func onParameter(fn *ir.Func, offset int32) bool {
	for _, param := range fn.Params {
		if param.Var != nil && param.Var.Span.Contains(offset) && param.Var.Span.Start > fn.Span.Start {
			return true
		}
	}
	return false
}

func keywordOf(await ir.Node) syntax.Span {
	const keyword = "await"
	start := await.Span().Start
	if await.Has(ir.Implicit) && await.A().Op() != ir.Opaque {
		if await.A().Op() != ir.Step {
			return syntax.Span{}
		}
		head := await.Fn.LoopOf(await.V).Head
		start = head.Start + int32(strings.Index(await.Fn.File.Source(head), keyword))
	}
	return syntax.Span{Start: start, End: start + int32(len(keyword))}
}

// calleeSpan is all of `console.log`, but only the last name of a longer chain.
func calleeSpan(callee ir.Node) syntax.Span {
	if callee.Op() == ir.Get && callee.A().Op() == ir.Load && callee.A().Var().Kind == ir.Global && callee.Name() != "" {
		return callee.Span()
	}
	return nameSpan(callee)
}

// nameSpan is the name of a variable, or of a property after its dot.
func nameSpan(n ir.Node) syntax.Span {
	name := flow.NameOf(n)
	if n.Has(ir.Private) {
		name = n.Source()[max(0, strings.LastIndexByte(n.Source(), '#')):]
	}
	if name == "" || n.Has(ir.Implicit|ir.Pattern) || !strings.HasSuffix(n.Source(), name) {
		return syntax.Span{}
	}
	return syntax.Span{Start: n.Span().End - int32(len(name)), End: n.Span().End}
}
