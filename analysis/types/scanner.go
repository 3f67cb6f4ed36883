package types

import (
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
)

// source is text that holds types.
type source struct {
	code syntax.Code
	// holes gives the end, by its start, of each function body, regular expression and JSX element in a file of code.
	// Only a parser can tell where those end.
	holes func() map[int32]int32
}

// scanner reads tokens from any offset. Copying it saves its place.
type scanner struct {
	*source
	at, last int32 // the start of this token, and the end of the one before
	depth    int   // of the types being parsed
}

func (s *source) scan(offset int32) *scanner {
	return &scanner{source: s, at: s.code.SkipTrivia(offset), last: offset}
}

func (s *scanner) done() bool { return int(s.at) >= len(s.code) }
func (s *scanner) peek() byte { return s.code.At(s.at) }

func (s *scanner) moveTo(end int32) {
	s.last = min(end, int32(len(s.code)))
	s.at = s.code.SkipTrivia(s.last)
}

func (s *scanner) startsLine() bool { return strings.ContainsAny(string(s.code[s.last:s.at]), "\n\r") }

func (s *scanner) sees(punctuation string) bool {
	return strings.HasPrefix(string(s.code[s.at:]), punctuation)
}

func (s *scanner) eat(punctuation string) bool {
	found := s.sees(punctuation)
	if found {
		s.moveTo(s.at + int32(len(punctuation)))
	}
	return found
}

// word is the identifier, keyword or number at the scanner, or nothing.
func (s *scanner) word() string { return string(s.code[s.at:s.code.WordEnd(s.at)]) }

func (s *scanner) takeWord() string {
	word := s.word()
	if word != "" {
		s.moveTo(s.at + int32(len(word)))
	}
	return word
}

func (s *scanner) eatWord(word string) bool { return s.word() == word && s.eat(word) }

func (s *scanner) seesString() bool { return s.peek() == '"' || s.peek() == '\'' }

// takeName reads a word, or a string without its quotes.
func (s *scanner) takeName() string {
	if !s.seesString() {
		return s.takeWord()
	}
	start := s.at + 1
	s.skip()
	return string(s.code[start:max(start, s.last-1)])
}

// next is the scanner one token on.
func (s *scanner) next() scanner {
	next := *s
	next.skip()
	return next
}

// skip passes one token, or a pair of brackets with all that is in it.
func (s *scanner) skip() {
	if end := s.code.WordEnd(s.at); end > s.at {
		s.moveTo(end)
	} else {
		s.moveTo(s.groupEnd(s.at))
	}
}

var isStructural = func() (table [256]bool) {
	for _, b := range []byte("()[]{}\"'`/<") {
		table[b] = true
	}
	return table
}()

// groupEnd is the end of the brackets, string or single character at offset.
func (s *source) groupEnd(offset int32) int32 {
	var holes map[int32]int32
	if s.holes != nil {
		holes = s.holes()
	}
	var templates []int // the depth at each open ${
	size := int32(len(s.code))
	for depth := 0; offset < size; {
		b := s.code[offset]
		offset++
		switch {
		case !isStructural[b]:
		case holes != nil && holes[offset-1] >= offset:
			offset = holes[offset-1]
		case b == '`', b == '}' && len(templates) > 0 && templates[len(templates)-1] == depth:
			if b == '}' {
				templates, depth = templates[:len(templates)-1], depth-1
			}
			var opens bool
			if offset, opens = s.templateTextEnd(offset); opens {
				depth++
				templates = append(templates, depth)
			}
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			depth--
		case b == '/':
			offset = max(offset, s.code.SkipTrivia(offset-1))
		case b != '<':
			offset = s.code.QuotedEnd(offset, b)
		}
		if depth <= 0 {
			break
		}
	}
	return offset
}

// templateTextEnd passes the text of a template, up to its end or to a ${ that opens a hole in it.
func (s *source) templateTextEnd(offset int32) (end int32, opens bool) {
	for ; int(offset) < len(s.code); offset++ {
		switch b := s.code[offset]; {
		case b == '\\':
			offset++
		case b == '`':
			return offset + 1, false
		case b == '$' && s.code.At(offset+1) == '{':
			return offset + 2, true
		}
	}
	return int32(len(s.code)), false
}

// skipDecorators passes `@Inject(TOKEN) @orm.Column()`.
func (s *scanner) skipDecorators() {
	for s.eat("@") {
		for s.takeWord() != "" && s.eat(".") {
		}
		if s.peek() == '<' {
			s.typeArguments()
		}
		if s.peek() == '(' {
			s.skip()
		}
	}
}

// skipInitializer passes the expression after the = of a field or a parameter, up to one of the stops.
func (s *scanner) skipInitializer(stops string) {
	for !s.done() && strings.IndexByte(stops, s.peek()) < 0 {
		endsOperand := s.word() != "" || strings.IndexByte("([{\"'`/", s.peek()) >= 0
		s.skip()
		// With no semicolon, `count = 0` ends where the next line starts a member.
		if endsOperand && s.startsLine() && (s.word() != "" || s.peek() == '@') {
			return
		}
	}
}
