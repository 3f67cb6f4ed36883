package lsp

import (
	"context"
	"fmt"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/trace"
)

// run is a trace or an exploration that has not ended yet.
type run struct {
	document uri.URI
	request  jsonrpc2.ID
	token    protocol.ProgressToken
	cancel   context.CancelFunc
}

// runs is the set of them.
type runs struct {
	active sync.Map // *run → nil
}

func (r *runs) stop(matches func(*run) bool) {
	r.active.Range(func(key, _ any) bool {
		if active := key.(*run); matches(active) {
			active.cancel()
		}
		return true
	})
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

// runTrace traces the document, and shows the results in it.
func (c *invocation) runTrace() (runnable *program.Program, t *trace.Trace, err error) {
	runnable, err = c.run("Tracing", func(ctx context.Context, runnable *program.Program) (err error) {
		t, err = runnable.Trace(ctx)
		return err
	})
	if err == nil {
		c.keepResults(runnable, t)
	}
	return runnable, t, err
}

func (c *invocation) runExploration(keepTraces bool) (runnable *program.Program, exploration *trace.Exploration, err error) {
	runnable, err = c.run("Exploring", func(ctx context.Context, runnable *program.Program) (err error) {
		exploration, err = runnable.Explore(ctx, keepTraces)
		return err
	})
	return runnable, exploration, err
}

// run does work that runs the document, in place of any other run of it, with progress and cancellation.
func (c *invocation) run(title string, work func(context.Context, *program.Program) error) (*program.Program, error) {
	if !c.current.settings.Trusted {
		return nil, failed("Tracing runs the code, so it is off in a workspace that is not trusted.")
	}
	ctx, cancel := context.WithCancel(c.life)
	defer cancel()
	this := &run{document: c.URI, request: c.request, token: c.progressToken, cancel: cancel}
	if this.token == nil {
		this.token = protocol.String(fmt.Sprintf("runswhen-%v", c.request))
	}
	c.runs.stop(func(other *run) bool { return other.document == this.document })
	c.runs.active.Store(this, nil)
	defer c.runs.active.Delete(this)
	c.release()

	runnable, err := c.program()
	if err != nil {
		return nil, err
	}
	defer c.showProgress(this.token, title, runnable.Subject().File)()
	err = work(ctx, runnable)
	if ctx.Err() != nil {
		return nil, jsonrpc2.NewError(protocol.CodeRequestCancelled, "The run was stopped.")
	}
	return runnable, err
}

// showProgress begins a report of progress, if the client shows them. Its result ends the report.
func (c *invocation) showProgress(token protocol.ProgressToken, title, message string) (end func()) {
	if c.progressToken == nil {
		create := &protocol.WorkDoneProgressCreateParams{Token: token}
		if !c.client.progress || c.call(protocol.MethodWindowWorkDoneProgressCreate, create) != nil {
			return func() {}
		}
	}
	send := func(value any) {
		c.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: raw(value)})
	}
	send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Message: &message, Cancellable: new(true)})
	return func() { send(protocol.WorkDoneProgressEnd{Kind: "end"}) }
}
