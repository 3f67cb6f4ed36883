package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
)

// standardInput is the argument that stands for it.
const standardInput = "-"

// sourceFlags say how to read the code: they are common to order, trace and lint.
type sourceFlags struct {
	config    string
	stdinName string
}

func (f *sourceFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.config, "config", "", "use this `FILE` in place of the nearest runswhen.json")
	command.Flags().StringVar(&f.stdinName, "stdin-name", "", "the `PATH` that standard input stands for; its extension gives the language")
}

// open gives the workspace of the working directory.
func (f *sourceFlags) open() (*workspace.Snapshot, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	snapshot := workspace.New(dir)
	if f.config == "" {
		return snapshot, nil
	}
	return snapshot.WithConfig(workspace.RealPath(workspace.Absolute(snapshot.Dir, f.config)))
}

// withStream reads standard input, or a pipe, into a buffer of the workspace.
func (f *sourceFlags) withStream(snapshot *workspace.Snapshot, stream io.Reader) (*workspace.Snapshot, *workspace.File, error) {
	// UTF-16 takes up to twice the bytes. One more lets the parser see that the limit is passed.
	raw, err := io.ReadAll(io.LimitReader(stream, 2*syntax.MaxFileSize+4))
	if err != nil {
		return nil, nil, err
	}
	path := filepath.Join(snapshot.Dir, "[stdin]")
	if f.stdinName != "" {
		path = workspace.RealPath(workspace.Absolute(snapshot.Dir, f.stdinName))
	}
	file := workspace.NewFile(snapshot.Dir, path, syntax.Decode(raw))
	file.Untitled = f.stdinName == ""
	_, err = snapshot.Config(filepath.Dir(path))
	return snapshot.WithBuffer(workspace.NewBuffer(file)), file, err
}

// read gives the file that an argument names.
func (f *sourceFlags) read(command *cobra.Command, argument string) (*workspace.Snapshot, *workspace.File, error) {
	snapshot, err := f.open()
	if err != nil {
		return nil, nil, err
	}
	if argument == standardInput {
		return f.withStream(snapshot, command.InOrStdin())
	}
	opened, err := os.Open(argument)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %s", argument, workspace.Cause(err))
	}
	defer func() { _ = opened.Close() }()
	switch info, err := opened.Stat(); {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; name a script or a page in it", argument)
	case !info.Mode().IsRegular():
		return f.withStream(snapshot, opened)
	}
	path := workspace.RealPath(workspace.Absolute(snapshot.Dir, argument))
	_, err = snapshot.Config(filepath.Dir(path))
	return snapshot, snapshot.File(path), err
}

// programFlags say where a program runs and what it gets: they are common to order and trace.
type programFlags struct {
	sourceFlags
	program.Options
}

func (f *programFlags) add(command *cobra.Command) {
	f.sourceFlags.add(command)
	addChoice(command, (*string)(&f.Host), "host", "where the code runs, if not where the file suggests", string(syntax.Node), string(syntax.Browser))
	flags := command.Flags()
	flags.Func("click", "click an element, `SELECTOR[@MS]`; may be repeated", f.input(program.ParseClick))
	flags.Func("type", "type into a field, `'SELECTOR=TEXT[@MS]'`; may be repeated", func(text string) error {
		keystrokes, err := program.ParseTyping(text)
		f.Inputs = append(f.Inputs, keystrokes...)
		return err
	})
	flags.Func("request", "send the server a request, `'METHOD PATH[@MS]'`; may be repeated", f.input(program.ParseRequest))
	flags.Func("header", "add `'NAME: VALUE'` to the request before it", f.amendRequest(program.AddHeader))
	flags.Func("body", "give the request before it a body: `TEXT`, or @FILE", f.amendRequest(setBody))

	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(command, errors.New("name one file, or - for standard input"))
		}
		return nil
	}
}

func (f *programFlags) input(parse func(string) (eventloop.Input, error)) func(string) error {
	return func(text string) error {
		input, err := parse(text)
		f.Inputs = append(f.Inputs, input)
		return err
	}
}

func (f *programFlags) amendRequest(amend func(*eventloop.Input, string) error) func(string) error {
	return func(text string) error {
		last := len(f.Inputs) - 1
		if last < 0 || f.Inputs[last].Kind != eventloop.Request {
			return errors.New("it must follow a --request")
		}
		return amend(&f.Inputs[last], text)
	}
}

func setBody(request *eventloop.Input, text string) error {
	path, isFile := strings.CutPrefix(text, "@")
	if !isFile {
		request.Body = text
		return nil
	}
	raw, err := os.ReadFile(path)
	request.Body = syntax.Decode(raw)
	return err
}

func (f *programFlags) load(command *cobra.Command, argument string) (*program.Program, error) {
	snapshot, file, err := f.read(command, argument)
	if err != nil {
		return nil, err
	}
	return program.New(snapshot, file, f.Options)
}
