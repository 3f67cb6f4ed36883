package lsp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/internal/syntax"
)

var soakEdits = flag.Int("soak", 600, "the number of random edits in TestSoak")

var (
	soakLines = []string{
		"{ const end = Date.now() + 500; while (Date.now() < end); }",
		"setTimeout(() => console.log('é😀'), 5);",
		"Promise.resolve().then(async () => { await 1; console.log(2); });",
		"for (var i = 0; i < 3; i++) setTimeout(() => console.log(i));",
		"// a comment",
	}
	soakScraps = []string{"(", "}", "`", "'", "\r\n", "😀", "/*", "await ", ""}
)

// TestSoak mixes random edits with requests, traces and cancellations. Whenever it stops to look, the diagnostics and
// hints must be those that a fresh document with the same text gets.
func TestSoak(t *testing.T) {
	const editsPerRound = 20
	random := rand.New(rand.NewPCG(1, 2))
	e := start(t)
	b := e.open("a.js", "")
	var requests sync.WaitGroup
	var earlyHeap uint64
	rounds := *soakEdits / editsPerRound
	for round := range rounds {
		for range editsPerRound {
			editAtRandom(b, random)
			requestAtRandom(*b, random, &requests)
		}
		b.mustRun("runswhen.stop", nil, nil)
		requests.Wait()
		if _, err := syntax.Parse("a.js", b.text); err != nil {
			b.edit(0, len(b.text), strings.Join(soakLines, "\n")+"\n")
		}
		b.mustRun("runswhen.clear", nil, nil)
		found := summary(b.diagnostics())
		fresh := e.open(fmt.Sprint("fresh", round, ".js"), b.text)
		equal(t, "diagnostics of\n"+b.text, found, summary(fresh.diagnostics()))
		equal(t, "hints of\n"+b.text, fmt.Sprint(b.hints()), fmt.Sprint(fresh.hints()))
		e.notify("textDocument/didClose", object{"textDocument": fresh.id()})
		e.forgetAllButLogs()
		if round == rounds/10 {
			earlyHeap = liveHeap()
		}
	}
	if heap := liveHeap(); heap > earlyHeap+4<<20 {
		t.Errorf("the heap grew from %d to %d bytes", earlyHeap, heap)
	}
}

func editAtRandom(b *buffer, random *rand.Rand) {
	lines := syntax.NewLines(b.text)
	line := lines.Span(random.IntN(lines.Count()))
	start, end := int(line.Start), int(line.End)
	switch choice := random.IntN(30); {
	case choice == 0:
		at := start + random.IntN(end-start+1)
		for at < end && !utf8.RuneStart(b.text[at]) {
			at++
		}
		b.edit(at, at, soakScraps[random.IntN(len(soakScraps))])
	case choice < 15 && lines.Count() < 30:
		b.edit(start, start, soakLines[random.IntN(len(soakLines))]+"\n")
	default:
		b.edit(start, int(lines.Span(lines.Line(line.Start)+1).Start), "")
	}
}

func requestAtRandom(b buffer, random *rand.Rand, requests *sync.WaitGroup) {
	methods := []string{"hover", "inlayHint", "codeLens", "codeAction"}
	params := object{"textDocument": b.id(), "range": b.whole(), "position": position{random.IntN(40), random.IntN(60)}}
	switch choice := random.IntN(60); {
	case choice == 0:
		requests.Go(func() {
			code := codeOf(b.run("runswhen.trace", nil, nil))
			if !slices.Contains([]int{0, int(protocol.CodeRequestCancelled), int(protocol.LSPErrorCodesRequestFailed)}, int(code)) {
				b.t.Errorf("a trace failed with code %d", code)
			}
		})
	case choice < 10:
		b.notify("$/cancelRequest", object{"id": random.IntN(b.version + 1)})
	default:
		method := "textDocument/" + methods[choice%len(methods)]
		requests.Go(func() {
			if err := b.call(method, params, nil); err != nil {
				b.t.Errorf("%s: %v", method, err)
			}
		})
	}
}

func summary(diagnostics []diagnostic) (text string) {
	for _, found := range diagnostics {
		text += fmt.Sprintln(found.Range, found.Code, found.Message)
	}
	return text
}

func (e *editor) forgetAllButLogs() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for method := range e.inbox {
		if method != "window/logMessage" {
			delete(e.inbox, method)
		}
	}
}

func liveHeap() uint64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// largeFile has about 2,000 lines of ordinary asynchronous code.
func largeFile() string {
	var text strings.Builder
	text.WriteString("import { readFile } from 'node:fs/promises';\n")
	for i := range 200 {
		fmt.Fprintf(&text, `export async function load%d(paths, cache) {
  const results = [];
  for (const path of paths) {
    const text = cache.get(path) ?? (await readFile(path, 'utf8'));
    results.push({ path, lines: text.split('\n').filter((line) => line.length > 0) });
  }
  setTimeout(() => console.log('loaded', results.length), 100);
  return results;
}

`, i)
	}
	return text.String()
}

func BenchmarkEditToDiagnostics(b *testing.B) {
	doc := start(b).open("large.mjs", largeFile())
	for b.Loop() {
		doc.edit(0, 0, " ")
		doc.diagnostics()
	}
}

func BenchmarkHover(b *testing.B) {
	doc := start(b).open("large.mjs", largeFile())
	params := object{"textDocument": doc.id(), "position": doc.position(doc.index("setTimeout"))}
	for b.Loop() {
		doc.mustCall("textDocument/hover", params, nil)
	}
}
