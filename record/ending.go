package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// await finds the await that a stack stands at. It is not valid where the source has none there.
func (c *collector) await(t *thread, s stack) (at diagnose.Frame, n ir.Node) {
	if at, _ = c.sources.place(t, stack{Frames: s.Frames[:min(1, len(s.Frames))]}); at.Line == 0 {
		return at, n
	}
	file := c.sources.files[at.File]
	if n = file.awaitAt(at.Position); n.Valid() {
		at.Position = file.positionOf(n)
	}
	return at, n
}

// pause matches an await whose purpose is to take time: `await sleep(100)`.
var pause = pattern.Lazy(`(?i)^await\s+(\w+\.)?(sleep|delay|pause|wait|tick|setTimeout|setImmediate)\(|^await new Promise\b`)

func (c *collector) addSeries(t *thread, m *message) {
	at, n := c.await(t, m.Stack)
	// A poll, a retry and a stream's reader must each wait for one round to know about the next.
	if n.Valid() && loopOf(n) != nil && !isOpenEnded(loopOf(n)) && !pause().MatchString(n.Source()) {
		c.diagnosis.Series(diagnose.Series{At: at.Position, Count: m.Count, TotalMs: m.TotalMs, LongestMs: m.LongestMs})
	}
}

func (c *collector) addEnd(t *thread, m *message) {
	switch trace.End(m.Text) {
	case trace.EndDone:
		c.addNeverResumed(t, m)
	case trace.EndExit:
		c.addDropped(t, m)
	default:
	}
}

func (c *collector) addNeverResumed(t *thread, m *message) {
	for _, w := range m.Waiting {
		at, n := c.await(t, w.Stack)
		// A consumer that nobody waits for is meant to be left waiting for its next item.
		if !n.Valid() || len(w.Waiters) == 0 && isInServiceLoop(n) && n.Fn.Kind != ir.TopLevel && w.HasResumed {
			continue
		}
		c.diagnosis.NeverResumed(diagnose.NeverResumed{At: at, Callers: c.sources.frames(t, w.Waiters)})
	}
}

// writing matches the steps of Node's own operations whose loss loses data.
var writing = pattern.Lazy(`(?i)write|append|rename|copy|sync`)

func (c *collector) addDropped(t *thread, m *message) {
	exit, _ := c.sources.place(t, m.Stack)
	if exit.Line == 0 {
		return
	}
	fact := diagnose.DroppedAtExit{At: exit.Position}
	lose := func(lost trace.Pending) {
		if !slices.ContainsFunc(fact.Lost, func(other trace.Pending) bool { return other.File == lost.File && other.Line == lost.Line }) {
			fact.Lost = append(fact.Lost, lost)
		}
	}
	for _, lost := range m.Lost {
		at, _ := c.sources.place(t, lost.Work.Stack)
		// The system closes files anyway, and a stream's reading ahead is of use to nobody.
		isHarmless := lost.Name == "close" || lost.Work.Type == "SHUTDOWNWRAP" || !lost.Work.IsUsers && !writing().MatchString(lost.Name) && lost.Work.Type != "WRITEWRAP" ||
			isLoader(lost.Work.Stack.CalleeFile) || strings.HasSuffix(lost.Name, "_read")
		if at.Line > 0 && !isHarmless {
			lose(trace.Pending{Position: at.Position, Label: labelOf(lost.Work)})
		}
	}
	for _, w := range m.Waiting {
		if at, n := c.await(t, w.Stack); len(fact.Lost) == 0 && n.Valid() && m.ExitCode == 0 && c.isAbandoned(t, w, m.Stack) {
			lose(trace.Pending{Position: at.Position, Label: "rest of " + cmp.Or(at.Function, "the async function")})
		}
	}
	c.diagnosis.DroppedAtExit(fact)
}

// isAbandoned reports whether the function that exits began an async call a moment ago, and did not wait for it:
// `save(); process.exit()`. A chore that loops, or that was begun earlier, may well be meant to end with the process.
func (c *collector) isAbandoned(t *thread, w waiting, exit stack) bool {
	for _, f := range append(w.Stack.Frames[:1:1], w.Waiters...) {
		if _, n := c.await(t, stack{Frames: []frame{f}}); !n.Valid() || loopOf(n) != nil && isOpenEnded(loopOf(n)) {
			return false
		}
	}
	return w.IsNew && slices.ContainsFunc(w.Stack.Frames[1:], func(caller frame) bool {
		return slices.ContainsFunc(exit.Frames, func(f frame) bool {
			return f.File == caller.File && f.StartLine == caller.StartLine && f.StartColumn == caller.StartColumn
		})
	})
}

// holders are the kinds of resource that can keep a process alive.
var holders = map[string]diagnose.Holder{
	"Timeout": diagnose.Timeout, "Interval": diagnose.Interval,
	"TCPSERVERWRAP": diagnose.Server, "PIPESERVERWRAP": diagnose.Server, "UDPWRAP": diagnose.Server,
	"TCPWRAP": diagnose.Socket, "PIPEWRAP": diagnose.Socket, "TTYWRAP": diagnose.Input,
	"PROCESSWRAP": diagnose.Child, "WORKER": diagnose.Worker, "MESSAGEPORT": diagnose.Port,
	"FSEVENTWRAP": diagnose.Watcher, "STATWATCHER": diagnose.Watcher,
}

// addLeftovers reports the timers that a process waited for before it ended by itself.
func (c *collector) addLeftovers(t *thread, m *message) {
	for _, h := range m.Holders {
		if at, callers := c.sources.place(t, h.Work.Stack); at.Line > 0 {
			c.diagnosis.KeptAlive(diagnose.KeptAlive{At: at.Position, Holder: diagnose.Timeout, Ms: h.Ms, Callers: callers})
		}
	}
}

// addHolders reports what held a thread that had nothing to do when the command was stopped.
func (c *collector) addHolders(t *thread) {
	if t.quiet == nil || t.quiet.Kind != "quiet" || t.running != nil || t.stuck != nil || c.isHelper(t) {
		return
	}
	// A test runner keeps its process alive for a test that waits, though nothing of the user's is left that could wake it.
	isInTest := slices.ContainsFunc(t.quiet.Waiting, func(w waiting) bool { return w.IsTest })
	if isInTest && len(t.quiet.Holders) == 0 && t.quiet.Count == 0 && c.stoppedMs-t.time(t.quiet.SinceMs) >= diagnose.KeptAliveMs {
		c.addNeverResumed(t, t.quiet)
		return
	}
	isServing := slices.ContainsFunc(t.quiet.Holders, func(h holder) bool { return holders[h.Work.Type] == diagnose.Server })
	isWaiting := c.noteWaiting(t, isServing) || c.hasBusyHelper(t)
	seen := map[trace.Pending]bool{}
	// A child's pipes and a worker's ports are made on its line, and are not the cause.
	isCause := func(h holder) bool { return h.Work.Type == "PROCESSWRAP" || h.Work.Type == "WORKER" }
	all := slices.Clone(t.quiet.Holders)
	slices.SortStableFunc(all, func(a, b holder) int { return count(isCause(b)) - count(isCause(a)) })
	for _, h := range all {
		at, callers := c.sources.place(t, h.Work.Stack)
		kind, line := holders[h.Work.Type], trace.Pending{Position: syntax.Position{File: at.File, Line: at.Line}}
		switch {
		case h.IsInput:
			kind = diagnose.Input
		case strings.HasPrefix(h.Work.Stack.CalleeFile, "node:internal/cluster"):
			kind = diagnose.Server
		}
		// A server's timers and connections are part of its serving.
		if at.Line == 0 || seen[line] || kind != diagnose.Server && (isServing || isWaiting) {
			continue
		}
		seen[line] = true
		c.timeline.addHolder(c, t, h.Work)
		c.diagnosis.KeptAlive(diagnose.KeptAlive{At: at.Position, Holder: kind, Ms: c.stoppedMs - t.offsetMs - t.quiet.SinceMs, Stopped: true, Callers: callers})
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// noteWaiting reports whether a quiet thread's work was not done, and says where it waited.
func (c *collector) noteWaiting(t *thread, isServing bool) (isWaiting bool) {
	for _, w := range t.quiet.Waiting {
		if at, n := c.await(t, w.Stack); n.Valid() {
			isWaiting = true
			if !isServing || !isInServiceLoop(n) {
				c.note(at.Position, cmp.Or(at.Function, "This code")+" was still waiting here when the command was stopped.")
			}
		}
	}
	return isWaiting
}

// hasBusyHelper reports whether one of a thread's workers or children still had something to do.
func (c *collector) hasBusyHelper(t *thread) bool {
	return slices.ContainsFunc(c.threads, func(other *thread) bool {
		isItsOwn := other != t && (other.start.PID == t.start.PID || other.start.ParentPID == t.start.PID)
		return isItsOwn && !other.hadEnded && (other.quiet == nil || other.quiet.Kind != "quiet" || other.running != nil || len(other.quiet.Waiting) > 0)
	})
}
