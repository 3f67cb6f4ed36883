package interp

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Script is a script or a module that is ready to be linked and run.
type Script struct {
	frame *frame
}

// Load prepares the body of a script. Library says that it is the host's code, not the user's.
func (m *Machine) Load(body *ir.Func, this Value, library bool) Script {
	f := m.newFrame(body, nil)
	f.library, f.context = library, &context{this: Cell{value: this}}
	return Script{f}
}

// Cell gives the cell of a variable at the script's top level.
func (s Script) Cell(variable *ir.Var) *Cell { return s.frame.cells[variable.Slot] }

// Link makes an imported variable stand for a cell of another module.
func (s Script) Link(variable *ir.Var, cell *Cell) { s.frame.cells[variable.Slot] = cell }

// Provide gives a value to a name that a file uses but does not declare, for that file alone.
func (m *Machine) Provide(file *ir.File, name string, value Value) {
	if variable := file.Globals[name]; variable != nil {
		m.provided[variable] = m.newCell(value)
	}
}

// Evaluate runs a script. If it has a top-level await, the result is its promise.
func (m *Machine) Evaluate(script Script) Value {
	m.hoistGlobals(script.frame.code)
	return m.start(script.frame)
}

// hoistGlobals declares what a page's classic script shares with the others.
func (m *Machine) hoistGlobals(body *ir.Func) {
	if body.File.Kind != syntax.Page {
		return
	}
	for _, variable := range body.File.Vars {
		if variable.Kind == ir.Global || body.File.Globals[variable.Name] != variable || !body.Span.Covers(variable.Span) {
			continue
		}
		if variable.Kind == ir.Let || variable.Kind == ir.Const {
			m.lexicals[variable.Name] = m.newCell(absent)
		} else if m.Has(m.Global, variable.Name) == false {
			m.Define(m.Global, variable.Name, nil)
		}
	}
}

// Publish makes the top-level variables of a classic script in its own file visible to other scripts.
func (m *Machine) Publish(script Script) {
	code := script.frame.code
	for slot, variable := range code.Slots[:code.Own] {
		if !variable.TopLevel {
			continue
		}
		cell := script.frame.cells[slot]
		m.lexicals[variable.Name] = cell
		if variable.Kind == ir.Hoisted || variable.Kind == ir.Function {
			m.DefineAlias(m.Global, variable.Name, cell)
		}
	}
}

// DefineAlias makes a property that stands for a variable.
func (m *Machine) DefineAlias(o *Object, key string, cell *Cell) {
	getter := m.NewFunction(key, func(m *Machine, _ Call) Value { return m.Read(cell, key) })
	getter.function.captured = []*Cell{cell}
	setter := m.NewFunction(key, func(m *Machine, c Call) Value {
		m.write(cell, c.Arg(0))
		return nil
	})
	m.put(o, property{key: key, value: getter, setter: setter, flags: accessor | enumerable})
}
