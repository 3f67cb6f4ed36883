package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/lsp"
)

func lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "lsp",
		Short:             "Serve an editor, on standard input and output",
		Long:              "Serve an editor over the Language Server Protocol, on standard input and output.",
		Example:           "  runswhen lsp --stdio",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			defer tuneCollector(serverHeadroom)()
			// An editor that is killed, or kills the server, must not leave a recorded command running.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err := lsp.Serve(ctx, command.InOrStdin(), command.OutOrStdout(), currentVersion())
			if errors.Is(err, lsp.ErrNoShutdown) || ctx.Err() != nil {
				return exitStatus(1)
			}
			return err
		},
	}
	// Editors pass these by convention.
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only way")
	command.Flags().Int("clientProcessId", 0, "")
	_ = command.Flags().MarkHidden("clientProcessId")
	return command
}
