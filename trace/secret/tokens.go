package secret

import (
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
)

// token is a piece of source. The parser's tree will not do: it folds literals, has no comments, and needs valid code.
type token struct {
	span
	kind tokenKind
	// startsLine says that a line break comes before it.
	startsLine bool
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	// literal is the inside of a string, or of a template between its holes.
	literal
	// remark is a comment, a regular expression, or the text of a page.
	remark
)

const operatorBytes = "=!<>|&?+"

// tokenize splits a stretch of code. The `${` and `}` of a template are no tokens.
func tokenize(text string, within span) (tokens []token) {
	code := syntax.Code(text[:within.end])
	var holes []int // for each open hole of a template, the braces that are open in it
	startsLine, last := false, "("
	add := func(kind tokenKind, start, end int) {
		tokens, startsLine = append(tokens, token{span{start, end}, kind, startsLine}), startsLine && kind == remark
		if last = text[start:end]; kind != punctuation {
			last = "a"
		}
	}
	for at := within.start; at < within.end; {
		b, end := text[at], at+1
		switch {
		case b <= ' ':
			startsLine = startsLine || b == '\n' || b == '\r'
		case b == '/' && (code.At(int32(end)) == '/' || code.At(int32(end)) == '*'):
			before := last
			end = int(code.SkipTrivia(int32(at)))
			add(remark, at, end)
			startsLine, last = startsLine || strings.Contains(text[at:end], "\n"), before
		case b == '/' && strings.ContainsAny(last, "(,=:[!&|?{;"):
			end = int(code.QuotedEnd(int32(end), '/'))
			add(remark, at, end)
		case b == '"' || b == '\'':
			end = int(code.QuotedEnd(int32(end), b))
			add(literal, at+1, at+1+len(strings.TrimSuffix(text[at+1:end], string(b))))
		case b == '`' || b == '}' && len(holes) > 0 && holes[len(holes)-1] == 0:
			if b == '}' {
				holes = holes[:len(holes)-1]
			}
			end = int(code.QuotedEnd(int32(end), '`'))
			inside := strings.TrimSuffix(text[at+1:end], "`")
			if hole := strings.Index(inside, "${"); hole >= 0 {
				inside, end, holes = inside[:hole], at+1+hole+len("${"), append(holes, 0)
			}
			add(literal, at+1, at+1+len(inside))
		case int(code.WordEnd(int32(at))) > at:
			end = int(code.WordEnd(int32(at)))
			add(word, at, end)
		default:
			for strings.IndexByte(operatorBytes, b) >= 0 && end < within.end && strings.IndexByte(operatorBytes, text[end]) >= 0 {
				end++
			}
			if open := len(holes) - 1; open >= 0 {
				holes[open] += strings.Count(text[at:end], "{") - strings.Count(text[at:end], "}")
			}
			add(punctuation, at, end)
		}
		at = end
	}
	return tokens
}
