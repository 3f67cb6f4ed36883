package lsp

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// tolerantStream answers a message that is not JSON-RPC with an error, and reads on.
// Left alone, the connection would end there.
type tolerantStream struct {
	jsonrpc2.Stream
	// ended is called when no more can be read, while requests may still be running.
	ended func()
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.Stream.Read(ctx)
		var malformed *jsonrpc2.Error
		if errors.As(err, &malformed) {
			if _, err = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, malformed)); err == nil {
				continue
			}
		}
		if err != nil {
			s.ended()
		}
		return message, size, err
	}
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
