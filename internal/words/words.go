// Package words puts times, counts and places into the words that every message uses for them.
package words

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/runswhen/runswhen/internal/syntax"
)

// Millis gives a moment, to a tenth of a millisecond: "1100.5 ms".
func Millis(ms float64) string { return decimal(math.Round(ms*10)/10) + " ms" }

// Duration gives a length of time, in seconds from one second up: "12.5 ms", "1.25 s".
func Duration(ms float64) string {
	if math.Round(ms) < 1000 {
		return Millis(ms)
	}
	return decimal(math.Round(ms/10)/100) + " s"
}

// RoughDuration is for a time that differs from run to run: "13 ms", "1.3 s".
func RoughDuration(ms float64) string {
	if math.Round(ms) < 1000 {
		return Duration(math.Round(ms))
	}
	return Duration(math.Round(ms/100) * 100)
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List gives "a", "a and b" or "a, b and c", with any conjunction. There must be an item.
func List(items []string, conjunction string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Lines gives "line 4", "line 4 or 9", or with a file "line 4 of store.js".
func Lines(file string, lines ...int) string {
	numbers := make([]string, len(lines))
	for i, line := range lines {
		numbers[i] = strconv.Itoa(line)
	}
	if file != "" {
		file = " of " + file
	}
	return "line " + List(numbers, "or") + file
}

// Where gives "line 4" in the file that goes without saying, "other.js:4" in any other, and nothing for no place.
func Where(at syntax.Position, home string) string {
	switch {
	case at.Line == 0:
		return ""
	case at.File == home:
		return Lines("", at.Line)
	default:
		return at.File + ":" + strconv.Itoa(at.Line)
	}
}

// Placed gives "the loop on line 4", "the loop at other.js:4", or only "the loop" where the place is not known.
func Placed(thing string, at syntax.Position, home string) string {
	switch {
	case at.Line == 0:
		return thing
	case at.File == home:
		return thing + " on " + Where(at, home)
	default:
		return thing + " at " + Where(at, home)
	}
}

// Printable spells out the characters with which text could steer a terminal or reorder a line.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isSteering) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isSteering(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isSteering(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
