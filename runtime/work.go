package runtime

import (
	"math"
	"reflect"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/trace/build"
)

func init() {
	registerNatives(map[string]native{
		// chargeClone(values) charges for copying so many values.
		"chargeClone": func(r *realm, call goja.FunctionCall) goja.Value {
			r.chargeCall("structuredClone", cost.Nanos(call.Argument(0).ToFloat())*cost.ClonedValue)
			return goja.Undefined()
		},
	})
}

// charge is for work that is not counted in rounds.
func (r *realm) charge(work cost.Nanos) { r.chargeRounds(float64(work/cost.Call), cost.Call) }

// chargeRounds adds up the work of a job. It moves the clock by whole milliseconds only, so that ordinary code takes no time.
func (r *realm) chargeRounds(count float64, each cost.Nanos) {
	c := &r.clock
	if job := r.loop.Current(); job != c.job {
		c.job, c.owed, c.rounds = job, 0, 0
	}
	if c.rounds < cost.ColdRounds && c.rounds+count >= cost.ColdRounds {
		r.loop.Block(build.HeavyLoop, cost.WarmUp)
	}
	c.rounds += count
	if c.owed += cost.Nanos(count) * each; c.owed >= cost.Millisecond {
		ms := math.Floor(c.owed.Ms())
		c.owed -= cost.Nanos(ms) * cost.Millisecond
		r.loop.Block(build.HeavyLoop, cost.Computing(ms))
	}
}

// longestCallMs, a year, keeps the clock finite after a match that would never end.
const longestCallMs = 365 * 24 * 60 * 60 * 1000

// chargeCall is charge for a built-in. One that takes a millisecond or more shows in the trace as a blocking call.
func (r *realm) chargeCall(name string, work cost.Nanos) {
	if work < cost.Millisecond {
		r.charge(work)
		return
	}
	r.loop.Block(name, cost.Computing(min(math.Round(work.Ms()), longestCallMs)))
}

func (r *realm) spend(call goja.FunctionCall) goja.Value {
	r.charge(cost.Nanos(call.Argument(0).ToFloat()))
	return r.vm.ToValue(0)
}

// meter gives the work of a call of a built-in that has returned.
type meter func(call goja.FunctionCall, result goja.Value) cost.Nanos

// installMeters makes the built-ins whose time grows with their input charge for it.
func (r *realm) installMeters() {
	json, array := r.builtin("JSON"), r.builtin("Array", "prototype")
	r.meter(json, "JSON.", "parse", func(call goja.FunctionCall, _ goja.Value) cost.Nanos {
		return cost.Nanos(stringLength(call.Argument(0))) * cost.JSONCharacter
	})
	r.meter(json, "JSON.", "stringify", func(_ goja.FunctionCall, text goja.Value) cost.Nanos {
		return cost.Nanos(stringLength(text)) * cost.JSONCharacter
	})
	r.meter(array, "", "indexOf", func(call goja.FunctionCall, index goja.Value) cost.Nanos {
		if index.ToFloat() >= 0 {
			return cost.Nanos(index.ToFloat()) * cost.SearchedElement
		}
		return cost.Nanos(arrayLength(call.This)) * cost.SearchedElement
	})
	r.meter(array, "", "includes", func(call goja.FunctionCall, found goja.Value) cost.Nanos {
		searched := arrayLength(call.This)
		if found.ToBoolean() {
			searched /= 2
		}
		return cost.Nanos(searched) * cost.SearchedElement
	})
	r.installMatchMeters()
}

func (r *realm) meter(owner *goja.Object, prefix, name string, workOf meter) {
	original, label := nativeOf(owner.Get(name)), prefix+name
	r.wrap(owner, name, func(_ goja.Value, call goja.FunctionCall) goja.Value {
		result := original(call)
		r.chargeCall(label, workOf(call, result))
		return result
	})
}

// nativeOf gives the Go function behind a built-in, which is much quicker to call.
func nativeOf(builtin goja.Value) func(goja.FunctionCall) goja.Value {
	return builtin.Export().(func(goja.FunctionCall) goja.Value)
}

func stringLength(value goja.Value) int {
	if text, ok := value.(goja.String); ok {
		return text.Length()
	}
	return 0
}

// arrayLength gives 0 for anything but a true array, so that it runs no getter or trap.
func arrayLength(value goja.Value) float64 {
	if array, ok := value.(*goja.Object); ok && array.ExportType() == gojaArrayType {
		return array.Get("length").ToFloat()
	}
	return 0
}

var gojaArrayType = reflect.TypeFor[[]any]()
