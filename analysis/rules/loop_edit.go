package rules

import (
	"strings"

	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/internal/syntax"
)

// prependToBody gives the edits that make a statement the first of a loop's body, where no continue can skip it.
func prependToBody(loop *loops.Loop, statement string) []Edit {
	file, body := loop.Fn.File, loop.Block
	code, indent := syntax.Code(file.Text), indentAt(file, loop.Span.Start)
	inner, first := indent+"  ", code.SkipTrivia(body.Start+1)
	switch {
	case file.Source(body) == ";" || code.At(body.Start) == '{' && first == body.End-1 && !strings.Contains(file.Source(body), "/"):
		return []Edit{replace(loop.Head.End, body.End, " {\n"+inner+statement+"\n"+indent+"}")}
	case code.At(body.Start) != '{':
		return []Edit{replace(loop.Head.End, body.Start, " {\n"+inner+statement+"\n"+inner), insert(body.End, "\n"+indent+"}")}
	case file.Line(first) == file.Line(body.Start):
		return []Edit{insert(body.Start+1, " "+statement)}
	default:
		if first < body.End-1 {
			inner = indentAt(file, first)
		}
		lineEnd := file.Lines.Span(file.Lines.Line(body.Start)).End
		if strings.Contains(file.Text[body.Start:lineEnd], "/*") {
			lineEnd = body.Start + 1
		}
		return []Edit{insert(lineEnd, "\n"+inner+statement)}
	}
}
