package runtime

import (
	"testing"

	"github.com/dop251/goja"
)

func TestIsArrow(t *testing.T) {
	r := &realm{vm: goja.New()}
	for code, want := range map[string]bool{"() => {}": true, "(function () {})": false, "({ m() {} }).m": false, "1": false} {
		if value, err := r.vm.RunString(code); err != nil || r.IsArrow(value) != want {
			t.Errorf("%s: want %v, error %v", code, want, err)
		}
	}
}
