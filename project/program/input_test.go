package program

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
)

func check(t *testing.T, parse func(string) (eventloop.Input, error), cases map[string]string) {
	for text, want := range cases {
		input, err := parse(text)
		got := input.String()
		switch {
		case err != nil:
			got = "error: " + err.Error()
		case input.AtMs != nil:
			got += fmt.Sprint(" at ", *input.AtMs)
		}
		if part, isError := strings.CutPrefix(want, "error: "); got != want && (!isError || err == nil || !strings.Contains(got, part)) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestParseClick(t *testing.T) {
	check(t, ParseClick, map[string]string{
		"#a":                  "click #a",
		"ul > li @ 0":         "click ul > li at 0",
		"#a@1.5ms":            "click #a at 1.5",
		`[href="mailto:a@b"]`: `click [href="mailto:a@b"]`,
		`#a\@b@7`:             `click #a\@b at 7`,
		"@100":                "error: names no element",
		"#a@":                 "error: not a number",
		"#a@NaN":              "error: not a number",
		"#a@-1":               "error: must be from 0",
	})
}

func TestParseRequest(t *testing.T) {
	check(t, ParseRequest, map[string]string{
		"post /login@100": "POST /login at 100",
		"/health":         "GET /health",
		"GET /users/@me":  "GET /users/@me",
		"GET /p@2@5":      "GET /p@2 at 5",
		"GET":             "error: is not a request",
		"GET /a b":        "error: is not a request",
		"":                "error: is not a request",
	})
}
