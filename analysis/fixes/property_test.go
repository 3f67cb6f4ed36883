package fixes_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/lint"
)

// In these pieces § ends a statement, ¤ is a place for a comment, and @ is the next piece. Each mark() logs its own number.
const preamble = `import { EventEmitter } from 'node:events'§
import { readFileSync } from 'node:fs'§
import { readFile } from 'node:fs/promises'§
export const marks = [], verdicts = []§
let isDone = false§
const yes = marks.length === 0, items = [1, 2]§
const mark = (n) => { marks.push(n) }, judge = (isRight) => { verdicts.push(Boolean(isRight)) }§
const load = async () => ({ name: 'Ada' }), refuse = async () => false, finish = () => { isDone = true }§
const fail = async () => { throw new Error('no') }, check = () => { judge(isDone) }§
let isSaved = false§
const pause = () => new Promise((resolve) => setTimeout(resolve, 1))§
async function save() { await readFile(import.meta.filename).catch(() => {})§ isSaved = true§ }
`

// A fault is one statement. Once it is fixed, it or the statement at the end of its function judges that all is well.
var faults = []struct{ rule, statement, atEnd string }{
	{"missing-await", `load(¤)¤.name && judge(true)§`, ""},
	{"missing-await", `if (¤refuse()¤) judge(false)§ else judge(true)§`, ""},
	{"missing-await", `{ const user = ¤load()§ mark()§ user.name && judge(true)§ }`, ""},
	{"missing-await", `{ const user = load()§ judge(user¤.name)§ }`, ""},
	{"loop-var-capture", `for (¤var ¤i = 0; i < 1; i++) setTimeout(() => judge(i === 0))§`, ""},
	{"loop-var-capture", `for (const item of items) { if (yes) { var copy = ¤item§ setTimeout(() => copy === 1 && judge(true))§ } }`, ""},
	{"called-not-scheduled", `Promise.resolve().then(finish).then(¤check(¤))§`, ""},
	{"uncaught-async", `void (async () => { try { return fail(¤)§ } catch { judge(true)§ } })().catch(() => {})§`, ""},
	{"unawaited-callback", `items.forEach(¤async (¤item)¤ => { if (!item) return§ await load()§ finish()§ }¤)§`, "check()"},
	{"unawaited-callback", `items.map(¤async () => { await load()§ finish()§ })§`, "check()"},
	{"unawaited-callback", `await items.map(async () => { await load()§ await load()§ finish()§ })§`, "check()"},
	{"busy-wait", `while (Date.now() < ¤end)¤ {¤}`, "judge(true)"},
	{"busy-wait", `do¤ {} while (Date.now() < end)§`, "judge(true)"},
	{"heavy-loop", `for (let n = 0; n < 1e8; n++)¤ {¤}`, "judge(true)"},
	{"blocking-call", `readFileSync(¤import.meta.filename)¤.length && judge(true)§`, ""},
	{"catch-too-late", `{ const a = readFile(¤import.meta.filename); const b = readFile(import.meta.filename); await a§ await b§ }`, "judge(true)"},
	{"called-not-scheduled", `Promise.resolve(true).then(¤judge(¤))§`, ""},
	{"catch-too-late", `{ const a = readFile(¤import.meta.filename)§ const b = readFile(import.meta.filename)¤§ await a§ await b§ }`, "judge(true)"},
	{"dropped-promise", `{ setTimeout(finish)§ pause(¤)¤§ check()§ }`, ""},
	{"dropped-promise", `Promise.resolve().then(() => { load§ ¤save(¤)§ }).then(() => judge(isSaved)).catch(() => {})§`, ""},
	{"never-settles", `new Promise((resolve, reject) => { fail(¤).then(¤resolve)¤§ }).catch(() => judge(true))§`, ""},
	{"never-settles", `new Promise(resolve¤ => { fail().then(resolve)§ }).catch(() => judge(true))§`, ""},
	{"timer-left-running", `useEffect(() => {¤ setInterval(¤() => {}, 5000)§¤ }, [])§`, ""},
	{"event-used-late", `{ const target = new EventTarget()§ target.addEventListener('click', async (event) => {¤
		await readFile(import.meta.filename)§ judge(event¤.currentTarget === target)§ })§ target.dispatchEvent(new Event('click'))§ }`, ""},
	{"emit-before-listen", `{ const bus = new EventEmitter()§ bus.emit(¤'go')§ bus.on('go', () => judge(true))§ }`, ""},
}

var surroundings = []string{
	"@", "if (yes)\n@", "if (!yes)\nmark()§\nelse\n@", "if (yes) { @ } else mark()§", "for (const once of [1])\n@",
	"LABEL:\n@", "LABEL: { mark()§\n@\nif (yes) break LABEL§\nmark()§ }", "switch (yes) { case true:\n@\nbreak§\ndefault: mark()§ }",
	"mark()§\n@\nmark()§", "marks.last = {}§\n@", "marks.length++, marks.length--§\n@", "do\n@\nwhile (!yes)§",
	"try { @ } finally { mark()§ }",
}

// The functions that hold a fault. ASYNC and TYPE may be left out.
var holders = []string{
	"export ASYNC function run(req, res)TYPE {\n@\n}",
	"export const run = ASYNC (req, res)TYPE => {\n@\n}§",
	"class Host { run = ASYNC (req, res)TYPE => {\n@\n}§ }\nexport const { run } = new Host()§",
	"export class Host { static ASYNC run(req, res)TYPE {\n@\n} }",
	"export const Host = { ASYNC run(req, res)TYPE {\n@\n} }§",
	"export default ASYNC function (req, res)TYPE {\n@\n}",
}

func randomProgram(random *rand.Rand, statement, atEnd string) (text, extension string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for depth := range 2 {
		around := strings.ReplaceAll(pick(surroundings...), "LABEL", fmt.Sprint("label", depth))
		if depth > 0 {
			statement = "{\n" + statement + "\n}"
		}
		statement = strings.Replace(around, "@", statement, 1)
	}
	async, result := pick("async", ""), ""
	if strings.Contains(statement, "await items") || strings.Contains(statement, "await a") {
		async = "async"
	}
	if extension = pick(".mjs", ".mts"); extension == ".mts" {
		result = map[string]string{"": ": void", "async": ": Promise<void>"}[async]
	}
	holder := strings.NewReplacer("ASYNC", async, "TYPE", result).Replace(pick(holders...))
	text = preamble + strings.Replace(holder, "@", "const end = Date.now() + 2§\nmark()§\n"+statement+"\nmark()§\n"+atEnd, 1)
	text = strings.ReplaceAll(text, "§", pick(";", "\n"))
	for n := 0; strings.Contains(text, "mark()"); n++ {
		text = strings.Replace(text, "mark()", fmt.Sprintf("mark(%d)", n), 1)
	}
	for n := 0; strings.Contains(text, "¤"); n++ {
		text = strings.Replace(text, "¤", pick("", "", fmt.Sprintf("/* note %d */", n)), 1)
	}
	return text, extension
}

const runAll = `
const modules = [], running = new Set();
process.on('unhandledRejection', () => {});
globalThis.setInterval = () => { const timer = {}; running.add(timer); return timer; };
globalThis.clearInterval = (timer) => running.delete(timer);
globalThis.useEffect = (effect) => { running.clear(); effect()?.(); modules.at(-1).verdicts.push(running.size === 0); };
for (const name of process.argv.slice(1)) {
  const module = await import('./' + name);
  modules.push(module);
  await (module.run ?? module.default ?? module.Host.run)();
}
process.once('beforeExit', () => console.log(JSON.stringify(modules.map(({ marks, verdicts }) => ({ marks, verdicts })))));
`

func TestFixesMendTheFaultAndLeaveItsSurroundings(t *testing.T) {
	node := need.Node(t)
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var names, texts []string // each program, then what one fix makes of it
	add := func(text, extension string) {
		names, texts = append(names, fmt.Sprint(len(names), extension)), append(texts, text)
		if err := os.WriteFile(filepath.Join(dir, names[len(names)-1]), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, fault := range faults {
		before, rounds := len(names), 24
		if fault.rule == "heavy-loop" {
			rounds = 4
		}
		for range rounds {
			text, extension := randomProgram(random, fault.statement, fault.atEnd)
			code, findings := check(t, dir, "program"+extension, text)
			for _, finding := range findings {
				for _, fix := range finding.Fixes {
					edits, taken := lint.Edits(code, fix)
					fixed := syntax.Apply(text, edits)
					if taken != 1 || strings.Count(fixed, "/* note") != strings.Count(text, "/* note") {
						t.Errorf("%q is dropped, or loses a comment: %v\n%s", fix.Title, fix.Edits, text[len(preamble):])
					} else if finding.Rule == fault.rule {
						add(text, extension)
						add(fixed, extension)
					}
				}
			}
		}
		if len(names) == before {
			t.Errorf("no fix for %s", fault.statement)
		}
	}

	command := exec.Command(node, append([]string{"--input-type=module", "--no-warnings", "-e", runAll}, names...)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	var runs []struct {
		Marks    []int
		Verdicts []bool
	}
	if err != nil || json.Unmarshal(output, &runs) != nil || len(runs) != len(names) {
		t.Fatalf("%v\n%s", err, output)
	}
	for i := 0; i < len(runs); i += 2 {
		if before, after := runs[i], runs[i+1]; !slices.Equal(before.Marks, after.Marks) || !slices.Equal(after.Verdicts, []bool{true}) {
			t.Errorf("%v became %v in\n%s", before, after, texts[i+1])
		}
	}
	t.Logf("ran %d fixes", len(runs)/2)
}
