package secret

import (
	"strings"
	"testing"

	"github.com/runswhen/runswhen/trace"
)

func TestARecordedCommandHidesItsSecrets(t *testing.T) {
	hidden := func(command string) string {
		run := &trace.Trace{Clock: trace.ClockReal, Entry: command}
		Hide(run, Options{})
		return run.Entry
	}
	for _, command := range []string{
		"node app.js --token=zq", "node app.js --password zq", "env API_KEY=zq node app.js", "node app.js '--secret=zq zq'",
		"node app.js --api-key 'zq zq'", "node app.js postgres://app:zqzq@db", "node app.js ghp_zq12345678901234",
	} {
		if got := hidden(command); strings.Contains(got, "zq") || !strings.Contains(got, "node app.js") {
			t.Errorf("%s became %s", command, got)
		}
	}
	for _, command := range []string{"node --test test/token.test.js", "npm run secret -- --port 3000", "node app.js --token --verbose"} {
		if got := hidden(command); got != command {
			t.Errorf("%s became %s", command, got)
		}
	}
}

func TestARecordedLogHidesItsQueries(t *testing.T) {
	run := &trace.Trace{Clock: trace.ClockReal, Output: []trace.Output{{Text: "GET /a?code=zq&to=zqzq 200"}, {Text: "port=3000"}}}
	Hide(run, Options{Queries: true})
	if got := run.Output[0].Text; got != "GET /a?code=‹2 characters hidden›&to=‹4 characters hidden› 200" || run.Output[1].Text != "port=3000" {
		t.Errorf("got %+v", run.Output)
	}
}
