package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/report"
)

// addChoice adds a flag that takes one of the choices. Its default is what value holds.
func addChoice(command *cobra.Command, value *string, name, usage string, choices ...string) {
	command.Flags().Var(choice{value, name, choices}, name, usage+": "+strings.Join(choices, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

type choice struct {
	value   *string
	name    string
	choices []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.ToUpper(c.name) }

func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("%s", suggest.Instead(text, c.choices))
	}
	*c.value = text
	return nil
}

// setDuration reads a flag's time. A bare number is in the given unit.
func setDuration(value *time.Duration, unit string) func(string) error {
	return func(text string) (err error) {
		if _, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
			text += unit
		}
		if *value, err = time.ParseDuration(text); err != nil || *value <= 0 {
			return errors.New("write a time above zero, as in 500ms, 10s or 2m")
		}
		return nil
	}
}

// styleOf gives colour and wrapping to a terminal, and plain text to anything else.
func styleOf(w io.Writer) report.Style {
	const widest = 120
	width, ok := terminalWidth(w)
	if !ok {
		return report.Style{}
	}
	return report.Style{Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: min(width, widest)}
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}
