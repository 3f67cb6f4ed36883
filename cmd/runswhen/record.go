package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/record"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
	"github.com/runswhen/runswhen/trace/secret"
)

type recordFlags struct {
	viewFlags
	options record.Options
	output  string
	explore bool
	runs    int
	replay  string
}

func recordCommand() *cobra.Command {
	flags := recordFlags{viewFlags: viewFlags{format: "text"}}
	command := &cobra.Command{
		Use:   "record [flags] -- COMMAND...",
		Short: "Run a command on real Node, and find its stalls, hangs and races",
		Long: `Run a command on your own Node (22 or later), and say what held its event loop, what kept it
alive, which await never resumed, what an exit cut off, and where waits ran in series.

Unlike trace, this runs the command for real, with all your rights. The command keeps its
streams, signals and exit status. The report goes to standard error at the end, also after
Ctrl-C or a crash. The status is 124 where --timeout stopped the command.

With --explore, a passing command is run many times, with its I/O held back in ways that
Node itself could. The status is then 1 where a race was found.`,
		Example: `  runswhen record -- node server.js
  runswhen record --timeout 30s --format html --output run.html -- npm start
  runswhen record --explore -- npm test`,
		RunE: flags.run,
	}
	addChoice(command, &flags.format, "format", "the report", "text", "json", "html", "perfetto", "sarif", "github")
	set := command.Flags()
	// All after the command's name is the command's own, with or without the two dashes.
	set.SetInterspersed(false)
	set.StringVar(&flags.output, "output", "", "write the report to this `FILE`; every format but text needs one")
	set.Func("stall", fmt.Sprintf("report a task that holds the loop for this `DURATION` (default %dms)", diagnose.DefaultStallMs), setDuration(&flags.options.Stall, "ms"))
	set.Func("timeout", "stop the command after this `DURATION`; with --explore, each run of it", setDuration(&flags.options.Timeout, "s"))
	set.BoolVar(&flags.explore, "explore", false, "look for races: rerun the command with its I/O held back")
	set.IntVar(&flags.runs, "runs", record.DefaultRuns, "with --explore, start no new trial after `N` runs")
	set.StringVar(&flags.replay, "replay", "", "make a race fail again, with the `CHOICES` that --explore gave")
	set.BoolVar(&flags.reveal, "reveal", false, "keep the secrets that a saved recording otherwise hides")
	command.MarkFlagsMutuallyExclusive("explore", "replay", "stall")
	return command
}

func (f *recordFlags) check(command *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("name a command to record, as in: runswhen record -- node app.js")
	case f.format != "text" && f.output == "":
		return fmt.Errorf("--format %s needs --output FILE, because standard output is the command's own", f.format)
	case command.Flags().Changed("runs") && !f.explore:
		return errors.New("--runs goes with --explore")
	case f.runs < 2:
		return errors.New("--runs takes 2 or more")
	}
	return nil
}

// checkWritable finds out now that a report cannot be saved, and not after an hour's recording.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, os.ErrNotExist) {
		if file, err = os.CreateTemp(filepath.Dir(path), ".runswhen-"); err == nil {
			defer func() { _ = os.Remove(file.Name()) }()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", path, workspace.Cause(err))
	}
	return file.Close()
}

func (f *recordFlags) run(command *cobra.Command, args []string) error {
	if err := f.check(command, args); err != nil {
		return usageError(command, err)
	}
	if f.output != "" {
		if err := checkWritable(f.output); err != nil {
			return err
		}
	}
	stderr := command.ErrOrStderr()
	signals := make(chan os.Signal, 4)
	// With SIGPIPE caught, a reader that goes away cannot end this process before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signal.Notify(signals, record.Passed...)
	f.options.Command, f.options.Signals, f.options.OnStall = args, signals, announcer(stderr)
	f.options.Stdin, f.options.Stdout, f.options.Stderr = command.InOrStdin(), command.OutOrStdout(), stderr

	var result *trace.Trace
	var err error
	switch {
	case f.explore:
		result, err = record.Explore(command.Context(), f.options, record.Search{Runs: f.runs, OnRun: func(number int, purpose string) {
			_, _ = fmt.Fprintf(stderr, "runswhen: run %d, %s\n", number, purpose)
		}})
	case command.Flags().Changed("replay"):
		result, err = record.Replay(command.Context(), f.options, f.replay)
	default:
		result, err = record.Record(command.Context(), f.options)
	}
	signal.Stop(signals)

	if undisturbed, ok := errors.AsType[*record.UndisturbedError](err); ok {
		const shown = 40
		lines := strings.Split(strings.TrimSpace(undisturbed.Output), "\n")
		_, _ = fmt.Fprintln(stderr, strings.Join(lines[max(0, len(lines)-shown):], "\n"))
		if f.output != "" {
			err = errors.Join(err, f.save(io.Discard, result))
		}
	}
	if err != nil {
		return err
	}
	if err := f.report(stderr, result); err != nil {
		return err
	}
	return f.status(result)
}

// announcer shows a stall as it happens, unless its line has had a stall of about that length in the last while.
func announcer(stderr io.Writer) func(diagnose.Stall) {
	const pause = 10 * time.Second
	type shown struct {
		at time.Time
		ms float64
	}
	last := map[string]shown{}
	return func(stall diagnose.Stall) {
		line := fmt.Sprint(stall.At.File, stall.At.Line, stall.Endless)
		if time.Since(last[line].at) > pause || stall.Ms > 2*last[line].ms {
			last[line] = shown{time.Now(), stall.Ms}
			_, _ = fmt.Fprintln(stderr, "runswhen:", words.Printable(stall.Sentence()))
		}
	}
}

var recordHiding = secret.Options{Queries: true}

// report writes the text to standard error, unless that is what the file is to have.
func (f *recordFlags) report(stderr io.Writer, t *trace.Trace) error {
	if f.output != "" {
		if err := f.save(stderr, t); err != nil || f.format == "text" {
			return err
		}
	}
	_, _ = fmt.Fprintln(stderr)
	text := viewFlags{format: "text", reveal: f.reveal}
	return text.writeTrace(stderr, stderr, t, t.Subject(), recordHiding)
}

func (f *recordFlags) save(stderr io.Writer, t *trace.Trace) error {
	var out bytes.Buffer
	if err := f.writeTrace(&out, stderr, t, t.Subject(), recordHiding); err != nil {
		return err
	}
	if err := os.WriteFile(f.output, out.Bytes(), 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %s", f.output, workspace.Cause(err))
	}
	return nil
}

func (f *recordFlags) status(t *trace.Trace) error {
	switch search := t.Recording.Search; {
	case search == nil:
		return exitStatus(t.ExitCode)
	case len(t.Findings) > 0:
		return exitStatus(statusFaults)
	case search.Interrupted:
		return exitStatus(trace.InterruptExitCode)
	default:
		return nil
	}
}
