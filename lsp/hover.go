package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/timing"
)

func (s *server) hover(st *state, params *protocol.HoverParams) (any, error) {
	v := s.parsedView(st, params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	offset, ok := v.offsetAt(params.Position)
	if !ok {
		return nil, nil
	}
	env := v.environment()
	label := timing.At(v.checker.Program, v.code, offset, env.Host)
	if label == nil {
		return nil, nil
	}
	at, ok := v.rangeOf(label.Span)
	if !ok {
		return nil, nil
	}

	text := markup{s.client.markdown}
	paragraphs := []string{text.strong(label.Answer) + " · " + text.literal(label.Reason)}
	paragraphs = append(paragraphs, "host: "+string(env.Host))
	return &protocol.Hover{Range: &at, Contents: text.content(paragraphs)}, nil
}
