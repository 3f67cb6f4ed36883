package runtime

import (
	"context"
	"slices"
	"time"

	"github.com/runswhen/runswhen/trace"
)

// tellTwinsApart adds details to each choice between two calls on one line. Only a whole trace has their callers and
// variables, so it runs those outcomes again, for up to half of the time limit.
func tellTwinsApart(ctx context.Context, request Request, e *trace.Exploration) error {
	const mostRuns = 24
	lastStart := time.Now().Add(request.Timeout / 2)
	for _, outcome := range e.Outcomes[:min(len(e.Outcomes), mostRuns)] {
		if !slices.ContainsFunc(outcome.Choices, isBetweenTwins) {
			continue
		}
		whole := outcome.Trace
		if whole == nil {
			if ctx.Err() != nil || outcome.End == trace.EndLimit || time.Now().After(lastStart) {
				continue
			}
			request.Choices = outcome.Replay
			var err error
			if whole, err = Run(ctx, request); err != nil {
				return err
			}
			e.Witness = whole
		}
		details := whole.Twins()
		for i, choice := range outcome.Choices {
			if isBetweenTwins(choice) && choice.Race < len(whole.Races) {
				race := whole.Races[choice.Race]
				outcome.Choices[i].First.Detail, outcome.Choices[i].Before.Detail = details[race.Taken], details[race.Others[0]]
			}
		}
	}
	return nil
}

func isBetweenTwins(choice trace.Choice) bool {
	a, b := choice.First, choice.Before
	return a.Line > 0 && a.Label == b.Label && a.File == b.File && a.Line == b.Line
}
