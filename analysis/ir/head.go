package ir

import "github.com/runswhen/runswhen/internal/syntax"

// Head is the function's text up to its body.
func (f *Func) Head() syntax.Span {
	return syntax.Span{Start: f.Span.Start, End: max(f.Span.Start, syntax.Code(f.File.Text).SkipTriviaBack(f.Body.Start))}
}
