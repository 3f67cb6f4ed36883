package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/runswhen/runswhen/trace"
)

// Console writes exactly what the program wrote, to the same two streams and in the same order.
// Where a limit stopped it, one message follows on stderr.
func Console(stdout, stderr io.Writer, t *trace.Trace) error {
	streams := map[string]io.Writer{trace.Stdout: stdout, trace.Stderr: stderr}
	current := trace.Stdout
	buffer := bufio.NewWriter(stdout)
	for _, output := range t.Output {
		if output.Stream != current {
			if err := buffer.Flush(); err != nil {
				return err
			}
			current = output.Stream
			buffer.Reset(streams[current])
		}
		_, _ = buffer.WriteString(output.Written())
	}
	if err := buffer.Flush(); err != nil || t.Limit == nil {
		return err
	}
	_, err := fmt.Fprintln(stderr, "runswhen:", t.Limit.Message)
	return err
}
