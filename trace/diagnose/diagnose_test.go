package diagnose

import (
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

func at(line int) syntax.Position {
	return syntax.Position{File: "src/tickets.ts", Line: line, Column: 3}
}

func TestRepeatsAreOneFindingWithTheWorst(t *testing.T) {
	var d Diagnosis
	d.Stall(Stall{Task: "GET /a", Ms: 120, At: at(2), AtMs: 100})
	d.Stall(Stall{Task: "GET /owners", Ms: 241, At: at(2), AtMs: 231, Waiters: []Waiter{{Task: "GET /health", Ms: 230}}, Block: 2})
	d.Stall(Stall{Task: "GET /b", Ms: 139, At: at(2), AtMs: 100})
	findings := d.Findings([]trace.Source{{File: "src/tickets.ts", Text: "a\r\n  é();\r\n"}})
	if len(findings) != 1 {
		t.Fatalf("got %+v", findings)
	}
	const want = "GET /owners held the event loop for 241 ms, 96% of it at tickets.ts:2; GET /health waited 230 ms. That was the worst of 3 stalls here, 500 ms in all."
	if f := findings[0]; !strings.HasPrefix(f.Message, want) || f.Inline != "held the loop 241 ms, 3 times" || f.Block != 2 || f.EndColumn != 7 {
		t.Errorf("got %+v", f)
	}
}

func TestWhatIsTooSmallIsNoFinding(t *testing.T) {
	var d Diagnosis
	d.KeptAlive(KeptAlive{At: at(1), Holder: Timeout, Ms: 999})
	d.DroppedAtExit(DroppedAtExit{At: at(2)})
	d.Series(Series{At: at(3), Count: 4, TotalMs: 400, LongestMs: 100})
	d.Series(Series{At: at(4), Count: 40, TotalMs: 40, LongestMs: 1})
	d.Series(Series{At: at(5), Count: 40, TotalMs: 400, LongestMs: 300})
	if findings := d.Findings(nil); len(findings) != 0 {
		t.Errorf("got %+v", findings)
	}
}

func TestTheGravestComesFirst(t *testing.T) {
	var d Diagnosis
	d.KeptAlive(KeptAlive{At: at(1), Holder: Server, Ms: 5000, Stopped: true})
	d.Series(Series{At: at(2), Count: 40, TotalMs: 1210, LongestMs: 40})
	d.NeverResumed(NeverResumed{At: Frame{at(3), "save"}})
	d.DroppedAtExit(DroppedAtExit{At: at(4), Lost: []trace.Pending{{Position: at(9), Label: "writeFile"}}})
	d.KeptAlive(KeptAlive{At: at(5), Holder: Interval, Ms: 3000})
	d.Race(Race{Late: []Operation{{Position: at(6), Name: "readFile"}}, Overtaker: &Operation{Position: at(7), Name: "timer"}, Test: "order"})
	want := [][3]string{
		{"error", "a run fails when this ends late", `The test "order" fails when the readFile at tickets.ts:6 ends after the timer at tickets.ts:7.`},
		{"warning", "kept the process alive 3 s", "The work was done, but this interval kept the process alive for 3 s."},
		{"warning", "never resumed", "The process ran out of work while save still waited here"},
		{"warning", "cut off writeFile", "process.exit cut off the writeFile at tickets.ts:9."},
		{"hint", "kept the process alive 5 s", "The work was done, but this server kept the process alive for 5 s, until it was stopped."},
		{"hint", "waited 1.2 s in 40 awaits", "40 waits here ran one after another, for 1.2 s; the longest took 40 ms."},
	}
	findings := d.Findings(nil)
	if len(findings) != len(want) {
		t.Fatalf("got %+v", findings)
	}
	for i, f := range findings {
		if string(f.Severity) != want[i][0] || f.Inline != want[i][1] || !strings.HasPrefix(f.Message, want[i][2]) {
			t.Errorf("finding %d is %+v", i, f)
		}
	}
}
