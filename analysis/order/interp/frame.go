package interp

import (
	"cmp"

	"github.com/runswhen/runswhen/analysis/ir"
)

// frame is one call of a function that is written in JavaScript.
type frame struct {
	code    *ir.Func
	callee  *Object
	caller  *frame
	context *context
	call    Call
	library bool

	// registers has one entry for each instruction, and then one for each variable without a cell.
	registers []Value
	cells     []*Cell
	block     ir.BlockID
	at        ir.Value

	suspendedAt ir.Value // 0 until it has been resumed
	exception   Value
	returning   bool // the last yield was resumed by return()
	laps        []laps
	region      *region
}

// context is what an arrow function takes from the function around it.
type context struct {
	this      Cell
	newTarget Value
	callee    *Object
}

// Cell holds a variable that outlives a frame, or that several functions share.
type Cell struct {
	// textOnly says that whatever is stored in it is turned into a string.
	textOnly bool
	value    Value
	// supply gives the value on first use.
	supply      func() Value
	born, saved int
	shared      bool
	reached     bool // unknown code can read it
	volatile    bool // unknown code can write it
}

// NewCell makes a variable whose value is computed on first use.
func (m *Machine) NewCell(supply func() Value) *Cell { return &Cell{supply: supply} }

func (m *Machine) newCell(value Value) *Cell {
	return &Cell{value: value, born: m.level(), shared: m.sharing}
}

// Read gives the value of an exported variable. Modules in a cycle can see one before it is set.
func (m *Machine) Read(cell *Cell, name string) Value {
	if value := m.read(cell, name); value != absent {
		return value
	}
	return NewForeign(name)
}

func (m *Machine) read(cell *Cell, name string) Value {
	if supply := cell.supply; supply != nil {
		cell.supply, cell.value = nil, NewForeign(name)
		m.permanently(func() { cell.value = supply() })
		if cell.reached {
			m.Escape(cell.value)
		}
	}
	if cell.volatile {
		return NewForeign(name)
	}
	return cell.value
}

func (m *Machine) write(cell *Cell, value Value) {
	if cell.textOnly {
		value = m.toText(value)
	}
	m.touchCell(cell)
	cell.value, cell.supply = value, nil
	if cell.reached {
		m.Escape(value)
	}
}

func needsCell(variable *ir.Var) bool { return variable.Captured || variable.TopLevel }

func (m *Machine) newFrame(code *ir.Func, captured []*Cell) *frame {
	m.Spend(4 + len(code.Code)/8)
	f := &frame{code: code, registers: m.analyses.takeRegisters(len(code.Code) + code.Own)}
	if len(code.Slots) > 0 {
		f.cells = make([]*Cell, len(code.Slots))
		copy(f.cells[code.Own:], captured)
	}
	for slot, variable := range code.Slots[:code.Own] {
		initial := absent
		if variable.Kind == ir.Hoisted {
			initial = nil
		}
		if needsCell(variable) {
			f.cells[slot] = m.newCell(initial)
		} else {
			f.registers[len(code.Code)+slot] = initial
		}
	}
	return f
}

func (f *frame) node() ir.Node { return ir.Node{Fn: f.code, V: f.at} }

func (f *frame) local(slot int32) *Value { return &f.registers[len(f.code.Code)+int(slot)] }

func (f *frame) operand(v ir.Value) Value {
	if v == ir.None {
		return nil
	}
	return f.registers[v]
}

func (f *frame) enter(block ir.BlockID) { f.block, f.at = block, f.code.Blocks[block].Start }

func (m *Machine) peek(f *frame, slot int32) Value {
	if cell := f.cells[slot]; cell != nil {
		return m.read(cell, f.code.Slots[slot].Name)
	}
	return *f.local(slot)
}

func (m *Machine) load(f *frame, node ir.Node) Value {
	slot := node.Slot()
	if slot < 0 {
		return m.loadGlobal(node.Var(), node.Has(ir.Quiet))
	}
	value := m.peek(f, slot)
	if value == absent {
		return m.uninitialised(node.Var())
	}
	return settled(value)
}

func (m *Machine) uninitialised(variable *ir.Var) Value {
	if variable.Kind == ir.ImportVar {
		return NewForeign(variable.Name)
	}
	m.ThrowError("ReferenceError", "Cannot access '"+variable.Name+"' before initialization")
	return nil
}

// globalCell gives the cell of a global that is not a property of the global object, or nil.
func (m *Machine) globalCell(variable *ir.Var) *Cell {
	return cmp.Or(m.provided[variable], m.lexicals[variable.Name])
}

// isUndeclared reports whether the user's code asks the global object for a name that nothing here defines.
func (m *Machine) isUndeclared(o *Object, key string) bool {
	return o == m.Global && !m.top.library && m.Has(o, key) == false
}

func (m *Machine) loadGlobal(variable *ir.Var, quiet bool) Value {
	name := variable.Name
	if cell := m.globalCell(variable); cell != nil {
		value := m.read(cell, name)
		if value == absent {
			return m.uninitialised(variable)
		}
		return value
	}
	if value := m.Get(m.Global, name); value != nil || m.Has(m.Global, name) == true {
		return value
	}
	if quiet {
		value, _ := m.host.Undeclared(name)
		return value
	}
	m.trustLibrary()
	return m.host.ReadUndeclared(name)
}

func (m *Machine) store(f *frame, node ir.Node, value Value) {
	slot, variable := node.Slot(), node.Var()
	if slot < 0 {
		m.storeGlobal(node, value)
		return
	}
	if node.Op() == ir.Store {
		if variable.Kind == ir.Const && !f.code.Strict && variable.Stores[0].A().Op() == ir.Callee {
			return // sloppy code ignores `(function once() { once = null; })`
		}
		m.checkAssignment(variable, m.peek(f, slot))
	}
	if cell := f.cells[slot]; cell != nil {
		m.write(cell, value)
	} else {
		*f.local(slot) = value
	}
}

func (m *Machine) checkAssignment(variable *ir.Var, current Value) {
	if current == absent && (variable.Kind == ir.Let || variable.Kind == ir.Const) {
		m.uninitialised(variable)
	}
	if variable.Kind == ir.Const || variable.Kind == ir.ImportVar {
		m.typeError("Assignment to constant variable.")
	}
}

func (m *Machine) storeGlobal(node ir.Node, value Value) {
	variable := node.Var()
	if cell := m.globalCell(variable); cell != nil {
		if node.Op() == ir.Store {
			m.checkAssignment(variable, cell.value)
		}
		m.write(cell, value)
		return
	}
	if node.Fn.Strict && variable.Kind == ir.Global && m.Has(m.Global, variable.Name) == false && m.InTry() {
		if _, exists := m.host.Undeclared(variable.Name); !exists {
			m.ThrowError("ReferenceError", variable.Name+" is not defined")
		}
		m.host.MayFail(variable.Name)
	}
	m.assign(m.Global, variable.Name, value, node.Fn.Strict)
}

// declare gives a variable a new cell, for one lap of a loop.
func (m *Machine) declare(f *frame, slot int32, keepValue bool) {
	if slot < 0 {
		return
	}
	value := absent
	if keepValue {
		value = m.peek(f, slot)
	}
	if f.cells[slot] != nil {
		f.cells[slot] = m.newCell(value)
	} else {
		*f.local(slot) = value
	}
}

func (m *Machine) thisOf(f *frame) Value {
	this := m.read(&f.context.this, "this")
	if this == absent {
		m.ThrowError("ReferenceError",
			"Must call super constructor in derived class before accessing 'this' or returning from derived constructor")
	}
	return this
}
