package types

import (
	"slices"
	"strconv"
)

// Arguments is what is known of a call's arguments, for choosing among overloads.
type Arguments struct {
	Kinds []ArgumentKind
	// Spread is set where more may follow Kinds.
	Spread bool
	// Types are the type arguments, as in `get<User>(id)`.
	Types []*Type
}

// ArgumentKind tells a callback from data, which is what most overloads that differ in their result go by.
type ArgumentKind uint8

// The kinds of argument.
const (
	Anything ArgumentKind = iota
	Callback
	Data
)

var anyArguments = Arguments{Spread: true}

// Call is the type of what calling t gives.
func (t *Type) Call(arguments Arguments) *Type {
	return t.derive(func(q *question) *Type { return q.call(t, callKey, arguments) })
}

// New is the type of what `new` gives for t.
func (t *Type) New(arguments Arguments) *Type {
	return t.derive(func(q *question) *Type { return q.call(t, constructKey, arguments) })
}

// CallbackParameter is the type of a parameter of the function that a call of t is given at an index.
func (t *Type) CallbackParameter(arguments Arguments, index, parameter int) *Type {
	return t.derive(func(q *question) *Type { return q.callbackParameter(t, arguments, index, parameter) })
}

// overload is a signature with the meaning of its names.
type overload struct {
	*signature
	context *context
}

func (q *question) call(t *Type, key string, arguments Arguments) *Type {
	return q.each(q.open(t), func(option *Type) *Type {
		if key == constructKey && option.kind == declared {
			return q.instantiate(option.symbol, arguments.Types)
		}
		return q.keptByOverload(option, key, key, arguments, func(chosen overload) *Type { return chosen.context.typeOf(chosen.result) })
	})
}

// keptByOverload is byOverload for a question whose answer is remembered on t, under a name.
func (q *question) keptByOverload(t *Type, key, name string, arguments Arguments, answer func(overload) *Type) *Type {
	if len(arguments.Types) > 0 {
		return q.byOverload(t, key, arguments, answer)
	}
	result, _ := q.remember(t, derivedKey{name: name, arguments: arguments.key()}, func(string) (*Type, bool) {
		return q.byOverload(t, key, arguments, answer), true
	})
	return result
}

// byOverload gives the union of an answer over each overload that the arguments may choose.
func (q *question) byOverload(t *Type, key string, arguments Arguments, answer func(overload) *Type) *Type {
	var answers []*Type
	for _, candidate := range q.overloads(t, key) {
		// A type parameter is not inferred from the arguments, so all that is known of it is its constraint.
		absent := byConstraint
		if len(arguments.Types) > 0 || len(arguments.Kinds) == 0 && !arguments.Spread {
			absent = byDefault
		}
		if len(arguments.Types) > len(candidate.typeParameters) {
			continue
		}
		candidate.context = candidate.context.with(candidate.typeParameters, arguments.Types, absent)
		if q.accepts(candidate, arguments) {
			answers = append(answers, answer(candidate))
		}
	}
	if len(answers) == 0 {
		return nil
	}
	return q.unite(answers)
}

func (q *question) overloads(t *Type, key string) (overloads []overload) {
	defer q.leave()
	if t = q.open(t); !q.enter() || t == nil {
		return nil
	}
	switch {
	case t.kind == function && key == callKey, t.kind == constructor && key == constructKey:
		for _, signature := range t.overloads {
			overloads = append(overloads, overload{signature, t.context})
		}
	case t.kind == intersection:
		for _, part := range t.parts {
			overloads = append(overloads, q.overloads(part, key)...)
		}
	case t.kind != function && t.kind != constructor:
		if signatures, found := q.declaredMember(t, key, t); found {
			return q.overloads(signatures, callKey) // a member `new()` is read as a method is
		}
	}
	return overloads
}

// parameterAt gives the type of the parameter that takes the argument at index.
func (o overload) parameterAt(index int) *Type {
	parameters := o.parameters()
	if last := len(parameters) - 1; last >= 0 && index >= last && parameters[last].rest {
		return o.context.typeOf(parameters[last].written).Element()
	} else if index > last {
		return nil
	}
	return o.context.typeOf(parameters[index].written)
}

// accepts is false only where the arguments cannot be meant for the overload.
func (q *question) accepts(candidate overload, arguments Arguments) bool {
	parameters, count := candidate.parameters(), len(arguments.Kinds)
	if count > len(parameters) && !slices.ContainsFunc(parameters, func(p parameter) bool { return p.rest }) {
		return false
	}
	if count < len(parameters) && !arguments.Spread && !parameters[count].optional && !parameters[count].rest {
		return false
	}
	for index, given := range arguments.Kinds {
		if given == Anything {
			continue
		}
		options, _ := q.options(candidate.parameterAt(index))
		if len(options) > 0 && !slices.ContainsFunc(options, func(option *Type) bool { return q.mayBe(option, given) }) {
			return false
		}
	}
	return true
}

func (q *question) mayBe(t *Type, given ArgumentKind) bool {
	if t = q.open(t); t == nil {
		return true
	}
	if given == Data {
		return t.kind != function
	}
	// A function is no list of values, and no bag of options: `query(text, values?: unknown[])`.
	return t.kind == intersection || t.kind == constructor || q.has(t, callKey) || q.has(t, constructKey)
}

func (q *question) callbackParameter(t *Type, arguments Arguments, index, parameter int) *Type {
	// Each of an application's routes asks the same of `app.get`.
	key := callKey + strconv.Itoa(index) + "," + strconv.Itoa(parameter)
	return q.each(q.open(t), func(option *Type) *Type {
		return q.keptByOverload(option, callKey, key, arguments, func(chosen overload) *Type {
			var given []*Type
			callbacks, _ := q.options(chosen.parameterAt(index))
			for _, callback := range callbacks {
				for _, signature := range q.overloads(callback, callKey) {
					signature.context = signature.context.with(signature.typeParameters, nil, byConstraint)
					given = append(given, signature.parameterAt(parameter))
				}
			}
			if len(given) == 0 {
				return nil
			}
			return q.unite(given)
		})
	})
}
