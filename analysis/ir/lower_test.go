package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

func lower(t *testing.T, path, text string) *ir.File {
	t.Helper()
	parsed, err := syntax.Parse(path, text)
	if err != nil {
		t.Fatal(err)
	}
	file := ir.Lower(parsed)
	checkFile(t, file)
	return file
}

// callTo finds the call of a global function.
func callTo(t *testing.T, file *ir.File, name string) ir.Node {
	t.Helper()
	return file.Globals[name].Loads[0].User()
}

// Each case marks with «» a range that some instruction or loop must have.
func TestRanges(t *testing.T) {
	for _, marked := range []string{
		"«(a + b).c»", "«a + (b /* ) */)»;", "«(a as T).b(c)»", "f(«() => (a as Foo<(x) => y>)», 1)", "«(await a)!.b»",
		"x = «(// why\n a + b) * c»", "«(function () {})()»", "«new A»;", "«new (a.b)()»", "«await (a)»", "«a?.[b]?.(c)»",
		"f(«'a' + 'b'»)", "f(«-1.5e-3»)", "f(«`a${b}\\``»)", "«tag`a`»", "«this.a.é»", "«(a)++»", "«a ? (b) : (c)»",
		"«for (const a of b) c(a);» d", "«while (a) if (b) c; else { d }»", "«do a(); while ((b));»", "«for (;;);»",
		"x = { «async *m() {}» }", "«delete a.b»", "f(«(a && b) || (c)»)", "f(«/[/]/g»)",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		start := strings.Index(marked, "«")
		want := syntax.Span{Start: int32(start), End: int32(strings.Index(marked, "»") - len("«"))}
		var spans []syntax.Span
		for _, fn := range lower(t, "a.ts", text).Funcs {
			for n := range fn.All() {
				spans = append(spans, n.Span())
			}
			for _, loop := range fn.Loops {
				spans = append(spans, loop.Span)
			}
		}
		if !slices.Contains(spans, want) {
			t.Errorf("%s: no %v in %v", marked, want, spans)
		}
	}
}

func TestPaths(t *testing.T) {
	for text, want := range map[string]bool{
		"a(); b()":                 true,
		"b(); a()":                 false,
		"while (x) { b(); a() }":   true,
		"while (true) { a() } b()": false,
		"for (;;) { switch (x) { case 1: a(); break } } b()":           false,
		"out: for (;;) { switch (x) { case 1: a(); break out } } b()":  true,
		"try { a(); return } finally { b() }":                          true,
		"try { a(); return } finally { x() } b()":                      false,
		"for (const x of y) { try { a(); continue } finally { b() } }": true,
		"x ? a() : b()":  false,
		"x?.y(a()); b()": true,
	} {
		file := lower(t, "a.js", text)
		if got := callTo(t, file, "a").Reaches(callTo(t, file, "b"), nil); got != want {
			t.Errorf("%s: a reaches b is %v", text, got)
		}
	}
}

func TestDominance(t *testing.T) {
	for text, want := range map[string]bool{
		"a(); if (x) b()": true, "if (x) a(); b()": false, "if (x && a()) b()": true, "if (x || a()) b()": false,
		"try { x(); if (y) a() } catch { b() }": false, "do a(); while (x); b()": true,
	} {
		file := lower(t, "a.js", text)
		if got := callTo(t, file, "a").Dominates(callTo(t, file, "b")); got != want {
			t.Errorf("%s: a dominates b is %v", text, got)
		}
	}
}

func TestUnusedResults(t *testing.T) {
	for text, want := range map[string]bool{
		"a()": true, "x && a()": true, "x ? a() : 0": true, "a(), x": true, "void a()": true,
		"y = a()": false, "a() && x": false, "x && (y = a())": false, "x(a())": false, "return a()": false,
	} {
		if got := callTo(t, lower(t, "a.js", text), "a").Has(ir.Unused); got != want {
			t.Errorf("%s: unused is %v", text, got)
		}
	}
}

func TestClassicScriptsShareTheirTopLevel(t *testing.T) {
	file := lower(t, "a.html", `<script>f(); m()</script><script>function f() {}</script><script type=module>let m</script>`)
	if f := file.Globals["f"]; f.Kind != ir.Function || len(f.Loads) != 1 || f.Loads[0].Slot() != -1 {
		t.Errorf("f is %+v", f)
	}
	if m := file.Globals["m"]; m.Kind != ir.Global {
		t.Errorf("a module's variable is shared: %+v", m)
	}
}

func TestBrokenScriptLeavesTheRestOfItsPage(t *testing.T) {
	parsed, err := syntax.Parse("a.html", "<script>(</script><script>a()</script>")
	if err == nil || parsed == nil {
		t.Fatalf("got %v, %v", parsed, err)
	}
	if file := ir.Lower(parsed); file.Scripts[0].Err == nil || file.Scripts[1].Err != nil || !callTo(t, file, "a").Valid() {
		t.Errorf("scripts are %+v", file.Scripts)
	}
}

func TestExports(t *testing.T) {
	script := lower(t, "a.ts", `import d, { x as y } from 'm'; export { y as z }; export const { a, b: [c] } = d;
		export default function () {}; export * from 'n'; export { p as q } from 'o'; export enum E { A }`).Scripts[0]
	var got []string
	for _, export := range script.Exports {
		source := export.From.Specifier + "." + export.From.Name
		if export.Var != nil {
			source = export.Var.Name
		}
		got = append(got, export.Name+"="+source)
	}
	if want := "z=y a=a c=c default=default *=n.* q=o.p E=E"; strings.Join(got, " ") != want {
		t.Errorf("exports are %v, want %s", got, want)
	}
	if from := script.Exports[0].Var.Import; *from != (ir.Imported{Specifier: "m", Name: "x"}) {
		t.Errorf("y is imported as %+v", from)
	}
}

func TestListing(t *testing.T) {
	got := lower(t, "a.js", "async function f(n) { n += await g(1) }").Funcs[1].String()
	want := `func #1 f
  b0:
    v0 = argument #0
    v1 = init n v0
    v2 = load n (update)
    v3 = load g
    v4 = number 1
    v5 = call v3 v4
    v6 = await v5
    v7 = binary + v2 v6
    v8 = store n v7 (update)
    v9 = undefined (implicit)
    v10 = return v9 (implicit)
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

// FuzzLower covers finding scripts, ranges and lowering.
func FuzzLower(f *testing.F) {
	paths := []string{"a.js", "a.ts", "a.tsx", "a.html", "a.vue"}
	for i, seed := range []string{
		"class A extends B { static #a = 1; [k]; static { delete a?.b } async *m({ a = 1, ...r }, [, b]) { yield* a; #a in b } }",
		"enum E { A = 1 } namespace N { export const a = E.A } class A { constructor(@I() private a: T) {} } export = (a as T)!",
		"x: for await (const a of b) try { continue x } catch ({ e }) { return <a b={c} {...d}>t{e}</a> } finally { t`a${b}` }",
		"<p><script>var a; with (a) switch (a) { case 1: function f() {} }</script><script type=module>import('a')</script>",
		"<script setup lang=ts>using a = b; do [a.b = 1, ...c] = d; while (a ??= b)</script>",
	} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		if parsed, _ := syntax.Parse(paths[int(kind)%len(paths)], text); parsed != nil {
			checkFile(t, ir.Lower(parsed))
		}
	})
}
