package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/secret"
	"github.com/runswhen/runswhen/trace/story"
	"github.com/runswhen/runswhen/trace/viewer"
)

// viewFlags say how to show a trace: they are common to trace and view.
type viewFlags struct {
	format string
	steps  bool
	reveal bool
}

func (f *viewFlags) add(command *cobra.Command, formats ...string) {
	f.format = formats[0]
	addChoice(command, &f.format, "format", "the report", formats...)
	command.Flags().BoolVar(&f.steps, "steps", false, "also show each push and pop of the stack, and each job as it is queued")
	command.Flags().BoolVar(&f.reveal, "reveal", false, "keep the secrets that a saved trace otherwise hides")
}

func viewCommand() *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:   "view FILE",
		Short: "Show a saved trace",
		Long: `Show a trace, an exploration or a recording that was saved with --format json.
Nothing is run. Secrets that the file still holds are hidden, as in a new trace.`,
		Example: `  runswhen trace app.js --format json > app.json
  runswhen view app.json
  runswhen view app.json --format html > app.html`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(command, errors.New("name one saved trace, or - for standard input"))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return flags.view(command, args[0]) },
	}
	flags.add(command, "text", "html", "perfetto", "json")
	return command
}

func (f *viewFlags) view(command *cobra.Command, name string) (err error) {
	var raw []byte
	if name == standardInput {
		raw, err = io.ReadAll(command.InOrStdin())
	} else {
		raw, err = os.ReadFile(name)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", name, workspace.Cause(err))
	}
	// PowerShell's > saves UTF-16.
	saved, exploration, err := trace.Read([]byte(syntax.Decode(raw)))
	switch hiding := (secret.Options{UnknownReads: true}); {
	case err != nil:
		return fmt.Errorf("cannot show %s: %w", name, err)
	case exploration != nil:
		return f.writeExploration(command, exploration, exploration.Subject(), hiding)
	default:
		return f.writeTrace(command.OutOrStdout(), command.ErrOrStderr(), saved, saved.Subject(), hiding)
	}
}

// hides reports whether secrets are to be hidden. Text on a terminal is not saved, and is read by their owner.
func (f *viewFlags) hides(out io.Writer) bool {
	_, isTerminal := terminalWidth(out)
	return !f.reveal && f.format != "console" && (f.format != "text" || !isTerminal)
}

func tellHidden(stderr io.Writer, count int) {
	if count > 0 {
		_, _ = fmt.Fprintf(stderr, "runswhen: hid %s that may be secret. To keep everything, add --reveal.\n", words.Count(count, "value"))
	}
}

func (f *viewFlags) writeTrace(out, stderr io.Writer, t *trace.Trace, subject trace.Subject, hiding secret.Options) error {
	if t.Hidden == nil && f.hides(out) {
		hiding.OnlyProse = f.format != "json" && f.format != "html"
		secret.Hide(t, hiding)
		tellHidden(stderr, *t.Hidden)
	}
	switch f.format {
	case "json":
		return report.JSON(out, t)
	case "console":
		return report.Console(out, stderr, t)
	case "html":
		return viewer.WriteHTML(out, story.Run(t))
	case "perfetto":
		return report.Perfetto(out, t, subject)
	case "sarif":
		return report.RunSARIF(out, t, currentVersion())
	case "github":
		return report.GitHub(out, report.AsLint(t))
	default:
		if t.Recording != nil && !f.steps {
			return report.Recording(out, t, styleOf(out))
		}
		return report.Timeline(out, t, subject, styleOf(out), f.steps)
	}
}

// checkShowsMany refuses the formats that have room for only one run.
func (f *viewFlags) checkShowsMany() error {
	if f.format == "console" || f.format == "perfetto" {
		return fmt.Errorf("--format %s shows one run; with --explore, use text, json or html", f.format)
	}
	return nil
}

func (f *viewFlags) writeExploration(command *cobra.Command, e *trace.Exploration, subject trace.Subject, hiding secret.Options) error {
	if err := f.checkShowsMany(); err != nil {
		return err
	}
	out := command.OutOrStdout()
	if e.Hidden == nil && f.hides(out) {
		hiding.OnlyProse = f.format != "html" && e.Outcomes[0].Trace == nil
		secret.HideExploration(e, hiding)
		tellHidden(command.ErrOrStderr(), *e.Hidden)
	}
	switch f.format {
	case "json":
		return report.JSON(out, e)
	case "html":
		return viewer.WriteHTML(out, story.Explore(e))
	default:
		return report.Exploration(out, e, subject, styleOf(out))
	}
}
