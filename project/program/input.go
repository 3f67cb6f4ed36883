package program

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/pattern"
)

// ParseClick reads SELECTOR[@MS].
func ParseClick(text string) (eventloop.Input, error) {
	selector, atMs, err := cutTime(text)
	// Outside an attribute's value and an escape, a selector has no @.
	bare := selector[strings.LastIndexByte(selector, ']')+1:]
	switch {
	case err != nil:
	case selector == "":
		err = fmt.Errorf("%q names no element; write a selector, as in '#save' or '#save@100'", text)
	case strings.Count(bare, "@") > strings.Count(bare, `\@`):
		err = fmt.Errorf("in %q, what follows @ is not a number of milliseconds", text)
	}
	return eventloop.Input{Kind: eventloop.Click, Selector: selector, AtMs: atMs}, err
}

// keystroke is a key by its name, or any one character.
var keystroke = pattern.Lazy(`(?s)\{(Enter|Backspace|Escape)\}|.`)

// maxKeystrokes bounds one text, since each key is a task.
const maxKeystrokes = 1000

// ParseTyping reads SELECTOR=TEXT[@MS], and gives an input for each key. No text empties the field.
func ParseTyping(text string) (inputs []eventloop.Input, err error) {
	typing, atMs, err := cutTime(text)
	if err != nil {
		return nil, err
	}
	selector, typed, ok := cutSelector(typing)
	if !ok || selector == "" {
		return nil, fmt.Errorf("%q is not typing; write a selector, = and the text, as in '#q=tea' or '#q=tea@100'", text)
	}
	keys := keystroke().FindAllStringSubmatch(cmp.Or(strings.ReplaceAll(typed, "\n", "{Enter}"), "{Backspace}"), maxKeystrokes+1)
	if len(keys) > maxKeystrokes {
		return nil, fmt.Errorf("the text has more than %d characters", maxKeystrokes)
	}
	for i, key := range keys {
		input := eventloop.Input{Kind: eventloop.Keystroke, Selector: selector, Key: cmp.Or(key[1], key[0]), Follows: i > 0}
		if atMs != nil {
			input.AtMs = new(*atMs + float64(i*eventloop.KeyGap))
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// cutSelector finds the first = outside brackets, as in input[name=q]=tea.
func cutSelector(text string) (selector, rest string, ok bool) {
	for i, r := range text {
		if r == '=' && strings.Count(text[:i], "[") <= strings.Count(text[:i], "]") {
			return strings.TrimSpace(text[:i]), text[i+1:], true
		}
	}
	return "", "", false
}

// ParseRequest reads METHOD PATH[@MS]. A path alone is a GET.
func ParseRequest(text string) (eventloop.Input, error) {
	line, atMs, err := cutTime(text)
	if err != nil {
		return eventloop.Input{}, err
	}
	words := strings.Fields(line)
	if len(words) == 1 {
		words = slices.Insert(words, 0, "GET")
	}
	if len(words) != 2 || !isToken(words[0]) || !strings.HasPrefix(words[1], "/") {
		return eventloop.Input{}, fmt.Errorf("%q is not a request; write a method and a path, as in 'GET /login' or 'POST /login@100'", text)
	}
	return eventloop.Input{Kind: eventloop.Request, Method: strings.ToUpper(words[0]), Path: words[1], AtMs: atMs}, nil
}

// AddHeader reads "Name: value" into a request.
func AddHeader(request *eventloop.Input, text string) error {
	name, value, ok := strings.Cut(text, ":")
	if !ok || !isToken(name) || strings.ContainsAny(value, "\r\n") {
		return fmt.Errorf("%q is not a header; write one like 'content-type: application/json'", text)
	}
	request.Headers = append(request.Headers, [2]string{name, strings.TrimSpace(value)})
	return nil
}

// isToken says whether text can be a method or the name of a header.
func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

// cutTime takes @MS off the end of an input. An @ that no number follows belongs to the input, as in /users/@me.
func cutTime(text string) (input string, atMs *float64, err error) {
	text = strings.TrimSpace(text)
	at := strings.LastIndexByte(text, '@')
	if at < 0 {
		return text, nil, nil
	}
	ms, notNumber := strconv.ParseFloat(strings.Trim(strings.TrimSuffix(text[at+1:], "ms"), " "), 64)
	switch isTime := notNumber == nil && !math.IsNaN(ms) && !math.IsInf(ms, 0); {
	case !isTime:
		return text, nil, nil
	case ms < 0 || ms > math.MaxInt32:
		return "", nil, fmt.Errorf("in %q, the time must be from 0 to %d ms", text, math.MaxInt32)
	default:
		return strings.TrimSpace(text[:at]), &ms, nil
	}
}
