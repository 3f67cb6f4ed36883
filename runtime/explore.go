package runtime

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/trace"
)

// maxKeptTraces is how many outcomes get their whole traces, where a request asks for those.
const maxKeptTraces = 12

// Explore runs a program under every order that the timing model allows, as far as its budget goes, and returns each
// distinct outcome. It fails as Run does.
func Explore(ctx context.Context, request Request) (*trace.Exploration, error) {
	request = request.withDefaults()
	found := outcomes{Exploration: trace.Exploration{Host: request.Host}, seen: map[[sha256.Size]byte]bool{}}
	if err := supervise(ctx, errand{Request: request, Explore: true}, found.receive); err != nil {
		return nil, err
	}
	if request.KeepTraces {
		for i := range found.Outcomes[:min(len(found.Outcomes), maxKeptTraces)] {
			outcome := &found.Outcomes[i]
			request.Choices = outcome.Replay
			whole, err := Run(ctx, request)
			if err != nil {
				return nil, err
			}
			if isInterrupted(ctx) {
				break // this run was cut short, so the outcome keeps the output that it has
			}
			outcome.Trace, outcome.Output = whole, wholeLines(whole.Output)
		}
	}
	return &found.Exploration, tellTwinsApart(ctx, request, &found.Exploration)
}

// departure says that the run in progress has left the usual order. It is sent at once, since the run may never end.
type departure struct {
	// Choice is zero where it only follows from an earlier one.
	Choice trace.Choice
	// Replay has every choice up to this one.
	Replay []int
}

// outcomes collects a child's runs.
type outcomes struct {
	trace.Exploration
	seen map[[sha256.Size]byte]bool
	// pages are the distinct texts that the page has ended with.
	pages []string
	// next is the outcome of the run in progress.
	next trace.Outcome
}

func (o *outcomes) receive(m message) {
	if m.Departure != nil {
		if o.next.Replay = m.Departure.Replay; m.Departure.Choice.Reason != "" {
			o.next.Choices = append(o.next.Choices, m.Departure.Choice)
		}
	}
	if m.Trace != nil {
		o.add(m.Trace, m.StandingRejections)
	}
	o.Exhaustive = m.Exhaustive
}

func (o *outcomes) add(run *trace.Trace, standingRejections int) {
	outcome := o.next
	o.next = trace.Outcome{}
	o.Runs++
	o.Entry, o.Private = run.Entry, run.Private
	if o.Witness == nil || len(run.Sources) > len(o.Witness.Sources) {
		o.Witness = run
	}
	run.Output = wholeLines(run.Output)
	if key := fingerprint(run, standingRejections); !o.seen[key] {
		o.seen[key] = true
		outcome.Output, outcome.ExitCode, outcome.End, outcome.Limit = run.Output, run.ExitCode, run.End, run.Limit
		outcome.Results, outcome.Page = run.Results, o.pageNumber(run.Results)
		outcome.Choices, outcome.Replay = orEmpty(outcome.Choices), orEmpty(outcome.Replay)
		o.Outcomes = append(o.Outcomes, outcome)
	}
}

// pageNumber counts from 1. It is 0 for a run without a page.
func (o *outcomes) pageNumber(results []trace.Result) int {
	at := slices.IndexFunc(results, func(result trace.Result) bool { return result.Kind == trace.ResultPage })
	if at < 0 {
		return 0
	}
	if !slices.Contains(o.pages, results[at].Value) {
		o.pages = append(o.pages, results[at].Value)
	}
	return 1 + slices.Index(o.pages, results[at].Value)
}

// wholeLines joins each write that ends no line with the next, if that goes to the same stream.
func wholeLines(writes []trace.Output) []trace.Output {
	lines := make([]trace.Output, 0, len(writes))
	for len(writes) > 0 {
		line, parts := writes[0], []string{writes[0].Text}
		for writes = writes[1:]; line.Partial && len(writes) > 0 && writes[0].Stream == line.Stream; writes = writes[1:] {
			line.Partial, parts = writes[0].Partial, append(parts, writes[0].Text)
		}
		line.Text = strings.Join(parts, "")
		lines = append(lines, line)
	}
	return lines
}

// fingerprint covers what someone who watches the process can tell apart: not times, and not which line printed.
// Chromium reports a rejection in a task of its own, and takes the line back if a handler comes later. So it only counts
// how many stand at the end.
func fingerprint(run *trace.Trace, standingRejections int) [sha256.Size]byte {
	text := fmt.Appendln(nil, run.ExitCode, standingRejections, run.Results)
	for _, output := range run.Output {
		if output.Stream == trace.Stderr && strings.HasPrefix(output.Text, "Uncaught (in promise) ") {
			continue
		}
		text = fmt.Appendln(text, output.Stream, len(output.Text), output.Partial, output.Text)
	}
	return sha256.Sum256(text)
}
