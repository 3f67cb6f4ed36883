package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/runswhen/runswhen/trace"
)

// wholeSlice is the type of an event that has its length.
const wholeSlice = "X"

// recordingPerfetto writes a track for each thread with its jobs, and tracks for the stalls, the requests and the tests.
func recordingPerfetto(w io.Writer, t *trace.Trace) error {
	events := []perfettoEvent{}
	threads := make([]trace.Thread, len(t.Jobs)+1)
	add := func(job trace.JobID, atMs float64, event perfettoEvent) {
		// Thread 0 would be the system's idle thread.
		event.Process, event.Thread, event.Micros = threads[job].PID, threads[job].PID+threads[job].Worker, int64(atMs*1000)
		events = append(events, event)
	}
	stretch := func(job trace.JobID, fromMs, toMs float64, event perfettoEvent) {
		event.Type = asyncBegin
		add(job, fromMs, event)
		event.Type = asyncEnd
		add(job, toMs, event)
	}
	for _, thread := range t.Recording.Threads {
		for _, id := range thread.Jobs {
			threads[id] = thread
		}
		name := "main thread"
		if thread.Worker != 0 {
			name = fmt.Sprintf("worker %d", thread.Worker)
		}
		for _, title := range [][2]string{{"process_name", thread.Name}, {"thread_name", name}} {
			events = append(events, perfettoEvent{Type: metadata, Name: title[0], Process: thread.PID, Thread: thread.PID + thread.Worker, Args: map[string]any{"name": title[1]}})
		}
	}
	for i, job := range t.Jobs {
		if id := trace.JobID(i + 1); job.State == trace.JobRan {
			add(id, job.StartMs, perfettoEvent{
				Type: wholeSlice, Name: job.Phase.String() + ": " + job.Label, Category: "job", Length: max(1, int64((job.EndMs-job.StartMs)*1000)),
				Args: map[string]any{"waitedMs": job.WaitedMs, "at": t.Site(cmp.Or(job.Site, job.Callback)).String()},
			})
			if parent := t.Job(job.Parent); parent != nil {
				add(job.Parent, job.RegisteredMs, perfettoEvent{Type: flowStart, Name: "schedules", Category: "schedule", ID: int32(id)})
				add(id, job.StartMs, perfettoEvent{Type: flowFinish, Name: "schedules", Category: "schedule", ID: int32(id), Binding: "e"})
			}
		}
	}
	for i, block := range t.Blocks {
		stretch(block.Job, block.StartMs, block.EndMs, perfettoEvent{Name: "blocked", Category: "blocked", ID: int32(i + 1), Args: map[string]any{"at": t.Site(block.Site).String()}})
	}
	for i, group := range t.Recording.Groups {
		if len(group.Jobs) > 0 {
			stretch(group.Jobs[0], group.StartMs, group.EndMs, perfettoEvent{Name: group.Name, Category: string(group.Kind), ID: int32(i + 1)})
		}
	}
	for _, output := range t.Output {
		add(output.Job, output.AtMs, perfettoEvent{Type: instant, Name: output.Text, Category: output.Stream})
	}
	return JSON(w, map[string]any{"displayTimeUnit": "ms", "traceEvents": events})
}
