package interp

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// accepts says which known values a built-in handles in one position.
type accepts func(m *Machine, value Value) bool

// signature is what a built-in handles. The last of args stands for all further arguments.
type signature struct {
	this accepts
	args []accepts
}

// signatures has the built-ins that handle more than plain values, or fewer. Any other takes plain arguments, and
// the receiver that its owner's row names. A call outside its signature ends the prediction: the built-ins
// here are far shorter than the specification's, and differ from them in what they call, when, and what they throw.
var (
	signatures map[string]signature
	declaring  sync.Once
)

func declareSignatures() {
	table := map[string]signature{}
	owner := ""
	of := func(name string, this accepts) {
		owner, table[name] = name, signature{this, []accepts{plain}}
	}
	takes := func(keys string, args ...accepts) {
		for key := range strings.FieldsSeq(keys) {
			table[owner+"."+strings.Replace(key, "@", symbolPrefix, 1)] = signature{table[owner].this, args}
		}
	}
	of("new", anything)
	takes("Object Array Boolean Number String Symbol Map Set WeakMap WeakSet Iterator Error TypeError RangeError "+
		"ReferenceError SyntaxError EvalError URIError AggregateError", anything)
	takes("WeakRef", ofKind(KindObject))
	of("globalThis", anything)
	takes("isNaN isFinite parseFloat BigInt Proxy eval", anything)
	of("BigInt", anything)
	takes("asIntN asUintN", plain, ofKind(KindPrimitive))
	of("Proxy", anything)
	takes("revocable", anything)
	of("Object", anything)
	takes("keys values entries assign fromEntries is groupBy create defineProperty defineProperties getPrototypeOf "+
		"setPrototypeOf getOwnPropertyNames getOwnPropertySymbols getOwnPropertyDescriptor getOwnPropertyDescriptors "+
		"hasOwn freeze seal preventExtensions isFrozen isSealed isExtensible", anything)
	of("Object.prototype", ofKind(KindAny&^KindNullish))
	takes("hasOwnProperty propertyIsEnumerable isPrototypeOf __defineGetter__ __defineSetter__", anything)
	table["Object.prototype.toString"] = signature{notPrototype, []accepts{anything}}
	table["Object.prototype.valueOf"] = signature{ofKind(KindObject), []accepts{anything}}
	of("Function.prototype", ofKind(KindFunction))
	takes("call apply bind @hasInstance", anything)
	of("Reflect", anything)
	takes("apply construct get set has deleteProperty defineProperty ownKeys getOwnPropertyDescriptor getPrototypeOf "+
		"setPrototypeOf isExtensible preventExtensions", anything)
	of("Error", anything)
	takes("isError captureStackTrace", anything)
	of("Error.prototype", ofKind(KindObject))
	of("Array", notSubclass)
	takes("from of", anything)
	takes("fromAsync", notNullish, plain, anything)
	table["Array.isArray"] = signature{anything, []accepts{notPrototype}}
	of("Array.prototype", arrayLike)
	takes("push unshift concat reduce reduceRight", anything)
	takes("forEach map flatMap filter some every find findIndex findLast findLastIndex", anything)
	takes("fill includes indexOf lastIndexOf", anything, plain)
	takes("splice toSpliced", plain, plain, anything)
	takes("with", plain, anything)
	of("String.prototype", notNullish)
	takes("concat", anything)
	takes("normalize", func(_ *Machine, form Value) bool {
		return slices.Contains([]Value{nil, "NFC", "NFD", "NFKC", "NFKD"}, form)
	})
	of("Number", anything)
	takes("isNaN isFinite isInteger isSafeInteger", anything)
	of("Math", anything)
	takes("abs floor ceil trunc round sign sqrt max min", ofKind(KindAny&^KindBigInt))
	of("JSON", anything)
	takes("stringify", anything, plain, ofKind(KindPrimitive))
	for _, class := range []Class{ClassMap, ClassSet, ClassWeakMap, ClassWeakSet} {
		of(string(class), anything)
		takes("groupBy", anything)
		of(string(class)+".prototype", ofClass(class))
		takes("get set add has delete forEach", anything)
	}
	for _, class := range []Class{ClassNumber, ClassBoolean, ClassSymbol, ClassDate, ClassRegExp, ClassWeakRef} {
		of(string(class), anything)
		of(string(class)+".prototype", ofClass(class))
	}
	of("Number.prototype", ofClass(ClassNumber))
	takes("toPrecision", within(1, 100))
	takes("toExponential", within(0, 100))
	takes("toString", within(2, 36))
	of("Symbol", anything)
	takes("keyFor", ofKind(KindSymbol))
	of("String", anything)
	takes("raw", anything)
	of("Iterator", anything)
	takes("from", anything)
	of("Iterator.prototype", plainObject)
	takes("map flatMap filter forEach find some every", ofKind(KindFunction), anything)
	takes("reduce", anything)
	takes("take drop", wholeCount, anything)
	table["Iterator.prototype."+keyIterator] = signature{anything, []accepts{anything}}
	for _, name := range []string{"Generator", "AsyncGenerator"} {
		of(name+".prototype", generatorOfKind(name != "Generator"))
		takes("next return throw", anything)
	}
	of("AsyncIterator.prototype", anything)
	signatures = table
}

var intrinsicNames = [intrinsicCount]string{
	objectPrototype: "Object", functionPrototype: "Function", arrayPrototype: "Array", stringPrototype: "String",
	numberPrototype: "Number", booleanPrototype: "Boolean", symbolPrototype: "Symbol", datePrototype: "Date",
	regExpPrototype: "RegExp", mapPrototype: "Map", setPrototype: "Set", weakMapPrototype: "WeakMap",
	weakSetPrototype: "WeakSet", weakRefPrototype: "WeakRef", iteratorPrototype: "Iterator",
	asyncIteratorPrototype: "AsyncIterator", generatorPrototype: "Generator", asyncGeneratorPrototype: "AsyncGenerator",
	errorPrototype: "Error", mathObject: "Math", jsonObject: "JSON", reflectObject: "Reflect", globalObject: "globalThis",
}

// attachSignature gives a built-in its signature, once it is made as the member key of owner.
func (m *Machine) attachSignature(owner *Object, key string, member Value) {
	if !isCallable(member) {
		return
	}
	// An alias has its signature from its first owner.
	target := member.(*Object).function
	if target.builtin == nil || target.signature.this != nil {
		return
	}
	var name string
	switch id := slices.Index(m.intrinsics[:], owner); {
	case key == "constructor" || key == keyClass:
		name, key = "new", target.name
	case owner.isPrototype:
		name = intrinsicNames[id] + ".prototype"
	case id >= 0:
		name = intrinsicNames[id]
	case owner.function != nil:
		name = owner.function.name
	}
	declaring.Do(declareSignatures)
	var declared bool
	if target.signature, declared = signatures[name+"."+key]; declared {
		return
	}
	if target.signature, declared = signatures[name]; !declared {
		target.signature = signature{plain, []accepts{plain}}
	}
}

// handles reports whether a call is within a signature. What is not known passes, since the built-in gives up on it.
func (s signature) handles(m *Machine, call Call) bool {
	passes := func(accepted accepts, value Value) bool {
		value = settled(value)
		return isUnknown(value) && KindsOf(value) != KindBigInt || isEscaped(value) || accepted(m, value)
	}
	for i := range max(1, len(call.Args)) {
		if !passes(s.args[min(i, len(s.args)-1)], call.Arg(i)) {
			return false
		}
	}
	return passes(s.this, call.This)
}

func anything(*Machine, Value) bool { return true }

func ofKind(kinds Kinds) accepts {
	return func(_ *Machine, value Value) bool { return KindsOf(value)&kinds != 0 }
}

// plain takes a value that can be read and converted without an error, and without running any of the user's code.
func plain(m *Machine, value Value) bool {
	if object, ok := value.(*Object); ok {
		return !m.hasHooks(object)
	}
	return KindsOf(value)&(KindSymbol|KindBigInt) == 0
}

func plainObject(m *Machine, value Value) bool {
	return KindsOf(value)&KindObject != 0 && plain(m, value)
}

func notNullish(m *Machine, value Value) bool { return !isNullish(value) && plain(m, value) }

func arrayLike(m *Machine, value Value) bool {
	return notNullish(m, value) && KindsOf(value)&(KindObject|KindString) != 0
}

func wholeCount(_ *Machine, value Value) bool {
	number, ok := value.(float64)
	return ok && number >= 0 && number == math.Trunc(number)
}

// within takes undefined, or a number in a range.
func within(least, most float64) accepts {
	return func(_ *Machine, value Value) bool {
		number, ok := value.(float64)
		return value == nil || ok && number >= least && number <= most
	}
}

// notPrototype leaves out Array.prototype and its like, which are of their own class in a real engine.
func notPrototype(_ *Machine, value Value) bool {
	object, ok := value.(*Object)
	return !ok || !object.isPrototype
}

// notSubclass leaves out the receiver of `Stack.from(…)`, which a real engine constructs.
func notSubclass(m *Machine, value Value) bool {
	return !isConstructor(value) || value == m.materialise(m.intrinsic(arrayPrototype), "constructor").value
}

func ofClass(class Class) accepts {
	return func(m *Machine, value Value) bool {
		if object, ok := value.(*Object); ok {
			return object.class == class && (class != ClassRegExp && class != ClassDate || !m.hasHooks(object))
		}
		return wrapperClasses[KindsOf(value)] == class
	}
}

func generatorOfKind(async bool) accepts {
	return func(_ *Machine, value Value) bool {
		object, _ := value.(*Object)
		if object == nil {
			return false
		}
		state, ok := object.Internal.(*generator)
		return ok && state.frame.code.Async == async
	}
}
