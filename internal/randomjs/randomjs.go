// Package randomjs writes random asynchronous programs for Node, for tests that compare an engine with real runs.
// A program only prints, always ends, and exits with 0.
package randomjs

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Options widen what programs do. With none set, a program prints the same in every real run.
type Options struct {
	// Races mixes immediates and timers of different delays freely.
	Races bool
	// Conditions are expressions to branch on, such as "Math.random() < 0.5".
	Conditions []string
	// Callees are functions to pass callbacks to, such as one that the program does not declare.
	Callees []string
}

// Program is the text of one file.
type Program struct {
	Text string
	// Module says that it is an ES module, not CommonJS.
	Module bool
}

// Name returns a file name whose extension tells Node the program's format.
func (p Program) Name(stem string) string {
	if p.Module {
		return stem + ".mjs"
	}
	return stem + ".cjs"
}

// Generate returns the program for a seed.
func Generate(seed uint64, options Options) Program {
	g := &generator{Options: options, random: rand.New(rand.NewPCG(seed, 0))}
	g.budget = 15 + g.random.IntN(30)
	top := scope{async: g.chance(3)}
	g.line("process.on('unhandledRejection', (reason) => console.log('unhandled', String(reason)));")
	switch style := g.random.IntN(3); {
	case options.Races:
		top.tasks = []string{immediate, zeroTimer, "setTimeout(%s, 1)", "setTimeout(%s, 2)", "setTimeout(%s, 40)"}
		g.statements(top, 5)
	case style == 0:
		top.tasks = []string{immediate}
		g.statements(top, 6)
	case style == 1:
		top.tasks = []string{zeroTimer, "setTimeout(%s, 1)", "setTimeout(%s)"}
		g.statements(top, 6)
	default:
		g.statements(top, 2)
		g.stage(top, 3)
	}
	return Program{Text: g.text.String(), Module: top.async}
}

const (
	immediate = "setImmediate(%s)"
	zeroTimer = "setTimeout(%s, 0)"
	maxDepth  = 4
)

type generator struct {
	Options
	random *rand.Rand
	text   strings.Builder
	indent int
	// budget is the number of compound statements and expressions left to write.
	budget int
	names  int
}

// scope says what the code at one place may do.
type scope struct {
	depth                                int
	async, generator, mayThrow, function bool
	// tasks are the ways to schedule a task, each with %s for the callback. If final, their callbacks schedule none.
	tasks []string
	final bool
	// promises are the variables that hold one.
	promises []string
}

// callback returns the scope of a function written in s.
func (s scope) callback() scope {
	return scope{depth: s.depth + 1, function: true, tasks: s.tasks, final: s.final, promises: s.promises}
}

// handler returns the scope of a function whose exceptions reject a promise.
func (s scope) handler(async bool) scope {
	inner := s.callback()
	inner.mayThrow, inner.async = true, async
	return inner
}

func (s scope) nested() scope {
	s.depth++
	return s
}

// stage mixes timers and immediates without a race: from a timer, an immediate beats the one next timer.
func (g *generator) stage(outer scope, left int) {
	g.line("setTimeout(() => {")
	g.indent++
	inner := outer.callback()
	inner.tasks, inner.final = []string{immediate}, true
	g.statements(inner, 3)
	if left > 1 {
		g.stage(outer, left-1)
	}
	g.indent--
	g.line("}, 0);")
}

func (g *generator) chance(oneIn int) bool { return g.random.IntN(oneIn) == 0 }

func (g *generator) pick(options ...string) string { return options[g.random.IntN(len(options))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) label() string { return "'" + g.name("v") + "'" }

// spend reports whether there is room for something compound.
func (g *generator) spend(s scope) bool {
	g.budget--
	return g.budget > 0 && s.depth < maxDepth
}

func (g *generator) line(format string, args ...any) {
	g.text.WriteString(strings.Repeat("  ", g.indent))
	fmt.Fprintf(&g.text, format, args...)
	g.text.WriteByte('\n')
}

// block returns, in braces, the lines that write adds.
func (g *generator) block(write func()) string {
	before := g.text.String()
	g.text.Reset()
	g.indent++
	write()
	g.indent--
	body := g.text.String()
	g.text.Reset()
	g.text.WriteString(before)
	return "{\n" + body + strings.Repeat("  ", g.indent) + "}"
}
