package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// addGroups gives each job of a recording its thread, and its request or test.
func (r *teller) addGroups() {
	recording := r.trace.Recording
	if recording == nil {
		return
	}
	for i, thread := range recording.Threads {
		name := fmt.Sprintf("%s (process %d)", thread.Name, thread.PID)
		if thread.Worker != 0 {
			name = fmt.Sprintf("%s (worker %d)", thread.Name, thread.Worker)
		}
		r.replay.Threads = append(r.replay.Threads, name)
		for _, id := range slices.DeleteFunc(slices.Clone(thread.Jobs), isNone) {
			r.replay.Jobs[id-1].Thread = i + 1
		}
	}
	for i, group := range recording.Groups {
		told := Group{Kind: group.Kind, Name: group.Name, StartMs: group.StartMs, EndMs: group.EndMs}
		for _, id := range slices.DeleteFunc(slices.Clone(group.Jobs), isNone) {
			r.replay.Jobs[id-1].Group = i + 1
			told.BusyMs += r.trace.Job(id).EndMs - r.trace.Job(id).StartMs
		}
		told.BusyMs = roundMs(told.BusyMs)
		r.replay.Groups = append(r.replay.Groups, told)
	}
}

func isNone(id trace.JobID) bool { return id == 0 }

func roundMs(ms float64) float64 { return float64(int64(ms*1000+0.5)) / 1000 }

// tellRecording tells only what real Node was seen to do: each job, stall, write and error, in the order of their times.
// The pushes and the queues of a recording are in part inferred, so a step has a stack only where one was sampled.
func (r *teller) tellRecording() {
	var events []event
	var running trace.JobID
	owners := map[trace.StepID]trace.JobID{}
	for i, step := range r.trace.Steps {
		switch step.Kind {
		case trace.StepRun:
			running = trace.JobID(step.Ref)
		case trace.StepDone:
			running = 0
		default:
		}
		owners[trace.StepID(i+1)] = running
		events = append(events, event{Step: step, id: trace.StepID(i + 1)})
	}
	for i := range events {
		if events[i].Kind == trace.StepBlock {
			events[i].AtMs = longestSilence(events[i:], r.trace.Block(trace.BlockID(events[i].Ref)).EndMs)
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.AtMs, b.AtMs) })
	for _, e := range events {
		r.tellRecorded(e, owners[e.id])
	}
	// What happens in a job without a step of its own is shown at that job's.
	for _, e := range events {
		if owner := owners[e.id]; r.told[e.id] == 0 && owner != 0 {
			r.told[e.id] = r.replay.Jobs[owner-1].Started
		}
	}
	for _, job := range slices.Backward(r.replay.Jobs) {
		if job.Group != 0 && job.Started != 0 {
			r.replay.Groups[job.Group-1].Step = job.Started
		}
	}
	r.now = Step{AtMs: r.now.AtMs}
}

// longestSilence gives the moment at which a stall is shown. A profile does not say when in its job the time went, but
// it cannot have been before a line that the job printed at once.
func longestSilence(job []event, endMs float64) float64 {
	startMs, lastMs, longest := job[0].AtMs, job[0].AtMs, 0.0
	for _, e := range job {
		if e.Kind == trace.StepDone {
			break
		}
		if e.Kind == trace.StepOutput {
			if e.AtMs-lastMs > longest {
				startMs, longest = lastMs, e.AtMs-lastMs
			}
			lastMs = e.AtMs
		}
	}
	if endMs-lastMs > longest {
		startMs = lastMs
	}
	const justAfter = 0.001
	return startMs + justAfter
}

func (r *teller) tellRecorded(e event, id trace.JobID) {
	r.now = Step{Kind: e.Kind, AtMs: e.AtMs, Site: e.Site, Job: id}
	var text string
	switch e.Kind {
	case trace.StepRun:
		job, told := r.trace.Job(id), &r.replay.Jobs[id-1]
		told.Started, told.StartMs, told.EndMs, told.Callers = r.stepID(), job.StartMs, job.EndMs, job.Callers
		if r.now.Site = cmp.Or(job.Callback, job.Site); job.Label == labelAwait {
			r.now.Site = cmp.Or(job.Site, job.Callback)
		}
		if told.Own {
			return
		}
		text = r.sayRecordedRun(id)
	case trace.StepBlock:
		block := r.trace.Block(trace.BlockID(e.Ref))
		r.addBlock(block)
		r.now.Frame = r.sampledStack(block, r.trace.Steps[max(0, e.id-2)])
		text = sentence("The event loop stalls for %s, most of all in %s.", words.RoughDuration(block.EndMs-block.StartMs), r.blocker(block))
	case trace.StepOutput, trace.StepError:
		text = r.say(e.Step)
	default:
		return
	}
	r.told[e.id] = r.stepID()
	r.emit(text)
}

func (r *teller) sayRecordedRun(id trace.JobID) string {
	job := r.trace.Job(id)
	text := sentence("%s runs for %s", r.subject(id), words.Duration(job.EndMs-job.StartMs))
	switch {
	case job.HeldBy != 0:
		return fmt.Sprintf("%s, %s late: %s held the event loop.", text, words.RoughDuration(job.WaitedMs), r.holders(job))
	case job.WaitedMs >= 1:
		return fmt.Sprintf("%s, %s after it was due.", text, words.RoughDuration(job.WaitedMs))
	default:
		return text + "."
	}
}

// sampledStack adds the frames of a stall, and gives the topmost. The step before a stall pushes the function that it is in.
func (r *teller) sampledStack(block *trace.Block, before trace.Step) (top int) {
	var below trace.SiteID
	push := func(site trace.SiteID, frame Frame) {
		frame.Caller, frame.CalledAt = top, below
		r.replay.Frames = append(r.replay.Frames, frame)
		top, below = len(r.replay.Frames), site
	}
	for _, site := range slices.Backward(block.Callers) {
		push(site, Frame{Name: siteName(r.trace, site)})
	}
	if block.Site != 0 && before.Kind == trace.StepPush {
		push(block.Site, Frame{Name: siteName(r.trace, before.Site)})
	}
	if block.Site != 0 && block.Kind == trace.BlockCall {
		push(block.Site, Frame{Name: siteName(r.trace, block.Site), Host: true})
	}
	return top
}
