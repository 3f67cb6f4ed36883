package interp

import "slices"

var errorPrototypes = map[string]intrinsic{
	"Error": errorPrototype, "TypeError": typeErrorPrototype, "RangeError": rangeErrorPrototype,
	"ReferenceError": referenceErrorPrototype, "SyntaxError": syntaxErrorPrototype, "EvalError": evalErrorPrototype,
	"URIError": uriErrorPrototype, "AggregateError": aggregateErrorPrototype,
}

// NewError makes an error of one of the standard classes. Its stack is Unknown.
func (m *Machine) NewError(class string, message Value) *Object {
	return m.newError(nil, errorPrototypes[class], message)
}

func (m *Machine) newError(newTarget Value, proto intrinsic, message Value) *Object {
	made := m.instanceFor(newTarget, ClassError, proto)
	m.DefineHidden(made, "stack", newStack())
	if message != nil {
		m.DefineHidden(made, "message", m.toText(message))
	}
	return made
}

func newStack() *Unknown {
	return &Unknown{facts: facts{KindString, truthy}, Name: "a stack trace", spansLines: true}
}

func (t members) addError(id intrinsic) {
	statics := members{}
	for name, proto := range errorPrototypes {
		if proto == id {
			t.lazy("name", func(*Machine) Value { return name })
			t.constructor(name, id, errorConstructor(id), statics)
		}
	}
	t.lazy("message", func(*Machine) Value { return "" })
	if id != errorPrototype {
		return
	}
	statics.beyond("prepareStackTrace")
	statics.lazy("stackTraceLimit", func(*Machine) Value { return 10.0 })
	statics.pure("isError", KindBoolean, func(m *Machine, c Call) Value {
		object, ok := m.Known(c.Arg(0)).(*Object)
		return ok && m.known(object).class == ClassError
	})
	statics.method("captureStackTrace", func(m *Machine, c Call) Value {
		if object, ok := c.Arg(0).(*Object); ok {
			m.DefineHidden(object, "stack", newStack())
		}
		return nil
	})
	t.function("toString", builtin{gives: KindString, effect: mayThrow, call: errorToString})
}

func errorConstructor(id intrinsic) Native {
	return func(m *Machine, c Call) Value {
		errors := c.Arg(0)
		if id == aggregateErrorPrototype {
			c.Args = c.from(1)
		}
		made := m.newError(c.NewTarget, id, c.Arg(0))
		if options, ok := m.Known(c.Arg(1)).(*Object); ok && m.Has(options, "cause") != false {
			m.DefineHidden(made, "cause", m.Get(options, "cause"))
		}
		if id == aggregateErrorPrototype {
			m.DefineHidden(made, "errors", m.NewArray(slices.Clone(m.collect(errors))...))
		}
		return made
	}
}

func errorToString(m *Machine, c Call) Value {
	part := func(key, fallback string) Value {
		if value := m.Get(c.This, key); value != nil {
			return m.toText(value)
		}
		return fallback
	}
	switch name, message := part("name", "Error"), part("message", ""); {
	case name == "":
		return message
	case message == "":
		return name
	default:
		return m.concat(name, ": ", message)
	}
}
