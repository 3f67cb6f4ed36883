package runtime

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/build"
)

// The limits that a Request cannot change.
const (
	// maxCallDepth is where the user's functions throw a RangeError, about as deep as in Node.
	maxCallDepth = 10_000
	// maxEngineDepth and maxGoStack stop recursion in libraries and in built-ins such as JSON.stringify.
	maxEngineDepth = 10 * maxCallDepth
	maxGoStack     = 128 << 20
	maxOutputBytes = 128 << 20
	// An interval is endless once it has run this often, and for this long in virtual time.
	endlessRounds = 1000
	endlessMs     = 60 * 60 * 1000

	watchInterval = 5 * time.Millisecond
	// Most of what goja allocates dies young, so the collector runs seldom until the process takes memoryGoal.
	gcPercent  = 600
	memoryGoal = 172 << 20
)

// limitCause is why a run was stopped.
type limitCause struct {
	kind trace.LimitKind
	// clause continues "Stopped …".
	clause string
}

func (c *limitCause) Error() string { return "stopped " + c.clause }

var (
	errStack     = &limitCause{trace.LimitStack, "by recursion without end"}
	errOutput    = &limitCause{trace.LimitOutput, fmt.Sprintf("at the limit of %d MB of output", maxOutputBytes>>20)}
	errInterrupt = &limitCause{trace.LimitInterrupt, "by Ctrl-C"}
	errRepeat    = &limitCause{trace.LimitRepeat, "after an hour of virtual time, with an interval that is never cleared"}
)

func timeLimit(request Request) *limitCause {
	return &limitCause{trace.LimitTime, fmt.Sprintf("at the time limit of %v", request.Timeout)}
}

func writeLimit(request Request) *limitCause {
	return &limitCause{trace.LimitOutput, fmt.Sprintf("at the limit of %d writes to the console", request.MostWrites)}
}

func memoryLimit(request Request) *limitCause {
	return &limitCause{trace.LimitMemory, fmt.Sprintf("at the memory limit of %d MB", request.MemoryLimit>>20)}
}

func engineFault(fault any) *limitCause {
	return &limitCause{trace.LimitCrash, fmt.Sprintf("by a fault in the engine (%v)", fault)}
}

// crashCause explains the death of a child by what it wrote to standard error, or else by its exit.
func crashCause(stderr string, exit error) *limitCause {
	if firstLine, _, _ := strings.Cut(stderr, "\n"); firstLine != "" {
		return engineFault(firstLine)
	}
	return &limitCause{trace.LimitCrash, fmt.Sprintf("because the tracing process died (%v)", exit)}
}

func (c *limitCause) seal(recorder *recorder) *trace.Trace {
	where := recorder.Whereabouts(math.MaxInt)
	sealed := recorder.Seal()
	c.endTrace(sealed, where)
	return sealed
}

func (c *limitCause) endTrace(t *trace.Trace, where build.Whereabouts) {
	var text strings.Builder
	fmt.Fprintf(&text, "Stopped %s.", c.clause)
	if where.Position.Line > 0 {
		fmt.Fprintf(&text, " The program was at %s.", where.Position)
	}
	var names []string
	for _, pending := range where.NeverRan {
		if pending.Line > 0 {
			names = append(names, fmt.Sprintf("%s at %s", pending.Label, pending.Position))
		} else {
			names = append(names, pending.Label)
		}
	}
	if unlisted := where.Waiting - len(names); unlisted > 0 {
		names = append(names, fmt.Sprintf("%d more", unlisted))
	}
	if len(names) > 0 {
		fmt.Fprintf(&text, " Never ran: %s.", strings.Join(names, ", "))
	}
	t.End, t.ExitCode = trace.EndLimit, trace.LimitExitCode
	if c == errInterrupt {
		t.ExitCode = trace.InterruptExitCode
	}
	t.Limit = &trace.Limit{Position: where.Position, Kind: c.kind, Message: text.String(), NeverRan: where.NeverRan}
}

// watch enforces the limits on time and memory. It does not need the program's goroutine to answer,
// which cannot be interrupted inside a regular expression or a large allocation.
func (c *child) watch(request Request) {
	debug.SetGCPercent(gcPercent)
	var softLimit uint64
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	deadline := time.Now().Add(request.Timeout)
	for now := range time.Tick(watchInterval) {
		metrics.Read(samples)
		live := samples[2].Value.Uint64()
		switch held, stacks := samples[0].Value.Uint64()-samples[3].Value.Uint64(), samples[1].Value.Uint64(); {
		case now.After(deadline):
			c.stop(timeLimit(request))
		case stacks > maxGoStack:
			c.stop(errStack)
		// The last eighth is for the binary itself, and for what is allocated between two looks.
		// With more than two thirds alive, the collector would use up the time limit.
		case held > request.MemoryLimit/8*7 || live > request.MemoryLimit/3*2:
			c.stop(memoryLimit(request))
		}
		c.report()
		if wanted := softLimitFor(live, request.MemoryLimit); wanted != softLimit {
			softLimit = wanted
			debug.SetMemoryLimit(int64(softLimit))
		}
	}
}

// softLimitFor gives up on memoryGoal once keeping to it would leave the collector running all the time.
// It stays below the hard limit, so that garbage does not count against that.
func softLimitFor(liveBytes, hardLimit uint64) uint64 {
	const leastHeadroom = 28 << 20
	limit := uint64(memoryGoal)
	if liveBytes+leastHeadroom > limit {
		limit = liveBytes / 4 * 7
	}
	return min(limit, hardLimit/4*3)
}
