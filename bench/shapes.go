package main

import (
	"fmt"
	"strings"
)

// shapes are programs in which the work could grow faster than the text.
var shapes = []struct {
	name  string
	write func(b *bench, folder string, size int)
}{
	{"one variable that is given promise after promise", oneFile(func(size int) string {
		return "async function page(n) { return [n]; }\nasync function report() {\n  let next;\n" +
			repeat(size, "  next = page(#); console.log(await next);\n") + "}\n"
	})},
	{"a chain of `then` built step by step", oneFile(func(size int) string {
		return "let queue = Promise.resolve();\n" + repeat(size, "queue = queue.then(() => console.log(#));\n")
	})},
	{"methods that call one another in a ring", oneFile(func(size int) string {
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "  async step%d() { const seen = this.count; await this.step%d(); this.count = seen + 1; this.emit('done%[1]d'); }\n", i, (i+1)%size)
		}
		return "class Relay extends require('events') {\n  constructor() { super(); this.count = 0; this.step0(); }\n" + text.String() + "}\nnew Relay();\n"
	})},
	{"a `switch` with an `await` in each case", oneFile(func(size int) string {
		return "async function dispatch(code) {\n  switch (code) {\n" +
			repeat(size, "    case #: await send(#); setTimeout(() => console.log(#)); break;\n") + "  }\n}\ndispatch(process.argv[2]);\n"
	})},
	{"imports through one file of `export *`", func(b *bench, folder string, size int) {
		for i := range size {
			b.write(fmt.Sprintf("%s/part%d.js", folder, i), fmt.Sprintf("export async function check%d() { return true; }\n", i))
		}
		b.write(folder+"/index.js", repeat(size, "export * from './part#.js';\n"))
		b.write(folder+"/app.js", "import {\n"+repeat(size, "  check#,\n")+"} from './index.js';\n"+repeat(size, "if (check#()) console.log(#);\n"))
	}},
}

func oneFile(text func(size int) string) func(*bench, string, int) {
	return func(b *bench, folder string, size int) { b.write(folder+"/app.js", text(size)) }
}

func (b *bench) shapes() {
	growthHeading("Lint of shapes that grow badly: 400 parts, and ten times that")
	for i, shape := range shapes {
		b.growth(shape.name, fmt.Sprint("shape", i), 400, func(folder string, size int) { shape.write(b, folder, size) })
	}
}
