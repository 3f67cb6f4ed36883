package interp

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Escape notes that code which is not visible can reach a value. From then on that code may change
// whatever the value leads to, and call any function among it, at any time. So the contents of such
// objects are Unknown, as are the variables that such functions write.
func (m *Machine) Escape(value Value) {
	if object, ok := value.(*Object); ok && object != nil {
		m.reach(object, true)
	}
}

// handOver is Escape for a value that the program itself gives to something unknown.
func (m *Machine) handOver(name string, value Value) {
	if object, ok := value.(*Object); ok && !object.shared {
		m.GiveUpAttempt()
		m.host.HandedOver(name, object)
	}
}

// ReportReached tells the host of what has escaped, unless a speculation is under way.
func (m *Machine) ReportReached() {
	for m.journal == nil && len(m.unreported) > 0 {
		object := m.unreported[0]
		m.unreported = m.unreported[1:]
		m.host.Reached(object)
	}
}

// SetShared says whether an object is part of the host, which unknown code is taken to leave alone.
func (m *Machine) SetShared(o *Object, shared bool) { o.shared = shared }

// reach marks an object. Prototypes are not changeable: methods are taken to stay.
func (m *Machine) reach(o *Object, changeable bool) {
	if o.shared {
		return
	}
	o.escaped = o.escaped || changeable && o.class != ClassPromise
	if o.reached {
		return
	}
	o.reached = true
	m.Steps += 2
	m.escapeContents(o)
	if o.function != nil {
		m.escapeFunction(o.function)
	}
	switch state := o.Internal.(type) {
	case nil, listIteration:
	case *generator:
		m.escapeFrame(state.frame)
		if state.delegate != nil {
			m.Escape(state.delegate)
		}
	default:
		m.unreported = append(m.unreported, o)
	}
	if o.Code() != nil {
		m.unreported = append(m.unreported, o)
	}
}

func (m *Machine) escapeContents(o *Object) {
	m.Steps += (len(o.properties) + len(o.slots)) / 4
	if o.proto != nil {
		m.reach(o.proto, false)
	}
	for _, each := range o.properties {
		if object, ok := each.value.(*Object); ok {
			m.reach(object, each.key != "prototype")
		}
		m.Escape(each.setter)
	}
	for _, value := range o.slots {
		m.Escape(value)
	}
}

func (m *Machine) escapeFunction(target *function) {
	if target.bound != nil {
		m.Escape(target.bound.target)
		m.Escape(target.bound.this)
		m.escapeContents(&Object{contents: contents{slots: target.bound.args}})
	}
	if target.fields != nil {
		m.Escape(target.fields)
	}
	if target.code != nil {
		m.escapeCode(target.code, target.code.Own, target.captured, target.context, target.library)
		return
	}
	for _, cell := range target.captured {
		m.escapeCell(cell, false)
	}
}

func (m *Machine) escapeFrame(f *frame) {
	m.escapeContents(&Object{contents: contents{slots: f.registers}})
	m.escapeContents(&Object{contents: contents{slots: f.call.Args}})
	m.escapeCode(f.code, 0, f.cells, f.context, f.library)
	m.unreported = append(m.unreported, f.callee)
}

// escapeCode marks what a function can touch. The cells are those of its slots from first on.
func (m *Machine) escapeCode(code *ir.Func, first int, cells []*Cell, around *context, library bool) {
	touched := m.analyses.footprintOf(code)
	for i, cell := range cells {
		if cell != nil {
			m.escapeCell(cell, touched.writes[code.Slots[first+i]])
		}
	}
	if around != nil && touched.usesThis {
		m.escapeCell(&around.this, false)
	}
	if library {
		return
	}
	for _, use := range touched.globals {
		m.escapeGlobal(use)
	}
	for _, member := range touched.members {
		m.host.Mentioned(member)
	}
}

func (m *Machine) escapeCell(cell *Cell, written bool) {
	if cell.shared {
		return
	}
	cell.volatile = cell.volatile || written
	if !cell.reached {
		cell.reached = true
		m.Escape(cell.value)
	}
}

func (m *Machine) escapeGlobal(use globalUse) {
	if cell := cmp.Or(m.provided[use.variable], m.lexicals[use.name]); cell != nil {
		m.escapeCell(cell, use.writes)
		return
	}
	m.reachedGlobals[use.name] = true
	if use.writes {
		m.volatileGlobals[use.name] = true
	}
	if i := m.Global.find(use.name); i >= 0 {
		m.Escape(m.Global.properties[i].value)
	}
	m.host.Mentioned(use.name)
}

// footprint is what a function, and those inside it, can touch outside themselves.
type footprint struct {
	writes   map[*ir.Var]bool
	usesThis bool
	throws   bool
	globals  []globalUse
	members  []string // the names of the methods that it calls
}

type globalUse struct {
	variable *ir.Var // nil for a property of the global object
	name     string
	writes   bool
}

func (a *Analyses) footprintOf(code *ir.Func) *footprint {
	return cached(&a.footprints, code, func(code *ir.Func) *footprint {
		touched := &footprint{writes: map[*ir.Var]bool{}}
		touched.scan(code, true, map[any]bool{})
		return touched
	})
}

func (p *footprint) scan(code *ir.Func, sharesThis bool, seen map[any]bool) {
	addGlobal := func(use globalUse) {
		if !seen[use] {
			seen[use] = true
			p.globals = append(p.globals, use)
		}
	}
	for node := range code.All() {
		switch op := node.Op(); op {
		case ir.Closure:
			p.scan(node.Func(), sharesThis && node.Func().Kind == ir.Arrow, seen)
		case ir.Throw:
			p.throws = p.throws || !node.Has(ir.Implicit)
		case ir.This, ir.Super, ir.SuperCall:
			p.usesThis = p.usesThis || sharesThis
		case ir.Load, ir.Init, ir.Store:
			if node.Slot() < 0 {
				addGlobal(globalUse{node.Var(), node.Var().Name, op != ir.Load})
			} else if op != ir.Load {
				p.writes[node.Var()] = true
			}
		case ir.Get, ir.Set:
			owner := node.A().Var()
			if owner != nil && owner.Kind == ir.Global && catalog.Global(owner.Name) == catalog.GlobalObject() {
				addGlobal(globalUse{nil, node.Name(), op == ir.Set})
			}
		case ir.Call:
			if name := node.A().Name(); node.A().Op() == ir.Get && !seen[name] {
				seen[name] = true
				p.members = append(p.members, name)
			}
		}
	}
}

// EscapeHostState lets an object of the host escape, with the other objects of the host that it holds.
func (m *Machine) EscapeHostState(o *Object) {
	if !o.shared || o.function != nil || o.members != nil {
		m.Escape(o)
		return
	}
	o.shared = false
	for _, each := range o.properties {
		if held, ok := each.value.(*Object); ok {
			m.EscapeHostState(held)
		}
	}
	m.Escape(o)
}

// FunctionsIn gives the user's function that a value is, or those that are its own properties or elements.
func (m *Machine) FunctionsIn(value Value) []*ir.Func {
	object, ok := value.(*Object)
	if !ok || object.shared {
		return nil
	}
	candidates := []Value{object}
	if object.function == nil && !object.reached {
		candidates = slices.Clone(object.slots)
		for _, each := range object.properties {
			candidates = append(candidates, each.value)
		}
	}
	var functions []*ir.Func
	for _, candidate := range candidates {
		if function, ok := candidate.(*Object); ok && function.Code() != nil && !function.function.isClass {
			functions = append(functions, function.Code())
		}
	}
	return functions
}
