package lsp

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/analysis/timing"
	"github.com/runswhen/runswhen/report"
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
	label := timing.At(v.checker.Program, v.code, offset, env.Host, v.outline())
	if label == nil {
		return nil, nil
	}
	at, ok := v.rangeOf(label.Span)
	if !ok {
		return nil, nil
	}

	text := markup{s.client.markdown}
	paragraphs := []string{text.strong(label.Answer) + " · " + text.literal(label.Reason)}
	for _, detail := range label.Details {
		paragraphs = append(paragraphs, text.literal(detail))
	}
	paragraphs = append(paragraphs, v.describeNeighbours(v.neighbours(label, offset), text)...)
	paragraphs = append(paragraphs, "host: "+string(env.Host))
	return &protocol.Hover{Range: &at, Contents: text.content(paragraphs)}, nil
}

// neighbours gives what is predicted around the labelled place. For a call that schedules a callback, and for the name of
// a callback in such a call, that is what runs around the callback.
func (v *view) neighbours(label *timing.Label, offset int32) *order.Neighbours {
	outline := v.outline()
	if outline == nil {
		return nil
	}
	if found := outline.At(offset); found != nil && (label.Node.Op() == ir.Closure || found.Step.Span == label.Node.Span()) {
		return found
	}
	call, callbacks := label.Node.User(), []ir.Node{label.Node}
	if label.Node.Op().IsCall() {
		call, callbacks = label.Node, slices.Collect(label.Node.Operands())
	}
	for _, callback := range callbacks {
		if fn := v.checker.Program.ValueOf(callback).Func(); fn != nil && fn.File == v.code {
			// The function may also be scheduled from somewhere else.
			found := outline.At(fn.Span.Start)
			if found != nil && found.Step.Task.QueuedAt != nil && found.Step.Task.QueuedAt.Span.End == call.Span().End {
				return found
			}
		}
	}
	return nil
}

func (v *view) describeNeighbours(neighbours *order.Neighbours, text markup) (paragraphs []string) {
	if neighbours == nil {
		return nil
	}
	const mostRaces = 3
	for _, race := range neighbours.Races[:min(len(neighbours.Races), mostRaces)] {
		rival := race.Between[0]
		if rival == *neighbours.Step.Task.QueuedAt {
			rival = race.Between[1]
		}
		paragraphs = append(paragraphs, "either order with "+v.link(rival, text)+" · "+text.literal(race.Reason))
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
