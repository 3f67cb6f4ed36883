package compile

import (
	"slices"
	"sort"

	"github.com/ije/esbuild-internal/sourcemap"
)

// sourceMap is decoded on first use, since most runs never need a stack.
type sourceMap struct {
	encoded []byte
	lines   [][]mapping
}

type mapping struct{ column, offset int32 }

func (m *sourceMap) decode() {
	m.lines = [][]mapping{nil}
	var current mapping
	for at := 0; at < len(m.encoded); {
		switch m.encoded[at] {
		case ';':
			m.lines, current.column = append(m.lines, nil), 0
			at++
		case ',':
			at++
		default:
			// Generated column, source, original line, original column and, optionally, a name.
			var fields [5]int
			for i := 0; at < len(m.encoded) && m.encoded[at] != ',' && m.encoded[at] != ';'; i++ {
				fields[i], at = sourcemap.DecodeVLQ(m.encoded, at)
			}
			current = mapping{current.column + int32(fields[0]), current.offset + int32(fields[3])}
			m.lines[len(m.lines)-1] = append(m.lines[len(m.lines)-1], current)
		}
	}
}

// Offset maps a line and a column of Code, both counted from 1, to an offset in the original text.
func (u *Unit) Offset(line, column int) int32 {
	if u.sourceMap.lines == nil {
		u.sourceMap.decode()
	}
	for line = min(line, len(u.sourceMap.lines)); line > 0; line, column = line-1, len(u.Code) {
		mappings := u.sourceMap.lines[line-1]
		after := sort.Search(len(mappings), func(i int) bool { return int(mappings[i].column) >= column })
		if len(mappings) > 0 {
			return mappings[max(after-1, 0)].offset
		}
	}
	return 0
}

// functionRange runs from a function's start to the start of its last token.
type functionRange struct {
	start, end int32
	naming
}

// FunctionAt gives the name, as a stack has it, of the innermost function at an original offset.
func (u *Unit) FunctionAt(offset int32) (name string, ok bool) {
	for _, fn := range slices.Backward(u.functions) {
		if offset < fn.start || offset > fn.end {
			continue
		}
		if fn.owner == "" {
			return fn.name, true
		}
		return fn.owner + "." + fn.name, true
	}
	return "", false
}
