package main

import (
	"errors"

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
			err := lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), currentVersion())
			if errors.Is(err, lsp.ErrNoShutdown) {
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
