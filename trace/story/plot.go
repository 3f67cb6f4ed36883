package story

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/trace"
)

// plot returns the steps that are worth telling, in the order in which a learner should see them.
func plot(t *trace.Trace, crowds []int) []trace.Step {
	steps := withArrivals(t)
	kept := steps[:0]
	blockedUntil := 0.0
	for i := 0; i < len(steps); i++ {
		step, next := steps[i], trace.Step{}
		if i+1 < len(steps) {
			next = steps[i+1]
		}
		switch {
		case step.Kind == trace.StepBlock:
			blockedUntil = t.Block(trace.BlockID(step.Ref)).EndMs
		case step.Kind == trace.StepCall && next.Kind == trace.StepPop && next.AtMs < blockedUntil:
			// A busy-wait's readings of the clock.
			i++
			continue
		case (step.Kind == trace.StepListen || step.Kind == trace.StepUnlisten) && crowds[step.Ref-1] == 0:
			continue
		case step.Kind == trace.StepRace && isTheory(t, t.Races[step.Ref-1]):
			continue
		case isSaidBy(t, step, next):
			continue
		}
		kept = append(kept, step)
	}
	return kept
}

func isTheory(t *trace.Trace, race trace.Race) bool {
	return !slices.ContainsFunc(race.Others, func(rival trace.JobID) bool { return !t.IsRemote(race, rival) })
}

// isSaidBy reports whether the next step makes this one needless.
func isSaidBy(t *trace.Trace, step, next trace.Step) bool {
	switch step.Kind {
	case trace.StepLine:
		return next.Kind == trace.StepCall && t.Site(next.Site).Position == t.Site(step.Site).Position
	case trace.StepRegister:
		return next.Kind == trace.StepQueue && next.Ref == step.Ref && next.AtMs == step.AtMs
	default:
		return false
	}
}

// withArrivals queues each task that became ready while the stack was blocked at that very moment.
// The trace queues it only after the block, when the loop looks again.
func withArrivals(t *trace.Trace) []trace.Step {
	var arrivals []trace.Step
	for i, job := range t.Jobs {
		if job.HeldBy != 0 && job.Queue == trace.QueueTask {
			arrivals = append(arrivals, trace.Step{Kind: trace.StepQueue, AtMs: job.ReadyMs, Ref: int32(i + 1)})
		}
	}
	slices.SortStableFunc(arrivals, func(a, b trace.Step) int { return cmp.Compare(a.AtMs, b.AtMs) })

	steps := make([]trace.Step, 0, len(t.Steps))
	held, arrived := make([]bool, len(t.Jobs)+1), make([]bool, len(t.Jobs)+1)
	for _, step := range t.Steps {
		for ; len(arrivals) > 0 && arrivals[0].AtMs < step.AtMs; arrivals = arrivals[1:] {
			if id := arrivals[0].Ref; held[id] {
				arrived[id] = true
				steps = append(steps, arrivals[0])
			}
		}
		if step.Kind == trace.StepRegister || step.Kind == trace.StepQueue {
			held[step.Ref] = step.Kind == trace.StepRegister
		}
		if step.Kind != trace.StepQueue || !arrived[step.Ref] {
			steps = append(steps, step)
		}
	}
	return steps
}
