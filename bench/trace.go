package main

import (
	"fmt"
	"strings"
)

const (
	snippet = `console.log('start');
setTimeout(() => console.log('timer'), 0);
Promise.resolve().then(() => console.log('microtask'));
(async () => { await null; console.log('after await', { step: 1 }); })();
`
	manyAwaits = `(async () => {
  let sum = 0;
  for (let i = 0; i < 100000; i++) sum += await i;
  console.log(sum);
})();
`
	manyTimers = `let fired = 0;
for (let i = 0; i < 100000; i++) setTimeout(() => { fired++; }, i % 10);
process.on('exit', () => console.log(fired));
`
)

func (b *bench) trace() {
	heading("Trace, whole process", "Program", "`runswhen trace`", "CPU", "Memory", "`node`", "Node's time against runswhen")
	for _, program := range []struct {
		name, text string
		runs       int
	}{{"a small script", snippet, 31}, {"100,000 awaits", manyAwaits, 5}, {"100,000 timers", manyTimers, 5}} {
		path := b.write("programs/traced.cjs", program.text)
		ours, node := b.measure(program.runs, b.binary, "trace", path), b.measure(program.runs, "node", path)
		row(ours.cells(program.name, wordTime(node.time), ratio(node.time, ours.time))...)
	}
}

// fileReads is a program in which count reads race.
func fileReads(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "require('fs').readFile(__filename, () => console.log(%d));\n", i)
	}
	return text.String()
}

func (b *bench) features() {
	heading("Other commands, whole process", "Command", "Small input", "Large input", "The large input")
	pair := func(name, large string, smallArgs, largeArgs []string) {
		row(name, wordTime(b.measure(11, b.binary, smallArgs...).time), wordTime(b.measure(3, b.binary, largeArgs...).time), large)
	}
	b.markProject("programs")
	small, long := b.write("programs/small.cjs", snippet), b.write("programs/long.cjs", strings.Repeat(snippet, 500))
	pair("`order`", "2,000 lines that print", []string{"order", small}, []string{"order", long})
	pair("`trace --explore`", "5 racing reads, 120 outcomes",
		[]string{"trace", "--explore", b.write("programs/race.cjs", fileReads(2))},
		[]string{"trace", "--explore", b.write("programs/races.cjs", fileReads(5))})
	awaits := b.write("programs/awaits.cjs", manyAwaits)
	for _, format := range []string{"console", "json", "html", "perfetto"} {
		pair("`trace --format "+format+"`", "100,000 awaits", []string{"trace", "--format", format, small}, []string{"trace", "--format", format, awaits})
	}
	one, many := b.write("programs/fault.js", faults(1)), b.write("programs/faults.js", faults(10_000))
	for _, format := range []string{"text", "json", "sarif", "github", "junit"} {
		pair("`lint --format "+format+"`", "10,000 findings", []string{"lint", "--format", format, one}, []string{"lint", "--format", format, many})
	}
}
