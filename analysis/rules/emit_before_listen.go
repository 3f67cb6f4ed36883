package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/fixes"
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/state"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

func init() {
	register(Rule{
		Name:     "emit-before-listen",
		Severity: Error,
		Summary:  "an event is emitted before anyone could listen",
		function: checkConstructorEmits,
		call:     checkNewEmitter,
	})
}

func checkConstructorEmits(p *pass, fn *ir.Func) {
	self := flow.Value{Kind: flow.Instance, Node: fn.Site}
	switch {
	case fn.Kind == ir.Constructor:
		self.Node = fn.Class.Node
	case fn.Kind != ir.Ordinary || fn.Name == "" || fn.Name[0] < 'A' || fn.Name[0] > 'Z':
		return
	}
	if !p.IsEmitter(self) {
		return
	}
	for _, emit := range p.EmitsInConstructor(fn) {
		if emit.Emit.Node.Fn.File == p.file && !isSharedMethod(p, emit) {
			finding := reportEarlyEmit(p, emit.Emit.Node, emit, "while the constructor is still running")
			finding.offer(p.fix.DeferEmit(emit, self, fixes.NoRisk)...)
		}
	}
}

// isSharedMethod is true where the emit is in a method that is also of use later, such as a setter. Then it is
// no fault that the first event goes unheard.
func isSharedMethod(p *pass, emit state.EarlyEmit) bool {
	for _, call := range emit.Via {
		if call.Func == nil || call.Func.Parent == call.Node.Fn {
			continue
		}
		if len(p.Callers(call.Func)) > 1 {
			return true
		}
		isListened := emit.Event != "" && len(p.Listeners(p.file, emit.Event)) > 0
		if !isListened && !isPrivate(call.Func) && !naming.StartUp.Matches(call.Func.Name) {
			return true
		}
	}
	return false
}

func isPrivate(method *ir.Func) bool {
	start := method.Span.Start
	firstWord := method.File.Text[start:syntax.Code(method.File.Text).WordEnd(start)]
	return firstWord == "private" || method.Name != "" && (method.Name[0] == '_' || method.Name[0] == '#')
}

func checkNewEmitter(p *pass, n ir.Node) {
	if n.Op() != ir.New {
		return
	}
	store := n.Fn.Node(n.V + 1)
	isChained := store.Op() == ir.Get && store.A() == n
	if !isChained && (store.Var() == nil || store.A() != n || len(store.Var().Stores) != 1) {
		return
	}
	call, self := p.CallAt(n), p.ValueOf(n)
	if call.API != nil && call.Role() != catalog.Emitter || !p.IsEmitter(self) {
		return
	}
	if isChained {
		for _, emit := range p.EmitsInChain(call) {
			reportEmitInMethod(p, emit, emit.Via[0], self)
		}
		return
	}
	emits, handedOut := p.EmitsOnNew(store)
	for _, emit := range emits {
		method := slices.IndexFunc(emit.Via, func(call *flow.Call) bool { return call.Func != nil })
		switch {
		case method >= 0:
			if isMissedByListener(p, emit, handedOut) {
				reportEmitInMethod(p, emit, emit.Via[method], self)
			}
		case emit.Listener != nil:
			reportEarlyEmit(p, emit.Emit.Node, emit, "before its listener is added").offer(p.fix.DeferEmit(emit, self, fixes.NoRisk)...)
		case handedOut:
			reportEarlyEmit(p, emit.Emit.Node, emit, "before any other code has the emitter").offer(p.fix.DeferEmit(emit, self, fixes.NoRisk)...)
		}
	}
}

// reportEmitInMethod points at the emit, or at the call of its method where the emit is in another file.
func reportEmitInMethod(p *pass, emit state.EarlyEmit, method *flow.Call, emitter flow.Value) {
	if emit.Emit.Node.Fn.File != p.file {
		reportEarlyEmit(p, method.Node, emit, "by this call, before any listener is added").relate(emit.Emit.Node, "it is emitted here")
		return
	}
	finding := reportEarlyEmit(p, emit.Emit.Node, emit, "during "+quote(method.Node)+", before any listener is added")
	finding.relate(method.Node, "the method is called here").
		offer(p.fix.DeferEmit(emit, emitter, "the method's other callers may count on the emit being done")...)
}

// isMissedByListener judges an emit inside a method. Filling an object before anyone subscribes is common, so there
// must be a listener that can never hear the event, since nothing else leads to an emit of it.
func isMissedByListener(p *pass, emit state.EarlyEmit, handedOut bool) bool {
	if emit.Listener == nil && (!handedOut || emit.Event == "" || len(p.Listeners(p.file, emit.Event)) == 0) {
		return false
	}
	first := emit.Via[0]
	for _, fn := range p.file.Funcs {
		for _, other := range p.Calls(fn) {
			if other.Func == first.Func && other.Node != first.Node {
				return false
			}
		}
	}
	// With no other use of the emitter, nothing can ever reach the listener.
	isOnlyUse := !handedOut && first.Receiver().Var() != nil && !slices.ContainsFunc(first.Receiver().Var().Loads, func(load ir.Node) bool {
		method := p.CallAt(flow.MethodCallOn(load))
		return method == nil || method.Node != first.Node && method.Role() != catalog.Listen
	})
	return isOnlyUse || first.ArgCount() == 0 || naming.StartUp.Matches(flow.CalleeName(first.Node))
}

func reportEarlyEmit(p *pass, at ir.Node, emit state.EarlyEmit, when string) *Finding {
	event := "This event"
	if emit.Event != "" {
		event = "The event " + quote(emit.Emit.Arg(0))
	}
	finding := p.report(at.Span(), "%s is emitted %s, so nobody hears it: emit runs only the listeners that are there already. "+
		"Emit it in a later tick, or add the listener first.", event, when)
	if emit.Listener != nil {
		finding.relate(emit.Listener.Node, "the listener is added here, too late")
	}
	return finding
}
