package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runswhen/runswhen/internal/pattern"
)

// failure is what a failed run printed about one failed test, or about itself.
type failure struct {
	// test is empty where no runner named one.
	test string
	// message is the first line of the error, and text all that was printed from the test's name on.
	message, text string
}

var (
	colorCode = pattern.Lazy(`\x1b\[[0-9;]*[A-Za-z]`)
	// testHeadings match the line that starts a failed test's report.
	testHeadings = pattern.Lazy(`(?m)` + strings.Join([]string{
		`^\s*not ok \d+ (?:- )?(.+?)(?: # .*)?$`,              // TAP
		`^\s*✖ (.+?) \([\d.]+ms\)$`,                           // node:test
		`^\s*FAIL .*? > (.+)$`,                                // Vitest
		`^\s*● (.+)$`,                                         // Jest
		`^  \d+\) (?:.*[^:\n]\n)*?\s*(.+):$`,                  // Mocha
		`^\s*✘ (?:\[fail\]: )?(.+?)(?: Rejected promise.*)?$`, // AVA
	}, "|"))
	errorLine = pattern.Lazy(`(?m)^\s*(?:error: ['"]?([^|>\n].*?)['"]?|error: [|>]-?\n\s*(.+)|(\w*(?:Error|Exception)\b.*: .+|expect\(.+|thrown: .+|'.+'))$`)
	// timeLimit matches how runners and programs say that they gave up waiting, but not a line of code that sets a timer.
	timeLimit   = pattern.Lazy(`(?i)\btimed out\b|\btimeout of \d+|\bTimeoutError\b|\btestTimeoutFailure\b|due to timeout|^\w*Error.*: .*\b(time ?out|too slow|too long|deadline)\b`)
	limitLength = pattern.Lazy(`(?i)(?:timed out (?:in|after)|timeout of) (\d+) ?ms`)
)

// failuresIn reads a failed run's output. It gives at least one failure.
func failuresIn(output string) (failures []failure) {
	output = strings.ReplaceAll(colorCode().ReplaceAllString(output, ""), "\r\n", "\n")
	headings := testHeadings().FindAllStringSubmatchIndex(output, -1)
	for i, heading := range headings {
		end := len(output)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		found := newFailure(lastGroup(output, heading), output[heading[1]:end])
		// A runner may list a test as it fails and again with its error, and a suite fails with its tests.
		switch at := slices.IndexFunc(failures, func(f failure) bool { return f.test == found.test }); {
		case found.test == "Console" || strings.Contains(found.text, "subtestsFailed"):
		case at >= 0:
			failures[at] = found
		default:
			failures = append(failures, found)
		}
	}
	if explained := slices.DeleteFunc(slices.Clone(failures), func(f failure) bool { return f.message == "" }); len(explained) > 0 {
		return explained
	}
	if len(failures) == 0 {
		return []failure{newFailure("", output)}
	}
	return failures
}

func newFailure(test, text string) failure {
	f := failure{test: test, text: text}
	if match := errorLine().FindStringSubmatchIndex(text); match != nil {
		f.message = lastGroup(text, match)
	}
	return f
}

// lastGroup gives the text of the last group that took part in a match.
func lastGroup(text string, match []int) (group string) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			group = text[match[i]:match[i+1]]
		}
	}
	return strings.TrimSpace(group)
}

// timeLimitMs reports whether the failure is that a time limit ran out, and gives the limit if it was printed.
func (f failure) timeLimitMs() (ms float64, isLimit bool) {
	if match := limitLength().FindStringSubmatch(f.message); match != nil {
		ms, _ = strconv.ParseFloat(match[1], 64)
	}
	// node:test cancels the tests within one that has timed out.
	return ms, timeLimit().MatchString(f.message) || strings.Contains(f.message, "did not finish before its parent")
}

// tail keeps the end of what is written to it.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 1 << 20
	if t.bytes = append(t.bytes, p...); len(t.bytes) > 2*most {
		t.bytes = append(t.bytes[:0], t.bytes[len(t.bytes)-most:]...)
	}
	return len(p), nil
}
