package runtime

import (
	"bufio"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/build"
)

// grace is how long after its time limit a child may take to hand over its trace, before it is killed.
const grace = 2 * time.Second

// ErrInterrupted, as the cause with which a context is cancelled, ends a run as a limit does: its trace so far is kept.
var ErrInterrupted = errors.New("interrupted")

func isInterrupted(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrInterrupted) }

// Run traces a program in a child process. An error means that it could not start, or that ctx ended.
// For a file that cannot be parsed, the error is a *syntax.Error.
func Run(ctx context.Context, request Request) (result *trace.Trace, err error) {
	err = supervise(ctx, errand{Request: request.withDefaults()}, func(m message) { result = m.Trace })
	return result, err
}

// errand is what a child is asked to do. It goes to the child's standard input as JSON.
type errand struct {
	Request Request
	Explore bool
}

// followUp goes the same way later. It has the standard input that the child asked for, or else it stops the run.
type followUp struct {
	Stdin *piped
}

// message goes from the child's standard output to its parent, as gob.
type message struct {
	// Output and Whereabouts are sent as the run goes, so that they survive a crash.
	Output      []trace.Output
	Whereabouts *build.Whereabouts
	// Trace ends a run. It lacks the output that was sent.
	Trace     *trace.Trace
	Leftovers build.Leftovers
	// StandingRejections counts the rejections that a page's console still shows at the end.
	StandingRejections int

	// WantsStdin says that the program waits for its standard input.
	WantsStdin bool

	// Departure and Exhaustive belong to an exploration.
	Departure  *departure
	Exhaustive bool

	// Last ends the errand. With SyntaxError or Failure, it could not start.
	Last        bool
	SyntaxError *syntax.Error
	Failure     string
}

// supervise runs an errand in a child, and calls receive with each departure, and each message that ends a run or the errand.
// Its Trace, if it has one, is whole. The child is gone when supervise returns.
func supervise(ctx context.Context, job errand, receive func(message)) error {
	executable, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find the program to trace with: %w", err)
	}
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), job.Request.Timeout+grace)
	defer cancel()
	child := exec.CommandContext(deadline, executable)
	child.Env = []string{childVariable + "=1"}
	var stderr firstBytes
	child.Stderr = &stderr
	stdin, stdinErr := child.StdinPipe()
	stdout, stdoutErr := child.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, child.Start()); err != nil {
		return fmt.Errorf("cannot start the process to trace in: %w", err)
	}
	// Standard input stays open: when it closes, the child knows that its parent has died.
	// If this write fails, the child has died, which the reading below reports.
	_ = json.NewEncoder(stdin).Encode(job)
	defer context.AfterFunc(ctx, func() {
		if isInterrupted(ctx) {
			_ = json.NewEncoder(stdin).Encode(followUp{})
			time.AfterFunc(grace, cancel)
		} else {
			cancel()
		}
	})()

	stream := messageStream{decoder: gob.NewDecoder(bufio.NewReaderSize(stdout, 1<<16)), request: job.Request}
	stream.private = privateInputs(job.Request)
	stream.sendStdin = func() {
		go func() {
			_ = json.NewEncoder(stdin).Encode(followUp{Stdin: new(job.Request.Stdin.read(job.Request.Timeout / 3))})
		}()
	}
	ended, err := stream.read(receive)
	timedOut := deadline.Err() != nil
	cancel()
	exit := child.Wait()
	switch {
	case ended:
		return err
	case ctx.Err() != nil && !isInterrupted(ctx):
		return ctx.Err()
	}
	cause := crashCause(stderr.String(), exit)
	if isInterrupted(ctx) {
		cause = errInterrupt
	} else if timedOut {
		cause = timeLimit(job.Request)
	}
	receive(message{Trace: stream.salvage(cause), Last: true})
	return nil
}

// literal finds the strings and the long numbers among the arguments of a call.
var literal = pattern.Lazy(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|` + "`([^`]*)`" + `|\b(\d{4,})`)

// privateInputs gives the texts that arguments, calls, keystrokes and requests bring into a program.
func privateInputs(request Request) []string {
	texts := slices.Clone(request.Args)
	for _, call := range request.Calls {
		for _, match := range literal().FindAllStringSubmatch(call.Text, -1) {
			texts = append(texts, strings.Join(match[1:], ""))
		}
	}
	for _, input := range request.Inputs {
		if input.Kind == eventloop.Keystroke && (!input.Follows || len(texts) == 0) {
			texts = append(texts, "")
		}
		if utf8.RuneCountInString(input.Key) == 1 {
			texts[len(texts)-1] += input.Key
		}
		for _, header := range input.Headers {
			texts = append(texts, strings.ToLower(header[0])+": "+header[1])
		}
		if input.Body != "" {
			texts = append(texts, input.Body)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// messageStream puts a child's runs together from its messages.
type messageStream struct {
	decoder   *gob.Decoder
	request   Request
	sendStdin func()
	// private has the texts from outside of all runs so far.
	private []string
	output  []trace.Output
	where   build.Whereabouts
}

// next fails once the child is gone.
func (s *messageStream) next() (m message, ok bool) {
	if s.decoder.Decode(&m) != nil {
		return message{}, false
	}
	s.output = append(s.output, m.Output...)
	if m.WantsStdin {
		s.sendStdin()
	}
	if m.Whereabouts != nil {
		s.where = *m.Whereabouts
	}
	if m.Trace != nil {
		s.complete(m.Trace).Findings = build.Findings(m.Trace, m.Leftovers)
	}
	return m, true
}

// salvage makes a trace of what a child had sent when it died.
func (s *messageStream) salvage(cause *limitCause) *trace.Trace {
	salvaged := &trace.Trace{Version: trace.Version, Findings: []trace.Finding{}, EndMs: s.where.AtMs}
	cause.endTrace(salvaged, s.where)
	for i := range s.output {
		s.output[i].Job, s.output[i].Step = 0, 0 // the tables died with the child
	}
	return s.complete(salvaged)
}

// read reports whether the child ended its errand, and if so whether it could start.
func (s *messageStream) read(receive func(message)) (ended bool, err error) {
	for {
		m, ok := s.next()
		switch {
		case !ok:
			return false, nil
		case m.SyntaxError != nil:
			return true, m.SyntaxError
		case m.Failure != "":
			return true, errors.New(m.Failure)
		}
		if m.Trace != nil || m.Departure != nil || m.Last {
			receive(m)
		}
		if m.Last {
			return true, nil
		}
	}
}

// complete gives a trace its output, and lists that JSON shows as [] where gob left nil.
func (s *messageStream) complete(t *trace.Trace) *trace.Trace {
	t.Clock = trace.ClockVirtual
	t.Entry, t.Host, t.Output, s.output = s.request.relative(s.request.Path), s.request.Host, orEmpty(s.output), nil
	s.private = append(s.private, t.Private...)
	t.Private = s.private
	if last := len(t.Steps) - 1; last >= 0 && t.Steps[last].Kind == trace.StepOutput && int(t.Steps[last].Ref) > len(t.Output) {
		t.Steps = t.Steps[:last] // a limit stopped the program between this step and its write
	}
	t.Steps, t.Sources, t.Sites, t.Jobs = orEmpty(t.Steps), orEmpty(t.Sources), orEmpty(t.Sites), orEmpty(t.Jobs)
	t.Blocks, t.Races, t.Scopes, t.Objects = orEmpty(t.Blocks), orEmpty(t.Races), orEmpty(t.Scopes), orEmpty(t.Objects)
	t.Listeners, t.Errors, t.Notes = orEmpty(t.Listeners), orEmpty(t.Errors), orEmpty(t.Notes)
	for i := range t.Scopes {
		t.Scopes[i] = orEmpty(t.Scopes[i])
	}
	if t.Limit != nil {
		t.Limit.NeverRan = orEmpty(t.Limit.NeverRan)
	}
	return t
}

func orEmpty[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

// firstBytes keeps the start of what a child writes to standard error, which is only ever a crash's report.
type firstBytes struct{ strings.Builder }

func (b *firstBytes) Write(data []byte) (int, error) {
	const kept = 4096
	b.Builder.Write(data[:min(len(data), kept-b.Len())])
	return len(data), nil
}
