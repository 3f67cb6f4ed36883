package randomjs

import (
	"fmt"
	"slices"
)

func (g *generator) statements(s scope, count int) {
	for range count {
		g.statement(&s)
	}
}

// body returns a block that prints, does a few things, and may end by returning or throwing.
func (g *generator) body(s scope, shown ...string) string {
	return g.block(func() {
		g.print(shown...)
		g.statements(s, g.random.IntN(3))
		switch {
		case s.mayThrow && s.function && g.chance(6):
			g.line("throw %s;", g.label())
		case s.mayThrow && s.function && g.chance(2):
			g.line("return %s;", g.value(s))
		}
	})
}

func (g *generator) print(shown ...string) {
	arguments := g.label()
	for _, expression := range shown {
		arguments += ", String(" + expression + ")"
	}
	g.line("console.log(%s);", arguments)
}

func (g *generator) statement(s *scope) {
	if !g.spend(*s) {
		g.print()
		return
	}
	kinds := []func(scope){g.deferred, g.deferred, g.chain, g.chain, g.stepGenerator, g.countedLoop}
	if len(s.tasks) > 0 {
		kinds = append(kinds, g.task, g.task, g.cancelledTask)
	}
	if s.async {
		kinds = append(kinds, g.await, g.await, g.await, g.forAwait, g.tryFinally)
	}
	if s.generator {
		kinds = append(kinds, g.yield, g.yield, g.yield, g.yield, g.delegate)
	}
	if len(g.Conditions) > 0 {
		kinds = append(kinds, g.branch)
	}
	if len(g.Callees) > 0 {
		kinds = append(kinds, g.handOver)
	}
	if g.chance(8) {
		name := g.name("p")
		g.line("const %s = %s;", name, g.promise(*s))
		s.promises = append(slices.Clone(s.promises), name)
		return
	}
	kinds[g.random.IntN(len(kinds))](*s)
}

func (g *generator) deferred(s scope) {
	g.line("%s(() => %s);", g.pick("process.nextTick", "queueMicrotask"), g.body(s.callback()))
}

func (g *generator) chain(s scope) { g.line("%s;", g.then(s)) }

func (g *generator) task(s scope) { g.line("%s;", g.schedule(s)) }

func (g *generator) schedule(s scope) string {
	inner := s.callback()
	if s.final {
		inner.tasks = nil
	}
	return fmt.Sprintf(g.pick(s.tasks...), "() => "+g.body(inner))
}

func (g *generator) cancelledTask(s scope) {
	name, task := g.name("t"), g.pick(s.tasks...)
	cancel := "clearTimeout"
	if task == immediate {
		cancel = "clearImmediate"
	}
	s.tasks = []string{task}
	g.line("const %s = %s;", name, g.schedule(s))
	g.line("%s(() => %s(%s));", g.pick("process.nextTick", "queueMicrotask"), cancel, name)
}

func (g *generator) countedLoop(s scope) {
	index := g.name("i")
	s.depth++
	g.line("for (let %[1]s = 0; %[1]s < 2; %[1]s++) %s", index, g.body(s.nested(), index))
}

func (g *generator) branch(s scope) {
	g.line("if (%s) %s else %s", g.pick(g.Conditions...), g.body(s.nested()), g.body(s.nested()))
}

func (g *generator) handOver(s scope) {
	g.line("%s(() => %s);", g.pick(g.Callees...), g.body(s.callback()))
}

// guarded writes code that may throw, inside a try where an exception would otherwise end the program.
func (g *generator) guarded(s scope, write func()) {
	if s.mayThrow && !g.chance(3) {
		write()
		return
	}
	g.line("try %s catch (error) %s", g.block(write), g.block(func() { g.print("error") }))
}

func (g *generator) await(s scope) {
	g.guarded(s, func() { g.print("await " + g.value(s)) })
}

func (g *generator) tryFinally(s scope) {
	g.line("try %s finally %s", g.body(s.nested()), g.body(s.nested()))
}

func (g *generator) forAwait(s scope) {
	g.guarded(s, func() {
		g.line("for await (const item of %s) %s", g.iterable(s), g.block(func() {
			g.print("item")
			g.statements(s.nested(), g.random.IntN(2))
			if g.chance(3) {
				g.line("break;")
			}
		}))
	})
}

func (g *generator) yield(s scope) { g.print("yield " + g.value(s)) }

func (g *generator) delegate(s scope) { g.print("yield* " + g.iterable(s)) }

// stepGenerator queues several requests to an async generator at once.
func (g *generator) stepGenerator(s scope) {
	name := g.name("g")
	g.line("const %s = %s;", name, g.asyncGenerator(s))
	for range 1 + g.random.IntN(4) {
		method, argument := g.pick("next", "next", "next", "next", "return", "throw"), g.label()
		if method == "return" {
			argument = g.value(s)
		}
		g.line("%s.%s(%s).then((step) => %s, (error) => %s);", name, method, argument,
			g.block(func() { g.print("step.value", "step.done") }), g.block(func() { g.print("error") }))
	}
}
