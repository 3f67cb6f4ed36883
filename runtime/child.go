package runtime

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/build"
)

// childVariable is the only variable in a child's environment.
const childVariable = "RUNSWHEN_TRACE_CHILD"

// ServeChild must be called first in main, and in TestMain, of a program that calls Run.
// In a process that Run started it does the work and exits; in any other it returns at once.
func ServeChild() {
	if os.Getenv(childVariable) == "" {
		return
	}
	// A terminal sends Ctrl-C to both processes. The parent decides what comes of it.
	signal.Ignore(os.Interrupt)
	var job errand
	parent := json.NewDecoder(os.Stdin)
	if err := parent.Decode(&job); err != nil {
		fmt.Fprintf(os.Stderr, "%s is set, but no request came: %v\n", childVariable, err)
		os.Exit(2)
	}
	time.Local = time.UTC

	c := &child{program: newProgram(job.Request), encoder: gob.NewEncoder(os.Stdout), private: map[string]bool{}}
	stdin := make(chan piped, 1)
	c.program.stdin = sync.OnceValue(func() piped {
		c.send(message{WantsStdin: true})
		return <-stdin
	})
	go c.obey(parent, stdin)
	go c.watch(job.Request)
	c.serve(job)
}

// obey takes what the parent sends during the errand, and exits if the parent is gone.
func (c *child) obey(parent *json.Decoder, stdin chan<- piped) {
	for next := (followUp{}); parent.Decode(&next) == nil; next = (followUp{}) {
		if next.Stdin == nil {
			c.stop(errInterrupt)
		} else {
			stdin <- *next.Stdin
		}
	}
	os.Exit(1)
}

// child runs one errand, with a watchdog beside it.
type child struct {
	program *program

	mutex   sync.Mutex
	encoder *gob.Encoder
	// recorder is that of the run in progress, and output what it has printed since the last message.
	recorder *recorder
	output   []trace.Output
	// writes counts the output of all runs.
	writes int
	// private has the texts from outside that were sent, which the next run of an exploration need not send again.
	private map[string]bool
}

// serve does the errand, and does not return.
func (c *child) serve(job errand) {
	if err := c.program.compileEntry(); err != nil {
		refusal := message{Last: true}
		if !errors.As(err, &refusal.SyntaxError) {
			refusal.Failure = err.Error()
		}
		c.send(refusal)
	}
	if job.Explore {
		c.explore(job.Request)
	}
	var options runOptions
	if len(job.Request.Choices) > 0 {
		options.chooser = eventloop.Follow(job.Request.Choices)
	}
	ending := c.run(options)
	ending.Last = true
	c.send(ending)
}

// runOptions are what differs between the runs of one program.
type runOptions struct {
	chooser eventloop.Chooser
	// watcher is told of the jobs that are added and started, and of races.
	watcher eventloop.Observer
	// outputOnly spares the steps and the jobs.
	outputOnly bool
}

// run runs the program once, and gives the message that ends the run.
func (c *child) run(options runOptions) message {
	r := newRealm(c.program, options, c.print)
	c.mutex.Lock()
	c.recorder = r.recorder
	c.mutex.Unlock()

	result := r.run()
	r.noteLeftovers(options.chooser)
	left := r.leftovers(result.End)

	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.recorder = nil
	if cause, stopped := errors.AsType[*limitCause](result.Err); stopped {
		return message{Trace: cause.seal(r.recorder)}
	}
	sealed := r.recorder.Seal()
	sealed.End, sealed.ExitCode = ends[result.End], result.ExitCode
	r.concludeCalls(sealed)
	return message{Trace: sealed, Leftovers: left, StandingRejections: r.loop.StandingRejections()}
}

var ends = map[eventloop.End]trace.End{
	eventloop.Done:    trace.EndDone,
	eventloop.Waiting: trace.EndDone,
	eventloop.Exited:  trace.EndExit,
	eventloop.Crashed: trace.EndError,
}

func (c *child) print(output trace.Output) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.output = append(c.output, output)
	c.writes++
}

// send does not return from the last message.
func (c *child) send(m message) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sendLocked(m)
}

func (c *child) sendLocked(m message) {
	m.Output, c.output = c.output, c.output[:0]
	if t := m.Trace; t != nil {
		t.Private = slices.DeleteFunc(t.Private, func(text string) bool { return c.private[text] })
		for _, text := range t.Private {
			c.private[text] = true
		}
	}
	if err := c.encoder.Encode(m); err != nil {
		fmt.Fprintln(os.Stderr, "cannot send the trace:", err)
		os.Exit(1)
	}
	if m.Last {
		os.Exit(0)
	}
}

// report sends the output so far, and where the program is.
func (c *child) report() {
	const quickToList = 1000
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.recorder != nil {
		c.sendLocked(message{Whereabouts: new(c.recorder.Whereabouts(quickToList))})
	}
}

// stop ends the errand from outside the program, which may be stuck anywhere.
func (c *child) stop(cause *limitCause) {
	c.mutex.Lock()
	recorder := c.recorder
	if recorder == nil {
		recorder = build.New(build.Options[goja.Value]{})
	}
	c.sendLocked(message{Trace: cause.seal(recorder), Last: true})
}
