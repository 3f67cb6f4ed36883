package interp

import (
	"fmt"
	"regexp"
	"strings"
)

// pattern is a regular expression in the part of JavaScript's syntax that means the same to Go's
// engine. That one takes linear time, so no expression can hold a prediction up.
type pattern struct {
	*regexp.Regexp
	// looksBack says that a match depends on the text before it.
	looksBack bool
}

const (
	spaces    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	lineBreak = `\n\r\x{2028}\x{2029}`
)

// unicodeEscape matches what follows the backslash of \uXXXX or \u{X}.
var unicodeEscape = lazyPattern(`^u(?:([0-9a-fA-F]{4})|\{([0-9a-fA-F]+)\})`)

// groupInRepetition matches a repeated group with a capture inside, which JavaScript resets each time round.
var groupInRepetition = lazyPattern(`\(.*\([^?].*\).*\)[*+{]`)

// nestedRepetition matches a repeated group that has a repetition or an alternative inside. A real
// engine may take exponential time over one.
var nestedRepetition = lazyPattern(`[+*|][^(]*\)[+*{]`)

// compilePattern gives nil for an expression that is not modelled.
func compilePattern(source, flags string) *pattern {
	if strings.ContainsAny(flags, "vd") || groupInRepetition().MatchString(source) {
		return nil
	}
	translated, ok := translatePattern(source, flags)
	if !ok {
		return nil
	}
	for _, flag := range "im" {
		if strings.ContainsRune(flags, flag) {
			translated = "(?" + string(flag) + ")" + translated
		}
	}
	compiled, err := regexp.Compile(translated)
	if err != nil {
		return nil
	}
	anchors := strings.ReplaceAll(source, "[^", "")
	looksBack := strings.Contains(anchors, "^") || strings.Contains(strings.ToLower(source), `\b`)
	return &pattern{compiled, looksBack}
}

func translatePattern(source, flags string) (string, bool) {
	var out strings.Builder
	inClass := false
	for rest := source; rest != ""; {
		text, length := rest[:1], 1
		switch {
		case text == `\`:
			if text, length = translateEscape(rest[1:], inClass, strings.Contains(flags, "u")); length == 0 {
				return "", false
			}
			length++
		case inClass && text == "[":
			text = `\[`
		case inClass:
			inClass = text != "]"
		case strings.HasPrefix(rest, "[]"), strings.HasPrefix(rest, "[^]"):
			return "", false
		case text == "[":
			inClass = true
		case text == "." && strings.Contains(flags, "s"):
			text = `(?s:.)`
		case text == ".":
			text = "[^" + lineBreak + "]"
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	return out.String(), true
}

// translateEscape translates what follows a backslash. The length is 0 where it cannot.
func translateEscape(rest string, inClass, unicode bool) (text string, length int) {
	if match := unicodeEscape().FindStringSubmatch(rest); match != nil && (unicode || match[1] != "") {
		return fmt.Sprintf(`\x{%s%s}`, match[1], match[2]), len(match[0])
	}
	switch {
	case rest == "":
		return "", 0
	case rest[0] == 's' && inClass:
		return spaces, 1
	case rest[0] == 's':
		return "[" + spaces + "]", 1
	case rest[0] == 'S' && !inClass:
		return "[^" + spaces + "]", 1
	case strings.IndexByte(`dDwWnrtfvx^$\.*+?()[]{}|/-'"`, rest[0]) >= 0, !inClass && (rest[0] == 'b' || rest[0] == 'B'):
		return `\` + rest[:1], 1
	}
	return "", 0
}

// agreesOn reports whether the two engines read a text alike under some flags.
func agreesOn(text, flags string) bool {
	if strings.Contains(flags, "m") && strings.ContainsAny(text, "\r\u2028\u2029") {
		return false
	}
	if isASCII(text) {
		return true
	}
	astral := strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff })
	return !strings.Contains(flags, "i") && (!astral || strings.Contains(flags, "u"))
}

func (a *Analyses) patternOf(source, flags string) *pattern {
	key := flags + "/" + source
	compiled, ok := a.patterns[key]
	if !ok {
		if a.patterns == nil {
			a.patterns = map[string]*pattern{}
		}
		compiled = compilePattern(source, flags)
		a.patterns[key] = compiled
	}
	return compiled
}
