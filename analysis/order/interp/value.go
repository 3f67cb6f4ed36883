// Package interp is an abstract interpreter for JavaScript. Known values stay known, and whatever
// cannot be known, or is not modelled, is an Unknown. It knows the language and its built-ins, but
// no host: timers, promises and modules come from a Host.
package interp

import (
	"math"
	"strconv"
)

// Value is nil (undefined), Null, bool, float64, string, *Symbol, *Object or *Unknown.
// Strings hold valid UTF-8: one that would have a lone surrogate is Unknown, as is every BigInt.
type Value = any

type (
	nullValue   struct{}
	absentValue struct{}
)

// Null is JavaScript's null.
var Null Value = nullValue{}

// absent is a hole in an array, a deleted entry, or a variable before its declaration has run.
var absent Value = absentValue{}

// Symbol is a symbol or a private name.
type Symbol struct {
	description Value
	key         string
}

// Property keys are strings. These prefixes are not valid UTF-8, so no program can spell them.
const (
	privatePrefix = "\xfe"
	symbolPrefix  = "\xff"

	keyIterator      = symbolPrefix + "iterator"
	keyAsyncIterator = symbolPrefix + "asyncIterator"
	keyHasInstance   = symbolPrefix + "hasInstance"
	// KeyToPrimitive is the key of Symbol.toPrimitive.
	KeyToPrimitive = symbolPrefix + "toPrimitive"
	// KeyToStringTag is the key of Symbol.toStringTag.
	KeyToStringTag = symbolPrefix + "toStringTag"
	keySpecies     = symbolPrefix + "species"
	keySpreadable  = symbolPrefix + "isConcatSpreadable"
)

func isSymbolKey(key string) bool  { return key != "" && key[0] == symbolPrefix[0] }
func isPrivateKey(key string) bool { return key != "" && key[0] == privatePrefix[0] }

func (m *Machine) newSymbol(prefix string, description Value) *Symbol {
	return m.symbol(prefix+strconv.Itoa(len(m.symbols)), description)
}

func (m *Machine) symbol(key string, description Value) *Symbol {
	if m.symbols[key] == nil {
		m.symbols[key] = &Symbol{description: description, key: key}
	}
	return m.symbols[key]
}

// keyValue gives the string or symbol that a property key stands for.
func (m *Machine) keyValue(key string) Value {
	if isSymbolKey(key) {
		return m.symbol(key, "Symbol."+key[1:])
	}
	return key
}

// Kinds is a set of types.
type Kinds uint16

// The types. Function is an object that can be called, and Plain is any other.
const (
	KindUndefined Kinds = 1 << iota
	KindNull
	KindBoolean
	KindNumber
	KindString
	KindBigInt
	KindSymbol
	KindPlain
	KindFunction

	KindNullish   = KindUndefined | KindNull
	KindObject    = KindPlain | KindFunction
	KindAny       = KindFunction<<1 - 1
	KindPrimitive = KindAny &^ KindObject
)

// KindsOf gives the types that a value may have.
func KindsOf(value Value) Kinds {
	switch value := value.(type) {
	case nullValue:
		return KindNull
	case bool:
		return KindBoolean
	case float64:
		return KindNumber
	case string:
		return KindString
	case *Symbol:
		return KindSymbol
	case *Object:
		if value.function != nil {
			return KindFunction
		}
		return KindPlain
	case *Unknown:
		return value.kinds
	}
	return KindUndefined
}

var kindsByTypeName = map[string]Kinds{
	"undefined": KindUndefined, "object": KindNull | KindPlain, "boolean": KindBoolean,
	"number": KindNumber, "string": KindString, "bigint": KindBigInt, "symbol": KindSymbol,
	"function": KindFunction,
}

func isNullish(value Value) bool { return value == nil || value == Null }

func isCallable(value Value) bool {
	object, ok := value.(*Object)
	return ok && object.function != nil
}

func isUnknown(value Value) bool {
	_, ok := value.(*Unknown)
	return ok
}

// identical is the specification's SameValue, with each Unknown equal to itself alone.
func identical(a, b Value) bool {
	if x, ok := a.(float64); ok {
		y, ok := b.(float64)
		return ok && (x == y && math.Signbit(x) == math.Signbit(y) || math.IsNaN(x) && math.IsNaN(y))
	}
	return a == b
}

func filled(value Value) Value {
	if value == absent {
		return nil
	}
	return value
}
