package runtime

import (
	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/runtime/arithmetic"
)

// hotIterations of a loop run in goja, with their steps, before package arithmetic is offered the rest.
const hotIterations = 2000

// isHot counts an iteration, and reports whether the loop should be handed over.
func (r *realm) isHot(site int32) bool {
	if r.program.Site(site).Arithmetic == nil {
		return false
	}
	r.clock.heat[site]++
	return r.clock.heat[site] > hotIterations
}

// compute runs a loop to its end, and gives its variables. It gives undefined unless all of them are numbers.
func (r *realm) compute(call goja.FunctionCall) goja.Value {
	site, variables := integer(call, 0), call.Arguments[1:]
	loop := r.program.Site(site).Arithmetic
	machine := loop.Start(r.random)
	for i, variable := range variables {
		if member := loop.Inputs[i].Member; member != "" {
			variable = r.plainMember(variable, member)
		}
		if variable == nil || !goja.IsNumber(variable) {
			r.clock.heat[site] = 0
			return goja.Undefined()
		}
		machine.Registers[loop.Inputs[i].Register] = variable.ToFloat()
	}
	for ended := false; !ended; {
		var iterations int
		iterations, ended = machine.Run(int(cost.Millisecond / cost.Iteration))
		r.chargeRounds(float64(iterations), cost.Iteration)
	}
	results := make([]any, len(variables))
	for i, input := range loop.Inputs {
		results[i] = machine.Registers[input.Register]
	}
	return r.vm.NewArray(results...)
}

// plainMember gives an own data property, which reading cannot change, or nil.
func (r *realm) plainMember(owner goja.Value, name string) goja.Value {
	if object, ok := owner.(*goja.Object); ok && r.kindOf(object) != "Proxy" {
		return r.ownValue(object, r.vm.ToValue(name))
	}
	return nil
}

var gojaPower = goja.MustCompile(libraryCode, "(base, exponent) => base ** exponent", false)

// power is `**`, whose last digits goja gets wrong.
func (r *realm) power(call goja.FunctionCall) goja.Value {
	if goja.IsNumber(call.Argument(0)) && goja.IsNumber(call.Argument(1)) {
		return r.mathPow(nil, call)
	}
	return r.must(r.Call(r.must(r.runProgram(gojaPower)), nil, call.Argument(0), call.Argument(1)))
}

func (r *realm) mathPow(_ goja.Value, call goja.FunctionCall) goja.Value {
	return r.vm.ToValue(arithmetic.Power(call.Argument(0).ToFloat(), call.Argument(1).ToFloat()))
}
