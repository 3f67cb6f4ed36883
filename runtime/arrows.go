package runtime

import (
	"reflect"
	"sync"

	"github.com/dop251/goja"
)

// goja tells an arrow function from others only by the type behind the object.
var arrowType = sync.OnceValue(func() reflect.Type {
	arrow, _ := goja.New().RunString("() => {}")
	return implementationOf(arrow.(*goja.Object)).Type()
})

// IsArrow implements hostlib.ArrowFinder.
func (r *realm) IsArrow(function goja.Value) bool {
	object, ok := function.(*goja.Object)
	return ok && implementationOf(object).Type() == arrowType()
}
