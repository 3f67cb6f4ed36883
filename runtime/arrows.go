package runtime

import "github.com/dop251/goja"

// IsArrow implements hostlib.ArrowFinder. goja tells an arrow function from others only by the type behind the object.
func (r *realm) IsArrow(function goja.Value) bool {
	object, ok := function.(*goja.Object)
	return ok && implementationOf(object).Type().Name() == "arrowFuncObject"
}
