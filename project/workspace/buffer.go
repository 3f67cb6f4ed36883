package workspace

import (
	"sync"

	"github.com/runswhen/runswhen/internal/syntax"
)

// Buffer is one version of a document that is open in an editor.
// While its text does not parse, it stands for the last version that did.
type Buffer struct {
	*File

	mu sync.Mutex
	// previous is the version that change was made to. It is dropped once good is known.
	previous *Buffer
	change   Change
	good     *File
	since    Changes
}

// Change says that Span was replaced by Length bytes.
type Change struct {
	Span   syntax.Span
	Length int32
}

// Changes lead, in order, from an older text to a newer one.
type Changes []Change

// NewBuffer opens a buffer.
func NewBuffer(file *File) *Buffer { return &Buffer{File: file} }

// Replace gives the next version, in which text stands in place of span. Call it once at most on each version.
func (b *Buffer) Replace(span syntax.Span, text string) *Buffer {
	// Some editors send the whole text, or whole lines. What they left as it was has not moved.
	for span.Len() > 0 && text != "" && b.Text[span.Start] == text[0] {
		span.Start, text = span.Start+1, text[1:]
	}
	for span.Len() > 0 && text != "" && b.Text[span.End-1] == text[len(text)-1] {
		span.End, text = span.End-1, text[:len(text)-1]
	}
	whole := b.Text[:span.Start] + text + b.Text[span.End:]
	file := &File{Path: b.Path, Name: b.Name, Untitled: b.Untitled, Text: whole, Lines: syntax.NewLines(whole), dir: b.dir}
	return &Buffer{File: file, previous: b, change: Change{span, int32(len(text))}}
}

// LastGood gives the newest version that parses and the changes since, or this version if none ever has.
func (b *Buffer) LastGood() (*File, Changes) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.good != nil {
		return b.good, b.since
	}
	b.good = b.File
	// Text that is past a limit is not on its way to being mended, so it gets no old answers.
	if _, err := b.Code(); err != nil && !err.Limit && b.previous != nil {
		good, since := b.previous.LastGood()
		if code, _ := good.Code(); code != nil {
			b.good, b.since = good, append(since, b.change)
		}
	}
	b.previous = nil
	return b.good, b.since
}

// Forward moves a span of the older text to the newer. It is false where the span's text is gone.
func (c Changes) Forward(span syntax.Span) (syntax.Span, bool) {
	for _, change := range c {
		if span.Len() > 0 && change.Span.Covers(span) {
			return syntax.Span{}, false
		}
		start, end := change.Span.Start, change.Span.End
		shift := change.Length - change.Span.Len()
		switch {
		case span.Start >= end:
			span.Start += shift
		case span.Start > start:
			span.Start = start + change.Length
		}
		switch {
		case span.End <= start:
		case span.End >= end:
			span.End += shift
		default:
			span.End = start
		}
		span.End = max(span.Start, span.End)
	}
	return span, true
}

// Back moves an offset of the newer text to the older. It is false in text that is new.
func (c Changes) Back(offset int32) (int32, bool) {
	for i := len(c) - 1; i >= 0; i-- {
		switch change := c[i]; {
		case offset >= change.Span.Start+change.Length:
			offset -= change.Length - change.Span.Len()
		case offset >= change.Span.Start:
			return 0, false
		}
	}
	return offset, true
}
