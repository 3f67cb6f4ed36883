package runtime

import (
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
)

func TestNotesWhatARunHadNoUseFor(t *testing.T) {
	for name, test := range map[string]struct {
		choices []int
		inputs  []eventloop.Input
		want    string
	}{
		"choices that fit": {choices: []int{1}},
		"no such option":   {choices: []int{7}, want: "do not fit"},
		"too many choices": {choices: []int{1, 1}, want: "do not fit"},
		"no server":        {inputs: []eventloop.Input{{Kind: eventloop.Request, Method: "GET", Path: "/"}}, want: `"GET /" was never`},
	} {
		t.Run(name, func(t *testing.T) {
			request := textRequest(t, "main.cjs", "setTimeout(() => {}); setImmediate(() => {});")
			request.Choices, request.Inputs = test.choices, test.inputs
			var got string
			for _, note := range mustRun(t, request).Notes {
				got += note.Message
			}
			if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
				t.Errorf("the notes are %q, want %q", got, test.want)
			}
		})
	}
}
