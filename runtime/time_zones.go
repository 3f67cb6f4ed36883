package runtime

import (
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"github.com/dop251/goja"
)

func init() {
	registerNatives(map[string]native{
		// zoneOffset(name, ms) gives the milliseconds that a time zone is ahead of UTC at a moment, or undefined for no zone.
		"zoneOffset": func(r *realm, call goja.FunctionCall) goja.Value {
			name := call.Argument(0).String()
			zone, err := time.LoadLocation(name)
			if err != nil || name == "" || name == "Local" || name == "localtime" {
				return goja.Undefined()
			}
			_, seconds := time.UnixMilli(call.Argument(1).ToInteger()).In(zone).Zone()
			return r.vm.ToValue(seconds * 1000)
		},
	})
}
