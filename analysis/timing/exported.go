package timing

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
)

// Defers reports whether a function leaves anything for later, so that a call of it has an order to show.
func Defers(program *flow.Program, fn *ir.Func) bool {
	return fn.Async || program.Effects(fn).Has(flow.Schedules)
}

// Exported is a function that a trace can call.
type Exported struct {
	Func *ir.Func
	Name string
	// Parameters stand in for its arguments: "id, {}".
	Parameters string
}

// ExportedFunctions lists those of a file that defer something. A generator would do nothing when called.
func ExportedFunctions(program *flow.Program, file *ir.File) (found []Exported) {
	if !program.HasExports(file) {
		return nil
	}
	for _, fn := range file.Funcs {
		name := program.ExportedAs(fn)
		if name == "" || fn.Generator || !Defers(program, fn) {
			continue
		}
		parameters := make([]string, len(fn.Params))
		for i, parameter := range fn.Params {
			if parameters[i] = "{}"; parameter.Var != nil {
				parameters[i] = parameter.Var.Name
			}
		}
		found = append(found, Exported{fn, name, strings.Join(parameters, ", ")})
	}
	return found
}
