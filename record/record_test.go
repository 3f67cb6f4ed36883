package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

func nodeScript(t *testing.T, text string) Options {
	return project(t, map[string]string{"main.js": text}, "node", "main.js")
}

// TestTheProgramCannotTell compares what a program sees of itself with a plain run.
func TestTheProgramCannotTell(t *testing.T) {
	t.Parallel()
	options := project(t, map[string]string{"own.js": "globalThis.own = 1", "real/main.js": `
const fs = require('node:fs');
process.on('worker', () => console.log('a worker'));
console.log(own, __filename.includes('real'), Promise.resolve(1), Object.keys(require.cache).length, process.execArgv);
console.log(new Error().stack.replaceAll(__dirname, ''), Error.stackTraceLimit, Object.getOwnPropertySymbols(Promise.resolve()));
console.log(fs.writeFileSync.name, fs.writeFileSync.length, Object.keys(globalThis), Object.keys(process.stdout).includes('write'));
console.log(require('node:inspector').url(), fs.readFileSync(0, 'utf8'), process.getActiveResourcesInfo().includes('Timeout'));
Promise.resolve().then(() => console.log('microtask'));
process.nextTick(() => console.log('tick'));
setTimeout(() => {
  for (const until = Date.now() + 1200; Date.now() < until; );
  throw new Error('spilt');
});`}, "node", "linked.js")
	if err := os.Symlink(filepath.Join("real", "main.js"), filepath.Join(options.Dir, "linked.js")); err != nil {
		t.Skip(err)
	}
	options.Env = append(options.Env, "NODE_OPTIONS=--require ./own.js")
	plain := exec.Command("node", "linked.js")
	plain.Dir, plain.Env, plain.Stdin = options.Dir, options.Env, strings.NewReader("input")
	want, _ := plain.CombinedOutput()

	var got strings.Builder
	options.Stdin, options.Stdout, options.Stderr = strings.NewReader("input"), &got, &got
	result, err := Record(t.Context(), options)
	succeed(t, err)
	if got.String() != string(want) || !strings.Contains(got.String(), "spilt") {
		t.Errorf("recorded, it prints:\n%s\nand plainly:\n%s", &got, want)
	}
	if result.ExitCode != 1 || result.End != trace.EndError || len(result.Errors) != 1 || result.Errors[0].Message != "Error: spilt" || result.Errors[0].Line != 12 {
		t.Errorf("it ended with %s, %d and %+v", result.End, result.ExitCode, result.Errors)
	}
}

func TestCoverageIsUndisturbed(t *testing.T) {
	t.Parallel()
	options := project(t, map[string]string{"main.test.js": `require('node:test')('stalls', async () => {
  await new Promise((resolve) => setTimeout(resolve, 1));
  require('node:crypto').pbkdf2Sync('tea', 'salt', 1_500_000, 32, 'sha512');
});`}, "node", "--test", "--experimental-test-coverage")
	var output strings.Builder
	options.Stdout, options.Stderr = &output, &output
	result, err := Record(t.Context(), options)
	succeed(t, err)
	if text := output.String(); strings.Contains(text, "runswhen") || !strings.Contains(text, "coverage report") || len(result.Findings) != 1 {
		t.Errorf("got %+v, and the output:\n%s", result.Findings, text)
	}
}

func TestTheTimeline(t *testing.T) {
	t.Parallel()
	options := nodeScript(t, `const http = require('node:http');
function spin() {
  for (const until = Date.now() + 1500; Date.now() < until; );
}
const server = http.createServer(async function handle(request, response) {
  setTimeout(function late() { console.log('late'); response.end(); }, 10);
  spin();
});
server.listen(0, '127.0.0.1', () => {
  http.get({ host: '127.0.0.1', port: server.address().port, path: '/owners?key=sesame', agent: false }, () => server.close());
});`)
	var live []diagnose.Stall
	options.OnStall = func(stall diagnose.Stall) { live = append(live, stall) }
	result, err := Record(t.Context(), options)
	succeed(t, err)
	checkOpens(t, result)

	if len(result.Findings) != 1 || len(result.Blocks) != 1 || len(result.Output) != 1 || len(result.Recording.Groups) != 1 || len(live) == 0 {
		t.Fatalf("got %+v and %+v, and live %+v", result, result.Recording, live)
	}
	finding, group := result.Findings[0], result.Recording.Groups[0]
	block, late := result.Block(finding.Block), result.Job(result.Output[0].Job)
	request := result.Job(block.Job)
	for claim, holds := range map[string]bool{
		"the finding names the request and its waiter": strings.HasPrefix(finding.Message, "GET /owners held the event loop for ") &&
			strings.Contains(finding.Message, "at main.js:3; the setTimeout callback at main.js:6 waited "),
		"the stall has its stack":          result.Site(block.Site).Line == 3 && result.Site(block.Callers[0]).Line == 7 && result.Site(block.Callers[0]).Name == "handle",
		"the request is the stall's job":   request.Label == "GET /owners" && request.Name == "handle",
		"the request queued the timer":     late.Parent == block.Job && result.Site(late.Site).Line == 6 && late.Name == "late",
		"the stall held the timer":         late.HeldBy == finding.Block && late.WaitedMs > 400,
		"both are in the request's group":  group.Name == "GET /owners" && slices.Contains(group.Jobs, block.Job) && late.Request == block.Job,
		"the output has its place":         result.Output[0].Text == "late" && result.Output[0].Line == 6,
		"the query string is not recorded": !strings.Contains(fmt.Sprint(result.Findings, result.Jobs, result.Recording), "sesame"),
	} {
		if !holds {
			t.Errorf("it is not so that %s: %+v %+v %+v", claim, finding, request, late)
		}
	}
}

func TestTestsAreGroups(t *testing.T) {
	t.Parallel()
	const body = `test('brews', async () => { await new Promise((resolve) => setTimeout(resolve, 200)); });`
	for _, runner := range []struct {
		prefix  string
		command []string
	}{
		{"const { test } = require('node:test');", []string{"node", "--test"}},
		{"import { test } from 'vitest';", []string{"vitest", "run"}},
		{"", []string{"jest"}},
	} {
		t.Run(runner.command[0], func(t *testing.T) {
			result, err := Record(t.Context(), project(t, map[string]string{"main.test.js": runner.prefix + body, "package.json": "{}"}, runner.command...))
			succeed(t, err)
			if groups := result.Recording.Groups; result.ExitCode != 0 || len(groups) != 1 || groups[0].Name != "brews" || len(result.Notes) > 0 {
				t.Fatalf("got status %d, %+v and %+v", result.ExitCode, groups, result.Notes)
			}
			// The span starts with the test's call, and not with its first callback.
			group := result.Recording.Groups[0]
			if first := result.Job(group.Jobs[0]); first.Label == "setTimeout" || group.EndMs-group.StartMs < 190 {
				t.Errorf("the test is %+v, and starts with %+v", group, first)
			}
		})
	}
}

func TestALongRunKeepsABoundedTimeline(t *testing.T) {
	t.Parallel()
	result, err := Record(t.Context(), nodeScript(t, `let left = 100_000;
(function next() {
  console.log(left);
  if (--left > 0) setImmediate(next);
  else require('node:crypto').pbkdf2Sync('tea', 'salt', 1_500_000, 32, 'sha512');
})();`))
	succeed(t, err)
	isLast := func(f trace.Finding) bool { return f.Line == 5 }
	if len(result.Jobs) > 5000 || len(result.Output) > 5000 || len(result.Notes) != 1 || !slices.ContainsFunc(result.Findings, isLast) {
		t.Errorf("got %d jobs, %d writes, %+v and %+v", len(result.Jobs), len(result.Output), result.Notes, result.Findings)
	}
}

func TestCancellingStillGivesTheTrace(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	options := nodeScript(t, `setTimeout(() => { for (;;); });`)
	options.OnStall = func(diagnose.Stall) { cancel() }
	result, err := Record(ctx, options)
	succeed(t, err)
	if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Message, "had not ended") || result.Limit.Kind != trace.LimitInterrupt {
		t.Errorf("got %+v and %+v", result.Findings, result.Limit)
	}
}

func TestReplayFailsAgain(t *testing.T) {
	t.Parallel()
	options := nodeScript(t, `let isRead = false;
require('node:fs').readFile(__filename, () => { isRead = true; });
setTimeout(() => require('node:assert')(isRead, 'not read'), 250);`)
	found, err := Explore(t.Context(), options, Search{})
	succeed(t, err)
	if len(found.Findings) != 1 || !strings.HasPrefix(found.Findings[0].Message, "The command fails when the readFile at main.js:2 ends after the timer at main.js:3.") {
		t.Fatalf("got %+v", found.Findings)
	}
	replayed, err := Replay(t.Context(), options, found.Findings[0].Replay)
	succeed(t, err)
	if replayed.ExitCode != 1 || replayed.Notes[0].Line != 2 {
		t.Errorf("the replay has status %d and %+v", replayed.ExitCode, replayed.Notes)
	}
	stale, err := Replay(t.Context(), options, "start:400:gone.1")
	succeed(t, err)
	if !strings.Contains(stale.Notes[0].Message, "not reached") {
		t.Errorf("got %+v", stale.Notes)
	}
}

func TestAFailureOfItsOwnIsNoRace(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"always":              `process.exit(3)`,
		"after its first run": `require('node:fs').mkdir('made', (error) => setTimeout(() => process.exit(error ? 3 : 0))); setTimeout(() => {}, 1);`,
	} {
		result, err := Explore(t.Context(), nodeScript(t, text), Search{})
		if undisturbed, ok := errors.AsType[*UndisturbedError](err); !ok || undisturbed.ExitCode != 3 || len(result.Findings) > 0 {
			t.Errorf("%s: got %v and %+v", name, err, result.Findings)
		}
	}
}

func TestAnOldNodeIsNamed(t *testing.T) {
	t.Parallel()
	c, err := newCollector(Options{Timeout: time.Second})
	succeed(t, err)
	c.take(&thread{}, &message{Kind: "old", Text: "v20.1.0"})
	if err := c.check(); !errors.Is(err, ErrNoNode) || !strings.Contains(err.Error(), "Node v20.1.0, and recording needs 22") {
		t.Errorf("got %v", err)
	}
}

func TestFailuresAreReadFromEachRunner(t *testing.T) {
	for _, c := range []struct {
		output, test, message string
		isLimit               bool
	}{
		{"✖ keeps (3.1ms)\nℹ fail 1\n\n✖ failing tests:\n\n✖ keeps (3.1ms)\n  AssertionError [ERR_ASSERTION]: 1 == 2\n      at x (a.js:1:2)\n", "keeps", "AssertionError [ERR_ASSERTION]: 1 == 2", false},
		{"✖ slow (201ms)\n  'test timed out after 200ms'\n", "slow", "'test timed out after 200ms'", true},
		{"    not ok 1 - inner\n      error: |-\n        Expected tea\nnot ok 1 - outer\n  failureType: 'subtestsFailed'\n  error: '1 subtest failed'\n", "inner", "Expected tea", false},
		{"\x1b[41m FAIL \x1b[49m a.test.ts > pages > order\nAssertionError: expected 1 to be 2\n  4| setTimeout(done, timeout)\n", "pages > order", "AssertionError: expected 1 to be 2", false},
		{" FAIL  a.test.ts > slow\nError: Test timed out in 5000ms.\n", "slow", "Error: Test timed out in 5000ms.", true},
		{"FAIL ./a.test.js\r\n  ● keys › ready\r\n\r\n    expect(received).toBeDefined()\r\n", "keys › ready", "expect(received).toBeDefined()", false},
		{"  ● slow\n\n    thrown: \"Exceeded timeout of 50 ms for a test.\n", "slow", `thrown: "Exceeded timeout of 50 ms for a test.`, true},
		{"  1 failing\n\n  1) files\n       writes:\n     Error: Timeout of 2000ms exceeded.\n", "writes", "Error: Timeout of 2000ms exceeded.", true},
		{"/app/main.js:3\n  throw new Error('x');\n\nError: spilt\n    at a (main.js:3:1)\n", "", "Error: spilt", false},
	} {
		failures := failuresIn(c.output)
		if _, isLimit := failures[0].timeLimitMs(); len(failures) != 1 || failures[0].test != c.test || failures[0].message != c.message || isLimit != c.isLimit {
			t.Errorf("%q gives %q", c.output, failures)
		}
	}
}
