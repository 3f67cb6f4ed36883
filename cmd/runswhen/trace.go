package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
	"github.com/runswhen/runswhen/trace/viewer"
)

type traceFlags struct {
	programFlags
	format  string
	explore bool
	steps   bool
}

func traceCommand() *cobra.Command {
	flags := traceFlags{format: "text"}
	command := &cobra.Command{
		Use:   "trace FILE",
		Short: "Run a program on a virtual clock, and show each task",
		Long: `Run a script or a page on a model of Node or the browser, and show when each task ran.

The clock is virtual, so a run is quick and the same every time. The program reads only
inside its project, writes only to memory, and reaches no process or network.

@MS is virtual time since the start. Without it, the first input comes 400 ms after the
load, and each later one 400 ms after the one before was handled.

The exit status is the program's own, 124 where a limit stopped it, and 2 where it could
not start.`,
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
	flags.add(command)
	addChoice(command, &flags.format, "format", "the report", "text", "json", "console", "html", "perfetto")
	command.Flags().BoolVar(&flags.explore, "explore", false, "try every legal order, and show each distinct outcome")
	command.Flags().BoolVar(&flags.steps, "steps", false, "also show each push and pop of the stack, and each job as it is queued")
	command.Flags().IntSliceVar(&flags.Choices, "choices", nil, "trace the outcome for which --explore gave this `LIST`")
	command.Flags().Func("timeout", fmt.Sprintf("stop after this `DURATION` of real time (default %s)", runtime.DefaultTimeout), flags.setTimeout)
	command.MarkFlagsMutuallyExclusive("explore", "choices")
	command.MarkFlagsMutuallyExclusive("explore", "steps")
	return command
}

func (f *traceFlags) setTimeout(text string) (err error) {
	if _, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
		text += "s"
	}
	if f.Timeout, err = time.ParseDuration(text); err != nil || f.Timeout <= 0 {
		return errors.New("write a time above zero, as in 500ms, 10s or 2m")
	}
	return nil
}

func (f *traceFlags) runTrace(command *cobra.Command, program *program.Program) error {
	result, err := program.Trace(command.Context())
	if err != nil {
		return err
	}
	switch out := command.OutOrStdout(); f.format {
	case "json":
		err = report.JSON(out, result)
	case "console":
		err = report.Console(out, command.ErrOrStderr(), result)
	case "html":
		err = viewer.WriteHTML(out, story.Run(result))
	case "perfetto":
		err = report.Perfetto(out, result, program.Subject())
	default:
		err = report.Timeline(out, result, program.Subject(), styleOf(out), f.steps)
	}
	if err != nil {
		return err
	}
	return exitStatus(result.ExitCode)
}

func (f *traceFlags) runExplore(command *cobra.Command, program *program.Program) error {
	if f.format == "console" || f.format == "perfetto" {
		return fmt.Errorf("--format %s shows one run; with --explore, use text, json or html", f.format)
	}
	exploration, err := program.Explore(command.Context(), f.format == "html")
	if err != nil {
		return err
	}
	switch out := command.OutOrStdout(); f.format {
	case "json":
		err = report.JSON(out, exploration)
	case "html":
		err = viewer.WriteHTML(out, story.Explore(exploration))
	default:
		err = report.Exploration(out, exploration, program.Subject(), styleOf(out))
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
