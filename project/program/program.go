// Package program is a file that a user has asked to predict or to run, with its host and its inputs.
// The command line and the language server both go through it.
package program

import (
	"fmt"
	"time"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/runtime"
	"github.com/runswhen/runswhen/trace"
)

// Options is what the user has chosen. All of it is optional.
type Options struct {
	Host   syntax.Host
	Inputs []eventloop.Input
	// Calls, Replies, Args and Stdin are for a run, and as in runtime.Request. A prediction takes none of them.
	Calls   []runtime.Call
	Replies []runtime.Reply
	Args    []string
	Stdin   *runtime.Pipe
	// Choices picks one outcome of an exploration.
	Choices []int
	Timeout time.Duration
	// MostWrites bounds the writes to the console.
	MostWrites int
}

// Program is a file that parses, and where it runs.
type Program struct {
	workspace.Environment
	snapshot *workspace.Snapshot
	file     *workspace.File
	options  Options
}

var inputHosts = map[eventloop.InputKind]syntax.Host{
	eventloop.Click: syntax.Browser, eventloop.Keystroke: syntax.Browser, eventloop.Request: syntax.Node,
}

// New checks that a file can run with the options, and works out its host.
func New(snapshot *workspace.Snapshot, file *workspace.File, options Options) (*Program, error) {
	if _, err := file.Code(); file.Runnable() == nil {
		return nil, err
	}
	env := snapshot.Environment(file, options.Host)
	if len(options.Inputs) > 0 && options.Host == "" {
		if kind := options.Inputs[0].Kind; inputHosts[kind] != env.Host && env.Neutral {
			env = snapshot.Environment(file, inputHosts[kind])
			env.Reason = "it gets a " + string(kind)
		}
	}
	for _, input := range options.Inputs {
		if needed := inputHosts[input.Kind]; needed != env.Host {
			return nil, fmt.Errorf("a %s needs the %s host, but the host of %s is %s (%s)", input.Kind, needed, file.Name, env.Host, env.Reason)
		}
	}
	if len(options.Args) > 0 && env.Host != syntax.Node {
		return nil, fmt.Errorf("arguments need the node host, but the host of %s is %s (%s)", file.Name, env.Host, env.Reason)
	}
	if syntax.KindOf(file.Path) == syntax.Page && env.Host != syntax.Browser {
		return nil, fmt.Errorf("%s is a page, which needs the browser host", file.Name)
	}
	return &Program{env, snapshot, file, options}, nil
}

// ParseHost reads the name of a host.
func ParseHost(name string) (syntax.Host, error) {
	if host := syntax.Host(name); host == syntax.Node || host == syntax.Browser {
		return host, nil
	}
	return "", fmt.Errorf("unknown host %q; %s", name, suggest.Instead(name, []string{string(syntax.Node), string(syntax.Browser)}))
}

// Subject names the program and its host for a report.
func (p *Program) Subject() trace.Subject {
	return trace.Subject{File: p.file.Name, Host: p.Host, Reason: p.Reason}
}
