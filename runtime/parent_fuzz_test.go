package runtime

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// FuzzTraceReader feeds the parent what a child might send if it died halfway, or had its memory spoiled.
func FuzzTraceReader(f *testing.F) {
	var sent bytes.Buffer
	encoder := gob.NewEncoder(&sent)
	for _, m := range []message{
		{Output: []trace.Output{{Text: "printed"}}},
		{Trace: &trace.Trace{Version: trace.Version, Steps: []trace.Step{{Kind: trace.StepOutput, Ref: 2}}}, Last: true},
	} {
		if err := encoder.Encode(m); err != nil {
			f.Fatal(err)
		}
		f.Add(bytes.Clone(sent.Bytes()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		stream := messageStream{decoder: gob.NewDecoder(bytes.NewReader(data)), request: Request{Host: syntax.Node}}
		var traces []*trace.Trace
		if ended, _ := stream.read(func(m message) { traces = append(traces, m.Trace) }); !ended {
			traces = append(traces, stream.salvage(timeLimit(Request{})))
		}
		for _, read := range traces {
			if encoded, _ := json.Marshal(read); bytes.Contains(encoded, []byte(`"output":null`)) {
				t.Fatalf("the output is not a list: %s", encoded)
			}
		}
	})
}
