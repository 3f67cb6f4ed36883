package main

import (
	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/report"
)

func orderCommand() *cobra.Command {
	var flags programFlags
	var function string
	format := "text"
	command := &cobra.Command{
		Use:   "order FILE",
		Short: "Predict the order of execution, without running anything",
		Long: `Predict the order of execution from the text alone. Nothing is run.

What is given as certain holds in every real run. For the rest, it says "either order"
or "unknown", and why. The exit status is 0, or 2 where there is no prediction.`,
		Example: `  runswhen order app.js
  runswhen order index.html --click '#save'
  runswhen order routes.ts --function login
  echo 'setTimeout(() => console.log(2)); console.log(1)' | runswhen order -`,
		RunE: func(command *cobra.Command, args []string) error {
			program, err := flags.load(command, args[0])
			if err != nil {
				return err
			}
			prediction, err := program.Predict(function)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			if format == "json" {
				return report.JSON(out, prediction)
			}
			return report.Order(out, prediction, program.Subject(), styleOf(out))
		},
	}
	flags.add(command)
	addChoice(command, &format, "format", "the report", "text", "json")
	command.Flags().StringVar(&function, "function", "", "predict one call of the function `NAME`, with unknown arguments")
	return command
}
