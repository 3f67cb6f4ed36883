package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// assembler gives the timeline its IDs, and makes the steps that the viewer replays.
type assembler struct {
	*timeline
	trace *trace.Trace
	sites map[trace.Site]trace.SiteID
	ids   map[*job]trace.JobID
	// within has the steps that happen in each job. Those of job 0 happen outside any that is shown.
	within map[trace.JobID][]trace.Step
}

func (a *assembler) site(at syntax.Position, name string) trace.SiteID {
	site := trace.Site{Position: at, Name: name}
	if at.Line > 0 && a.sites[site] == 0 {
		a.trace.Sites = append(a.trace.Sites, site)
		a.sites[site] = trace.SiteID(len(a.trace.Sites))
	}
	return a.sites[site]
}

func (a *assembler) callers(frames []diagnose.Frame) (sites []trace.SiteID) {
	for _, f := range frames {
		sites = append(sites, a.site(f.Position, f.Function))
	}
	return sites
}

func (a *assembler) assemble() {
	a.within = map[trace.JobID][]trace.Step{}
	slices.SortStableFunc(a.jobs, func(x, y *job) int { return cmp.Compare(x.ReadyMs+x.waited(), y.ReadyMs+y.waited()) })
	for i, j := range a.jobs {
		a.ids[j] = trace.JobID(i + 1)
	}
	a.addJobs()
	a.addBlocks()
	a.addEvents()
	a.addSteps()
}

func (j *job) waited() float64 { return max(0, j.StartMs-j.ReadyMs) }

func (a *assembler) addJobs() {
	recording := a.trace.Recording
	threads, groups := map[*message]int{}, map[jobKey]int{}
	for _, j := range a.jobs {
		id := a.ids[j]
		j.Callback, j.Site, j.Callers = a.site(j.callback.Position, j.callback.Function), a.site(j.at.Position, j.Label), a.callers(j.callers)
		j.Name, j.Parent, j.WaitedMs = j.callback.Function, a.ids[a.byID[j.parent]], j.waited()
		if j.Phase == eventloop.Microtask && j.Label == "await" {
			j.Name = cmp.Or(j.Name, j.at.Function)
		}
		a.trace.Jobs = append(a.trace.Jobs, j.Job)

		if threads[j.key.thread] == 0 {
			recording.Threads = append(recording.Threads, threadOf(j.key.thread))
			threads[j.key.thread] = len(recording.Threads)
		}
		thread := &recording.Threads[threads[j.key.thread]-1]
		thread.Jobs = append(thread.Jobs, id)
		if j.group == nil || j.State != trace.JobRan {
			continue
		}
		key := jobKey{j.key.thread, j.group.ID}
		if groups[key] == 0 {
			recording.Groups = append(recording.Groups, trace.Group{Kind: j.group.Kind, Name: j.group.Name, StartMs: j.StartMs})
			groups[key] = len(recording.Groups)
		}
		group := &recording.Groups[groups[key]-1]
		group.Jobs, group.EndMs = append(group.Jobs, id), max(group.EndMs, j.EndMs)
		if group.Kind == trace.GroupRequest {
			a.trace.Job(id).Request = group.Jobs[0]
		}
	}
}

func (a *assembler) addBlocks() {
	for i, b := range a.stalls {
		id, kind := trace.BlockID(i+1), trace.BlockLoop
		if b.Inside != "" {
			kind = trace.BlockCall
		}
		site, owner := a.site(b.At, cmp.Or(b.Inside, b.function)), a.ids[b.owner]
		a.trace.Blocks = append(a.trace.Blocks, trace.Block{Kind: kind, Site: site, Job: owner, StartMs: b.startMs, EndMs: b.endMs, Callers: a.callers(b.Callers)})

		// The profile says what was on the stack, but not when: so all of it is shown at the job's start.
		frames := append([]diagnose.Frame{{Position: b.At, Function: b.function}}, b.Callers...)
		if len(frames) > 1 && b.owner.callback.Line > 0 && frames[len(frames)-1].Function == strings.TrimPrefix(b.owner.callback.Function, trace.TopLevel) {
			frames = frames[:len(frames)-1]
		}
		steps := []trace.Step{{Kind: trace.StepBlock, Site: site, Ref: int32(id)}}
		for _, f := range frames {
			steps = slices.Concat([]trace.Step{{Kind: trace.StepPush, Site: a.site(f.Position, f.Function)}}, steps, []trace.Step{{Kind: trace.StepPop}})
		}
		for _, step := range steps {
			step.AtMs = b.owner.StartMs
			a.within[owner] = append(a.within[owner], step)
		}
		a.markWaiters(b, id)
	}
}

// markWaiters marks the timers that came due during a stall, and the requests that are known to have waited for it.
func (a *assembler) markWaiters(b *block, id trace.BlockID) {
	waiters := map[int]float64{}
	for _, waiter := range b.waiters {
		if waiter.Work.Type == "" && waiter.Work.Group != nil && !waiter.IsBound {
			waiters[waiter.Work.Group.ID] = waiter.Ms
		}
	}
	for i, j := range a.jobs {
		entry := &a.trace.Jobs[i]
		if j.key.thread != b.owner.key.thread || j.StartMs < b.endMs || entry.HeldBy != 0 {
			continue
		}
		if j.Phase == eventloop.UserInput && j.group != nil && waiters[j.group.ID] > 0 {
			entry.ReadyMs = b.endMs - waiters[j.group.ID]
			entry.WaitedMs = entry.StartMs - entry.ReadyMs
			delete(waiters, j.group.ID)
		}
		if entry.ReadyMs < b.endMs {
			entry.HeldBy = id
		}
	}
}

func (a *assembler) addEvents() {
	slices.SortStableFunc(a.events, func(x, y event) int { return cmp.Compare(x.atMs, y.atMs) })
	for _, e := range a.events {
		owner := a.byID[e.job]
		id := a.ids[owner]
		step := trace.Step{Kind: trace.StepError, AtMs: e.atMs, Site: a.site(e.at, "")}
		if e.stream == "" {
			a.trace.Errors = append(a.trace.Errors, trace.Error{Position: e.at, Message: e.text, AtMs: e.atMs})
			step.Ref = int32(len(a.trace.Errors))
		} else {
			text, isWhole := strings.CutSuffix(e.text, "\n")
			output := trace.Output{Position: e.at, Stream: e.stream, Text: text, Partial: !isWhole, Phase: eventloop.IO, AtMs: e.atMs, Job: id}
			if owner != nil {
				output.Phase = owner.Phase
			}
			a.trace.Output = append(a.trace.Output, output)
			step.Kind, step.Ref = trace.StepOutput, int32(len(a.trace.Output))
		}
		a.within[id] = append(a.within[id], step)
	}
}

// addSteps lists each job's steps together, so that the stack makes sense even where two threads ran at once.
func (a *assembler) addSteps() {
	isQueued, seen := map[trace.JobID]bool{}, map[trace.Step]bool{}
	for i, j := range a.trace.Jobs {
		id, step := trace.JobID(i+1), trace.Step{Kind: trace.StepRegister, AtMs: j.RegisteredMs, Site: j.Site, Ref: int32(i + 1)}
		// A promise's reaction is queued when the promise settles, which is not recorded.
		if j.RegisteredMs == 0 || j.Parent >= id || j.Phase == eventloop.Microtask && j.Label != "queueMicrotask" {
			continue
		}
		if j.Queue != trace.QueueTask {
			step.Kind, isQueued[id] = trace.StepQueue, true
		}
		// Later rounds of an interval, and later events of a handle, were not scheduled anew.
		if first := (trace.Step{AtMs: step.AtMs, Site: step.Site}); !seen[first] {
			seen[first] = true
			a.within[j.Parent] = append(a.within[j.Parent], step)
		}
	}
	byTime := func(x, y trace.Step) int { return cmp.Compare(x.AtMs, y.AtMs) }
	outside := a.within[0]
	slices.SortStableFunc(outside, byTime)
	for i, j := range a.trace.Jobs {
		id := trace.JobID(i + 1)
		if j.State != trace.JobRan {
			continue
		}
		for ; len(outside) > 0 && outside[0].AtMs <= j.StartMs; outside = outside[1:] {
			a.add(outside[0])
		}
		if !isQueued[id] && j.Phase != eventloop.Script {
			a.add(trace.Step{Kind: trace.StepQueue, AtMs: j.StartMs, Site: j.Site, Ref: int32(id)})
		}
		a.add(trace.Step{Kind: trace.StepRun, AtMs: j.StartMs, Site: j.Site, Ref: int32(id)})
		switch {
		case j.Callback == 0:
		case j.Label == "await":
			a.add(trace.Step{Kind: trace.StepResume, AtMs: j.StartMs, Site: a.site(a.trace.Site(j.Site).Position, j.Name)})
		default:
			a.add(trace.Step{Kind: trace.StepPush, AtMs: j.StartMs, Site: j.Callback})
		}
		slices.SortStableFunc(a.within[id], byTime)
		for _, step := range a.within[id] {
			a.add(step)
		}
		if j.Callback != 0 {
			a.add(trace.Step{Kind: trace.StepPop, AtMs: j.EndMs})
		}
		a.add(trace.Step{Kind: trace.StepDone, AtMs: j.EndMs, Ref: int32(id)})
	}
	for _, step := range outside {
		a.add(step)
	}
}

func (a *assembler) add(step trace.Step) {
	a.trace.Steps = append(a.trace.Steps, step)
	switch id := trace.StepID(len(a.trace.Steps)); step.Kind {
	case trace.StepOutput:
		a.trace.Output[step.Ref-1].Step = id
	case trace.StepError:
		a.trace.Errors[step.Ref-1].Step = id
	default:
	}
}
