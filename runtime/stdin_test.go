package runtime

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestAnOpenPipeEnds(t *testing.T) {
	reader, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	if got := NewPipe(reader).read(time.Millisecond); len(got.Data) > 0 || !strings.Contains(got.Note, "still open") {
		t.Errorf("got %+v", got)
	}
}

func TestAPipeIsLeftAloneUnlessTheProgramReadsIt(t *testing.T) {
	input := strings.NewReader("for the next command")
	request := textRequest(t, "a.js", "console.log(1)")
	request.Stdin = NewPipe(input)
	if mustRun(t, request); input.Len() == 0 {
		t.Error("standard input was used up")
	}
}
