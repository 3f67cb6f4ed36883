package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// replacement is code that may put another function in the place of a method.
type replacement struct {
	site  ir.Node
	owner ir.Node // the zero Node for the global object
}

// stubs holds the calls of a file that replace what they name.
type stubs struct {
	byKey   map[string][]replacement // under "" where the keys are not known, as in `Object.assign(this, options)`
	modules []ir.Node                // `jest.mock('./store')`
}

var fileStubs PerFile[*stubs]

func (q *query) stubsIn(file *ir.File) *stubs {
	return fileStubs.Of(q.Program, file, func() *stubs {
		found := &stubs{byKey: map[string][]replacement{}}
		for _, fn := range file.Funcs {
			for v := range fn.Code {
				if fn.Code[v].Op == ir.Call && fn.Code[v].B != ir.None {
					found.add(fn.Node(ir.Value(v)))
				}
			}
		}
		return found
	})
}

func (s *stubs) add(call ir.Node) {
	keep := func(key string, owner ir.Node) { s.byKey[key] = append(s.byKey[key], replacement{call, owner}) }
	switch name, first, second := CalleeName(call), call.Arg(0), call.Arg(1); {
	case first.Op() == ir.String && catalog.ModuleStubbers[name]:
		s.modules = append(s.modules, call)
	case !second.Valid():
	case first.Op() == ir.String && catalog.GlobalStubbers[name]:
		keep(first.Name(), ir.Node{})
	case second.Op() == ir.String && catalog.Stubbers[name]:
		keep(second.Name(), first)
	case catalog.Global(NameOf(call.B())).Member(name).Has(catalog.CopiesProperties):
		for index, source := range call.Args() {
			if index > 0 && source.Op() != ir.Object {
				keep("", first)
			}
			for _, define := range source.Args() {
				if index > 0 && define.Op() == ir.Define {
					keep(define.Name(), first)
				}
			}
		}
	}
}

// replacedAt gives the place, in the file of a call or that of its callee, that may put something else in the callee's
// place: `db.get = fake`, `globalThis.setTimeout = fake`, a stub or a mocked module. It is the zero Node where there is none.
func (q *query) replacedAt(call *Call) ir.Node {
	key, files := CalleeName(call.Node), []*ir.File{call.Node.Fn.File}
	switch {
	case call.API != nil:
		key = call.API.ShortName()
	case call.Func == nil || call.Node.Op() != ir.Call:
		return ir.Node{}
	case call.Func.File != files[0]:
		files = append(files, call.Func.File)
	}
	for _, mock := range q.stubsIn(files[0]).modules {
		module := q.load(files[0], mock.Arg(0).Name(), mock)
		if call.Func != nil && module.Node == moduleValue(call.Func.File).Node || call.API != nil && call.API.Module() != "" && module.API == catalog.Module(call.API.Module()) {
			return mock
		}
	}
	// A function that a variable holds is replaced only by a Store, which its value already reckons with.
	if call.API == nil && call.Node.A().Op() != ir.Get {
		return ir.Node{}
	}
	for _, file := range files {
		for _, set := range q.facts(file).writes().assigned(key) {
			if given := q.value(set.B()); !isRebinding(set) && !given.IsPrimitive() && !isCallee(given, call) && q.holdsCallee(set.A(), key, call) {
				return set
			}
		}
		byKey := q.stubsIn(file).byKey
		for _, stub := range slices.Concat(byKey[key], byKey[""]) {
			// Options that are copied in replace the defaults that are fields, and seldom a class's methods.
			isBlanket := !slices.Contains(byKey[key], stub)
			if (!isBlanket || call.Func != nil && call.Func.Class == nil) && q.holdsCallee(stub.owner, key, call) {
				return stub.site
			}
		}
	}
	return ir.Node{}
}

func isCallee(value Value, call *Call) bool {
	return value.Kind == Host && value.API == call.API || call.Func != nil && value.Func() == call.Func
}

// holdsCallee reports whether the object that owner gives has the callee of a call under key.
func (q *query) holdsCallee(owner ir.Node, key string, call *Call) bool {
	holder := hostValue(catalog.GlobalObject(), ir.Node{})
	if owner.Op() == ir.Get && owner.Name() == prototypeName {
		class := q.value(owner.A())
		if holder = instanceOf(class); class.Kind == Host && class.API.Promise {
			holder = Value{Kind: Promise}
		}
	} else if owner.Valid() {
		holder = q.value(owner)
	}
	member, _ := q.member(holder, key, nil)
	return isCallee(member, call)
}

// overriders lists the methods of subclasses that a call may run in place of its callee.
func (q *query) overriders(call *Call) (found []*ir.Func) {
	receiver, key := call.Node.B(), CalleeName(call.Node)
	if v := receiver.Var(); v != nil && len(v.Stores) == 1 {
		receiver = v.Stores[0].A()
	}
	if call.Func == nil || !receiver.Valid() || receiver.Op() == ir.New || call.Node.A().A().Op() == ir.Super || call.Node.A().Has(ir.Private) {
		return nil
	}
	if thisHolder(call.Func).kind != Instance {
		return nil
	}
	for file := range q.filesWithHeirs(call.Func, key) {
		for _, write := range q.writesOfKey(file, key) {
			if method := write.B().Func(); method != nil && method != call.Func && q.inherits(thisHolder(method).value(), key, call.Func) {
				found = append(found, method)
			}
		}
	}
	return found
}

// inherits reports whether one of an instance's ancestors has method under key.
func (q *query) inherits(instance Value, key string, method *ir.Func) bool {
	for i := 0; i < maxAncestors && instance.Node.Valid(); i++ {
		instance = q.base(instance)
		if inherited, _ := q.member(instance, key, nil); inherited.Func() == method {
			return true
		}
	}
	return false
}

// setsFalse reports whether a file may set an option of this name to false: `$.ajaxSetup({ async: false })`.
func (q *query) setsFalse(file *ir.File, option string) bool {
	return slices.ContainsFunc(q.writesOfKey(file, option), func(write ir.Node) bool { return write.B().Op() != ir.True })
}

// MayBeAnother reports whether a call may run something else than its callee: a subclass's method, a stub or a patch.
func (p *Program) MayBeAnother(call *Call) bool {
	q := p.ask()
	defer q.done()
	return q.replacedAt(call).Valid() || len(q.overriders(call)) > 0 || MayBeOverridden(call)
}
