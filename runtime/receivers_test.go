package runtime

import (
	"testing"

	"github.com/dop251/goja"
)

func TestIgnoresThis(t *testing.T) {
	r := &realm{vm: goja.New()}
	for code, want := range map[string]bool{
		"() => this": true, "(function () {})": true, "(function () { return () => this })": false, "({ m() { super.m() } }).m": false, "1": false,
	} {
		if value, err := r.vm.RunString(code); err != nil || r.IgnoresThis(value) != want {
			t.Errorf("%s: want %v, error %v", code, want, err)
		}
	}
}
