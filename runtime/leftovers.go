package runtime

import (
	"fmt"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// noteLeftovers says what the request asked for that the run had no use for.
func (r *realm) noteLeftovers(chooser eventloop.Chooser) {
	for _, input := range r.loop.UndeliveredInputs() {
		r.recorder.Note(fmt.Sprintf("The input %q was never delivered: nothing was waiting for it when the run ended.", input))
	}
	r.noteUnusedReplies()
	if path, ok := chooser.(*eventloop.Path); ok && (path.Strayed || len(path.Choices) < path.Given()) {
		r.recorder.Note("The choices do not fit this program, so the usual order was taken where they did not. Explore it again.")
	}
}
