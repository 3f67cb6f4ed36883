package interp

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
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
func (m *Machine) Evaluate(script Script) Value { return m.start(script.frame) }

// Publish makes the top-level variables of a page's classic script visible to the other scripts.
func (m *Machine) Publish(script Script) {
	code := script.frame.code
	for node := range code.All() {
		variable := node.Var()
		if node.Op() == ir.Init && variable.TopLevel && m.lexicals[variable.Name] != nil && !isProperty(variable) {
			m.ThrowError("SyntaxError", "Identifier '"+variable.Name+"' has already been declared")
		}
	}
	for slot, variable := range code.Slots[:code.Own] {
		name := variable.Name
		if !variable.TopLevel {
			continue
		}
		if earlier := m.lexicals[name]; earlier != nil {
			script.Link(variable, earlier)
			continue
		}
		cell := script.frame.cells[slot]
		m.lexicals[name] = cell
		if isProperty(variable) {
			if at := m.Global.find(name); at >= 0 && m.Global.properties[at].flags&accessor == 0 {
				cell.value = m.Global.properties[at].value
			}
			if variable.Kind == ir.Hoisted {
				m.keepWindowProperty(name, cell)
			}
			m.DefineAlias(m.Global, name, cell)
		}
		if m.reachedGlobals[name] {
			m.escapeCell(cell, m.volatileGlobals[name])
		}
	}
}

// keepWindowProperty handles a `var` that makes nothing new, since the window has that property already.
func (m *Machine) keepWindowProperty(name string, cell *Cell) {
	at := m.Global.find(name)
	isHandler := at >= 0 && m.Global.properties[at].flags&accessor != 0 && strings.HasPrefix(name, "on")
	switch {
	case catalog.WindowTexts[name]:
		cell.value, cell.textOnly = "", true
		if at >= 0 {
			cell.value = m.Get(m.Global, name)
		}
	case catalog.WindowFixtures[name], isHandler:
		m.outOfModel()
	}
}

// isProperty reports whether a classic script's declaration makes a property of the global object.
func isProperty(variable *ir.Var) bool {
	return variable.Kind == ir.Hoisted || variable.Kind == ir.Function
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
