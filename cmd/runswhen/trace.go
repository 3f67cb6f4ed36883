package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/secret"
)

type traceFlags struct {
	programFlags
	viewFlags
	explore bool
}

func traceCommand() *cobra.Command {
	var flags traceFlags
	command := &cobra.Command{
		Use:   "trace FILE",
		Short: "Run a program on a virtual clock, and show each task",
		Long: `Run a script or a page on a model of Node or the browser, and show when each task ran.

The clock is virtual, so a run is quick and the same every time. The program reads only
inside its project, writes only to memory, and reaches no process or network.

@MS is virtual time since the start. Without it, the first input comes 400 ms after the
load, and each later one 400 ms after the one before was handled.

A trace that is saved hides what may be secret, unless you add --reveal.

The exit status is the program's own, 124 where a limit stopped it, 130 after Ctrl-C, and 2
where it could not start.`,
		Example: `  runswhen trace app.js
  runswhen trace app.js --steps
  runswhen trace app.js --explore
  runswhen trace index.html --click '#brew@100' --click '#ring@1100'
  runswhen trace server.js --request 'POST /login' --header 'content-type: application/json' --body '{}'
  runswhen trace app.js --format html > trace.html`,
		RunE: func(command *cobra.Command, args []string) error {
			program, err := flags.load(command, args[0])
			switch {
			case err != nil:
				return err
			case flags.explore:
				return flags.runExplore(command, program)
			default:
				return flags.runTrace(command, program)
			}
		},
	}
	flags.programFlags.add(command)
	flags.viewFlags.add(command, "text", "json", "console", "html", "perfetto")
	command.Flags().BoolVar(&flags.explore, "explore", false, "try every legal order, and show each distinct outcome")
	command.Flags().IntSliceVar(&flags.Choices, "choices", nil, "trace the outcome for which --explore gave this `LIST`")
	command.Flags().Func("timeout", fmt.Sprintf("stop after this `DURATION` of real time (default %s)", runtime.DefaultTimeout), setDuration(&flags.Timeout, "s"))
	command.MarkFlagsMutuallyExclusive("explore", "choices")
	command.MarkFlagsMutuallyExclusive("explore", "steps")
	return command
}

// interruptible gives a context that the first Ctrl-C ends, so that the run so far is reported. A second one kills.
func interruptible(parent context.Context) (ctx context.Context, release func()) {
	signalled, release := signal.NotifyContext(context.Background(), os.Interrupt)
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(signalled, func() {
		release()
		cancel(runtime.ErrInterrupted)
	})
	return ctx, release
}

func (f *traceFlags) runTrace(command *cobra.Command, program *program.Program) error {
	ctx, release := interruptible(command.Context())
	result, err := program.Trace(ctx)
	release()
	if err == nil {
		err = f.writeTrace(command.OutOrStdout(), command.ErrOrStderr(), result, program.Subject(), secret.Options{})
	}
	if err != nil {
		return err
	}
	return exitStatus(result.ExitCode)
}

func (f *traceFlags) runExplore(command *cobra.Command, program *program.Program) error {
	if err := f.checkShowsMany(); err != nil {
		return err
	}
	ctx, release := interruptible(command.Context())
	exploration, err := program.Explore(ctx, f.format == "html")
	release()
	if err == nil {
		err = f.writeExploration(command, exploration, program.Subject(), secret.Options{})
	}
	if err != nil {
		return err
	}
	return firstFailure(exploration.Outcomes)
}

// firstFailure makes an exploration fail if any order of the program does.
func firstFailure(outcomes []trace.Outcome) error {
	for _, outcome := range outcomes {
		if outcome.ExitCode != 0 {
			return exitStatus(outcome.ExitCode)
		}
	}
	return nil
}
