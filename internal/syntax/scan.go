package syntax

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/ije/esbuild-internal/js_ast"
)

// Code is source text, with the scanning that finds where nodes end: esbuild records only where they start.
// Every method takes and gives byte offsets, and stays inside the text whatever it is given.
type Code string

func (c Code) size() int32 { return int32(len(c)) }

// At is the byte at offset, or 0 outside the text.
func (c Code) At(offset int32) byte {
	if uint32(offset) < uint32(len(c)) {
		return c[offset]
	}
	return 0
}

func isSpace(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }
func isDigit(b byte) bool { return b >= '0' && b <= '9' }
func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

var isWordByte = func() (table [256]bool) {
	for b := range utf8.RuneSelf {
		table[b] = js_ast.IsIdentifierContinue(rune(b)) || b == '#' || b == '\\'
	}
	return table
}()

// after is the offset just past the next needle, or the end of the text.
func (c Code) after(offset int32, needle string) int32 {
	if i := strings.Index(string(c[min(offset, c.size()):]), needle); i >= 0 {
		return offset + int32(i+len(needle))
	}
	return c.size()
}

// commentEnd is offset itself where no comment starts there.
func (c Code) commentEnd(offset int32) int32 {
	if c.At(offset) != '/' {
		return offset
	}
	switch c.At(offset + 1) {
	case '*':
		return c.after(offset+2, "*/")
	case '/':
		for offset < c.size() && c[offset] != '\n' && c[offset] != '\r' {
			offset++
		}
	}
	return offset
}

// Comments yields the comments in a span of code that has no regular expression.
func (c Code) Comments(span Span) iter.Seq[string] {
	return func(yield func(string) bool) {
		for offset := span.Start; offset < span.End; {
			switch end := c.commentEnd(offset); {
			case end > offset && !yield(string(c[offset:end])):
				return
			case end > offset:
				offset = end
			case isQuote(c[offset]):
				offset = c.QuotedEnd(offset+1, c[offset])
			default:
				offset++
			}
		}
	}
}

// SkipTrivia is the start of the next token.
func (c Code) SkipTrivia(offset int32) int32 {
	for {
		for isSpace(c.At(offset)) {
			offset++
		}
		end := c.commentEnd(offset)
		if end == offset {
			return offset
		}
		offset = end
	}
}

// SkipTriviaBack is the end of the token before offset.
func (c Code) SkipTriviaBack(offset int32) int32 {
	for {
		crossedLine := false
		for ; isSpace(c.At(offset - 1)); offset-- {
			crossedLine = crossedLine || c[offset-1] == '\n'
		}
		start := int32(-1)
		if c.At(offset-1) == '/' && c.At(offset-2) == '*' {
			start = int32(strings.LastIndex(string(c[:offset-2]), "/*"))
		} else if crossedLine {
			start = c.lineCommentStart(offset)
		}
		if start < 0 {
			return offset
		}
		offset = start
	}
}

// lineCommentStart is where a comment starts on the line that ends at end, or -1.
func (c Code) lineCommentStart(end int32) int32 {
	for offset := int32(strings.LastIndexByte(string(c[:end]), '\n') + 1); offset < end; offset++ {
		switch b := c[offset]; {
		case b == '/' && c.At(offset+1) == '/':
			return offset
		case b == '\\':
			offset++
		case isQuote(b):
			offset = c.QuotedEnd(offset+1, b) - 1
		}
	}
	return -1
}

// WordEnd is the end of the identifier or keyword at offset.
func (c Code) WordEnd(offset int32) int32 {
	for offset < c.size() {
		if isWordByte[c[offset]] {
			offset++
			continue
		}
		if c[offset] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(string(c[offset:]))
		if !js_ast.IsIdentifierContinue(r) {
			break
		}
		offset += int32(size)
	}
	return offset
}

// QuotedEnd is the offset past the quote that closes a string, from an offset inside it.
// Only a template goes on past the end of its line.
func (c Code) QuotedEnd(offset int32, quote byte) int32 {
	for ; offset < c.size(); offset++ {
		switch b := c[offset]; {
		case b == quote:
			return offset + 1
		case b == '\\':
			if offset++; c.At(offset) == '\r' && c.At(offset+1) == '\n' {
				offset++
			}
		case b == '\n' && quote != '`':
			return offset
		}
	}
	return c.size()
}

func (c Code) numberEnd(offset int32) int32 {
	isHex := c.At(offset+1)|0x20 == 'x'
	for seenDot := false; ; offset++ {
		switch b := c.At(offset); {
		case b == '.' && !seenDot && !isHex:
			seenDot = true
		case (b == '+' || b == '-') && c.At(offset-1)|0x20 == 'e' && !isHex:
		case !isWordByte[b]:
			return offset
		}
	}
}

// LiteralEnd is the end of the literal or word at offset, with any operators that esbuild folded into it, as in -1.
func (c Code) LiteralEnd(offset int32) int32 {
	for {
		switch b := c.At(offset); {
		case isQuote(b):
			return c.QuotedEnd(offset+1, b)
		case isDigit(b) || b == '.':
			return c.numberEnd(offset)
		case b == '-' || b == '+' || b == '!' || b == '~':
			offset = c.SkipTrivia(offset + 1)
		default:
			end := c.WordEnd(offset)
			if end == offset || c[offset:end] != "void" && c[offset:end] != "typeof" {
				return end
			}
			offset = c.SkipTrivia(end)
		}
	}
}

// JoinedEnd extends a string that ends at end over the strings added to it, which esbuild folds into one.
func (c Code) JoinedEnd(end int32) int32 {
	for {
		plus := c.SkipTrivia(end)
		next := c.SkipTrivia(plus + 1)
		if c.At(plus) != '+' || !isQuote(c.At(next)) {
			return end
		}
		end = c.LiteralEnd(next)
	}
}

// CloserEnd is the offset past the first closing bracket that has no opener since offset, or -1 where there is none
// before limit. Only types, comments and punctuation may stand in between.
func (c Code) CloserEnd(offset, limit int32) int32 {
	for depth := 0; offset < min(limit, c.size()); offset++ {
		switch b := c[offset]; b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return offset + 1
			}
		case '"', '\'', '`':
			offset = c.QuotedEnd(offset+1, b) - 1
		case '/':
			offset = max(offset, c.commentEnd(offset)-1)
		}
	}
	return -1
}

// StartWithParens is where a node starts whose first operand is inner and whose next part starts at next.
// In `(a + b).c`, esbuild has the access start at a.
func (c Code) StartWithParens(inner Span, next int32) int32 {
	for {
		if inner.End = c.CloserEnd(inner.End, next); inner.End < 0 {
			return inner.Start
		}
		open := c.SkipTriviaBack(inner.Start) - 1
		if c.At(open) != '(' {
			return inner.Start
		}
		inner.Start = open
	}
}

// WithParens extends the last operand of a node over the parentheses around it.
func (c Code) WithParens(inner Span) Span {
	for {
		if next := c.At(c.SkipTrivia(inner.End)); next != ')' && next != '!' && !isWordByte[next] {
			return inner
		}
		open := c.SkipTriviaBack(inner.Start) - 1
		if c.At(open) != '(' {
			return inner
		}
		end := c.CloserEnd(inner.End, c.size())
		if end < 0 {
			return inner
		}
		inner = Span{open, end}
	}
}

// StatementEnd includes the semicolon after end, where there is one.
func (c Code) StatementEnd(end int32) int32 {
	if next := c.SkipTrivia(end); c.At(next) == ';' {
		return next + 1
	}
	return end
}

// TagEnd is the end of the JSX tag that offset lies in.
func (c Code) TagEnd(offset int32) int32 { return c.after(offset, ">") }
