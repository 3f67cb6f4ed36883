package runtime

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// keepForLibrary comes before an assignment such as `Array.prototype.map = …`. A real host goes on using the original,
// so the method becomes an accessor that gives the library the original, and everyone else what was assigned.
func (r *realm) keepForLibrary(call goja.FunctionCall) goja.Value {
	owner, name := call.Argument(0).ToObject(r.vm), call.Argument(1)
	if slices.Contains(descriptorFields, name.String()) && owner == r.builtin("Object", "prototype") {
		r.shieldDescriptors()
	}
	original := r.ownValue(owner, name)
	if !r.IsFunction(original) || !strings.Contains(r.must(r.Call(r.functionText, original)).String(), "[native code]") {
		return owner
	}
	assigned := original
	get := func(goja.FunctionCall) goja.Value {
		// A native getter has no frame, so the innermost one is the reader's.
		if r.isLibraryAt(0) {
			return original
		}
		return assigned
	}
	// On a frozen object this fails, and so will the assignment.
	_ = r.defineAccessor(owner, name.String(), get, func(value goja.Value) { assigned = value })
	return owner
}

// isLibraryAt reports whether a frame, counted from the innermost, is the library's.
func (r *realm) isLibraryAt(depth int) bool {
	r.callers = r.vm.CaptureCallStack(depth+1, r.callers[:0])
	return len(r.callers) > depth && strings.HasPrefix(r.callers[depth].SrcName(), libraryCode)
}

var descriptorFields = []string{"get", "set", "value", "writable", "enumerable", "configurable"}

// shieldDescriptors keeps the library's property descriptors from inheriting `Object.prototype.get = …`.
func (r *realm) shieldDescriptors() {
	orphan := func(descriptor goja.Value) {
		if object, ok := descriptor.(*goja.Object); ok {
			r.check(object.SetPrototype(nil))
		}
	}
	for _, name := range []string{"defineProperty", "defineProperties", "create"} {
		r.wrap(r.builtin("Object"), name, func(original goja.Value, call goja.FunctionCall) goja.Value {
			if r.isLibraryAt(1) {
				orphan(call.Argument(2))
				if all, ok := call.Argument(1).(*goja.Object); ok {
					for _, key := range r.Elements(r.must(r.Call(r.ownKeys, nil, all))) {
						orphan(r.ownValue(all, key))
					}
				}
			}
			return r.must(r.Call(original, call.This, call.Arguments...))
		})
	}
}
