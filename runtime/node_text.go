package runtime

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	unicodeencoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/width"
)

// The natives that work on bytes, and turn them into text and back.
func init() {
	registerNatives(map[string]native{
		// encode(text, encoding) is an ArrayBuffer. The encoding is one of Buffer's, by its canonical name.
		"encode": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.arrayBuffer(encodeText(call.Argument(0).ToString().(goja.String), call.Argument(1).String()))
		},
		// decode(bytes, encoding) is a string.
		"decode": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.decodeBytes(r.bytesOf(call.Argument(0)), call.Argument(1).String())
		},
		// compareBytes(a, b) is -1, 0 or 1.
		"compareBytes": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(bytes.Compare(r.bytesOf(call.Argument(0)), r.bytesOf(call.Argument(1))))
		},
		// findBytes(haystack, needle, isBackward) is an index, or -1.
		"findBytes": func(r *realm, call goja.FunctionCall) goja.Value {
			find := bytes.Index
			if call.Argument(2).ToBoolean() {
				find = bytes.LastIndex
			}
			return r.vm.ToValue(find(r.bytesOf(call.Argument(0)), r.bytesOf(call.Argument(1))))
		},
		// encodingName(label) is the Encoding Standard's name for a label, or "".
		"encodingName": func(r *realm, call goja.FunctionCall) goja.Value {
			var name string
			if found, err := htmlindex.Get(call.Argument(0).String()); err == nil && found != encoding.Replacement {
				name, _ = htmlindex.Name(found)
			}
			return r.vm.ToValue(name)
		},
		// decodeText(bytes, name, isLast) is [text, the number of bytes used, whether they were valid].
		"decodeText": func(r *realm, call goja.FunctionCall) goja.Value {
			found, err := htmlindex.Get(call.Argument(1).String())
			r.check(err)
			data := r.bytesOf(call.Argument(0))
			text, used := decodePrefix(found, data, call.Argument(2).ToBoolean())
			return r.vm.NewArray(text, used, encodesTo(found, text, data[:used]))
		},
		// textWidth(text) is the number of a terminal's cells that the text takes.
		"textWidth": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(cellsOf(call.Argument(0).String()))
		},
	})
}

// bytesOf gives the memory of an ArrayBuffer or of a view of one, without a copy.
func (r *realm) bytesOf(value goja.Value) (data []byte) {
	if err := r.vm.ExportTo(value, &data); err != nil {
		panic(r.NewTypeError("Expected an ArrayBuffer or a view of one"))
	}
	return data
}

func (r *realm) arrayBuffer(data []byte) goja.Value { return r.vm.ToValue(r.vm.NewArrayBuffer(data)) }

func encodeText(text goja.String, name string) []byte {
	var data []byte
	switch name {
	case "utf16le":
		for i := range text.Length() {
			data = binary.LittleEndian.AppendUint16(data, text.CharAt(i))
		}
	case "latin1", "ascii":
		for i := range text.Length() {
			data = append(data, byte(text.CharAt(i)))
		}
	case "hex":
		// Node keeps what comes before the first fault, as DecodeString does.
		data, _ = hex.DecodeString(text.String())
	case "base64", "base64url":
		digits, _, _ := strings.Cut(text.String(), "=")
		data, _ = base64.RawStdEncoding.DecodeString(strings.Map(standardBase64Digit, digits))
	default:
		data = []byte(text.String())
	}
	return data
}

// standardBase64Digit accepts both alphabets, and drops everything else.
func standardBase64Digit(digit rune) rune {
	switch {
	case digit == '-' || digit == '+':
		return '+'
	case digit == '_' || digit == '/':
		return '/'
	case digit < utf8.RuneSelf && (unicode.IsLetter(digit) || unicode.IsDigit(digit)):
		return digit
	}
	return -1
}

func (r *realm) decodeBytes(data []byte, name string) goja.Value {
	switch name {
	case "utf16le":
		return unitsToString(len(data)/2, func(i int) uint16 { return binary.LittleEndian.Uint16(data[2*i:]) })
	case "latin1":
		return unitsToString(len(data), func(i int) uint16 { return uint16(data[i]) })
	case "ascii":
		return unitsToString(len(data), func(i int) uint16 { return uint16(data[i] & unicode.MaxASCII) })
	case "hex":
		return r.vm.ToValue(hex.EncodeToString(data))
	case "base64":
		return r.vm.ToValue(base64.StdEncoding.EncodeToString(data))
	case "base64url":
		return r.vm.ToValue(base64.RawURLEncoding.EncodeToString(data))
	}
	text, _ := decodePrefix(unicodeencoding.UTF8, data, true)
	return r.vm.ToValue(text)
}

func unitsToString(length int, unit func(int) uint16) goja.Value {
	units := make([]uint16, length)
	for i := range units {
		units[i] = unit(i)
	}
	return goja.StringFromUTF16(units)
}

// decodePrefix replaces what is invalid by U+FFFD. Unless isLast, it stops before a character that is cut off.
func decodePrefix(from encoding.Encoding, data []byte, isLast bool) (text string, used int) {
	if from == unicodeencoding.UTF8 && utf8.Valid(data) {
		return string(data), len(data)
	}
	decoded := make([]byte, (len(data)+1)*utf8.UTFMax)
	// With room for all of it, the only error is that of the character that is cut off.
	length, used, _ := from.NewDecoder().Transform(decoded, data, isLast)
	return string(decoded[:length]), used
}

// encodesTo reports whether any U+FFFD in text was in the data, and does not mark a fault.
func encodesTo(to encoding.Encoding, text string, data []byte) bool {
	if !strings.ContainsRune(text, utf8.RuneError) {
		return true
	}
	again, err := to.NewEncoder().String(text)
	return err == nil && again == string(data)
}

func cellsOf(text string) (cells int) {
	for _, character := range text {
		switch kind := width.LookupRune(character).Kind(); {
		case unicode.In(character, unicode.Cc, unicode.Cf, unicode.Me, unicode.Mn):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
