package lsp

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/launch"
	"github.com/runswhen/runswhen/record"
)

// The names of what can be recorded.
const (
	targetFile   = "file"
	targetTest   = "test"
	targetScript = "npm:"
)

// target is something that can be recorded from a document.
type target struct {
	Target string `json:"target"`
	Title  string `json:"title"`
	// Command is as it would be typed, and Script what npm would run for it.
	Command string `json:"command"`
	Script  string `json:"script,omitempty"`

	words []string
	dir   string
}

func (v *view) launcher() *launch.Launcher { return launch.New(v.snapshot, v.file) }

func (v *view) tests() []timing.Test {
	if v.code == nil {
		return nil
	}
	return timing.Tests(v.checker.Program, v.code)
}

// testOn gives the innermost test or suite that has a part of a line, counted from 1.
func (v *view) testOn(line int) *timing.Test {
	for _, test := range slices.Backward(v.tests()) {
		if v.isOnLine(test.Span, line) {
			return &test
		}
	}
	return nil
}

// target works out the command for a target's name.
func (v *view) target(name string, line int) (found target, err error) {
	launcher, file := v.launcher(), filepath.Base(v.file.Path)
	found = target{Target: name, dir: launcher.Dir}
	switch script, isScript := strings.CutPrefix(name, targetScript); {
	case isScript:
		found.Title, found.Script = "the script "+script, words.Printable(launcher.Scripts()[script])
		found.words, err = launcher.Script(script)
	case name == targetTest:
		test := v.testOn(line)
		if test == nil {
			return found, errors.New("there is no test on this line")
		}
		found.Title = "this test"
		if title := test.Titles[len(test.Titles)-1]; title != "" {
			found.Title = "the test “" + words.Printable(title) + "”"
		}
		found.words, err = launcher.Tests(v.code, test)
	case name != targetFile:
		return found, errors.New("name what to record: file, test or npm:SCRIPT")
	case len(v.tests()) > 0:
		found.Title = "the tests of " + file
		found.words, err = launcher.Tests(v.code, nil)
	case v.environment().Host == syntax.Browser:
		return found, errors.New("only Node can be recorded, and the host of " + file + " is the browser (" + v.environment().Reason + ")")
	default:
		found.Title = file
		found.words, err = launcher.Program()
	}
	found.Command = words.Printable(record.ShellWords(found.words))
	return found, err
}

// listTargets gives all that can be recorded from a line, the nearest first.
func (c *invocation) listTargets() (any, error) {
	if _, err := c.document(); err != nil {
		return nil, err
	}
	if err := c.checkTrust("Recording"); err != nil {
		return nil, err
	}
	c.release()
	v, names := c.view(c.current, c.URI), []string{targetTest, targetFile}
	for _, script := range slices.Sorted(maps.Keys(v.launcher().Scripts())) {
		names = append(names, targetScript+script)
	}
	var targets []target
	var refusal error
	for _, name := range names {
		if found, err := v.target(name, c.Line); err == nil {
			targets = append(targets, found)
		} else if name == targetFile {
			refusal = err
		}
	}
	if len(targets) == 0 {
		return nil, refusal
	}
	return targets, nil
}
