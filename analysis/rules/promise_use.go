package rules

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// isPlainPromise reports whether a call certainly gives a promise, with no properties of its own.
func (p *pass) isPlainPromise(call *flow.Call) bool {
	switch promised := p.PromiseOf(call); {
	case promised.Kind != catalog.NativePromise, !promised.Proven:
		return false
	case call.Promisified, call.Func == nil, call.Func.Async, p.DeclaresPromise(call.Func):
		return true
	case !p.ReturnsPromise(call.Func):
		return false
	}
	// A function that names its promise before it returns it may hang things on it.
	for exit := range flow.Exits(call.Func) {
		if result := exit.A(); !result.Op().IsCall() || p.CallAt(result).Role() == catalog.Identity {
			return false
		}
	}
	made := p.CallAt(p.Returns(call.Func).Node)
	return made == nil || made.Node.User().Op() == ir.Return
}

// usesOf lists the expressions that certainly give the value of n: itself, or the reads of the variable that it is put in.
func (p *pass) usesOf(n ir.Node) []ir.Node {
	store := n.User()
	v := store.Var()
	if (store.Op() == ir.Set || store.Op() == ir.Define) && store.B() == n && store.A().Op() == ir.This && p.isOnlyWrite(store) {
		return p.Reads(store)
	}
	if v == nil {
		return []ir.Node{n}
	}
	if len(v.Stores) == 1 && store.Op() == ir.Init && v.Kind != ir.Hoisted {
		return v.Loads
	}
	return p.LoadsOf(store)
}

// isOnlyWrite reports whether a property is given no other value. A field without one does not count.
func (p *pass) isOnlyWrite(write ir.Node) bool {
	return write.Name() != "" && !slices.ContainsFunc(p.Writes(write), func(other ir.Node) bool {
		return other != write && !other.B().Has(ir.Implicit)
	})
}

// misuseOf words what goes wrong where n gives a promise. It is empty where that is fine.
func (p *pass) misuseOf(n ir.Node) string {
	user := n.User()
	other := user.A()
	if other == n {
		other = user.B()
	}
	switch op, operator := user.Op(), user.Operator(); {
	case op == ir.Branch && operator == ir.IsTruthy && !n.Has(ir.Implicit), op == ir.Unary && operator == ir.Not:
		return alwaysTrue
	case op == ir.Branch && !user.Has(ir.Implicit):
		return p.misuseAfterNullishTest(n)
	case op == ir.Get && user.A() == n && !catalog.PromiseMembers[user.Name()] && !p.isSymbol(user.C()):
		return wordMissingProperty(user)
	case op == ir.Template, op == ir.Binary && operator == ir.Add, op == ir.Get && user.C() == n:
		return `so it becomes "[object Promise]"`
	case op == ir.Binary && operator.IsEquality():
		if value := p.ValueOf(other); value.Kind == flow.Constant || value.Kind == flow.Primitive {
			return neverEqual
		}
	case op == ir.Binary && operator != ir.In && operator != ir.InstanceOf, op == ir.Unary && operator != ir.TypeOf:
		return "so it is not a number"
	case op == ir.Iterate && !user.Has(ir.Keys), op == ir.Spread:
		return "so it cannot be iterated"
	case op == ir.Iterate, op == ir.ObjectRest, op == ir.Define && operator == ir.DefineSpread && user.B() == n:
		return "so it has no properties to copy"
	case op.IsCall() && user.A() == n:
		return "so it cannot be called"
	case op == ir.Set && user.B() == n && catalog.TextProperties[user.Name()] && p.ValueOf(user.A()).Kind != flow.Object && user.A().Op() != ir.This:
		return `so it becomes "[object Promise]"`
	case p.isSerialized(n):
		return holdsNoData
	case op == ir.Call:
		return p.misuseInCallee(p.CallAt(user), n)
	}
	return ""
}

// isSerialized reports whether n is turned into text or a number, or sent as a reply, alone or in an object literal.
func (p *pass) isSerialized(n ir.Node) bool {
	if define := n.User(); define.Op() == ir.Define && define.B() == n && define.A().Op() == ir.Object {
		for user := range define.A().Users() {
			if call := p.CallAt(user); call != nil && user.Arg(0) == define.A() {
				return call.API.Has(catalog.Stringifies) || isReply(user)
			}
		}
	}
	user := n.User()
	return user.Op() == ir.Call && user.Arg(0) == n &&
		(p.CallAt(user).API.Has(catalog.Serializes) || isReply(user))
}

// isReply recognises `res.json(…)` and `res.status(200).json(…)`.
func isReply(call ir.Node) bool { return naming.IsReply(chainOwner(call), flow.CalleeName(call)) }

// misuseInCallee judges a promise that is given to a function of the project which does nothing but look into it.
func (p *pass) misuseInCallee(call *flow.Call, n ir.Node) string {
	index := slices.Index(call.Node.List(), n.V)
	if call.Func == nil || index < 0 || index >= len(call.Func.Params) || call.Arg(index) != n {
		return ""
	}
	if param := call.Func.Params[index]; !param.Rest && p.onlyLooksInto(call.Func, param) {
		return "but " + quote(call.Node.A()) + " reads it as the value"
	}
	return ""
}

// onlyLooksInto reports whether every use of a parameter is one that makes no sense for a promise.
func (p *pass) onlyLooksInto(fn *ir.Func, param ir.Param) bool {
	uses := []ir.Node{fn.Node(param.Value)}
	if param.Var != nil {
		uses = param.Var.Loads
	}
	looks := false
	for _, use := range uses {
		if use.User().Op() == ir.Call || p.misuseOf(use) == "" {
			return false
		}
		looks = looks || p.misuseOf(use) != alwaysTrue
	}
	return looks && (param.Var == nil || len(param.Var.Stores) == 1)
}

// misuseAfterNullishTest judges `promise?.name`, and `promise ?? fallback`.
func (p *pass) misuseAfterNullishTest(n ir.Node) string {
	for user := range n.Users() {
		if user.Op() == ir.Get && user.A() == n {
			if catalog.PromiseMembers[user.Name()] {
				return ""
			}
			return wordMissingProperty(user)
		}
	}
	return alwaysTrue
}

func wordMissingProperty(get ir.Node) string {
	if get.Name() == "" {
		return "so that element is undefined"
	}
	return "so it has no `" + get.Name() + "`"
}

// isSymbol reports whether a computed key may be a symbol, under which libraries keep things on promises.
func (p *pass) isSymbol(key ir.Node) bool {
	kind := p.ValueOf(key).Kind
	return key.Valid() && kind != flow.Constant && kind != flow.Primitive
}
