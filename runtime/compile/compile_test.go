package compile

import (
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
)

func traced(text string) Input {
	return Input{Path: "main.js", Text: text, Span: syntax.Span{End: int32(len(text))}, Traced: true, FirstSite: 1}
}

func TestKindBySyntax(t *testing.T) {
	for text, want := range map[string]Kind{
		"import 'a'":                  Module,
		"export {}":                   Module,
		"await 1":                     Module,
		"for await (const a of b);":   Module,
		"import.meta.url":             Module,
		"import('a')":                 Function,
		"async () => await 1; return": Function,
		"using a = b":                 Function,
		"":                            Function,
	} {
		if unit, err := Compile(traced(text)); err != nil || unit.Kind != want {
			t.Errorf("%q: got %+v, %v; want kind %d", text, unit, err, want)
		}
	}
}

func TestOffsetLeadsToTheOriginal(t *testing.T) {
	const text = "'🙂';\r\nclass Café { async brew() { /* é */ await kettle.boil(1) } }"
	unit, err := Compile(traced(text))
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(unit.Code, ".boil(")
	offset := unit.Offset(strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")+len(".boil"))
	name, _ := unit.FunctionAt(offset)
	subject, _ := unit.Subject(Called, offset)
	if !strings.HasPrefix(text[offset:], "boil(") || name != "Café.brew" || subject != "kettle.boil" {
		t.Errorf("got %q in %q, calling %q", text[offset:], name, subject)
	}
}

// FuzzCompile checks that valid code stays valid, and that no await or module syntax is left in it.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"import a, * as b from 'c'; export { a }; export default class { static async *[b]() { yield* await a } }",
		"a: for await (const { x = 1 } of y) { try { continue a } catch ({ e }) { let x } finally { f?.(...x) } }",
		"function f(a, ...b) { 'x'; var g; function g() {} switch (a) { case 1: let c; function h() {} } return async () => arguments }",
		"class A extends B { #p = async () => super.x; constructor() { super(); new.target } } for (let i = 0; i < 1e9; i++);",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		unit, err := Compile(traced(text))
		if err != nil {
			return
		}
		again := Input{Path: "compiled.js", Text: unit.Code, Span: syntax.Span{End: int32(len(unit.Code))}, Kind: Script}
		if _, err := Compile(again); err != nil {
			t.Errorf("%v in\n%s", err, unit.Code)
		}
	})
}
