package program

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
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
