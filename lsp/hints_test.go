package lsp_test

import (
	"fmt"
	"testing"
)

func TestOutputThroughAHelperBelongsToTheCallingLine(t *testing.T) {
	e := start(t)
	e.write("log.js", "exports.say = function say(text) {\n  console.log(text);\n};\n")
	b := e.open("a.js", `const { say } = require('./log');
const shout = (text) => say(text + '!');
say('A');
setTimeout(say, 5, 'B');
Promise.resolve().then(() => shout('C'));
['D'].forEach((name) =>
  console.log(name));
`)
	equal(t, "hints", fmt.Sprint(b.hints()), "map[3:1 sync 4:4 timer 5:3 microtask 7:2 sync]")
	b.mustRun("runswhen.trace", nil, nil)
	equal(t, "results", fmt.Sprint(b.hints()), "map[3:#1 A · 0 ms 4:#4 B · 5 ms 5:#3 C! · 0 ms 7:#2 D · 0 ms]")
}

func TestAnImportGetsNoHint(t *testing.T) {
	e := start(t)
	e.write("env.mjs", "if (!process.env.API) throw new Error('Invalid env');\nexport const api = process.env.API;\n")
	b := e.open("a.mjs", "import { api } from './env.mjs';\nexport const url = () => api + '/x';\n")
	equal(t, "hints", fmt.Sprint(b.hints()), "map[]")
	b.edit(len(b.text), len(b.text), "setTimeout(() => console.log(url()));\n")
	equal(t, "the import's hint", b.hints()[1], "")
	contains(t, b.hints()[3], "timer")
}

func TestButtonIsNamedByItsText(t *testing.T) {
	e := start(t)
	page := "<p>Tea</p>\n<button onclick=\"brew()\">Brew <b>tea</b></button>\n<script>function brew() { console.log('brewing'); }</script>\n"
	b := e.openURI(e.write("a.html", page), "html", page)
	var result struct{ Listeners []struct{ Text string } }
	b.mustRun("runswhen.trace", nil, &result)
	equal(t, "listeners", fmt.Sprint(result.Listeners), "[{Brew tea}]")
}
