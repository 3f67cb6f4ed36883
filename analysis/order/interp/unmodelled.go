package interp

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// outOfModel ends the run where a real one could do anything. While a value is only being formatted, its text is
// unknown instead.
func (m *Machine) outOfModel() {
	m.GiveUpAttempt()
	m.Halt(NotModelled)
}

// hookKeys are the methods that built-ins call by themselves.
var hookKeys = []string{"toString", "valueOf", "toJSON", "toLocaleString", "toISOString", "exec", KeyToPrimitive}

// hasHooks reports whether a built-in that reads or converts an object could run the user's code, or fail.
func (m *Machine) hasHooks(o *Object) bool {
	switch o.class {
	case ClassProxy:
		return !o.byHost
	case ClassSymbol:
		return true
	case ClassRegExp:
		if len(o.properties) != 1 || o.proto != m.intrinsic(regExpPrototype) || KindsOf(o.properties[0].value) != KindNumber {
			return true
		}
	case ClassArray:
		if o.find("constructor") >= 0 {
			return true
		}
	}
	for holder := o; holder != nil && !holder.shared; holder = holder.proto {
		m.Steps += len(holder.properties) / 8
		inheritsElements := holder != o && o.isList() && (len(holder.slots) > 0 || holder.class == ClassProxy)
		if inheritsElements || slices.ContainsFunc(holder.properties, isHook) {
			return true
		}
	}
	return o.isPrototype
}

func isHook(member property) bool {
	if function, ok := member.value.(*Object); ok && function.function != nil && function.function.library {
		return false
	}
	return member.flags&accessor != 0 && !isPrivateKey(member.key) || slices.Contains(hookKeys, member.key)
}

// holdsHooks is hasHooks for all that a value holds, as JSON.stringify reads it.
func (m *Machine) holdsHooks(value Value, seen map[*Object]bool) bool {
	o, _ := value.(*Object)
	if o == nil || o.shared || o.function != nil || seen[o] || len(seen) >= mostSearched {
		return false
	}
	seen[o] = true
	holds := func(held Value) bool { return m.holdsHooks(held, seen) }
	return m.hasHooks(o) || slices.ContainsFunc(o.slots, holds) ||
		slices.ContainsFunc(o.properties, func(each property) bool { return holds(each.value) })
}

// reliedOn are the other members of built-in prototypes that the interpreter takes to be as it made them.
var reliedOn = strings.Fields("constructor next return values push length source flags global")

// changesLanguage reports whether a new member of a built-in object changes what other built-ins do, as
// `Array.prototype[1] = 0` does. A method of the program's own, such as `Array.prototype.sum`, does not.
func (m *Machine) changesLanguage(o *Object, added property) bool {
	if !o.shared || o == m.Global || m.sharing {
		return false
	}
	if o.members == nil {
		return added.key == keySpecies && m.InUserCode()
	}
	isMethod := added.flags&(accessor|deleted) == 0 && KindsOf(added.value)&KindFunction != 0
	// With a new `get` or `set`, an instance is the descriptor of an accessor.
	describes := (added.key == "get" || added.key == "set") && o.members[added.key] == nil
	return isSymbolKey(added.key) || o.isPrototype && (!isMethod || describes || arrayIndex(added.key) >= 0 ||
		slices.Contains(hookKeys, added.key) || slices.Contains(reliedOn, added.key))
}

// reflectedOn gives an object whose descriptors or keys the user asks for. Those of built-ins are not modelled.
func (m *Machine) reflectedOn(value Value) *Object {
	object := m.toObject(value)
	if object.shared && m.InUserCode() {
		m.GiveUp()
	}
	return object
}

// listed gives an object whose keys the user lists. Those of the host's instances are not the real ones.
func (m *Machine) listed(value Value) *Object {
	object := m.toObject(value)
	if _, directly := isOfHostClass(object); directly && object.class != ClassError && m.InUserCode() {
		m.GiveUp()
	}
	return object
}

// IsPlainData reports whether a value is an array, or an object of no class.
func (m *Machine) IsPlainData(value Value) bool {
	object, ok := value.(*Object)
	return ok && !object.escaped && (object.class == ClassArray || object.proto == m.intrinsic(objectPrototype))
}

// isOfHostClass reports whether an object inherits from a class of the host's, and whether it does so directly.
// Promise is left out: the library has all of it.
func isOfHostClass(o *Object) (inherits, directly bool) {
	if o.class == ClassPromise {
		return false, false
	}
	for proto := o.proto; proto != nil; proto = proto.proto {
		if proto.shared && !proto.isPrototype {
			return true, proto == o.proto
		}
	}
	return false, false
}

// mayLack reports whether a real host may have a member that the user's code has not found here.
func (m *Machine) mayLack(o *Object, read ir.Node, key string) bool {
	inherits, directly := isOfHostClass(o)
	isCalled := inherits && read.User().Op() == ir.Call && read.User().A() == read
	// The tests hold the language's prototypes and namespaces complete.
	isWhole := o.isPrototype || o.members != nil && o.function == nil
	isPartial := o.shared && !isWhole && o.class != ClassProxy && !o.isList() || directly || isCalled
	return isPartial && key != "then" && arrayIndex(key) < 0 && m.Has(o, key) == false
}

// checkMember comes before the program reads or writes a named member, and stops at those that are not modelled.
func (m *Machine) checkMember(f *frame, op ir.Op, target Value, key string) {
	switch target := target.(type) {
	case *Unknown:
		// A strict function throws for these two.
		mayThrow := (key == "caller" || key == "arguments") && target.kinds&KindFunction != 0 && m.InTry()
		if (target.lacking && key == "prototype" || mayThrow) && !f.library {
			m.outOfModel()
		}
	case *Object:
		if !strings.HasPrefix(key, "_") || key == "__proto__" || catalog.HookMethods[key] {
			return
		}
		// The library keeps its state in other ways than Node does: `stream._readableState`, `timer._repeat`.
		if f.library && op != ir.Get {
			m.hostsOwn[key] = true
		} else if inherits, _ := isOfHostClass(target); !f.library && m.hostsOwn[key] && inherits && !target.escaped {
			if found, ok := m.stored(target, key); !ok && op != ir.Get && target.proto.shared || ok && (!isCallable(found.value) || target.Internal != nil) {
				m.outOfModel()
			}
		}
	}
}

// checkPattern stops at `[a = f()] = rows()` where the iterator would have to be closed if a part throws or yields.
func (m *Machine) checkPattern(f *frame, record Value) {
	object, ok := record.(*Object)
	if !ok || f.library || m.Has(m.toObject(object.slots[recordIterator]), "return") == false {
		return
	}
	for _, in := range f.code.Code[f.at+1:] {
		switch {
		case in.Op == ir.Close && in.A == f.at:
			return
		case in.Op.IsCall(), in.Op.Suspends(), in.Op == ir.Get, in.Op == ir.Set, in.Op == ir.Iterate:
			m.outOfModel()
		}
	}
}
