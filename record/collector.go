package record

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// oldestNode is the first major version that the preload supports.
const oldestNode = 22

// collector gathers the messages of one run. All that it keeps is bounded, so a run may last for hours.
type collector struct {
	options   Options
	sources   sources
	diagnosis diagnose.Diagnosis
	timeline  timeline
	threads   []*thread
	// spawned has the processes that Node started, and whether the user's code asked for each.
	spawned map[int]bool
	notes   []trace.Note
	// refusal says why a Node could not be recorded.
	refusal string
	hasNode bool

	// operations are those that a search can hold back, by ID, and order has their IDs as they began.
	operations map[string]*operation
	order      []string
	hasRepeats bool

	began time.Time
	// stopped says what stopped the command, at stoppedMs.
	stopped          trace.LimitKind
	stoppedMs, endMs float64
	exitCode         int
}

// thread is a process's main thread, or a worker.
type thread struct {
	start *message
	// offsetMs turns its times into the trace's.
	offsetMs float64
	// scripts has the code whose source maps exist only in its memory, by path.
	scripts     map[string]*script
	hasUserCode bool
	// listenedMs is when it first listened for connections, or 0.
	listenedMs float64

	// stall waits for the list of what it held up. early are the stalls that may yet turn out to be start-up.
	stall *stall
	early []*stall
	// running is the latest word of a long turn that has not ended, and isAnnounced says that the user has heard of it.
	running     *message
	isAnnounced bool
	// stuck says that the thread is in native code. quiet says what held it when the command was stopped.
	stuck, quiet, end *message
	// signalMs is when it last handled a signal, and quietAtSignal is what quiet was until then.
	signalMs      float64
	quietAtSignal *message
	// hadEnded says that it ended before the command was stopped.
	hadEnded bool
}

func newCollector(options Options) (*collector, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if options.Env == nil {
		options.Env = os.Environ()
	}
	options.Stall = cmp.Or(options.Stall, diagnose.DefaultStallMs*time.Millisecond)
	return &collector{
		options: options, spawned: map[int]bool{}, operations: map[string]*operation{},
		sources: sources{dir: dir, onDisk: map[string]*script{}, files: map[string]*file{}},
	}, err
}

func (c *collector) take(t *thread, m *message) {
	switch m.Kind {
	case "old":
		c.refusal = fmt.Sprintf("it runs Node %s, and recording needs %d or later", m.Text, oldestNode)
	case "failed":
		c.refusal = "Node did not allow it: " + m.Text
	case "map":
		if t.scripts == nil {
			t.scripts = map[string]*script{}
		}
		t.scripts[pathOf(m.File)] = newScript(pathOf(m.File), m.Text)
	case "start":
		t.start, t.offsetMs = m, m.EpochMs-float64(c.began.UnixMicro())/1000
		c.threads, c.hasNode = append(c.threads, t), true
		c.timeline.start(t)
	default:
		if t.start != nil {
			c.takeEvent(t, m)
		}
	}
}

func (c *collector) takeEvent(t *thread, m *message) {
	t.stuck = nil
	switch m.Kind {
	case "job":
		t.hasUserCode = t.hasUserCode || m.Callback != nil
		c.timeline.addJob(c, t, m)
	case "output":
		c.timeline.addOutput(c, t, m)
	case "error":
		c.timeline.addError(c, t, m)
	case "omitted":
		c.timeline.omit(t.offsetMs + m.AtMs)
	case "spawn":
		c.spawned[m.PID] = m.IsUsers
	case "stall", "running", "waiters", "listen":
		c.takeTurn(t, m)
	case "stuck":
		t.stuck = m
	case "series":
		c.addSeries(t, m)
	case "leftovers":
		c.addLeftovers(t, m)
	case "quiet", "busy":
		// What a signal handler does as the program shuts down is not why it had gone on.
		if c.stopped == "" {
			t.quiet = m
		}
	case "signal":
		t.signalMs, t.quietAtSignal = t.time(m.AtMs), t.quiet
	case "end":
		t.end = m
		c.addEnd(t, m)
	default:
		c.takeOperation(t, m)
	}
}

// isHelper reports whether the user's code started a thread, which it commonly does to keep work off its own.
func (c *collector) isHelper(t *thread) bool {
	isUsers, isKnown := c.spawned[t.start.PID]
	if t.start.Worker != 0 || isKnown {
		return t.start.Worker != 0 || isUsers
	}
	return slices.ContainsFunc(c.threads, func(parent *thread) bool { return parent.start.PID == t.start.ParentPID && parent.hasUserCode })
}

// pids lists the processes that may still be running.
func (c *collector) pids() (pids []int) {
	for pid := range c.spawned {
		pids = append(pids, pid)
	}
	for _, t := range c.threads {
		pids = append(pids, t.start.PID)
	}
	slices.Sort(pids)
	return slices.Compact(pids)
}

// forget lets go of a thread that ended long ago.
func (c *collector) forget(t *thread) {
	c.settleStalls(t)
	c.threads = slices.DeleteFunc(c.threads, func(other *thread) bool { return other == t })
	if t.start.Worker == 0 {
		delete(c.spawned, t.start.PID)
	}
}

func (c *collector) nowMs() float64 { return millis(time.Since(c.began)) }

func (c *collector) stop(why trace.LimitKind) {
	if c.stopped != "" {
		return
	}
	c.stopped, c.stoppedMs = why, c.nowMs()
	for _, t := range c.threads {
		// A terminal sends Ctrl-C to the command too, which may have answered it already.
		if t.signalMs > 0 && c.stoppedMs-t.signalMs < millis(time.Second) {
			t.quiet = t.quietAtSignal
		} else if t.hadEnded = t.end != nil; t.hadEnded {
			t.quiet = nil
		}
	}
}

func (c *collector) finish(exitCode int) {
	c.exitCode, c.endMs = exitCode, c.nowMs()
	if c.stopped == trace.LimitTime {
		c.exitCode = trace.LimitExitCode
	}
	for _, t := range c.threads {
		if c.stopped != "" {
			c.addHolders(t)
		}
		c.addEndless(t)
		c.settleStalls(t)
	}
	if c.hasNode && c.refusal != "" {
		c.note(syntax.Position{}, "A process was not recorded: "+c.refusal+".")
	}
}

func (c *collector) note(at syntax.Position, text string) {
	const most = 20
	if note := (trace.Note{Position: at, Message: text}); len(c.notes) < most && !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// check says why there is no recording, if there is none.
func (c *collector) check() error {
	switch {
	case c.hasNode:
		return nil
	case c.refusal != "":
		return fmt.Errorf("%w: %s", ErrNoNode, c.refusal)
	case c.stopped == trace.LimitTime:
		return fmt.Errorf("%w before the time limit stopped it", ErrNoNode)
	default:
		return fmt.Errorf("%w: it must run Node %d or later on this machine, and pass %s on to it", ErrNoNode, oldestNode, nodeOptions)
	}
}
