package runtime

import "github.com/dop251/goja"

// nativeArguments reads the arguments of a native, which the library has checked.
type nativeArguments struct {
	realm *realm
	goja.FunctionCall
}

func (a nativeArguments) text(index int) string  { return a.Argument(index).String() }
func (a nativeArguments) integer(index int) int  { return int(a.Argument(index).ToInteger()) }
func (a nativeArguments) bytes(index int) []byte { return a.realm.bytesOf(a.Argument(index)) }

func (r *realm) stringArray(texts []string) goja.Value {
	elements := make([]any, len(texts))
	for i, text := range texts {
		elements[i] = text
	}
	return r.vm.NewArray(elements...)
}
