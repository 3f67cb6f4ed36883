package main

import (
	"fmt"
	"strconv"
	"strings"
)

// workloads are sized so that a trace runs each in a few seconds. The setup is not timed.
var workloads = []struct{ name, setup, work string }{
	{"quadratic `filter` and `findIndex`", "const a = users(2000)", "a.filter((p, i) => a.findIndex((q) => q.name === p.name) === i)"},
	{"quadratic `includes`", "const a = users(6000).map((u) => u.name), seen = []", "for (const n of a) if (!seen.includes(n)) seen.push(n)"},
	{"`map`, `filter` and `reduce`", "const a = users(50_000)",
		"for (let i = 0; i < 5; i++) a.map((u) => ({ ...u, n: u.id * 2 })).filter((u) => u.n % 3).reduce((s, u) => s + u.n, 0)"},
	{"a loop that fills a `Map`", "const m = new Map()", "for (let i = 0; i < 300_000; i++) m.set(`k${i % 5000}`, { i })"},
	{"recursion", "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2))", "fib(28)"},
	{"`JSON.stringify`", "const a = users(60_000)", "JSON.stringify(a)"},
	{"`JSON.parse`", "const text = JSON.stringify(users(60_000))", "JSON.parse(text)"},
	{"`structuredClone`", "const a = users(15_000)", "structuredClone(a)"},
	{"`sort` with a comparator", "const a = users(60_000)", "a.sort((x, y) => x.score - y.score)"},
	{"`sort` of strings", "const a = users(80_000).map((u) => `${u.score}`)", "a.sort()"},
	{"`replace` in a long text", "const text = 'lorem ipsum 12345 dolor '.repeat(80_000)", "text.replace(/\\d+/g, '#')"},
	{"a quadratic pattern", "const text = `${' '.repeat(12_000)}x`", "/\\s+$/.test(text)"},
	{"an exponential pattern", "const text = `${'a'.repeat(22)}!`", "/^(a+)+$/.test(text)"},
	{"lodash's `uniqWith`", "const _ = require('lodash'), a = users(1200)", "_.uniqWith(a, (x, y) => x.name === y.name)"},
	{"lodash's `cloneDeep`", "const _ = require('lodash'), a = users(5000)", "_.cloneDeep(a)"},
	{"bcryptjs's `hashSync`", "const bcrypt = require('bcryptjs')", "bcrypt.hashSync('secret', '$2b$06$abcdefghijklmnopqrstuu')"},
}

// A trace's process.cpuUsage gives the time that it has charged.
const timedWork = `const users = (length) =>
  Array.from({ length }, (_, id) => ({ id, name: 'user' + id, score: (id * 7919) %% 10007, tags: ['a', 'b'], active: true }));
%s;
const before = process.cpuUsage();
%s;
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000);
`

func (b *bench) costs() {
	heading("The time that a trace charges, against Node's CPU time", "Work", "Trace", "Node", "Ratio")
	for _, workload := range workloads {
		path := b.write("work.cjs", fmt.Sprintf(timedWork, workload.setup, workload.work))
		ms := func(command string, args ...string) float64 {
			return must(strconv.ParseFloat(strings.TrimSpace(output(b.work, command, args...)), 64))
		}
		ours := ms(b.binary, "trace", "--format", "console", "--timeout", "1m", path)
		node := min(ms("node", path), ms("node", path), ms("node", path))
		row(workload.name, fmt.Sprintf("%.0f ms", ours), fmt.Sprintf("%.0f ms", node), fmt.Sprintf("%.2f", ours/node))
	}
}
