package randomjs

import (
	"fmt"
	"strings"
)

// value returns an expression for a plain value, a promise or a thenable.
func (g *generator) value(s scope) string {
	switch g.random.IntN(6) {
	case 0, 1:
		return g.label()
	case 2:
		return fmt.Sprintf("({ then(resolve, reject) %s })", g.settler(s))
	}
	return g.promise(s)
}

// promise returns an expression for a promise.
func (g *generator) promise(s scope) string {
	if len(s.promises) > 0 && g.chance(4) {
		return g.pick(s.promises...)
	}
	if !g.spend(s) {
		return fmt.Sprintf("Promise.%s(%s)", g.pick("resolve", "resolve", "resolve", "reject"), g.label())
	}
	switch g.random.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("Promise.resolve(%s)", g.value(s.nested()))
	case 2:
		return fmt.Sprintf("new Promise((resolve, reject) => %s)", g.settler(s))
	case 3:
		return fmt.Sprintf("Promise.%s(%s)", g.pick("all", "allSettled", "any", "race"), g.array(s))
	case 4:
		return g.then(s.nested())
	}
	return fmt.Sprintf("(async () => %s)()", g.body(s.handler(true)))
}

// then returns a promise with one to three reactions chained to it.
func (g *generator) then(s scope) string {
	chain := g.promise(s)
	for range 1 + g.random.IntN(3) {
		switch g.random.IntN(6) {
		case 0:
			chain += fmt.Sprintf(".catch(%s)", g.reaction(s))
		case 1:
			chain += fmt.Sprintf(".finally(%s)", g.reaction(s))
		case 2:
			chain += fmt.Sprintf(".then(%s, %s)", g.reaction(s), g.reaction(s))
		default:
			chain += fmt.Sprintf(".then(%s)", g.reaction(s))
		}
	}
	return chain
}

func (g *generator) reaction(s scope) string {
	if g.chance(4) {
		return "async (value) => " + g.body(s.handler(true), "value")
	}
	return "(value) => " + g.body(s.handler(false), "value")
}

// settler returns a block that calls resolve or reject, now or later.
func (g *generator) settler(s scope) string {
	return g.block(func() {
		g.print()
		settle := fmt.Sprintf("reject(%s)", g.label())
		if !g.chance(4) {
			settle = fmt.Sprintf("resolve(%s)", g.settlement(s.callback()))
		}
		ways := []string{"(%s)()", "process.nextTick(%s)", "queueMicrotask(%s)"}
		if !s.final {
			ways = append(ways, s.tasks...)
		}
		g.line(g.pick(ways...)+";", "() => "+settle)
	})
}

func (g *generator) settlement(s scope) string {
	if g.spend(s) {
		return g.value(s)
	}
	return g.label()
}

func (g *generator) array(s scope) string {
	elements := make([]string, 1+g.random.IntN(3))
	for i := range elements {
		elements[i] = g.value(s.nested())
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func (g *generator) iterable(s scope) string {
	if g.chance(3) {
		return g.array(s)
	}
	return g.asyncGenerator(s)
}

func (g *generator) asyncGenerator(s scope) string {
	inner := s.handler(true)
	inner.generator = true
	return fmt.Sprintf("(async function* () %s)()", g.block(func() {
		g.statements(inner, 1+g.random.IntN(2))
		g.yield(inner)
		if g.chance(2) {
			g.line("return %s;", g.value(inner))
		}
	}))
}
