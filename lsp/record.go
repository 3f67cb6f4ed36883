package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/record"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
	"github.com/runswhen/runswhen/trace/story"
)

// recorded is the result of runswhen.record.
type recorded struct {
	*story.Document
	extras
	Subject string `json:"subject"`
	Summary string `json:"summary"`
}

// record runs a command on real Node, with the user's full rights. Nothing else in the server does, and this only
// once the user has seen the command and agreed.
func (c *invocation) record() (any, error) {
	if _, err := c.document(); err != nil {
		return nil, err
	}
	if err := c.checkTrust("Recording"); err != nil {
		return nil, err
	}
	c.release()
	chosen, err := c.view(c.current, c.URI).target(cmp.Or(c.Target, targetFile), c.Line)
	if err == nil && c.runs.isRecording.Load() {
		err = errRecording
	}
	if err == nil {
		err = c.askConsent(chosen)
	}
	if err != nil {
		return nil, err
	}
	t, printed, err := c.runRecording(chosen)
	if err != nil {
		return nil, err
	}
	answer, err := c.keepRecording(chosen, t, printed)
	if err == nil && !c.client.refreshesHints {
		c.showText("recording.txt", answer.Report)
	}
	return answer, err
}

var errRecording = errors.New("a recording is running already; stop it first")

// askConsent shows the command, and fails unless the user agrees to it.
func (c *invocation) askConsent(chosen target) error {
	const consent = "Run"
	question := "Record " + chosen.Title + "? This runs the command below for real, with all your rights."
	if c.Explore {
		question = fmt.Sprintf("Look for races in %s? This runs the command below for real, with all your rights, up to about %d times.", chosen.Title, record.DefaultRuns)
	}
	paragraphs := []string{words.Printable(question), chosen.Command}
	if chosen.Script != "" {
		paragraphs = append(paragraphs, "The script is: "+chosen.Script)
	}
	paragraphs = append(paragraphs, "In "+words.Printable(chosen.dir))
	if unsaved := c.current.unsaved(); len(unsaved) > 0 {
		paragraphs = append(paragraphs, "It will not see the unsaved changes in "+words.Printable(words.List(unsaved, "and"))+".")
	}
	var answer *protocol.MessageActionItem
	_, err := c.conn.Call(c.life, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type: protocol.MessageTypeWarning, Message: strings.Join(paragraphs, "\n\n"), Actions: []protocol.MessageActionItem{{Title: consent}},
	}, &answer)
	switch {
	case err != nil:
		return fmt.Errorf("this editor cannot ask you first, so run it in a terminal: runswhen record -- %s", chosen.Command)
	case answer == nil || answer.Title != consent || c.isShutDown.Load():
		return errStopped
	default:
		// Trust may have been withdrawn while the question stood.
		return c.checkTrust("Recording")
	}
}

// unsaved names the open files whose text is not that on the disk.
func (st *state) unsaved() (names []string) {
	for _, doc := range st.documents {
		if path := doc.buffer.Path; !doc.buffer.Untitled && !st.holds(path, st.rootAround(path).WithoutBuffer(path).File(path).Text) {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return names
}

// runRecording gives the trace, also of a recording that was stopped, and the end of what the command printed.
func (c *invocation) runRecording(chosen target) (t *trace.Trace, printed string, err error) {
	if !c.runs.isRecording.CompareAndSwap(false, true) {
		return nil, "", errRecording
	}
	defer c.runs.isRecording.Store(false)
	c.runs.tidying.Lock()
	defer c.runs.tidying.Unlock()
	// It belongs to no document: a server must outlast the tab from which it was started.
	ctx, this, done := c.begin("")
	defer done()
	progress := c.showProgress(this.token, "Recording", chosen.Command)
	defer progress.end()

	output := &commandOutput{progress: progress}
	options := record.Options{Command: chosen.words, Dir: chosen.dir, Stdout: output, Stderr: output}
	options.OnStall = func(stall diagnose.Stall) { progress.report(stall.Sentence()) }
	t, err = c.callRecord(ctx, options, progress)
	if printed = output.String(); err == nil {
		return t, printed, nil
	}
	if undisturbed, ok := errors.AsType[*record.UndisturbedError](err); ok {
		printed = undisturbed.Output
	}
	if ctx.Err() != nil {
		return nil, "", errStopped
	}
	const shownLines = 20
	return nil, "", errors.New(strings.TrimSpace(err.Error() + "\n\n" + lastLines(printed, shownLines)))
}

func (c *invocation) callRecord(ctx context.Context, options record.Options, progress *progress) (*trace.Trace, error) {
	if !c.Explore {
		return record.Record(ctx, options)
	}
	return record.Explore(ctx, options, record.Search{OnRun: func(number int, purpose string) {
		progress.report(fmt.Sprintf("run %d, %s", number, purpose))
	}})
}

func (c *invocation) keepRecording(chosen target, t *trace.Trace, printed string) (*recorded, error) {
	kept, now := c.newResult(recordedResult, t.Host), c.state.Load()
	kept.addOutcome(chosen.dir, report.InlineResults(t, nil))
	for _, finding := range t.Findings {
		finding.File, finding.Related = workspace.Absolute(chosen.dir, finding.File), slices.Clone(finding.Related)
		for i, related := range finding.Related {
			finding.Related[i].File = workspace.Absolute(chosen.dir, related.File)
		}
		kept.findings = append(kept.findings, finding)
	}
	answer := &recorded{Document: story.Run(t), extras: extras{URIs: map[string]uri.URI{}}, Subject: chosen.Title, Summary: summarize(t)}
	for _, source := range t.Sources {
		path := workspace.Absolute(chosen.dir, source.File)
		kept.texts[path], answer.URIs[source.File] = source.Text, now.uriOf(now.roots[0], path)
	}
	var text strings.Builder
	err := report.Recording(&text, t, report.Style{})
	const keptLines = 200
	if answer.Report = text.String(); printed != "" {
		answer.Report += "\nThe end of what it printed:\n\n" + lastLines(printed, keptLines) + "\n"
	}
	c.keep(kept)
	answer.ID = kept.id
	return answer, err
}

// summarize says in a line how a recording went.
func summarize(t *trace.Trace) string {
	summary := report.RecordingSummary(t)
	if t.Recording.Search == nil && t.Limit == nil && t.ExitCode != 0 {
		return fmt.Sprintf("The command failed with status %d. %s", t.ExitCode, summary)
	}
	return summary
}
