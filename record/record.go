// Package record runs a command on the user's own Node, and makes a trace of what its event loops did.
//
// A preload in each of the command's threads writes a log of bare facts into a temporary folder. This package reads
// the logs as they grow, maps their places to the user's source, and tells trace/diagnose what it concludes.
// Unlike the embedded runtime, it runs code with the user's full rights: call it only when the user has asked.
package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// Options say what to run, and how.
type Options struct {
	// Command is the program and its arguments. No shell reads it.
	Command []string
	// Dir is where it runs, and what the trace's paths are relative to. The default is the working directory.
	Dir string
	// Env is its environment. The default is that of this process.
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Stall is how long a task may hold the loop. The default is diagnose.DefaultStallMs.
	Stall time.Duration
	// Timeout, if it is set, stops the command. In a search it bounds each run.
	Timeout time.Duration
	// Signals, if it is set, brings the signals that this process gets, to be passed on to the command.
	Signals <-chan os.Signal
	// OnStall, if it is set, is told of each stall while the command runs.
	OnStall func(diagnose.Stall)
}

// ErrNoNode says that the command ended without having started Node.
var ErrNoNode = errors.New("the command started no Node process that could be recorded")

// Record runs a command once. A command that fails, crashes or is stopped still gives its trace, and so does
// one whose context is cancelled. With ErrNoNode, the trace has only the exit code.
func Record(ctx context.Context, options Options) (*trace.Trace, error) {
	result, err := run(ctx, options, nil)
	if err != nil {
		return nil, err
	}
	return result.trace(), result.check()
}

// Replay runs a command once, holding back the operations that a race's finding names in its Replay.
func Replay(ctx context.Context, options Options, choices string) (*trace.Trace, error) {
	plan, err := parsePlan(choices)
	if err != nil {
		return nil, err
	}
	result, err := run(ctx, options, plan)
	if err != nil {
		return nil, err
	}
	for _, id := range plan.Only {
		if op := result.operations[id]; op != nil && op.isHeld {
			result.note(op.Position, fmt.Sprintf("This %s was held back for %d ms.", op.Name, plan.LimitMs))
		} else {
			result.note(op.position(), "An operation to hold back was not reached. If the code has changed, search again with --explore.")
		}
	}
	return result.trace(), result.check()
}

const (
	// pollEvery is how often the logs are read.
	pollEvery = 50 * time.Millisecond
	// echoMs is how soon a second signal is taken for an echo of the first.
	echoMs = 200
)

// run runs the command to its end, under a plan if there is one.
func run(ctx context.Context, options Options, plan *plan) (*collector, error) {
	if len(options.Command) == 0 {
		return nil, errors.New("there is no command to record")
	}
	c, err := newCollector(options)
	if err != nil {
		return nil, err
	}
	folder, err := newFolder(c.options, plan)
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	defer folder.remove()
	c.sources.preload = folder.path

	c.began = time.Now()
	process, err := start(c.options, folder.environment(c.options.Env), plan != nil && plan.isUnattended)
	if err != nil {
		return nil, err
	}
	var deadline, lastChance <-chan time.Time
	if options.Timeout > 0 {
		deadline = time.After(options.Timeout)
	}
	stop := func(why trace.LimitKind) {
		folder.read(c)
		c.stop(why)
		process.terminate(c.pids())
		lastChance = time.After(grace)
	}
	poll, cancelled := time.NewTicker(pollEvery), ctx.Done()
	defer poll.Stop()
	for {
		select {
		case <-poll.C:
			folder.read(c)
		case <-deadline:
			stop(trace.LimitTime)
		case <-cancelled:
			cancelled = nil
			stop(trace.LimitInterrupt)
		case signal := <-options.Signals:
			if asksToEnd(signal) || process.isUnattended {
				folder.read(c)
				// A handler cannot run while its loop is stalled, so a second Ctrl-C must not depend on one.
				// One that follows at once is the same one, passed on by a wrapper such as npm.
				if c.stopped != "" && c.nowMs()-c.stoppedMs > echoMs {
					process.kill(c.pids())
				}
				c.stop(trace.LimitInterrupt)
			}
			process.pass(signal)
		case <-lastChance:
			process.kill(c.pids())
		case code := <-process.ended:
			folder.read(c)
			// The command may die of a Ctrl-C before this process hears of it.
			if code == trace.InterruptExitCode && !process.isUnattended {
				c.stop(trace.LimitInterrupt)
			}
			if c.stopped != "" || process.isUnattended {
				process.sweep(c.pids())
				folder.read(c)
			}
			c.finish(code)
			return c, nil
		}
	}
}
