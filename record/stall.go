package record

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

const (
	// startUpMs is how long after its start a process that has not yet listened may still be preparing to.
	startUpMs = 10_000
	// endlessStartMs is how long start-up must have gone on, to be called endless.
	endlessStartMs = 1000
	// announceMs is how long a turn goes on before the user hears of it, without waiting for its end.
	announceMs = 3000
)

// stall is a turn that held the loop for too long.
type stall struct {
	diagnose.Stall
	turn *message
	// function is the name of the function around At, and isTopLevel says that a module's top level led there.
	function   string
	isTopLevel bool
	waiters    []holder
}

func (c *collector) takeTurn(t *thread, m *message) {
	switch m.Kind {
	case "running":
		t.running = m
		if !t.isAnnounced && m.EndMs-m.AtMs >= announceMs && c.options.OnStall != nil {
			if s := c.judge(t, m, true); s != nil && (!m.IsFirst || s.Ms >= announceMs) {
				t.isAnnounced = true
				c.options.OnStall(s.Stall)
			}
		}
	case "stall":
		c.settleStall(t)
		t.running, t.isAnnounced, t.stall = nil, false, c.judge(t, m, false)
	case "waiters":
		if t.stall != nil {
			t.stall.waiters = m.Holders
		}
		c.settleStall(t)
	default:
		// All that a server does before it listens is its start-up.
		c.settleStall(t)
		t.listenedMs, t.early = cmp.Or(t.listenedMs, m.AtMs), nil
	}
}

// judge gives the stall that a long turn was, or nil if it was none, or none of the user's.
func (c *collector) judge(t *thread, m *message, isEndless bool) *stall {
	wallMs, limitMs := m.EndMs-m.AtMs, millis(c.options.Stall)
	isStartUp := m.IsFirst && m.Work.Group == nil && (!isEndless || wallMs < endlessStartMs)
	if wallMs < limitMs || isStartUp || isEndless && m.Work.Group == nil && !m.IsHoldingInterval && c.isHelper(t) {
		return nil
	}
	blame := c.blame(t, m)
	if blame.at.Line == 0 {
		return nil
	}

	ownMs := ownTime(m, blame)
	ms := ownMs * (1 - blame.excused)
	if ownMs >= limitMs/5 && c.sources.files[blame.at.File].watchesClock(blame.at.Position) {
		ms = wallMs
	}
	if ms < limitMs {
		return nil
	}
	return &stall{turn: m, function: blame.at.Function, isTopLevel: blame.isTopLevel, Stall: diagnose.Stall{
		Task: c.nameOf(t, m.Work), Ms: ms, At: blame.at.Position, AtMs: ms * blame.share, Inside: blame.inside,
		CollectingMs: ms * blame.collecting, Callers: blame.callers, Endless: isEndless,
	}}
}

// ownTime is how long a turn ran or was blocked in a call. The rest is time in which the system ran something else.
func ownTime(m *message, b blame) float64 {
	wallMs := m.EndMs - m.AtMs
	switch {
	case m.QueuedMs == nil && m.Nodes == nil:
		return wallMs
	case m.QueuedMs == nil:
		return min(wallMs, max(m.CPUMs, b.sampledMs))
	case m.Nodes == nil:
		return wallMs - *m.QueuedMs
	default:
		// The profiler takes no samples while the whole process is suspended.
		return min(wallMs-*m.QueuedMs, max(m.CPUMs, b.activeMs))
	}
}

// settleStall reports the thread's last stall, now that its waiters are known.
func (c *collector) settleStall(t *thread) {
	s := t.stall
	if t.stall = nil; s == nil {
		return
	}
	for _, waiter := range s.waiters {
		at, _ := c.sources.place(t, waiter.Work.Stack)
		// A timer of the request that stalled is not that request.
		if waiter.Work.Type != "" {
			waiter.Work.Group = nil
		}
		fact := diagnose.Waiter{Position: at.Position, Task: c.nameOf(t, waiter.Work), Ms: min(waiter.Ms, s.Ms), AtMost: waiter.IsBound}
		if at.Line == 0 {
			s.Waiters = append([]diagnose.Waiter{fact}, s.Waiters...)
		} else {
			s.Waiters = append(s.Waiters, fact)
		}
	}
	isHarmless := s.turn.Work.Group == nil && len(s.Waiters) == 0 && !s.turn.IsHoldingInterval && !s.Endless
	switch mayBeStartUp := isHarmless && t.listenedMs == 0; {
	case isHarmless && c.isHelper(t) && (t.start.Worker != 0 || phases[s.turn.Work.Type] != eventloop.Timer):
		// Long work on request is what a worker or a child is for.
	case isHarmless && s.turn.AtMs < t.listenedMs:
		// It began to listen in this very turn.
	case mayBeStartUp && s.isTopLevel:
		// A module that goes on after a top-level await is still loading.
	case mayBeStartUp && s.turn.AtMs < startUpMs:
		t.early = append(t.early, s)
	default:
		c.addStall(t, s)
	}
}

// settleStalls reports what was kept in case the thread would listen.
func (c *collector) settleStalls(t *thread) {
	c.settleStall(t)
	for _, s := range t.early {
		c.addStall(t, s)
	}
	t.early = nil
}

func (c *collector) addStall(t *thread, s *stall) {
	s.Block = c.timeline.addStall(c, t, s)
	c.diagnosis.Stall(s.Stall)
	if c.options.OnStall != nil && c.endMs == 0 {
		c.options.OnStall(s.Stall)
	}
}

// addEndless reports the turn that a thread was in when it died.
func (c *collector) addEndless(t *thread) {
	if t.running != nil {
		c.settleStall(t)
		c.timeline.addJob(c, t, t.running)
		t.stall = c.judge(t, t.running, true)
	}
	if t.stuck != nil && t.end == nil {
		c.note(syntax.Position{}, fmt.Sprintf("From %s on, process %d was blocked in a call of native code, such as execSync, where no stack can be taken.",
			words.RoughDuration(t.offsetMs+t.stuck.AtMs), t.start.PID))
	}
}

// nameOf gives the subject of a sentence about some work.
func (c *collector) nameOf(t *thread, w work) string {
	at, _ := c.sources.place(t, w.Stack)
	where := ""
	if at.Line > 0 {
		where = fmt.Sprintf(" at %s:%d", path.Base(at.File), at.Line)
	}
	switch {
	case w.isOf(trace.GroupTest):
		return fmt.Sprintf("the test %q", w.Group.Name)
	case w.Group != nil:
		return w.Group.Name
	case w.Type == "script":
		return "the script"
	case w.Type == "await":
		return "the code after the await" + where
	case packageOf(w.Stack.CalleeFile) != "":
		return "a task of " + packageOf(w.Stack.CalleeFile)
	case w.IsUsers && w.Type != "PROMISE" || w.Type == "FSREQCALLBACK" && at.Line > 0:
		return "the " + labelOf(w) + " callback" + where
	default:
		return "a task"
	}
}

var labels = map[string]string{
	"Timeout": "setTimeout", "Interval": "setInterval", "Immediate": "setImmediate", "TickObject": "nextTick", "Microtask": "queueMicrotask",
	"script": "script", "await": "await", "then": "then", "PROMISE": "promise", "unsampled": "promise", "exit": "exit",
	"WriteStream": "write stream", "fetch": "fetch", "HTTPINCOMINGMESSAGE": "request",
}

// labelOf says what made some work.
func labelOf(w work) string {
	callee := w.Stack.callee()
	return cmp.Or(labels[w.Type], callee[strings.LastIndexByte(callee, '.')+1:], "I/O")
}
