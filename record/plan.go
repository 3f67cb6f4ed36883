package record

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// The sides of an operation that can be late.
const (
	sideStart = "start" // it has no effect until later, as when the thread pool is busy
	sideEnd   = "end"   // it has its effect, but the program hears of it later
)

// plan says what a run holds back. preload/holds.cjs declares the same.
type plan struct {
	// Side is empty for a run that only lists the operations.
	Side string `json:"side,omitempty"`
	// Only has the IDs of the operations to hold. Without it, all are held.
	Only    []string `json:"only,omitempty"`
	LimitMs int      `json:"limitMs"`
	// IsPatient makes each hold last the whole limit, and not only until the thread has nothing else to do.
	IsPatient    bool `json:"isPatient"`
	isUnattended bool
}

var planText = pattern.Lazy(`^(start|end):(\d{1,5}):([0-9a-z]+\.\d+(?:,[0-9a-z]+\.\d+)*)$`)

// String gives the argument of --replay.
func (p *plan) String() string {
	return fmt.Sprintf("%s:%d:%s", p.Side, p.LimitMs, strings.Join(p.Only, ","))
}

func parsePlan(text string) (*plan, error) {
	match := planText().FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%q is not what a race's report gives for --replay, such as start:400:1k3x9ab.1", text)
	}
	limitMs, _ := strconv.Atoi(match[2])
	return &plan{Side: match[1], LimitMs: limitMs, Only: strings.Split(match[3], ","), IsPatient: true}, nil
}

// operation is one call of an asynchronous API, in one run.
type operation struct {
	diagnose.Operation
	// test is the name of the test that made it, where that is known.
	test string
	// isImmediate says that Node answered at once, so that it could not have been late.
	isImmediate bool
	// isContested says that something else happened while it was held.
	isHeld, isContested bool
	// joinedOthers says that another was already held when it was.
	joinedOthers bool
	// overtaker is the last thing that did.
	overtaker *diagnose.Operation
}

func (op *operation) position() syntax.Position {
	if op == nil {
		return syntax.Position{}
	}
	return op.Position
}

func (c *collector) takeOperation(t *thread, m *message) {
	at, callers := c.sources.place(t, m.Stack)
	call := diagnose.Operation{Position: at.Position, Name: m.Text, Callers: callers}
	switch op := c.operations[m.Operation]; {
	case m.Kind == "repeated":
		c.hasRepeats = true
	case m.Kind == "operation" && op == nil && at.Line > 0:
		op = &operation{Operation: call}
		if m.Work.isOf(trace.GroupTest) {
			op.test = m.Work.Group.Name
		}
		c.operations[m.Operation], c.order = op, append(c.order, m.Operation)
	case op == nil:
	case m.Kind == "immediate":
		op.isImmediate = true
	case m.Kind == "held":
		op.isHeld, op.joinedOthers = true, m.Count > 0
	case m.Kind == "contested":
		op.isContested = true
	case m.Kind == "overtaken" && at.Line > 0:
		op.overtaker = &call
	}
}
