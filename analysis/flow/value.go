package flow

import (
	"sync/atomic"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/types"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Kind is the sort of thing that a value is.
type Kind uint8

// The kinds of value, each with what its Node is.
const (
	Unknown   Kind = iota
	Constant       // the literal
	Primitive      // a string, number or boolean that is computed; the expression, or no Node where there are several
	Function       // of the project; its Closure, or no Node where it is one of several
	Class          // of the project; its Class
	Instance       // the Class, or the Closure of the constructor function; a prototype counts as an instance
	Object         // the Object literal
	Module         // the exports of a project file; Node.Fn is its body
	Host           // the catalog row API; for an instance, the call or literal that made it
	Promise        // the call that made it, or no Node where it is one of several
	Parameter      // the Argument: whatever the caller gave
	External       // a package or an undeclared name, or a member of one; the import or Load
)

// Value is what is known of an expression, on every path and for every caller.
type Value struct {
	Kind Kind
	// Nullable is set where it may also be null or undefined, as in `let p; if (x) p = load()`.
	Nullable bool
	// Assumed is set where it rests on a method's name alone, or on no other file changing a property.
	Assumed bool
	// Promisified is set where it is the result of promisify on this Function or Host.
	Promisified bool
	bound       bool // bind has given it arguments, so those of a call have moved
	Node        ir.Node
	// API is the row of a Host. For a Parameter it is the instance that a known caller passes, if any.
	API *catalog.API
	// Type is what annotations and declarations say of it, or nil. A value of any Kind may have one.
	Type *types.Type
}

var unknownValue Value

// Func is the function of a Function, and otherwise nil.
func (v Value) Func() *ir.Func {
	if v.Kind != Function {
		return nil
	}
	return v.Node.Func()
}

// IsNullish reports whether the value is null or undefined.
func (v Value) IsNullish() bool {
	return v.Kind == Constant && (v.Node.Op() == ir.Null || v.Node.Op() == ir.Undefined)
}

// Text gives the value of a constant string.
func (v Value) Text() (string, bool) {
	if v.Kind != Constant || v.Node.Op() != ir.String {
		return "", false
	}
	return v.Node.Name(), true
}

// IsArray reports whether the value is certainly an array.
func (v Value) IsArray() bool { return v.Kind == Host && v.API.Name == catalog.ArrayInstance }

// ValueOf says what an expression is, through variables, imports, properties, calls and awaits.
func (p *Program) ValueOf(n ir.Node) Value {
	q := p.ask()
	defer q.done()
	return q.value(n)
}

// ValueOfVar says what a variable of a file holds.
func (p *Program) ValueOfVar(v *ir.Var, file *ir.File) Value {
	q := p.ask()
	defer q.done()
	return q.variable(v, file)
}

// Returns says what a function's return statements give, before an async function wraps it in a promise.
func (p *Program) Returns(fn *ir.Func) Value {
	q := p.ask()
	defer q.done()
	return q.returns(fn)
}

// ReturnsPromise reports whether every call of fn gives a promise.
func (p *Program) ReturnsPromise(fn *ir.Func) bool {
	if fn.Async || fn.Generator {
		return !fn.Generator
	}
	result := p.Returns(fn)
	return result.Kind == Promise && !result.Nullable
}

func hostValue(api *catalog.API, made ir.Node) Value {
	return Value{Kind: Host, API: api, Node: made}
}

func (q *query) value(n ir.Node) Value {
	value := q.uncast(n)
	if op := n.Op(); (op == ir.Load || op == ir.Get || op == ir.Call || op == ir.Await) && types.IsCast(n) {
		return q.cast(value, n)
	}
	return value
}

func (q *query) uncast(n ir.Node) Value {
	switch op := n.Op(); op {
	case ir.Undefined, ir.Null, ir.True, ir.False, ir.Number, ir.BigInt, ir.String:
		return Value{Kind: Constant, Node: n}
	case ir.Template, ir.Unary, ir.Binary, ir.Delete, ir.HasBrand:
		return Value{Kind: Primitive, Node: n}
	case ir.Array:
		return hostValue(catalog.Lookup(catalog.ArrayInstance), n)
	case ir.Object:
		return Value{Kind: Object, Node: n}
	case ir.Closure:
		return Value{Kind: Function, Node: n}
	case ir.Class:
		return Value{Kind: Class, Node: n}
	case ir.Callee:
		return Value{Kind: Function, Node: n.Fn.Site}
	case ir.This:
		return thisHolder(n.Fn).value()
	case ir.Super:
		return q.base(thisHolder(n.Fn).value())
	case ir.Argument:
		return q.parameter(n)
	case ir.Load:
		return q.variable(n.Var(), n.Fn.File)
	case ir.Get:
		owner := q.value(n.A())
		if n.Name() == "" {
			return q.typed(unknownValue, owner.Type.Element())
		}
		value, _ := q.member(owner, n.Name(), n.Fn.File)
		return value
	case ir.Element:
		return q.iterated(n.A())
	case ir.Take:
		return q.element(n)
	case ir.Phi:
		return q.either(n)
	case ir.Call, ir.New:
		// Each call of `a.b().c().d()` needs all those before it, so a long chain is remembered.
		if receiver := n.B(); receiver.Op() == ir.Call && receiver.B().Op() == ir.Call {
			slot, _ := q.facts(n.Fn.File).chained.LoadOrStore(n.Instr(), new(atomic.Pointer[Value]))
			return rememberValue(q, slot.(*atomic.Pointer[Value]), func() Value { return q.result(n) })
		}
		return q.keptResult(n)
	case ir.Import:
		return Value{Kind: Promise, Node: n}
	case ir.Await:
		return q.fulfilment(q.value(n.A()))
	default:
		return unknownValue
	}
}

// keptResult is result, and keeps one that has a type: several rules ask for it, and choosing an overload takes long.
func (q *query) keptResult(n ir.Node) Value {
	kept := &q.factsOf(n.Fn).results
	if slots := kept.Load(); slots != nil {
		if known := (*slots)[n.V].Load(); known != nil {
			return *known
		}
	}
	value := q.result(n)
	// On a cycle it would rest on an answer that is not there yet.
	if value.Type != nil && q.cycle == noCycle {
		slotsOf(kept, len(n.Fn.Code))[n.V].Store(new(value))
	}
	return value
}

// union gathers the values that one place may hold.
type union struct {
	value   Value
	started bool
}

// add reports whether anything is still known.
func (u *union) add(next Value) bool {
	if u.started {
		next = merge(u.value, next)
	}
	u.value, u.started = next, true
	return next.Kind != Unknown || next.Type != nil
}

func merge(a, b Value) Value {
	if a.IsNullish() {
		a, b = b, a
	}
	nullable, assumed := a.Nullable || b.Nullable || b.IsNullish(), a.Assumed || b.Assumed
	switch {
	case b.IsNullish():
		if a.Kind == Primitive || a.Kind == Constant && !a.IsNullish() {
			a = Value{Kind: Primitive}
		}
	case a.IsPrimitive() && b.IsPrimitive():
		a = Value{Kind: Primitive}
	case a.Kind != b.Kind || a.API != b.API || a.Promisified != b.Promisified:
		return unknownValue
	case a.Node == b.Node:
		a.bound = a.bound || b.bound
	case a.Kind == Promise || a.Kind == Function || a.Kind == Host:
		a.Node = ir.Node{}
	default:
		return unknownValue
	}
	if !b.IsNullish() {
		a.Type = types.Either(a.Type, b.Type)
	}
	a.Nullable, a.Assumed = nullable, assumed
	return a
}

// IsPrimitive reports whether the value is certainly no object.
func (v Value) IsPrimitive() bool {
	return v.Kind == Constant || v.Kind == Primitive || v.Kind == Host && v.API.Name == catalog.StringInstance
}

func (q *query) either(phi ir.Node) Value {
	return guard(q, phi.Instr(), unknownValue, func() Value {
		var all union
		for _, option := range phi.Args() {
			if !all.add(q.value(option)) {
				break
			}
		}
		return all.value
	})
}

func (q *query) variable(v *ir.Var, file *ir.File) Value {
	slot := &q.facts(file).vars[v.Index]
	declared := func() *types.Type { return q.annotations(file).Variable(v) }
	return rememberTyped(q, slot, declared, func() Value {
		switch {
		case v.Import != nil:
			return q.imported(file, *v.Import, firstOf(v.Loads))
		case v.Kind == ir.Global && v.Name == exportsName:
			return moduleValue(file)
		case v.Kind == ir.Global && len(v.Stores) == 0:
			if api := catalog.Global(v.Name); api != nil {
				return Value{Kind: Host, API: api, Type: types.Global(v.Name)}
			}
			return Value{Kind: External, Node: firstOf(v.Loads)}
		}
		var all union
		initialized := false
		for _, store := range v.Stores {
			initialized = initialized || store.Op() == ir.Init
			if !all.add(q.value(store.A())) {
				return unknownValue
			}
		}
		if !initialized {
			return orUndefined(all.value)
		}
		return all.value
	})
}

func orUndefined(v Value) Value {
	if v.Kind == Primitive || v.Kind == Constant && !v.IsNullish() {
		v = Value{Kind: Primitive}
	}
	v.Nullable = true
	return v
}

func firstOf(nodes []ir.Node) ir.Node {
	if len(nodes) == 0 {
		return ir.Node{}
	}
	return nodes[0]
}

func (q *query) returns(fn *ir.Func) Value {
	return rememberValue(q, &q.factsOf(fn).returns, func() Value {
		var all union
		for exit := range Exits(fn) {
			if !all.add(q.value(exit.A())) {
				break
			}
		}
		return all.value
	})
}

// fulfilment is what awaiting v gives.
func (q *query) fulfilment(v Value) Value {
	return q.typed(q.seenFulfilment(v), v.Type.Awaited())
}

// seenFulfilment is what the code and the catalog show of a fulfilment.
func (q *query) seenFulfilment(v Value) Value {
	switch {
	case v.Kind == Parameter || v.Kind == External || v.Kind == Unknown:
		return unknownValue
	case v.Kind == Host && v.API.Thenable != catalog.NoThenable:
		return instanceOf(v)
	case v.Kind != Promise:
		v.Type = nil
		return v
	case v.Node.Op() == ir.Import:
		return q.required(v.Node, v.Node.A(), true)
	case !v.Node.Valid():
		return unknownValue
	}
	return guard(q, v.Node.Instr(), unknownValue, func() Value {
		call, _ := q.resolve(v.Node)
		switch {
		case call.Promisified:
		case call.Func != nil:
			return q.fulfilment(q.returns(call.Func))
		case call.API != nil && call.API.Result() != nil:
			return hostValue(call.API.Result(), v.Node)
		}
		return unknownValue
	})
}
