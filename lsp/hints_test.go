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

	lens := b.lenses()[1]
	equal(t, "title", lens.Title, "Trace a click on “Brew tea”")
	var clicked traced
	b.mustRun(lens.Command, lens.Arguments[0], &clicked)
	equal(t, "output", clicked.printed(), "[{brewing}]")
}

const handler = `app.get('/', async (request, response) => {
  const user = await request.db.find();
  setImmediate(() => console.log('audit'));
  console.log('answering');
});
app.post('/', async (request) => {
  await request.db.insert();
});
`

func TestAFunctionsOrderComesOnRequest(t *testing.T) {
	b := start(t).open("a.js", "const app = require('express')();\n"+handler)
	equal(t, "hints by default", len(b.hints()), 0)
	toggle := func(title string) {
		t.Helper()
		var actions []action
		at := b.position(b.index("answering"))
		b.mustCall("textDocument/codeAction", object{"textDocument": b.id(), "range": span{at, at}, "context": object{"only": []string{"source.runswhen.order"}}}, &actions)
		equal(t, "title", actions[0].Title, title)
		b.mustRun(actions[0].Command.Command, actions[0].Command.Arguments[0], nil)
	}
	toggle("Show the order within this function")
	equal(t, "asked for", fmt.Sprint(b.hints()), "map[4:2 immediate 5:1 microtask]")
	b.edit(0, 0, "\n")
	b.replace("audit", "logged")
	const moved = "map[5:2 immediate 6:1 microtask]"
	equal(t, "after edits", fmt.Sprint(b.hints()), moved)
	toggle("Hide the order within this function")
	equal(t, "hidden", len(b.hints()), 0)

	b.configure(object{"functionHints": true})
	equal(t, "with the setting", fmt.Sprint(b.hints()), moved)
	b.configure(object{"orderHints": false})
	equal(t, "with all hints off", len(b.hints()), 0)
	contains(t, b.run("runswhen.detail", object{"line": 1}, nil).Error(), "No function")
}
