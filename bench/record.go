package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/runswhen/runswhen/trace"
)

const (
	requests, clients = 10_000, 10
	busyServer        = `if (process.argv[2]) require('blocked-at')(() => {}, { threshold: 100 });
const app = require('express')();
app.get('/', async (request, response) => {
  let sum = 0;
  for (let i = 0; i < 20; i++) sum += await i;
  response.json({ sum });
});
app.get('/stop', () => process.exit(0));
const server = app.listen(0, '127.0.0.1', () => console.log(server.address().port));
`
	// flakySuite has 49 sound tests that use files, and one that relies on the order of two reads.
	flakySuite = `const assert = require('node:assert');
const fs = require('node:fs/promises');
const { test } = require('node:test');
const { setTimeout: pause } = require('node:timers/promises');
for (let n = 1; n <= 50; n++) {
  test('test ' + n, async () => {
    const folder = await fs.mkdtemp(__dirname + '/suite-');
    const ended = [];
    await Promise.all(['a', 'b'].map((name) => fs.writeFile(folder + '/' + name, name)));
    const texts = await Promise.all(['a', 'b'].map(async (name, at) => {
      if (n === 37) await pause(100 * at);
      ended.push(await fs.readFile(folder + '/' + name, 'utf8'));
      return name;
    }));
    await fs.rm(folder, { recursive: true });
    assert.deepEqual(n === 37 ? ended : texts, ['a', 'b']);
  });
}
`
)

func (b *bench) record() {
	heading("Recording real Node", "Measure", "Result", "Target")
	server := b.write("programs/busy.cjs", busyServer)
	var plain, recorded []time.Duration
	for range 5 {
		plain, recorded = append(plain, b.serve("node", server)), append(recorded, b.serve(b.binary, "record", "--", "node", server))
	}
	ours, peer := median(recorded), b.serve("node", server, "blocked-at")
	row("CPU time of a server for 10,000 requests, with the recorder's own", fmt.Sprintf("%s: %.2fx a plain run", wordTime(ours), float64(ours)/float64(median(plain))), "at most 1.5x")
	row("The same under blocked-at", fmt.Sprintf("%s: %s the recorded run", wordTime(peer), ratio(peer, ours)), "at least 5x")

	empty := b.write("programs/empty.cjs", "")
	bare, started := b.measure(21, "node", empty), b.measure(21, b.binary, "record", "--", "node", empty)
	row("Added start-up time", fmt.Sprintf("%s (CPU %s)", wordTime(started.time-bare.time), wordTime(started.cpu-bare.cpu)),
		fmt.Sprintf("under a bare start: %s (CPU %s)", wordTime(bare.time), wordTime(bare.cpu)))
	b.raceInSuite()
}

// serve starts a server, sends it the requests over loopback, and gives the CPU time of the whole command.
func (b *bench) serve(command string, args ...string) time.Duration {
	cmd := exec.Command(command, args...)
	cmd.Dir = b.work
	stdout := must(cmd.StdoutPipe())
	check(cmd.Start())
	address := "http://127.0.0.1:" + strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for range requests / clients {
				response := must(client.Get(address))
				must(io.Copy(io.Discard, response.Body))
				check(response.Body.Close())
			}
		})
	}
	group.Wait()
	// The server exits without an answer.
	_, _ = client.Get(address + "/stop")
	check(cmd.Wait())
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func (b *bench) raceInSuite() {
	suite, saved := b.write("programs/flaky/suite.test.cjs", flakySuite), filepath.Join(b.work, "programs/flaky/race.json")
	search := b.measure(1, b.binary, "record", "--explore", "--format", "json", "--output", saved, "--", "node", "--test", suite)
	var found trace.Trace
	check(json.Unmarshal(must(os.ReadFile(saved)), &found))
	if len(found.Findings) != 1 {
		log.Fatalf("the search found %d races, not the one", len(found.Findings))
	}
	row("A race in a suite of 50 tests", fmt.Sprintf("found, narrowed and confirmed by run %d; the whole search made %d in %s",
		found.Recording.Search.FoundBy[0], found.Recording.Search.Runs, wordTime(search.time)), "within 30 runs")
	failed := 0
	for range 10 {
		cmd := exec.Command(b.binary, "record", "--replay", found.Findings[0].Replay, "--", "node", "--test", suite)
		if cmd.Dir = b.work; cmd.Run() != nil && cmd.ProcessState.ExitCode() == 1 {
			failed++
		}
	}
	row("Its replay", fmt.Sprintf("fails %d times in 10", failed), "9 in 10")
}
