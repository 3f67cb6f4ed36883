package randomjs

import (
	"fmt"
	"math/rand/v2"
)

// Stateful returns a program that changes variables, objects and closures under conditions, and prints them.
// It calls coin(), howMany(), change(object) and sometime(callback), which it does not declare.
func Stateful(seed uint64) Program {
	g := stateful{&generator{random: rand.New(rand.NewPCG(seed, 1))}}
	g.budget = 6 + g.random.IntN(14)
	g.line("let a = 0, b = 1, c = 'c';")
	g.line("let o = { n: 0 }, p = { n: 1, inner: o }, list = [0], f = () => a, g = () => b++;")
	g.line("const map = new Map([[0, 1]]);")
	g.line("function helper(x) { if (x > 1) return o; x++; return { n: x }; }")
	g.line("(async () => {")
	g.indent++
	g.line("let x = 2, y = o;")
	g.run(place{async: true}, 8)
	g.printAll()
	g.indent--
	g.line("})();")
	g.line("setTimeout(() => console.log('last', a, b), 1);")
	return Program{Text: g.text.String()}
}

type stateful struct{ *generator }

// place says what a statement may do.
type place struct {
	depth                   int
	async, inLoop, function bool
}

var readings = []string{
	"a", "b", "c", "x", "o.n", "p.n", "y.n", "p.inner.n", "list.length", "list[0]", "f()", "map.get(0)", "map.size", "o.extra",
	"o === y", "typeof c",
}

func (g stateful) value() string {
	if g.chance(3) {
		return g.pick("0", "1", "2", "howMany()", "helper(a).n", "g()", "(a + 1) % 4", "(b + x) % 3")
	}
	return g.pick(readings...)
}

func (g stateful) condition() string {
	return g.pick("coin()", "coin()", "coin()", "!coin()", g.value()+" > 1", g.value(), "coin() && "+g.value(),
		g.value()+" === "+g.value(), "(c = coin())", "c == null")
}

func (g stateful) printAll() {
	for _, reading := range readings {
		g.line("console.log(%s, %s);", g.label(), reading)
	}
}

func (g stateful) run(at place, most int) {
	for range 1 + g.random.IntN(most) {
		if g.budget > 0 && at.depth < 3 && g.chance(2) {
			g.budget--
			g.compound(at)
		} else {
			g.simple(at)
		}
	}
}

func (g stateful) simple(at place) {
	object := g.pick("o", "p", "y", "p.inner")
	options := []string{
		fmt.Sprintf("%s = %s;", g.pick("a", "b", "c", "x", "list[0]", "o.extra"), g.value()),
		fmt.Sprintf("%s = %s ? %s : %s;", g.pick("a", "c", "x"), g.condition(), g.value(), g.value()),
		fmt.Sprintf("%s.n = %s;", object, g.value()),
		fmt.Sprintf("%s = %s;", g.pick("y", "o", "p.inner"), g.pick(object, "{ n: 5 }", "helper(x)")),
		fmt.Sprintf("f = () => %s;", g.pick("a", "x", "o.n", "x++", "y.n++", "3")),
		fmt.Sprintf("console.log(%s, %s);", g.label(), g.value()),
		fmt.Sprintf("console.log(%s, %s);", g.label(), g.value()),
		g.pick("a++;", "x++;", "list.push(a);", "list.pop();", "map.set(b, x);", "map.delete(0);", "delete o.extra;", "[a, x] = [x, a];"),
	}
	if g.chance(4) {
		options = append(options, "change("+object+");", "sometime("+g.pick("f", "g", "{ list }")+");")
	}
	if at.async && g.chance(4) {
		options = append(options, "await null;")
	}
	if at.inLoop {
		options = append(options, fmt.Sprintf("if (%s) %s;", g.condition(), g.pick("break", "continue")))
	}
	if at.function {
		options = append(options, fmt.Sprintf("if (%s) return %s;", g.condition(), g.value()))
	}
	g.line("%s", g.pick(options...))
}

func (g stateful) compound(at place) {
	at.depth++
	loop, function := at, place{depth: at.depth, function: true}
	loop.inLoop = true
	body := func(inner place, first ...string) string {
		return g.block(func() {
			for _, statement := range first {
				g.line("%s", statement)
			}
			g.run(inner, 3)
		})
	}
	switch i := g.name("i"); g.random.IntN(10) {
	case 0, 1:
		g.line("if (%s) %s", g.condition(), body(at))
	case 2, 3:
		g.line("if (%s) %s else %s", g.condition(), body(at), body(at))
	case 4:
		use := fmt.Sprintf(g.pick("x = %s;", "f = () => %s;", "void %s;"), i)
		g.line("for (let %s = 0; %s < %s; %s++) %s", i, i, g.pick("3", "howMany()"), i, body(loop, use))
	case 5:
		g.line("for (const %s of [1, o.n, x]) %s", i, body(loop, "a = "+i+";"))
	case 6:
		g.line("try %s catch %s finally %s", body(at, fmt.Sprintf("if (%s) throw 1;", g.condition())), body(at), body(at))
	case 7:
		g.line("%s = (() => %s)();", g.pick("a", "x", "c"), body(function))
	case 8:
		g.line("switch (%s) { case 0: %s case 1: %s break; default: %s }", g.value(), body(at), body(at), body(at))
	default:
		g.line("%s(() => %s);", g.pick("[1, 2].forEach", "queueMicrotask", "sometime"), body(function))
	}
}
