package lsp

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/project/program"
)

// run is a trace, an exploration or a recording that has not ended yet.
type run struct {
	// document is "" for a recording.
	document uri.URI
	request  jsonrpc2.ID
	token    protocol.ProgressToken
	cancel   context.CancelFunc
}

// runs is the set of them.
type runs struct {
	active      sync.Map // *run → nil
	isRecording atomic.Bool
	// tidying is held until a recording's processes and files are gone.
	tidying sync.Mutex
}

var errStopped = jsonrpc2.NewError(protocol.CodeRequestCancelled, "The run was stopped.")

// stop ends the runs that match, and gives them.
func (r *runs) stop(matches func(*run) bool) (stopped []*run) {
	r.active.Range(func(key, _ any) bool {
		if active := key.(*run); matches(active) {
			active.cancel()
			stopped = append(stopped, active)
		}
		return true
	})
	return stopped
}

// awaitRecording returns once nothing is left of a recording.
func (r *runs) awaitRecording() {
	r.tidying.Lock()
	defer r.tidying.Unlock()
}

func (c *invocation) stop() (any, error) {
	stopped := c.runs.stop(func(r *run) bool { return c.URI == "" || r.document == c.URI || r.document == "" })
	message := "Nothing is running."
	for _, each := range stopped {
		if message = "Stopped the trace."; each.document == "" {
			message = "Stopping the recording. Its results follow."
			break
		}
	}
	return map[string]any{"stopped": len(stopped), "message": message}, nil
}

// cancelRequest stops a run. Other requests end too soon for it to matter.
func (s *server) cancelRequest(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	s.runs.stop(func(r *run) bool { return r.request == id })
	return nil
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) error {
	s.runs.stop(func(r *run) bool { return r.token == params.Token })
	return nil
}

// checkTrust goes by the newest settings.
func (s *server) checkTrust(activity string) error {
	if !s.state.Load().settings.Trusted {
		return failed("%s runs the code, so it is off in a workspace that is not trusted.", activity)
	}
	return nil
}

// begin enters the command among the runs, until done is called.
func (c *invocation) begin(document uri.URI) (ctx context.Context, this *run, done func()) {
	ctx, cancel := context.WithCancel(c.life)
	this = &run{document: document, request: c.request, token: c.progressToken, cancel: cancel}
	if this.token == nil {
		this.token = protocol.String(fmt.Sprintf("runswhen-%v", c.request))
	}
	c.runs.active.Store(this, nil)
	return ctx, this, func() {
		c.runs.active.Delete(this)
		cancel()
	}
}

// run does work that runs the document, in place of any other run of it, with progress and cancellation.
// The work includes making the answer, which takes a while for a long trace, so that it too can be stopped.
// Its result, unless that is nil, is kept once it is known not to have been.
func (c *invocation) run(title string, work func(context.Context, *program.Program) (*result, error)) (id int, err error) {
	if _, err := c.document(); err != nil {
		return 0, err
	}
	if err := c.checkTrust("Tracing"); err != nil {
		return 0, err
	}
	c.runs.stop(func(other *run) bool { return other.document == c.URI })
	ctx, this, done := c.begin(c.URI)
	defer done()
	c.release()

	runnable, err := c.program(c.snapshot())
	if err != nil {
		return 0, err
	}
	defer c.showProgress(this.token, title, runnable.Subject().File).end()
	kept, err := work(ctx, runnable)
	switch {
	case ctx.Err() != nil:
		return 0, errStopped
	case err != nil || kept == nil:
		return 0, err
	}
	c.keep(kept)
	return kept.id, nil
}
