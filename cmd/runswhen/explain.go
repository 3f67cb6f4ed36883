package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/project/config"
	"github.com/runswhen/runswhen/project/lint"
	"github.com/runswhen/runswhen/report"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Explain a lint rule, or list them all",
		Example: `  runswhen explain
  runswhen explain busy-wait`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: config.RuleNames(),
		RunE: func(command *cobra.Command, args []string) error {
			out := command.OutOrStdout()
			if len(args) == 0 {
				return report.RuleList(out, lint.Rules(), styleOf(out))
			}
			for _, rule := range report.RunRules() {
				if rule.Name == args[0] {
					return report.RulePage(out, rule, styleOf(out))
				}
			}
			rule, err := lint.FindRule(args[0])
			if err != nil {
				return err
			}
			return report.RulePage(out, rule, styleOf(out))
		},
	}
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "schema",
		Short:             "Print the JSON schema of " + config.Name,
		Example:           "  runswhen schema > runswhen.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), config.Schema())
			return err
		},
	}
}
