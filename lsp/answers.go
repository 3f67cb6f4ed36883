package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/project/workspace"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

// extras is what the server adds to the JSON of the command line.
type extras struct {
	// ID names the result in runswhen/stale and runswhen.outcome.
	ID     int                `json:"id,omitempty"`
	Report string             `json:"report,omitempty"`
	URIs   map[string]uri.URI `json:"uris"`
}

func (c *invocation) newExtras(runnable *program.Program) extras {
	return extras{URIs: map[string]uri.URI{runnable.Subject().File: c.current.documents[c.URI].uri}}
}

func (c *invocation) addURI(to extras, file string) {
	if _, isKnown := to.URIs[file]; !isKnown && file != "" {
		to.URIs[file] = c.current.uriOf(c.snapshot(), file)
	}
}

// resultOf gives what runs of a program, one for each outcome, leave in the editor.
func (c *invocation) resultOf(runnable *program.Program, runs ...*trace.Trace) (*result, extras) {
	kept, added := c.newResult(tracedResult, runnable.Host), c.newExtras(runnable)
	if page := runnable.Page; page != nil {
		kept.texts[page.Path] = c.current.textAt(page.Path)
	}
	for _, t := range runs {
		kept.addOutcome(c.snapshot().Dir, report.InlineResults(t, runnable.OutputPlacer(t)))
		for _, source := range t.Sources {
			path := workspace.Absolute(c.snapshot().Dir, source.File)
			kept.texts[path] = c.current.textAt(path)
			c.addURI(added, source.File)
		}
	}
	// Only a saved file can be recorded, and only on Node.
	at := slices.IndexFunc(runs[0].Notes, func(note trace.Note) bool { return note.Lacks != "" })
	if at >= 0 && runnable.Host == syntax.Node && !c.current.documents[c.URI].buffer.Untitled {
		kept.lack = new(runs[0].Notes[at])
	}
	return kept, added
}

func (c *invocation) trace() (_ any, err error) {
	var answer struct {
		*trace.Trace
		extras
	}
	var subject trace.Subject
	answer.ID, err = c.run("Tracing", func(ctx context.Context, runnable *program.Program) (kept *result, err error) {
		if answer.Trace, err = runnable.Trace(ctx); err != nil || ctx.Err() != nil {
			return nil, err
		}
		subject = runnable.Subject()
		kept, answer.extras = c.resultOf(runnable, answer.Trace)
		var text strings.Builder
		err = report.Timeline(&text, answer.Trace, subject, report.Style{}, false)
		answer.Report = text.String()
		return kept, err
	})
	if err != nil {
		return nil, err
	}
	// The client may do nothing with the result, and not know that there are new hints to ask for.
	if !c.client.refreshesHints {
		c.showText(filepath.Base(subject.File)+".trace.txt", answer.Report)
	} else if news := unseen(answer.Trace); news != "" {
		c.show(protocol.MessageTypeInfo, news)
	}
	return answer, nil
}

// unseen tells what a user could miss who sees only the lines that printed.
func unseen(t *trace.Trace) string {
	const mostListeners = 5
	var waiting []string
	for _, listener := range t.Listeners {
		if name := listener.Event + " on " + listener.Target; listener.Waiting && len(waiting) < mostListeners && !slices.Contains(waiting, name) {
			waiting = append(waiting, name)
		}
	}
	switch {
	case t.Limit != nil:
		return t.Limit.Message
	case len(waiting) > 0:
		return "The trace ended with listeners still waiting: " + strings.Join(waiting, "; ")
	case len(t.Output) == 0 && len(t.Errors) == 0 && len(t.Notes) == 0:
		return "The program ended at " + words.Millis(t.EndMs) + ", and printed nothing."
	default:
		return ""
	}
}

func (c *invocation) explore() (any, error) {
	var answer struct {
		*trace.Exploration
		extras
	}
	_, err := c.run("Exploring", func(ctx context.Context, runnable *program.Program) (_ *result, err error) {
		if answer.Exploration, err = runnable.Explore(ctx, false); err != nil || ctx.Err() != nil {
			return nil, err
		}
		answer.extras = c.newExtras(runnable)
		for _, outcome := range answer.Outcomes {
			for _, output := range outcome.Output {
				c.addURI(answer.extras, output.File)
			}
		}
		var text strings.Builder
		err = report.Exploration(&text, answer.Exploration, runnable.Subject(), report.Style{})
		answer.Report = text.String()
		return nil, err
	})
	return answer, err
}

// replayed is the result of runswhen.replay.
type replayed struct {
	*story.Document
	extras
	Routes []string `json:"routes,omitempty"`
	// Lacks names an API for want of which the user may want to record the file instead.
	Lacks string `json:"lacks,omitempty"`
}

// replay traces or explores, and gives what a viewer steps through.
func (c *invocation) replay() (_ any, err error) {
	var answer replayed
	title, tell := "Tracing", tellTrace
	if c.Explore {
		title, tell = "Exploring", tellOutcomes
	}
	answer.ID, err = c.run(title, func(ctx context.Context, runnable *program.Program) (kept *result, err error) {
		var runs []*trace.Trace
		if answer.Document, runs, err = tell(ctx, runnable); err != nil {
			return nil, err
		}
		kept, answer.extras = c.resultOf(runnable, runs...)
		if answer.Routes = runnable.Routes(runs[0]); kept.lack != nil {
			answer.Lacks = kept.lack.Lacks
		}
		return kept, nil
	})
	return answer, err
}

func tellTrace(ctx context.Context, runnable *program.Program) (*story.Document, []*trace.Trace, error) {
	t, err := runnable.Trace(ctx)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	return story.Run(t), []*trace.Trace{t}, nil
}

func tellOutcomes(ctx context.Context, runnable *program.Program) (document *story.Document, runs []*trace.Trace, err error) {
	exploration, err := runnable.Explore(ctx, true)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	document = story.Explore(exploration)
	for _, outcome := range exploration.Outcomes[:len(document.Runs)] {
		runs = append(runs, cmp.Or(outcome.Trace, &trace.Trace{}))
	}
	return document, runs, nil
}

func (c *invocation) order() (any, error) {
	if _, err := c.document(); err != nil {
		return nil, err
	}
	c.release()
	snapshot, reads := c.snapshot().Recording(false)
	runnable, err := c.program(snapshot)
	if err != nil {
		return nil, err
	}
	prediction, err := runnable.Predict(c.Function)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = report.Order(&text, prediction, runnable.Subject(), report.Style{})
	added := c.newExtras(runnable)
	added.Report = text.String()
	for _, step := range prediction.Steps {
		c.addURI(added, step.File)
	}
	kept := c.newResult(predictedResult, runnable.Host)
	for _, path := range reads.Paths() {
		kept.texts[path] = c.current.textAt(path)
	}
	c.keep(kept)
	added.ID = kept.id
	return struct {
		*order.Prediction
		extras
	}{prediction, added}, err
}
