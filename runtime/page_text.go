package runtime

import (
	"slices"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/trace"
)

// notePageText enters what a page shows at the end, where that is what the user came for: in an exploration and its
// replays, in an application, and after typing or a reply.
func (r *realm) notePageText() error {
	types := slices.ContainsFunc(r.request.Inputs, func(input eventloop.Input) bool { return input.Kind == eventloop.Keystroke })
	isWanted := r.chooser != nil || types || len(r.request.Replies) > 0 || r.program.viteRoot() != ""
	if !isWanted || !stateOf[pageFile](r).exists {
		return nil
	}
	text, err := r.library.Invoke(hostlib.Export{Module: "runtime/page-text"})
	if err == nil {
		r.recorder.AddResult(trace.Result{Kind: trace.ResultPage, Value: text.String()})
	}
	return uncatchable(err)
}
