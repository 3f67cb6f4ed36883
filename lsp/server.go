// Package lsp is the language server, and the only code that knows the protocol.
//
// Notifications are handled one by one as they arrive, and each makes a new immutable state.
// A request takes the state that is current when it arrives, and is then answered concurrently.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// ErrNoShutdown says that the client left without asking for a shutdown first.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

// patience is how long the server waits for a client that may never answer.
const patience = 2 * time.Second

type server struct {
	conn    jsonrpc2.Conn
	version string
	// life ends when the client leaves.
	life context.Context
	end  context.CancelFunc

	// client is set once, before the first state.
	client     client
	state      atomic.Pointer[state]
	isShutDown atomic.Bool
	// updating orders the changes of state.
	updating  sync.Mutex
	publisher *publisher

	unanswered     sync.WaitGroup
	runs           runs
	results        results
	diagnosticSets diagnosticSets
}

// Serve answers one client until it exits or closes the connection.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	s := &server{version: version}
	s.publisher = newPublisher(s)
	s.life, s.end = context.WithCancel(ctx)
	defer s.end()
	stream := tolerantStream{jsonrpc2.NewStream(pipes{in, out}), s.life, s.end, &s.unanswered}
	s.conn = jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.handle)

	<-s.life.Done()
	s.runs.awaitRecording()
	// Answers that are under way are still sent, and runs take their child processes with them.
	select {
	case <-s.conn.Done():
	case <-time.After(patience):
	}
	switch err := s.conn.Err(); {
	case err != nil:
		return err
	case !s.isShutDown.Load():
		return ErrNoShutdown
	default:
		return nil
	}
}

type (
	requestHandler      func(*server, *state, []byte) (any, error)
	notificationHandler func(*server, []byte) error
)

var requestHandlers = map[string]requestHandler{
	protocol.MethodTextDocumentHover:      request((*server).hover),
	protocol.MethodTextDocumentInlayHint:  request((*server).inlayHints),
	protocol.MethodTextDocumentCodeLens:   request((*server).codeLenses),
	protocol.MethodTextDocumentCodeAction: request((*server).codeActions),
}

var notificationHandlers = map[string]notificationHandler{
	protocol.MethodInitialized:                        notification((*server).initialized),
	protocol.MethodCancelRequest:                      notification((*server).cancelRequest),
	protocol.MethodWindowWorkDoneProgressCancel:       notification((*server).cancelProgress),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodTextDocumentDidSave:                notification((*server).didSave),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeFiles),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
}

func request[P any](answer func(*server, *state, *P) (any, error)) requestHandler {
	return func(s *server, current *state, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err != nil {
			return nil, err
		}
		return answer(s, current, params)
	}
}

func notification[P any](apply func(*server, *P) error) notificationHandler {
	return func(s *server, raw []byte) error {
		params, err := decode[P](raw)
		if err != nil {
			return err
		}
		return apply(s, params)
	}
}

func decode[P any](raw []byte) (*P, error) {
	params := new(P)
	if len(raw) == 0 {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return params, nil
}

func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	if req.IsCall() {
		// A request's context ends once its answer has been written.
		answered := ctx.Done()
		s.unanswered.Go(func() { <-answered })
		// Reading must go on while the answer is written, or a client that is itself busy writing would wait for ever.
		release := sync.OnceFunc(func() { jsonrpc2.Async(ctx) })
		defer release()
		err = s.guard(func() (err error) {
			result, err = s.answer(req, release)
			return err
		})
		return result, err
	}
	// An error from a notification would end the connection, so it is only logged.
	if err := s.guard(func() error { return s.apply(req) }); err != nil {
		s.log(req.Method() + ": " + err.Error())
	}
	return nil, nil
}

func (s *server) apply(req *jsonrpc2.Request) error {
	handler := notificationHandlers[req.Method()]
	switch {
	case req.Method() == protocol.MethodExit:
		s.end()
	case handler != nil && s.state.Load() != nil && !s.isShutDown.Load():
		return handler(s, req.Params())
	}
	return nil
}

func (s *server) answer(req *jsonrpc2.Request, release func()) (any, error) {
	current, handler := s.state.Load(), requestHandlers[req.Method()]
	switch method := req.Method(); {
	case current == nil && method == protocol.MethodInitialize:
		return request((*server).initialize)(s, nil, req.Params())
	case current == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not initialized")
	case s.isShutDown.Load() || method == protocol.MethodInitialize:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "it is too late for %s", method)
	case method == protocol.MethodShutdown:
		s.isShutDown.Store(true)
		s.runs.stop(func(*run) bool { return true })
		return nil, nil
	case method == protocol.MethodWorkspaceExecuteCommand:
		return s.executeCommand(current, req, release)
	case handler == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%s is not supported", method)
	default:
		release()
		return handler(s, current, req.Params())
	}
}

// guard turns a panic into an error, so that one bad file or message never ends the server.
func (s *server) guard(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			s.log(fmt.Sprintf("internal error: %v\n%s", fault, debug.Stack()))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", fault)
		}
	}()
	return work()
}

// notify sends a notification. If the client cannot be written to, it has left.
func (s *server) notify(method string, params any) {
	if s.conn.Notify(s.life, method, params) != nil {
		s.end()
	}
}

// call sends a request that only asks the client to do something, and waits a moment for its consent.
// It must not be called while messages wait to be read.
func (s *server) call(method string, params any) error {
	ctx, cancel := context.WithTimeout(s.life, patience)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, nil)
	return err
}

// ask sends a request whose answer does not matter.
func (s *server) ask(method string, params any) {
	go func() { _ = s.call(method, params) }()
}

func (s *server) log(message string) {
	go s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}

// failed is the error of a request that was well formed, but cannot be answered.
func failed(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), format, args...)
}

// raw encodes a value for a member that the protocol leaves open.
func raw(value any) protocol.LSPAny {
	encoded, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
