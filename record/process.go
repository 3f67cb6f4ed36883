package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// grace is how long a command has to end by itself, once it has been asked to.
const grace = 2 * time.Second

// process is the running command.
type process struct {
	cmd *exec.Cmd
	// ended brings its exit code, as a shell would give it.
	ended chan int
	// isUnattended is for a run of a search, which nobody watches and which must leave nothing running.
	isUnattended bool
	// hasOwnGroup says that all its descendants can be signalled at once.
	hasOwnGroup bool
}

func start(options Options, env []string, isUnattended bool) (*process, error) {
	name := options.Command[0]
	cmd := exec.Command(name, options.Command[1:]...)
	// A shell runs what a relative entry of PATH finds, such as node_modules/.bin, and the user has named this command.
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil
	}
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = options.Dir, env, options.Stdin, options.Stdout, options.Stderr
	// A daemon may keep the command's pipes open for ever.
	cmd.WaitDelay = grace
	p := &process{cmd: cmd, ended: make(chan int, 1), isUnattended: isUnattended}
	p.prepare()
	if err := cmd.Start(); err != nil {
		return nil, explainStart(name, err)
	}
	go func() {
		_ = cmd.Wait()
		p.ended <- exitCode(cmd.ProcessState)
	}()
	return p, nil
}

func explainStart(name string, err error) error {
	isMissing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
	switch extension := filepath.Ext(name); {
	case strings.HasSuffix(extension, "js") || strings.HasSuffix(extension, "ts"):
		return fmt.Errorf("%s is a script, and record takes a command: write -- node %s", name, name)
	case isMissing && (name == "node" || name == "npm" || name == "npx"):
		return fmt.Errorf("%s was not found: recording needs Node %d or later on the PATH", name, oldestNode)
	case isMissing:
		return fmt.Errorf("the command %s was not found; for one that a package installs, write -- npx %s", name, name)
	default:
		return fmt.Errorf("cannot start %s: %w", name, err)
	}
}
