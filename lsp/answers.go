package lsp

import (
	"errors"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/project/program"
	"github.com/runswhen/runswhen/report"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

// extras is what the server adds to the JSON of the command line.
type extras struct {
	Report string             `json:"report,omitempty"`
	URIs   map[string]uri.URI `json:"uris"`
}

func (c *invocation) newExtras(runnable *program.Program) extras {
	return extras{URIs: map[string]uri.URI{runnable.Subject().File: c.current.documents[c.URI].uri}}
}

func (c *invocation) addURI(to extras, file string) {
	if _, isKnown := to.URIs[file]; !isKnown && file != "" {
		to.URIs[file] = c.current.uriOf(c.current.snapshotOf(c.current.documents[c.URI]), file)
	}
}

func (c *invocation) traceExtras(runnable *program.Program, t *trace.Trace) extras {
	added := c.newExtras(runnable)
	for _, source := range t.Sources {
		c.addURI(added, source.File)
	}
	return added
}

func (c *invocation) explorationExtras(runnable *program.Program, exploration *trace.Exploration) extras {
	added := c.newExtras(runnable)
	for _, outcome := range exploration.Outcomes {
		for _, output := range outcome.Output {
			c.addURI(added, output.File)
		}
	}
	return added
}

func (c *invocation) trace() (any, error) {
	traced, t, err := c.runTrace()
	// Messages come after the end of the progress report, which would wipe them from a status line.
	// The client may do nothing with the result, and not know that there are new hints to ask for.
	if err != nil {
		if !c.client.refreshesHints && !errors.Is(err, protocol.ErrRequestCancelled) {
			c.show(protocol.MessageTypeError, err.Error())
		}
		return nil, err
	}
	var text strings.Builder
	err = report.Timeline(&text, t, traced.Subject(), report.Style{}, false)
	added := c.traceExtras(traced, t)
	added.Report = text.String()
	if !c.client.refreshesHints {
		c.showText(filepath.Base(traced.Subject().File)+".trace.txt", added.Report)
	} else if news := unseen(t, traced.Subject()); news != "" {
		c.show(protocol.MessageTypeInfo, news)
	}
	return struct {
		*trace.Trace
		extras
	}{t, added}, err
}

// unseen tells what a user could miss who sees only the lines that printed.
func unseen(t *trace.Trace, subject report.Subject) string {
	const mostListeners = 5
	waiting := report.WaitingListeners(t, subject)
	switch {
	case t.Limit != nil:
		return t.Limit.Message
	case len(waiting) > 0:
		return "The trace ended with listeners still waiting: " + strings.Join(waiting[:min(len(waiting), mostListeners)], "; ")
	case len(t.Output) == 0 && len(t.Errors) == 0 && len(t.Notes) == 0:
		return "The program ended at " + words.Millis(t.EndMs) + ", and printed nothing."
	default:
		return ""
	}
}

func (c *invocation) explore() (any, error) {
	explored, exploration, err := c.runExploration(false)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = report.Exploration(&text, exploration, explored.Subject(), report.Style{})
	added := c.explorationExtras(explored, exploration)
	added.Report = text.String()
	return struct {
		*trace.Exploration
		extras
	}{exploration, added}, err
}

// replay traces or explores, and gives what a viewer steps through.
func (c *invocation) replay() (any, error) {
	type replayed struct {
		*story.Document
		extras
	}
	if !c.Explore {
		traced, t, err := c.runTrace()
		if err != nil {
			return nil, err
		}
		return replayed{story.Run(t), c.traceExtras(traced, t)}, nil
	}
	explored, exploration, err := c.runExploration(true)
	if err != nil {
		return nil, err
	}
	document, added := story.Explore(exploration), c.newExtras(explored)
	for _, source := range document.Sources {
		c.addURI(added, source.File)
	}
	if first := exploration.Outcomes[0].Trace; first != nil {
		c.keepResults(explored, first)
	}
	return replayed{document, added}, nil
}

func (c *invocation) order() (any, error) {
	c.release()
	runnable, err := c.program()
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
	return struct {
		*order.Prediction
		extras
	}{prediction, added}, err
}
