package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/internal/report"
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
	if outline := v.outline(); outline != nil {
		paragraphs = append(paragraphs, v.describeNeighbours(outline.At(offset), text)...)
	}
	paragraphs = append(paragraphs, "host: "+string(env.Host))
	return &protocol.Hover{Range: &at, Contents: text.content(paragraphs)}, nil
}

func (v *view) describeNeighbours(neighbours *order.Neighbours, text markup) (paragraphs []string) {
	if neighbours == nil {
		return nil
	}
	if note := neighbours.Step.Note; note != "" {
		paragraphs = append(paragraphs, text.literal(note))
	}
	if step := neighbours.Before; step != nil {
		paragraphs = append(paragraphs, "Just before: "+v.describeStep(step, text))
	}
	if step := neighbours.After; step != nil {
		paragraphs = append(paragraphs, "Just after: "+v.describeStep(step, text))
	}
	const mostRaces = 3
	for _, race := range neighbours.Races[:min(len(neighbours.Races), mostRaces)] {
		between := v.link(race.Between[0], text) + " and " + v.link(race.Between[1], text)
		paragraphs = append(paragraphs, "Either order of "+between+": "+text.literal(race.Reason))
	}
	return paragraphs
}

var stepVerbs = map[order.StepKind]string{
	order.Prints:  "prints",
	order.Starts:  "starts a callback",
	order.Yields:  "yields",
	order.Resumes: "continues",
	order.Blocks:  "blocks",
}

func (v *view) describeStep(step *order.Step, text markup) string {
	const longest = 60
	description := v.link(step.Place, text) + " " + stepVerbs[step.Kind]
	if step.Kind == order.Prints && step.Text != nil {
		description += " “" + text.literal(report.Shorten(*step.Text, longest)) + "”"
	}
	return description
}

func (v *view) link(place order.Place, text markup) string {
	location, _ := v.locate(place.File, place.Span)
	line := location.Range.Start.Line + 1
	title := fmt.Sprintf("%s:%d", place.File, line)
	if place.File == v.file.Name {
		title = fmt.Sprintf("line %d", line)
	}
	return text.link(title, fmt.Sprintf("%s#L%d", location.URI, line))
}
