package fixes

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Return gives a callback's caller the promise that the callback's last statement drops.
func (p Fixer) Return(promise ir.Node) []Fix {
	if !startsStatement(promise) {
		return nil
	}
	return offer("Add return", "what follows then waits, and sees it fail", Insert(promise.Span().Start, "return "))
}

// Catch adds a handler to the end of a promise's chain.
func (p Fixer) Catch(promise ir.Node, title, risk, handler string) []Fix {
	return offer(title, risk, Insert(promise.Span().End, ".catch("+handler+")"))
}

// MarkHandled gives the promise in `const page = load();` a handler at once. A later await of it still throws.
func (p Fixer) MarkHandled(promise ir.Node) []Fix {
	v, code, end := promise.User().Var(), codeOf(promise), promise.Span().End
	if promise.User().Op() != ir.Init || !p.isAlone(promise) || promise.Fn.LoopOf(promise.V) != nil || code.At(end) != ';' {
		return nil
	}
	return offer("Give it a handler at once", "its failure is then lost where the await is not reached",
		Insert(end+1, "\n"+indentAt(promise.Fn.File, v.Span.Start)+v.Name+".catch(() => {});"))
}

// isAlone reports whether n is one native promise, and no list of them.
func (p Fixer) isAlone(n ir.Node) bool { return p.PromiseOf(p.CallAt(n)).Kind == catalog.NativePromise }

// ClearInEffect gives an effect that drops its interval, and returns nothing, a clean-up.
func (p Fixer) ClearInEffect(timer *flow.Call) []Fix {
	n, effect := timer.Node, timer.Node.Fn
	taker := flow.EnclosingCall(effect)
	if !taker.Valid() || !catalog.Effects[flow.CalleeName(taker)] || effect.Async || len(effect.Blocks) > 1 || !n.Has(ir.Unused) ||
		n.Has(ir.Voided) || !startsStatement(n) || !effect.Terminator(0).Has(ir.Implicit) {
		return nil
	}
	const name = "interval"
	code := codeOf(n)
	end := code.SkipTriviaBack(effect.Body.End - 1)
	if len(p.VarsNamed(effect.File, name)) > 0 || p.isShadowed(effect.File, "clearInterval") || !strings.Contains(effect.File.Source(effect.Body), "\n") {
		return nil
	}
	return offer("Clear it in the effect's clean-up", NoRisk, Insert(n.Span().Start, "const "+name+" = "),
		Insert(end, "\n"+indentAt(effect.File, n.Span().Start)+"return () => clearInterval("+name+");"))
}

// KeepCurrentTarget reads an event's currentTarget at the top of its listener, and uses that in each place.
func (p Fixer) KeepCurrentTarget(get ir.Node) []Fix {
	event, name := get.A().Var(), get.Name()
	listener := event.Owner
	isDelayed := flow.EnclosingCall(listener).Valid() && naming.Delayer.Matches(flow.CalleeName(flow.EnclosingCall(listener)))
	if name != catalog.CurrentTarget || listener.Concise || isDelayed || len(p.VarsNamed(listener.File, name)) > 0 {
		return nil
	}
	first := codeOf(get).SkipTrivia(listener.Body.Start + 1)
	edits := []syntax.Edit{Insert(listener.Body.Start+1, "\n"+indentAt(listener.File, first)+"const { "+name+" } = "+event.Name+";")}
	for _, load := range event.Loads {
		if read := load.User(); read.Op() == ir.Get && read.Name() == name && !read.Has(ir.Pattern) {
			edits = append(edits, Replace(listener.File, read.Span().Start, read.Span().End, name))
		}
	}
	if get.Has(ir.Pattern) {
		return nil
	}
	return offer("Read it at the top of the listener", "every caller must then give it an event", edits...)
}

// startsStatement reports whether an expression is the first thing in its statement, and that stands in a block.
func startsStatement(n ir.Node) bool {
	code := codeOf(n)
	return slices.Contains([]byte("{};"), code.At(code.SkipTriviaBack(n.Span().Start)-1))
}
