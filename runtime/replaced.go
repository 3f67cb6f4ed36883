package runtime

import (
	"strings"

	"github.com/dop251/goja"
)

// keepForLibrary comes before an assignment such as `Array.prototype.map = …`. A real host goes on using the original,
// so the method becomes an accessor that gives the library the original, and everyone else what was assigned.
func (r *realm) keepForLibrary(call goja.FunctionCall) goja.Value {
	owner, name := call.Argument(0).ToObject(r.vm), call.Argument(1)
	original := r.ownValue(owner, name)
	if !r.IsFunction(original) || !strings.Contains(r.must(r.Call(r.functionText, original)).String(), "[native code]") {
		return owner
	}
	assigned := original
	get := func(goja.FunctionCall) goja.Value {
		// A native getter has no frame, so the innermost one is the reader's.
		r.callers = r.vm.CaptureCallStack(1, r.callers[:0])
		if len(r.callers) > 0 && strings.HasPrefix(r.callers[0].SrcName(), libraryCode) {
			return original
		}
		return assigned
	}
	// On a frozen object this fails, and so will the assignment.
	_ = r.defineAccessor(owner, name.String(), get, func(value goja.Value) { assigned = value })
	return owner
}
