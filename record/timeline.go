package record

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// The most that a timeline keeps, over all threads. A stall that is the worst on its line is kept all the same.
const (
	maxJobs   = 20_000
	maxEvents = 10_000
	maxStalls = 500
)

// timeline has the part of a run that the viewer shows. Messages come in any order, so IDs are given only at the end.
type timeline struct {
	first     *message
	processes int
	jobs      []*job
	byID      map[jobKey]*job
	stalls    []*block
	// worst has the time of the longest stall on each line.
	worst  map[syntax.Position]float64
	events []event
	// omittedMs is when jobs began to be left out, or 0.
	omittedMs float64
}

// jobKey names a job or a group as its thread does.
type jobKey struct {
	thread *message
	id     int
}

// job is a job of the trace, with what its IDs will be made from.
type job struct {
	trace.Job
	key, parent jobKey
	group       *group
	at          diagnose.Frame
	callers     []diagnose.Frame
	callback    diagnose.Frame
}

// block is a stall, in the trace's time.
type block struct {
	*stall
	owner          *job
	startMs, endMs float64
}

// event is a write to the console or an uncaught error.
type event struct {
	job    jobKey
	atMs   float64
	at     syntax.Position
	text   string
	stream string
}

func (l *timeline) start(t *thread) {
	if l.first == nil {
		l.byID, l.worst = map[jobKey]*job{}, map[syntax.Position]float64{}
	}
	if l.first == nil || t.start.EpochMs < l.first.EpochMs && t.start.Worker == 0 {
		l.first = t.start
	}
	l.processes += count(t.start.Worker == 0)
}

func (l *timeline) omit(atMs float64) {
	if l.omittedMs == 0 || atMs < l.omittedMs {
		l.omittedMs = atMs
	}
}

// time turns a thread's time into the trace's, to a microsecond.
func (t *thread) time(ms float64) float64 { return max(0, math.Round((t.offsetMs+ms)*1000)/1000) }

var phases = map[string]trace.Phase{
	"script": eventloop.Script, "exit": eventloop.Exit, "Timeout": eventloop.Timer, "Interval": eventloop.Timer,
	"Immediate": eventloop.Immediate, "TickObject": eventloop.Tick, "Microtask": eventloop.Microtask,
	"await": eventloop.Microtask, "then": eventloop.Microtask, "PROMISE": eventloop.Microtask, "unsampled": eventloop.Microtask,
	"HTTPINCOMINGMESSAGE": eventloop.UserInput, "MESSAGEPORT": eventloop.Task,
}

var queues = map[trace.Phase]trace.Queue{eventloop.Tick: trace.QueueTick, eventloop.Microtask: trace.QueueMicrotask}

func newJob(c *collector, t *thread, w work) *job {
	j := &job{key: jobKey{thread: t.start}, parent: jobKey{t.start, w.Parent}, group: w.Group}
	phase, ok := phases[w.Type]
	if !ok {
		phase = eventloop.IO
	}
	j.Job = trace.Job{Queue: cmp.Or(queues[phase], trace.QueueTask), Phase: phase, Label: labelOf(w), State: trace.JobRan}
	if phase == eventloop.UserInput && w.Group != nil {
		// A request comes from outside: the code that began to listen did not schedule it.
		j.Label, j.parent.id = w.Group.Name, 0
		return j
	}
	j.at, j.callers = c.sources.place(t, w.Stack)
	if w.MadeMs > 0 {
		j.RegisteredMs = t.time(w.MadeMs)
	}
	return j
}

func (l *timeline) addJob(c *collector, t *thread, m *message) {
	if len(l.jobs) >= maxJobs {
		l.omit(t.time(m.AtMs))
		return
	}
	j := newJob(c, t, m.Work)
	j.key.id, j.StartMs, j.EndMs = m.ID, t.time(m.AtMs), t.time(m.EndMs)
	j.ReadyMs = j.StartMs
	if m.ReadyMs > 0 {
		j.ReadyMs = min(t.time(m.ReadyMs), j.StartMs)
	}
	if m.Callback != nil {
		j.callback = diagnose.Frame{Position: c.sources.startOf(t, *m.Callback), Function: m.Callback.Name}
		if m.Callback.StartLine <= 1 && m.Callback.StartColumn <= 1 && !strings.Contains(m.Callback.Name, "(") {
			j.callback.Function = cmp.Or(m.Callback.Name, trace.TopLevel)
		}
		// An ES module's top level runs in some promise job of Node's loader.
		if j.callback.Function == trace.TopLevel && j.at.Line == 0 {
			j.Queue, j.Phase, j.Label = trace.QueueTask, eventloop.Script, "script"
		}
	}
	l.jobs = append(l.jobs, j)
	if m.ID != 0 {
		l.byID[j.key] = j
	}
}

// addHolder adds what was still waiting at the end.
func (l *timeline) addHolder(c *collector, t *thread, w work) {
	j := newJob(c, t, w)
	j.State, j.ReadyMs = trace.JobRegistered, c.endMs
	l.jobs = append(l.jobs, j)
}

// addStall gives the ID that the stall's block will have, or 0 if it is not kept.
func (l *timeline) addStall(c *collector, t *thread, s *stall) trace.BlockID {
	line := syntax.Position{File: s.At.File, Line: s.At.Line}
	if len(l.stalls) >= maxStalls && s.Ms <= l.worst[line] {
		return 0
	}
	l.worst[line] = max(l.worst[line], s.Ms)
	b := &block{stall: s, startMs: t.time(s.turn.AtMs), endMs: t.time(s.turn.EndMs)}
	for _, j := range l.jobs {
		isWithin := j.key.thread == t.start && j.StartMs >= b.startMs && j.StartMs < b.endMs
		if isWithin && (b.owner == nil || j.EndMs-j.StartMs > b.owner.EndMs-b.owner.StartMs) {
			b.owner = j
		}
	}
	// A callback that scheduled and printed nothing has not been logged, and nor has any late in a long run.
	if b.owner == nil {
		b.owner = newJob(c, t, s.turn.Work)
		b.owner.ReadyMs, b.owner.StartMs, b.owner.EndMs = b.startMs, b.startMs, b.endMs
		l.jobs = append(l.jobs, b.owner)
	}
	b.owner.group = cmp.Or(b.owner.group, s.turn.Work.Group)
	// The profile and the samples are large, and have been read.
	s.turn = nil
	l.stalls = append(l.stalls, b)
	return trace.BlockID(len(l.stalls))
}

func (l *timeline) addOutput(c *collector, t *thread, m *message) {
	// What a child writes to a pipe is its parent's to show.
	stream := count(m.Stream == trace.Stderr)
	if len(t.start.Streams) == 2 && len(l.first.Streams) == 2 && t.start.Streams[stream] == l.first.Streams[stream] {
		at, _ := c.sources.place(t, m.Stack)
		l.addEvent(event{jobKey{t.start, m.ID}, t.time(m.AtMs), at.Position, m.Text, m.Stream})
	}
}

func (l *timeline) addError(c *collector, t *thread, m *message) {
	first, _, _ := strings.Cut(m.Text, "\n    at ")
	at := c.sources.firstPlaceIn(m.Text[len(first):])
	// Node puts the line that threw before some errors' messages.
	first, _, _ = strings.Cut(cmp.Or(newFailure("", first).message, first), "\n")
	l.addEvent(event{job: jobKey{t.start, m.ID}, atMs: t.time(m.AtMs), at: at, text: first})
}

func (l *timeline) addEvent(e event) {
	if len(l.events) < maxEvents {
		l.events = append(l.events, e)
	} else {
		l.omit(e.atMs)
	}
}

func threadOf(start *message) trace.Thread {
	name := "node"
	if start.File != "" {
		name = filepath.Base(start.File)
	}
	return trace.Thread{PID: start.PID, Worker: start.Worker, Name: name}
}
