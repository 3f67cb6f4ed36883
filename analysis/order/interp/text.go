package interp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxTextLength is the length in bytes beyond which a string is Unknown.
const maxTextLength = 1 << 18

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

func codeUnits(text string) []uint16 { return utf16.Encode([]rune(text)) }

// stringLength counts UTF-16 code units.
func stringLength(text string) int {
	if isASCII(text) {
		return len(text)
	}
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

// FromCodeUnits makes a string, which is Unknown if it has a lone surrogate.
func FromCodeUnits(units []uint16) Value {
	text := string(utf16.Decode(units))
	if !slices.Equal(codeUnits(text), units) {
		return NewUnknown(KindString)
	}
	return text
}

// substring cuts a string between two offsets in code units.
func substring(text string, from, to int) Value {
	if to <= from {
		return ""
	}
	if isASCII(text) {
		return text[from:to]
	}
	return FromCodeUnits(codeUnits(text)[from:to])
}

// byteOffset gives the offset in bytes of the first character at or after an offset in code units.
func byteOffset(text string, units int) int {
	for offset, r := range text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}

func compareStrings(a, b string) int {
	if isASCII(a) || isASCII(b) {
		return strings.Compare(a, b)
	}
	return slices.Compare(codeUnits(a), codeUnits(b))
}

// concat joins strings, any of which may be Unknown.
func (m *Machine) concat(parts ...Value) Value {
	var joined strings.Builder
	for _, part := range parts {
		text, ok := part.(string)
		if !ok || joined.Len()+len(text) > maxTextLength {
			return derive(KindString, parts...)
		}
		joined.WriteString(text)
	}
	m.Spend(joined.Len() / 32)
	return joined.String()
}
