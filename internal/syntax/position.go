package syntax

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// Span is a range of bytes in a file's decoded text. End is exclusive.
type Span struct{ Start, End int32 }

// Contains reports whether offset lies in the span.
func (s Span) Contains(offset int32) bool { return s.Start <= offset && offset < s.End }

// Covers reports whether inner lies wholly in the span.
func (s Span) Covers(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Len is the span's length in bytes.
func (s Span) Len() int32 { return s.End - s.Start }

// Position is a place as users see it: lines and columns count from 1, columns in UTF-16 units.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Unit is what a column counts.
type Unit uint8

// The units that editors count columns in.
const (
	UTF16 Unit = iota
	UTF8
)

// Lines converts between byte offsets and lines and columns, both counted from 0.
// A line ends at LF, CRLF or CR, as it does in editors. It is safe for concurrent use.
type Lines struct {
	text   string
	once   sync.Once
	starts []int32
}

// NewLines is free until the first conversion, because most linted files never need one.
func NewLines(text string) *Lines { return &Lines{text: text} }

func (l *Lines) index() []int32 {
	l.once.Do(func() {
		l.starts = make([]int32, 1, strings.Count(l.text, "\n")+1)
		for i := range len(l.text) {
			if c := l.text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(l.text[i+1:], "\n") {
				l.starts = append(l.starts, int32(i+1))
			}
		}
	})
	return l.starts
}

// Count is the number of lines. Text that ends with a line break has an empty last line.
func (l *Lines) Count() int { return len(l.index()) }

// Line is the line that holds offset.
func (l *Lines) Line(offset int32) int {
	starts := l.index()
	return max(0, sort.Search(len(starts), func(i int) bool { return starts[i] > offset })-1)
}

// Span is the range of a line without its line break. A line past the last is the end of the text.
func (l *Lines) Span(line int) Span {
	starts, end := l.index(), int32(len(l.text))
	if line >= len(starts) {
		return Span{end, end}
	}
	line = max(line, 0)
	if line+1 < len(starts) {
		end = starts[line+1]
	}
	start := starts[line]
	return Span{start, start + int32(len(strings.TrimRight(l.text[start:end], "\r\n")))}
}

// LineColumn is the line and column of offset.
func (l *Lines) LineColumn(offset int32, unit Unit) (line, column int) {
	offset = min(max(offset, 0), int32(len(l.text)))
	line = l.Line(offset)
	before := l.text[l.starts[line]:offset]
	if unit == UTF8 {
		return line, len(before)
	}
	for _, r := range before {
		column += utf16.RuneLen(r)
	}
	return line, column
}

// Offset is the inverse of LineColumn. A column past the end of its line is the end of the line,
// and one inside a character is the start of that character.
func (l *Lines) Offset(line, column int, unit Unit) int32 {
	span := l.Span(line)
	offset := span.Start
	for offset < span.End {
		r, size := utf8.DecodeRuneInString(l.text[offset:span.End])
		if unit == UTF8 {
			column -= size
		} else {
			column -= utf16.RuneLen(r)
		}
		if column < 0 {
			break
		}
		offset += int32(size)
	}
	return offset
}

// Position is offset as users see it, in the file that they know as path.
func (l *Lines) Position(path string, offset int32) Position {
	line, column := l.LineColumn(offset, UTF16)
	return Position{File: path, Line: line + 1, Column: column + 1}
}
