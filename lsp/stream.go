package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// tolerantStream keeps the connection from ending too soon. Left alone, it would end at a message that is not JSON-RPC,
// and at the end of the input it would drop the answers that are under way.
type tolerantStream struct {
	jsonrpc2.Stream
	// life ends at the exit notification. The stream ends it when no more can be read.
	life       context.Context
	end        func()
	unanswered *sync.WaitGroup
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	message, size, err := s.readWellFormed(ctx)
	if err != nil {
		s.end()
		s.unanswered.Wait()
	}
	return message, size, err
}

func (s tolerantStream) readWellFormed(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for s.life.Err() == nil {
		message, size, err := s.Stream.Read(ctx)
		malformed, ok := errors.AsType[*jsonrpc2.Error](err)
		if !ok {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, malformed)); err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, io.EOF
}

// pipes joins the two directions. Closing is left to whoever owns them.
type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

// codec encodes the protocol's union types, which the default codec does not know.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if raw, ok := value.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
