// Runswhen tells JavaScript and TypeScript programmers when their code runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/runtime"
)

// version is set by the release build.
var version string

// The exit statuses, besides a traced program's own.
const (
	statusFaults    = 1
	statusCannotRun = 2
)

// exitStatus ends a command that has said all that it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	runtime.ServeChild()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	// A reader that has seen enough, as `head` has, is no fault to report.
	if !errors.Is(err, syscall.EPIPE) {
		prefix := "runswhen: "
		for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
			_, _ = fmt.Fprintln(stderr, prefix+words.Printable(line))
			prefix = ""
		}
	}
	return statusCannotRun
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "runswhen",
		Short: "See when your JavaScript runs",
		Long: "runswhen tells you when your JavaScript and TypeScript run: it predicts the order,\n" +
			"traces the event loop, and finds the code that blocks it.",
		Example: `  runswhen order app.js          predict the order, without running anything
  runswhen trace app.js          run it on a virtual clock, and show each task
  runswhen record -- npm start   run it on real Node, and find its stalls and hangs
  runswhen lint src              find event-loop faults`,
		Version:       currentVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("runswhen {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error { return usageError(command, err) })
	root.AddCommand(orderCommand(), traceCommand(), recordCommand(), viewCommand(), lintCommand(), explainCommand(), schemaCommand(), lspCommand())
	return root
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w\nFor examples, run: %s --help", err, command.CommandPath())
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "0.0.0-dev"
}
