//go:build unix

package record

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// writer calls a function with each write.
type writer func(string)

func (w writer) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}

func TestASignalReachesTheCommand(t *testing.T) {
	t.Parallel()
	for signal, code := range map[syscall.Signal]int{syscall.SIGTERM: 7, syscall.SIGUSR2: 128 + int(syscall.SIGUSR2)} {
		options := nodeScript(t, `process.on('SIGTERM', () => process.exit(7)); setInterval(() => {}, 1000); console.log('up');`)
		signals := make(chan os.Signal, 1)
		options.Signals, options.Stdout = signals, writer(func(string) { signals <- signal })
		result, err := Record(t.Context(), options)
		succeed(t, err)
		if result.ExitCode != code {
			t.Errorf("after %v the status is %d", signal, result.ExitCode)
		}
	}
}

// TestNothingIsLeftBehind stops a command whose child ignores SIGTERM. The child holds a pipe, which closes when it dies.
func TestNothingIsLeftBehind(t *testing.T) {
	t.Parallel()
	options := nodeScript(t, `if (process.argv[2]) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
  console.log(process.env.NODE_OPTIONS.split('"')[1]);
} else require('node:child_process').spawn(process.execPath, [__filename, 'child'], { stdio: 'inherit' });`)
	output, input, err := os.Pipe()
	succeed(t, err)
	options.Stdout = input
	ctx, cancel := context.WithCancel(t.Context())
	printed := make(chan string)
	go func() {
		line, _ := bufio.NewReader(output).ReadString('\n')
		cancel()
		_, _ = io.Copy(io.Discard, output)
		printed <- strings.TrimSpace(line)
	}()
	_, err = Record(ctx, options)
	succeed(t, errors.Join(err, input.Close()))
	select {
	case preload := <-printed:
		if _, err := os.Stat(filepath.Dir(preload)); !filepath.IsAbs(preload) || !os.IsNotExist(err) {
			t.Errorf("the folder of %s is still there", preload)
		}
	case <-time.After(time.Minute):
		t.Error("the child is still running")
	}
}
