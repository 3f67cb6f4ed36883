package runtime

import (
	"math/big"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// The natives that tell inspect what JavaScript cannot find out. Some read goja's private fields,
// so testdata/hosts/node/inspect-kinds.cjs checks every kind against Node.
func init() {
	registerNatives(map[string]native{
		// kindOf(object) names the built-in kind of an object, whatever its prototype says.
		"kindOf": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(r.kindOf(call.Argument(0).ToObject(r.vm)))
		},
		// proxyParts(proxy) is its target and its handler, which are null once it is revoked.
		"proxyParts": func(r *realm, call goja.FunctionCall) goja.Value {
			proxy, _ := call.Argument(0).Export().(goja.Proxy)
			return r.vm.NewArray(proxy.Target(), proxy.Handler())
		},
		// namedKeys(array) is the names of its own properties that are not indexes, however many indexes it has.
		"namedKeys": func(r *realm, call goja.FunctionCall) goja.Value {
			var names []any
			for _, name := range implementationOf(call.Argument(0).ToObject(r.vm)).FieldByName("propNames").Seq2() {
				names = append(names, unistring.String(name.String()).String())
			}
			return r.vm.NewArray(names...)
		},
		"peekIterator": (*realm).peekIterator,
	})
}

// kindsByType has the kinds that goja tells apart only by the Go type inside an object.
var kindsByType = map[string]string{
	"argumentsObject":   "Arguments",
	"arrayBufferObject": "ArrayBuffer",
	"classFuncObject":   "Class",
	"dataViewObject":    "DataView",
	"generatorObject":   "Generator",
	"mapIterObject":     "Map Iterator",
	"mapObject":         "Map",
	"proxyObject":       "Proxy",
	"setIterObject":     "Set Iterator",
	"setObject":         "Set",
	"typedArrayObject":  "TypedArray",
	"weakMapObject":     "WeakMap",
	"weakSetObject":     "WeakSet",
}

func implementationOf(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().FieldByName("self").Elem().Elem()
}

func (r *realm) kindOf(object *goja.Object) string {
	typeName := implementationOf(object).Type().Name()
	if kind, ok := kindsByType[typeName]; ok {
		return kind
	}
	if r.PromiseOf(object) != nil {
		return "Promise"
	}
	if r.IsFunction(object) {
		return "Function"
	}
	switch class := object.ClassName(); class {
	case "Arguments", "Array", "Boolean", "Date", "Error", "Number", "RegExp", "String":
		return class
	}
	if typeName != "primitiveValueObject" {
		return "Object"
	}
	if _, isBigInt := object.Export().(*big.Int); isBigInt {
		return "BigInt"
	}
	return "Symbol"
}

// peekIterator(iterator) is an array of what an iterator over a Map or a Set has left, with arePairs
// set if it yields entries. It runs the iterator on a copy of its cursor.
func (r *realm) peekIterator(call goja.FunctionCall) goja.Value {
	const keyValueKind = 2
	iterator := call.Argument(0).ToObject(r.vm)
	fields := implementationOf(iterator)
	var items []any
	if private := fields.FieldByName("iter"); !private.IsNil() {
		field := reflect.NewAt(private.Type(), unsafe.Pointer(private.UnsafeAddr())).Elem()
		cursor, duplicate := field.Elem().Addr(), reflect.New(field.Type().Elem())
		duplicate.Elem().Set(cursor.Elem())
		field.Set(duplicate)
		defer field.Set(cursor)
		r.vm.ForOf(iterator, func(item goja.Value) bool {
			items = append(items, item)
			return true
		})
	}
	peeked := r.vm.NewArray(items...)
	r.check(peeked.Set("arePairs", fields.FieldByName("kind").Int() == keyValueKind))
	return peeked
}
