package runtime

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/runswhen/runswhen/trace"
)

// startEndlessChild gives a child that has printed, and is then in an endless loop on line 3.
func startEndlessChild(t *testing.T) (child *exec.Cmd, stdin io.Closer, stream *messageStream) {
	t.Helper()
	request := textRequest(t, "main.js", "console.log('before');\nsetTimeout(() => {});\nfor (;;);")
	request.Timeout = time.Hour
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	child = exec.CommandContext(t.Context(), executable)
	child.Env = []string{childVariable + "=1"}
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start(), json.NewEncoder(in).Encode(errand{Request: request.withDefaults()})); err != nil {
		t.Fatal(err)
	}
	stream = &messageStream{decoder: gob.NewDecoder(out)}
	for stream.where.Position.Line != 3 {
		if _, ok := stream.next(); !ok {
			t.Fatal("the child ended early")
		}
	}
	return child, in, stream
}

// A parent that dies closes the child's standard input, and nothing else tells the child.
func TestChildEndsWithItsParent(t *testing.T) {
	child, stdin, stream := startEndlessChild(t)
	if err := stdin.Close(); err != nil {
		t.Fatal(err)
	}
	if ended, _ := stream.read(func(message) {}); ended {
		t.Error("the child went on to finish its errand")
	}
	if err := child.Wait(); child.ProcessState.ExitCode() != 1 {
		t.Errorf("the child ended with %v", err)
	}
}

func TestCrashKeepsOutput(t *testing.T) {
	child, _, stream := startEndlessChild(t)
	if err := child.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	result := stream.salvage(crashCause("", child.Wait()))
	if result.Limit.Kind != trace.LimitCrash || result.ExitCode != trace.LimitExitCode || written(result, trace.Stdout) != "before\n" {
		t.Errorf("got %+v", result)
	}
	if !strings.HasSuffix(result.Limit.Message, "The program was at main.js:3:1. Never ran: setTimeout at main.js:2:1.") {
		t.Errorf("says %q", result.Limit.Message)
	}
}
