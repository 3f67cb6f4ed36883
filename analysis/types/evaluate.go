package types

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/runswhen/runswhen/internal/catalog"
)

//go:embed language.d.ts
var languageText string

// language declares the little of JavaScript's own types that carries a type argument from one value to the next.
var language = sync.OnceValue(func() *Module { return NewModule("language.d.ts", languageText) })

func isLanguageName(name string) bool { return language().top.read().declared[name] != nil }

const (
	arrayName   = "Array"
	promiseName = "Promise"
	stringName  = "String"
)

// context says what the names in an expression mean.
type context struct {
	scope      *scope
	outer      *context
	parameters []typeParameter
	arguments  []*Type
	this       *Type
}

// with binds type parameters. One that is given no argument takes what absent gives.
func (c *context) with(parameters []typeParameter, arguments []*Type, absent func(typeParameter) *expression) *context {
	if len(parameters) == 0 {
		return c
	}
	inner := &context{scope: c.scope, outer: c, parameters: parameters, arguments: slices.Clip(arguments), this: c.this}
	for _, parameter := range parameters[min(len(arguments), len(parameters)):] {
		inner.arguments = append(inner.arguments, inner.typeOf(absent(parameter)))
	}
	return inner
}

func byDefault(parameter typeParameter) *expression    { return parameter.fallback }
func byConstraint(parameter typeParameter) *expression { return parameter.constraint }

func (c *context) argument(name string) (argument *Type, found bool) {
	for ; c != nil; c = c.outer {
		for i, parameter := range c.parameters {
			if parameter.name == name {
				return c.arguments[i], true
			}
		}
	}
	return nil, false
}

func (c *context) typeOf(written *expression) *Type {
	if written == nil {
		return nil
	}
	return later(func(q *question) *Type { return q.evaluate(written, c) })
}

func (c *context) typesOf(written []*expression) []*Type {
	types := make([]*Type, len(written))
	for i, part := range written {
		types[i] = c.typeOf(part)
	}
	return types
}

func (q *question) evaluate(written *expression, c *context) *Type {
	switch written.form {
	case referenceForm:
		return q.reference(written, c)
	case typeofForm:
		return q.valueAt(written, c)
	case literalForm:
		return &Type{kind: literal, name: written.text}
	case scalarForm:
		return scalarType
	case nullishForm:
		return nullishType
	case voidForm:
		return voidType
	case neverForm:
		return neverType
	case thisForm:
		return c.this
	case unionForm:
		return q.unite(c.typesOf(written.parts))
	case intersectionForm:
		return &Type{kind: intersection, parts: c.typesOf(written.parts)}
	case arrayForm:
		return q.global(arrayName, c.typesOf(written.parts))
	case tupleForm:
		return withRow(catalog.Lookup(catalog.ArrayInstance), &Type{kind: object, shape: &shape{body: written.body, context: c}})
	case keysForm:
		return &Type{kind: keys, parts: c.typesOf(written.parts)}
	case indexedForm:
		return q.indexed(c.typeOf(written.parts[0]), c.typeOf(written.parts[1]))
	case objectForm:
		return &Type{kind: object, shape: &shape{body: written.body, context: c}}
	case functionForm:
		return &Type{kind: function, shape: &shape{overloads: []*signature{written.signature}, context: c}}
	case constructorForm:
		return &Type{kind: constructor, shape: &shape{overloads: []*signature{written.signature}, context: c}}
	default: // what `infer R` matches is not worked out
		inferred := make([]typeParameter, len(written.path))
		for i, name := range written.path {
			inferred[i].name = name
		}
		return c.with(inferred, nil, byDefault).typeOf(written.parts[0])
	}
}

func (q *question) indexed(owner, index *Type) *Type {
	return q.each(index, func(key *Type) *Type {
		name := key.name
		if key.kind == scalar {
			name = indexKey
		} else if key.kind != literal {
			return nil
		}
		member, _ := q.member(owner, name, owner)
		return member
	})
}

func (q *question) reference(written *expression, c *context) *Type {
	arguments := c.typesOf(written.parts)
	from, to := c.scope, link{written.text, written.path}
	if to.specifier == "" && len(to.path) > 0 {
		name, wanted := to.path[0], asNamespace
		if len(to.path) == 1 {
			wanted = asType
		}
		if argument, found := c.argument(name); found && wanted == asType {
			return argument
		}
		switch bound := q.bindingOf(from, name, wanted); {
		case bound.link != nil:
			from, to = bound.scope, bound.link.extended(to.path[1:])
		case wanted == asType && bound.exists():
			return q.instantiate(bound.symbol, arguments)
		case wanted == asType:
			return q.global(name, arguments)
		}
	}
	// A type that the catalog lists is known without reading its package, which need not be installed.
	return withRow(catalog.TypeNamed(to.specifier, to.path), later(func(q *question) *Type {
		return q.instantiate(q.follow(from, to, asType), arguments)
	}))
}

func withRow(row *catalog.API, t *Type) *Type {
	if row == nil {
		return t
	}
	return &Type{kind: listed, row: row, parts: []*Type{t}}
}

// global gives a type of the language or the host.
func (q *question) global(name string, arguments []*Type) *Type {
	if len(arguments) > 0 {
		switch first := arguments[0]; name {
		case "Awaited":
			return q.awaited(first)
		case "ReturnType":
			return q.call(first, callKey, anyArguments)
		case "InstanceType":
			return q.call(first, constructKey, anyArguments)
		case "NonNullable":
			return q.each(first, func(option *Type) *Type { return option })
		case "Omit":
			return &Type{kind: without, parts: []*Type{first, arguments[len(arguments)-1]}}
		}
	}
	found := q.instantiate(symbol{declarations: language().top.read().declared[name]}, arguments)
	if found != nil && found.kind == instance {
		found.name = name
	}
	return withRow(catalog.TypeNamed("", []string{name}), found)
}

func (q *question) instantiate(named symbol, arguments []*Type) *Type {
	declarations := matching(named.declarations, asType)
	if len(declarations) == 0 {
		return nil
	}
	switch first := declarations[0]; first.kind {
	case aliasKind:
		return first.context(arguments, nil).typeOf(first.read().written)
	case enumKind:
		return scalarType
	default:
		// Of a class and an interface that merge, only one need give the defaults.
		if len(declarations) > 1 && len(arguments) < len(first.read().typeParameters) {
			giver := slices.IndexFunc(declarations, func(d *declaration) bool {
				return slices.ContainsFunc(d.read().typeParameters, func(p typeParameter) bool { return p.fallback != nil })
			})
			arguments = declarations[max(giver, 0)].context(arguments, nil).arguments
		}
		// A type of the language is given its name afterwards, so it is not shared.
		if len(arguments) == 0 && first.scope.module != language() {
			return q.named(instance, symbol{declarations: declarations})
		}
		return &Type{kind: instance, parts: arguments, shape: &shape{symbol: symbol{declarations: declarations}}}
	}
}

func (d *declaration) context(arguments []*Type, this *Type) *context {
	return (&context{scope: d.scope, this: this}).with(d.read().typeParameters, arguments, byDefault)
}

// valueAt gives the type of `typeof a.b`, and of a class that another extends.
func (q *question) valueAt(written *expression, c *context) *Type {
	to, rest := link{specifier: written.text}, written.path
	if to.specifier == "" && len(rest) > 0 {
		to.path, rest = rest[:1], rest[1:]
	}
	value := q.valueOf(q.follow(c.scope, to, asValue))
	for _, name := range rest {
		value, _ = q.member(value, name, value)
	}
	return value
}

func (q *question) valueOf(named symbol) *Type {
	for _, declaration := range named.declarations {
		if declaration.kind == variableKind {
			return declaration.context(nil, nil).typeOf(declaration.read().written)
		}
	}
	if !named.exists() {
		return nil
	}
	return q.named(declared, named)
}

// Global is the type of a global of the language, such as Map. It is nil for most.
func Global(name string) *Type {
	declarations := matching(language().top.read().declared[name], asValue)
	if len(declarations) == 0 {
		return nil
	}
	return later(func(q *question) *Type { return q.valueOf(symbol{declarations: declarations}) })
}

// Import is the type of a whole module that a file imports.
func (r *Reader) Import(file *Module, specifier string) *Type {
	if r.declarations == nil {
		return nil
	}
	return later(func(q *question) *Type { return q.valueOf(q.whole(q.moduleNamed(file, specifier))) })
}
