package runtime

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/need"
)

var clicksOfRecording = regexp.MustCompile(`^<!-- click: (.*?) -->`)

// recording is what a program printed in real runs of Node or Chromium.
type recording struct {
	Outputs [][]string
	Exit    int
	Race    bool
}

// forEachRecording runs test, in parallel, on each recorded program.
func forEachRecording(t *testing.T, test func(t *testing.T, request Request, want recording)) {
	t.Helper()
	const suffix = ".expected.json"
	var paths []string
	for _, dir := range []string{"order/node", "order/browser", "hosts/browser", "hosts/events", "hosts/process", "contradicted"} {
		found := need.Files(t, "../testdata/"+dir+"/*"+suffix)
		paths = append(paths, found...)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), suffix), func(t *testing.T) {
			t.Parallel()
			var want recording
			raw, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(raw, &want); err != nil {
				t.Fatal(err)
			}
			request := fileRequest(t, strings.TrimSuffix(path, suffix))
			if clicks := clicksOfRecording.FindStringSubmatch(request.Text); clicks != nil {
				for selector := range strings.FieldsSeq(clicks[1]) {
					request.Inputs = append(request.Inputs, eventloop.Input{Kind: eventloop.Click, Selector: selector})
				}
			}
			test(t, request, want)
		})
	}
}
