package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func faults(count int) string {
	return repeat(count, "function pause#(ms) { const end = Date.now() + ms; while (Date.now() < end) {} }\n")
}

// service is ten lines of ordinary server code for each of count routes.
func service(count int) string {
	return "const app = require('express')();\nconst fs = require('fs/promises');\n" + repeat(count, `let hits# = 0;
async function load#(id) {
  const rows = JSON.parse(await fs.readFile(id, 'utf8'));
  for (let i = 0; i < rows.length; i++) rows[i].seen = true;
  return rows.filter((row) => row.active);
}
app.get('/#', async (req, res) => {
  setTimeout(() => { hits#++; }, 10);
  try { res.json(await load#(req.query.id)); } catch { res.sendStatus(500); }
});
`)
}

// scale lints each kind of job at its usual size and at ten times that.
func (b *bench) scale() {
	growthHeading("Lint at ten times the size")
	for _, job := range []struct {
		name  string
		usual int
		write func(folder string, size int)
	}{
		{"one file of 2,000 lines", 200, func(folder string, size int) { b.write(folder+"/app.js", service(size)) }},
		{"5,000 files", 5000, b.writeServices},
		{"a call chain through 100 files", 100, b.writeChain},
		{"1,000 findings", 1000, func(folder string, size int) { b.write(folder+"/faults.js", faults(size)) }},
	} {
		b.growth(job.name, "scale", job.usual, job.write)
	}
}

func growthHeading(title string) {
	heading(title, "Job", "Usual", "CPU", "Memory", "Ten times", "CPU", "Memory", "Growth in time", "in CPU")
}

// growth adds the row of a job at its usual size and at ten times that.
func (b *bench) growth(name, kind string, usual int, write func(folder string, size int)) {
	var costs []cost
	for _, size := range []int{usual, 10 * usual} {
		folder := fmt.Sprintf("%s/%d-%d", kind, usual, size)
		if !exists(filepath.Join(b.work, folder, ".git")) {
			write(folder, size)
			b.markProject(folder)
		}
		costs = append(costs, b.measure(3, b.binary, "lint", folder))
	}
	row(append(costs[0].cells(name, costs[1].cells("")[1:]...), ratio(costs[1].time, costs[0].time), ratio(costs[1].cpu, costs[0].cpu))...)
}

func (b *bench) writeServices(folder string, count int) {
	for i := range count {
		b.write(fmt.Sprintf("%s/%d/%d.js", folder, i/100, i), service(2))
	}
}

func (b *bench) writeChain(folder string, length int) {
	b.write(folder+"/app.js", "const { step } = require('./0');\nrequire('http').createServer((req, res) => res.end(step()));\n")
	for i := range length {
		b.write(fmt.Sprintf("%s/%d.js", folder, i), fmt.Sprintf("const next = require('./%d');\nexports.step = () => next.step();\n", i+1))
	}
	b.write(fmt.Sprintf("%s/%d.js", folder, length), "exports.step = () => require('fs').readFileSync(process.argv[2]);\n")
}
