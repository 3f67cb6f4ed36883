package lsp

import (
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/report"
)

// progress is a report of progress. Where the client shows none, it does nothing.
type progress struct {
	send func(value any)
}

func (c *invocation) showProgress(token protocol.ProgressToken, title, message string) *progress {
	if c.progressToken == nil {
		create := &protocol.WorkDoneProgressCreateParams{Token: token}
		if !c.client.progress || c.call(protocol.MethodWindowWorkDoneProgressCreate, create) != nil {
			return &progress{send: func(any) {}}
		}
	}
	p := &progress{send: func(value any) {
		c.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: raw(value)})
	}}
	p.send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Message: &message, Cancellable: new(true)})
	return p
}

func (p *progress) report(message string) {
	const longest = 160
	p.send(protocol.WorkDoneProgressReport{Kind: "report", Message: new(words.Printable(report.Shorten(message, longest)))})
}

func (p *progress) end() { p.send(protocol.WorkDoneProgressEnd{Kind: "end"}) }

// commandOutput keeps the end of what a recorded command prints, and now and then reports its last line,
// which is how a server says that it is ready.
type commandOutput struct {
	progress *progress

	mu       sync.Mutex
	bytes    []byte
	reported time.Time
}

func (o *commandOutput) Write(written []byte) (int, error) {
	const mostBytes, pause = 1 << 16, 250 * time.Millisecond
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bytes = append(o.bytes, written...); len(o.bytes) > 2*mostBytes {
		o.bytes = append(o.bytes[:0], o.bytes[len(o.bytes)-mostBytes:]...)
	}
	if time.Since(o.reported) > pause {
		if line := lastLines(string(written), 1); line != "" {
			o.reported = time.Now()
			o.progress.report(line)
		}
	}
	return len(written), nil
}

func (o *commandOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.bytes)
}

var colourCode = pattern.Lazy(`\x1b\[[\d;]*m`)

// lastLines gives the end of a command's output as plain text.
func lastLines(printed string, count int) string {
	lines := strings.Split(strings.TrimSpace(colourCode().ReplaceAllString(printed, "")), "\n")
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		lines[i] = words.Printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
