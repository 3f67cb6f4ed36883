package runtime

import "github.com/dop251/goja"

// activity is how busy the loop has been. It starts when the main script ends, and until then startMs is -1.
type activity struct {
	startMs, activeMs float64
}

func init() {
	registerNatives(map[string]native{
		// loopActivity() is {startMs, activeMs}.
		"loopActivity": func(r *realm, _ goja.FunctionCall) goja.Value {
			return r.ToValue(map[string]any{"startMs": r.activity.startMs, "activeMs": r.activity.activeMs})
		},
	})
}

func (o observer) Blocked(label string, ms float64) {
	o.recorder.Blocked(label, ms)
	if o.realm.activity.startMs >= 0 {
		o.realm.activity.activeMs += ms
	}
}
