package timing_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/flowtest"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the markers in testdata/labels")

const markerStart = " //» "

// Each file in testdata/labels has, after each line, a marker for every label on that line: the text that is
// hovered and the sentence. So a label where none is wanted fails too.
func TestLabels(t *testing.T) {
	const dir = "testdata/labels"
	project := flowtest.NewProject(t, os.DirFS(dir))
	program := flow.NewProgram(project, nil)
	for _, file := range project.Files() {
		got := annotate(program, file)
		if *update {
			if err := os.WriteFile(filepath.Join(dir, file.Path), []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
			continue
		}
		gotLines := strings.Split(got, "\n")
		for i, want := range strings.Split(strings.ReplaceAll(file.Text, "\r\n", "\n"), "\n") {
			if gotLines[i] != want {
				t.Errorf("%s:%d:\n got %s\nwant %s", file.Path, i+1, gotLines[i], want)
			}
		}
	}
}

func annotate(program *flow.Program, file *ir.File) string {
	host := syntax.Node
	if strings.HasPrefix(file.Path, "browser") {
		host = syntax.Browser
	}
	var lines []string
	for index := range file.Lines.Count() {
		span := file.Lines.Span(index)
		line, _, _ := strings.Cut(file.Source(span), markerStart)
		end := span.Start + int32(len(line))
		var last syntax.Span
		for offset := span.Start; offset < end; offset++ {
			if label := timing.At(program, file, offset, host, nil); label != nil && label.Span != last {
				last = label.Span
				line += fmt.Sprintf("%s%s ⇒ %s", markerStart, file.Source(label.Span), label.Text())
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func snippet(t *testing.T, text string) (*flow.Program, *ir.File) {
	t.Helper()
	project := flowtest.NewProject(t, fstest.MapFS{"a.js": {Data: []byte(text)}})
	return flow.NewProgram(project, nil), project.File("a.js")
}

func TestWorthTracing(t *testing.T) {
	for text, want := range map[string]bool{
		"":                                      false,
		"export function f() { console.log() }": false,
		"const fs = require('fs'); exports.names = new Set(['a'].map(String))": false,
		"Object.defineProperty(exports, '__esModule', { value: true })":        false,
		"(function () { exports.f = () => setTimeout(g) })()":                  false,
		"console.log(1)":                                true,
		"function main() {} main()":                     true,
		"(() => { setTimeout(f) })()":                   true,
		"(async () => { await null; console.log() })()": true,
		"window.onload = () => {}":                      true,
		"{ window.onload = () => {} }":                  true,
		"require('http').createServer((request, response) => {}).listen(8080)": true,
		"while (true) {}": true,
	} {
		if got := timing.WorthTracing(snippet(t, text)); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestClicks(t *testing.T) {
	program, file := snippet(t, `
		const $ = (id) => document.getElementById(id);
		const wire = (id, handler) => document.getElementById(id).addEventListener('click', handler);
		const save = document.querySelector('form .save');
		save.addEventListener('click', submit);
		save.addEventListener('focus', submit);
		wire('wired', () => {});
		$('helped').onclick = () => {};
		somewhere.onclick = () => {};
		function submit() {}`)
	var got []string
	for _, click := range timing.Clicks(program, file) {
		got = append(got, fmt.Sprint(file.Line(click.Span.Start), " ", click.Selector))
	}
	if want := []string{"5 form .save", "7 #wired", "8 #helped"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAwaitSaysWhatCanHappenMeanwhile(t *testing.T) {
	const text = `const app = require('express')();
		let stock = 1;
		const prices = {};
		app.post('/buy', async (req, res) => {
			await charge(req);
			res.json([stock, prices.tea]);
		});
		app.post('/refill', () => { stock = 9; });`
	program, file := snippet(t, text)
	got := timing.At(program, file, int32(strings.Index(text, "await")), syntax.Node, nil).Details
	want := []string{
		"Meanwhile the server can take other requests, which may run this same code.",
		"stock may have changed when it is read on line 6: code on line 8 changes it.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
