package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/runswhen/runswhen/trace"
)

// Console writes exactly what the program wrote, to the same two streams and in the same order.
// What it needed and a trace lacks follows on stderr, then the results of calls, and then the limit that stopped it.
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
	if err := buffer.Flush(); err != nil {
		return err
	}
	buffer.Reset(stderr)
	said := map[string]bool{}
	for _, note := range t.Notes {
		if note.Lacks != "" && !said[note.Message] {
			said[note.Message] = true
			_, _ = fmt.Fprintln(buffer, "runswhen:", note.Message)
		}
	}
	for _, result := range t.Results {
		if result.Kind != trace.ResultPage {
			_, _ = fmt.Fprintln(buffer, "runswhen:", result)
		}
	}
	if t.Limit != nil {
		_, _ = fmt.Fprintln(buffer, "runswhen:", t.Limit.Message)
	}
	return buffer.Flush()
}
