package interp

import (
	"math"
	"slices"
)

// longestTypedArray is the length from which a typed array is not worth following.
const longestTypedArray = 4096

// builtinClass tags the Unknown that stands for a built-in class.
type builtinClass string

// elementType converts a number to what a typed array stores.
type elementType func(float64) float64

func integerType[T int8 | uint8 | int16 | uint16 | int32 | uint32](number float64) float64 {
	return float64(T(toInt32(number)))
}

var elementTypes = map[builtinClass]elementType{
	"Int8Array": integerType[int8], "Uint8Array": integerType[uint8],
	"Int16Array": integerType[int16], "Uint16Array": integerType[uint16],
	"Int32Array": integerType[int32], "Uint32Array": integerType[uint32],
	"Float64Array": func(number float64) float64 { return number },
}

// typedArrayMethods names the built-ins that stand for a typed array's methods.
var typedArrayMethods = map[string]string{keyIterator: "typedValues", "fill": "typedFill", "join": "typedJoin"}

// IsTypedArray reports whether the object is a typed array.
func (o *Object) IsTypedArray() bool { return o.elementType != nil }

// newTypedArray makes a typed array from a length or an array. Only its elements and length are modelled: any other
// use lets it escape, which covers other views of its buffer.
func (m *Machine) newTypedArray(class *Unknown, call Call) (*Object, bool) {
	name, _ := class.Tag.(builtinClass)
	convert := elementTypes[name]
	if convert == nil || call.NewTarget != Value(class) || call.Open || len(call.Args) != 1 {
		return nil, false
	}
	var elements []Value
	switch source := call.Arg(0).(type) {
	case float64:
		if source < 0 || source > longestTypedArray || source != math.Trunc(source) {
			return nil, false
		}
		for range int(source) {
			elements = append(elements, 0.0)
		}
	case *Object:
		if !isArray(source) || source.escaped || len(source.slots) > longestTypedArray {
			return nil, false
		}
		for _, element := range source.slots {
			number, ok := element.(float64)
			if !ok {
				return nil, false
			}
			elements = append(elements, convert(number))
		}
	default:
		return nil, false
	}
	return m.typedArrayOf(convert, elements), true
}

func (m *Machine) typedArrayOf(convert elementType, elements []Value) *Object {
	m.Spend(len(elements) / 2)
	array := m.NewInstance(ClassObject, nil, elements...)
	array.elementType, array.openEnded = convert, true
	return array
}

// CloneTypedArray stands for a call of structuredClone on nothing but a typed array. It is false for any other call.
func (m *Machine) CloneTypedArray(call Call) (*Object, bool) {
	source, _ := call.Arg(0).(*Object)
	if source == nil || !source.IsTypedArray() || source.escaped || call.Open || len(call.Args) != 1 {
		return nil, false
	}
	return m.typedArrayOf(source.elementType, slices.Clone(source.slots)), true
}

func (m *Machine) getOfTypedArray(o *Object, key string) Value {
	switch index := arrayIndex(key); {
	case key == "then":
		return nil
	case o.escaped:
	case key == "length":
		return float64(len(o.slots))
	case index >= len(o.slots):
		return nil
	case index >= 0:
		return o.slots[index]
	case typedArrayMethods[key] != "":
		return m.host.Builtin(typedArrayMethods[key])
	}
	m.loseTypedArray(o)
	member := NewUnknown(KindAny)
	member.Name, member.member = printableKey(key), key
	return member
}

func (m *Machine) setOfTypedArray(o *Object, key string, value Value) {
	index := arrayIndex(key)
	if index < 0 || o.escaped {
		m.loseTypedArray(o)
		m.handOver("", value)
		return
	}
	element := m.toNumeric(value)
	if number, ok := element.(float64); ok {
		element = o.elementType(number)
	} else {
		element = derive(KindNumber, element)
	}
	if index < len(o.slots) {
		m.setSlot(o, index, element)
	}
}

// loseTypedArray comes before a use that is not modelled.
func (m *Machine) loseTypedArray(o *Object) {
	m.GiveUpAttempt()
	m.Escape(o)
}
