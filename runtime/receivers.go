package runtime

import (
	"strings"

	"github.com/dop251/goja"
)

// IgnoresThis implements hostlib.ThisFinder. goja tells the kinds of function apart only by the type behind the object.
func (r *realm) IgnoresThis(function goja.Value) bool {
	object, ok := function.(*goja.Object)
	if !ok {
		return false
	}
	switch implementationOf(object).Type().Name() {
	case "arrowFuncObject":
		return true
	case "funcObject":
		text := implementationOf(object).FieldByName("src").String()
		return !strings.Contains(text, "this") && !strings.Contains(text, "eval")
	}
	return false
}
