package story

import (
	"fmt"
	"slices"
	"sort"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// The bounds of a story. Those of a runaway are tighter: `while (true) console.log(n++)` has nothing new to show.
const (
	runawaySteps, runawayLines = 10_000, 5_000
	// mostLines and mostBytes bound the start of the output, and lastLines of its end are kept beside that.
	mostLines, mostBytes, lastLines = 100_000, 8 << 20, 1_000
	longestOutput                   = 4_000
)

func isRunaway(t *trace.Trace) bool {
	return t.Limit != nil && t.Omitted != nil && t.Clock != trace.ClockReal
}

// abridged gives a runaway's trace as if it had stopped recording sooner. It leaves any other as it is.
func abridged(t *trace.Trace) *trace.Trace {
	if !isRunaway(t) || len(t.Steps) <= runawaySteps {
		return t
	}
	short := *t
	short.Steps = t.Steps[:runawaySteps]
	short.Omitted = &trace.Omitted{FromMs: t.Steps[runawaySteps].AtMs, Steps: t.Omitted.Steps + len(t.Steps) - runawaySteps}
	if t.VariablesUntil >= runawaySteps {
		short.VariablesUntil = 0
	}
	return &short
}

// addGaps says from which step on the trace lacks statements, variables or all steps.
func (r *teller) addGaps() {
	t, lines := r.trace, 0
	add := func(lacks string, from int, format string, args ...any) {
		r.replay.Gaps = append(r.replay.Gaps, Gap{Lacks: lacks, From: from, Note: fmt.Sprintf(format, args...)})
	}
	last := slices.IndexFunc(t.Steps, func(step trace.Step) bool {
		if step.Kind == trace.StepLine {
			lines++
		}
		return lines == trace.MaxLineSteps
	})
	if last >= 0 {
		from := r.stepOf(trace.StepID(last+1)) + 1
		add("statements", from, "From step %d on, statements have no steps of their own: a trace keeps those of the first %d.", from, lines)
	}
	if t.VariablesUntil != 0 {
		from := r.stepOf(t.VariablesUntil)
		add("variables", from, "From step %d on, variables were not recorded: the run had too many.", from)
	}
	if t.Recording != nil && t.Recording.SparseFromMs > 0 {
		ms := t.Recording.SparseFromMs
		from := sort.Search(len(r.replay.Steps), func(i int) bool { return r.replay.Steps[i].AtMs >= ms }) + 1
		r.replay.Gaps = append(r.replay.Gaps, Gap{"jobs", from, ms, "From here on, most jobs and requests were not recorded. The stalls were."})
	}
	if t.Omitted != nil {
		add("steps", r.stepID(), "This run is long, so %d steps from %s on are left out.", t.Omitted.Steps, words.Millis(t.Omitted.FromMs))
	}
}

// addOutput adds all of the output, or if that is very long its start and its end.
func (r *teller) addOutput() {
	all, most := r.trace.Output, mostLines
	if isRunaway(r.trace) {
		most = runawayLines
	}
	for i, size := 0, 0; i < len(all); i++ {
		if left := len(all) - lastLines - i; left > 1 && (i >= most || size > mostBytes) {
			text := fmt.Sprintf("%d writes are left out here. --format console prints them all.", left)
			r.replay.Output = append(r.replay.Output, Output{Text: text, Stream: "gap", AtMs: all[i].AtMs, Step: r.stepOf(all[i].Step)})
			i += left
		}
		output := Output{Text: shortened(all[i].Text), Stream: all[i].Stream, AtMs: all[i].AtMs, Step: r.stepOf(all[i].Step)}
		if int(all[i].Job) <= len(r.replay.Jobs) {
			output.Job = all[i].Job
		}
		r.replay.Output, size = append(r.replay.Output, output), size+len(output.Text)
	}
}

func shortened(printed string) string {
	count := 0
	for at := range printed {
		if count++; count > longestOutput {
			return legible(printed[:at]) + "…"
		}
	}
	return legible(printed)
}

// dropUnused drops the jobs and the variables that no step shows.
func (r *teller) dropUnused() {
	replay := r.replay
	jobs := len(replay.Jobs)
	for jobs > 0 && replay.Jobs[jobs-1].Scheduled == 0 && replay.Jobs[jobs-1].Started == 0 {
		jobs--
	}
	replay.Jobs = replay.Jobs[:jobs]

	ids, scopes := map[trace.ScopeID]trace.ScopeID{0: 0}, []trace.Scope{}
	for i := range replay.Steps {
		old := replay.Steps[i].Scope
		if _, isKnown := ids[old]; !isKnown {
			scopes = append(scopes, replay.Scopes[old-1])
			ids[old] = trace.ScopeID(len(scopes))
		}
		replay.Steps[i].Scope = ids[old]
	}
	replay.Scopes = scopes
}
