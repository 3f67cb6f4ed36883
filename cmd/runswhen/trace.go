package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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
		Use:   "trace FILE [-- ARGUMENT...]",
		Short: "Run a program on a virtual clock, and show each task",
		Long: `Run a script or a page on a model of Node or the browser, and show when each task ran.

The clock is virtual, so a run is quick and the same every time. The program reads only
inside its project, writes only to memory, and reaches no process or network.

@MS is virtual time since the start. Without it, the first input comes 400 ms after the
load, and each later one 400 ms after the one before was handled.

Arguments after -- and what is piped in reach the program. Several --call start together, so
that --explore shows how they can get in each other's way. One with @end waits for the others.

A trace that is saved hides what may be secret, unless you add --reveal.

The exit status is the program's own, 124 where a limit stopped it, 130 after Ctrl-C, and 2
where it could not start.`,
		Example: `  runswhen trace app.js
  runswhen trace app.js --steps
  runswhen trace app.js --explore
  runswhen trace index.html --click '#brew@100' --click '#ring@1100'
  runswhen trace index.html --type '#q=tea@100' --reply 'GET /api/search=@found.json,200ms'
  runswhen trace users.ts --call 'getUser(1)'
  runswhen trace cli.js -- --verbose input.txt
  runswhen trace server.js --request 'POST /login' --header 'content-type: application/json' --body '{}'
  runswhen trace app.js --format html > trace.html`,
		RunE: func(command *cobra.Command, args []string) error {
			flags.Args, flags.Stdin = args[1:], pipeOf(command.InOrStdin())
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
	flags.addRunInputs(command)
	flags.viewFlags.add(command, "text", "json", "console", "html", "perfetto")
	command.Flags().BoolVar(&flags.explore, "explore", false, "try every legal order, and show each distinct outcome")
	command.Flags().IntSliceVar(&flags.Choices, "choices", nil, "trace the outcome for which --explore gave this `LIST`")
	command.Flags().Func("timeout", fmt.Sprintf("stop after this `DURATION` of real time (default %s, and 20s in a Vite project)", runtime.DefaultTimeout), setDuration(&flags.Timeout, "s"))
	command.MarkFlagsMutuallyExclusive("explore", "choices")
	command.MarkFlagsMutuallyExclusive("explore", "steps")
	return command
}

// addRunInputs adds what a run can be given and a prediction cannot.
func (f *traceFlags) addRunInputs(command *cobra.Command) {
	command.Flags().Func("call", "call an exported function, `'EXPRESSION[@end]'`; may be repeated", func(text string) error {
		call, err := program.ParseCall(text)
		f.Calls = append(f.Calls, call)
		return err
	})
	command.Flags().Func("reply", "answer the program's request, `'METHOD URL=BODY[,STATUS][,DELAY]'`; BODY may be @FILE", func(text string) error {
		reply, err := program.ParseReply(text, ".")
		f.Replies = append(f.Replies, reply)
		return err
	})
	oneFile := command.Args
	command.Args = func(command *cobra.Command, args []string) error {
		// With nothing before --, the file comes first after it, which lets its name start with a dash.
		if own := command.ArgsLenAtDash(); own >= 0 {
			args = args[:min(max(own, 1), len(args))]
		}
		if len(args) > 1 {
			return usageError(command, errors.New("name one file, and put the program's own arguments after --"))
		}
		return oneFile(command, args)
	}
}

// pipeOf is nil for a terminal: nobody would know that the program waits for a key.
func pipeOf(stdin io.Reader) *runtime.Pipe {
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return runtime.NewPipe(stdin)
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
