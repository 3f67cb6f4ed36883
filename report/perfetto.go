package report

import (
	"cmp"
	"io"

	"github.com/runswhen/runswhen/trace"
)

// perfettoEvent is an entry in the Trace Event Format, which Perfetto and Chrome's profiler open.
type perfettoEvent struct {
	Name     string `json:"name,omitempty"`
	Category string `json:"cat,omitempty"`
	Type     string `json:"ph"`
	// Micros is the time since the start.
	Micros  int64          `json:"ts"`
	Length  int64          `json:"dur,omitempty"`
	Process int            `json:"pid"`
	Thread  int            `json:"tid"`
	ID      int32          `json:"id,omitempty"`
	Binding string         `json:"bp,omitempty"`
	Args    map[string]any `json:"args,omitempty"`
}

// The types of event, as the format spells them.
const (
	sliceBegin = "B"
	sliceEnd   = "E"
	instant    = "i"
	flowStart  = "s"
	flowFinish = "f"
	asyncBegin = "b"
	asyncEnd   = "e"
	metadata   = "M"
)

// Perfetto writes a trace as slices for jobs and calls, with an arrow from where each job was scheduled to where it ran.
func Perfetto(w io.Writer, t *trace.Trace, subject Subject) error {
	if t.Recording != nil {
		return recordingPerfetto(w, t)
	}
	p := perfetto{trace: t, hasArrow: make([]bool, len(t.Jobs)+1)}
	p.add(perfettoEvent{Type: metadata, Name: "process_name", Args: map[string]any{"name": subject.File + " (" + string(t.Host) + ")"}})
	p.add(perfettoEvent{Type: metadata, Name: "thread_name", Args: map[string]any{"name": "call stack"}})
	for _, step := range t.Steps {
		p.advance(step.AtMs)
		p.step(step)
	}
	p.advance(t.EndMs)
	for p.depth > 0 {
		p.end()
	}
	return JSON(w, map[string]any{"displayTimeUnit": "ms", "traceEvents": p.events})
}

type perfetto struct {
	trace    *trace.Trace
	events   []perfettoEvent
	hasArrow []bool
	now      int64
	depth    int
}

// advance moves the clock. Most code takes no virtual time, so each step is given a microsecond to be visible in.
func (p *perfetto) advance(ms float64) {
	p.now = max(p.now+1, int64(ms*1000))
}

func (p *perfetto) add(event perfettoEvent) {
	event.Micros, event.Process, event.Thread = cmp.Or(event.Micros, p.now), 1, 1
	p.events = append(p.events, event)
}

func (p *perfetto) begin(name, category string, args map[string]any) {
	p.depth++
	p.add(perfettoEvent{Type: sliceBegin, Name: name, Category: category, Args: args})
}

func (p *perfetto) end() {
	if p.depth > 0 {
		p.depth--
		p.add(perfettoEvent{Type: sliceEnd})
	}
}

func (p *perfetto) step(step trace.Step) {
	switch step.Kind {
	case trace.StepPush, trace.StepCall, trace.StepResume:
		site := p.trace.Site(step.Site)
		p.begin(frameName(site), "call", map[string]any{"at": site.String()})
	case trace.StepPop, trace.StepSuspend, trace.StepDone:
		p.end()
	case trace.StepRegister, trace.StepQueue:
		// An arrow has to start in a slice.
		if p.depth > 0 && !p.hasArrow[step.Ref] && p.trace.Job(trace.JobID(step.Ref)).State == trace.JobRan {
			p.hasArrow[step.Ref] = true
			p.add(perfettoEvent{Type: flowStart, Name: "schedules", Category: "schedule", ID: step.Ref})
		}
	case trace.StepRun:
		p.run(step.Ref)
	case trace.StepOutput:
		output := p.trace.Output[step.Ref-1]
		p.add(perfettoEvent{Type: instant, Name: output.Text, Category: output.Stream, Args: map[string]any{"at": output.String()}})
	case trace.StepError:
		p.add(perfettoEvent{Type: instant, Name: p.trace.Errors[step.Ref-1].Message, Category: "error"})
	case trace.StepBlock:
		block := p.trace.Block(trace.BlockID(step.Ref))
		p.stretch("blocked", step.Ref, block.StartMs, block.EndMs, map[string]any{"by": block.Kind, "at": p.trace.Site(block.Site).String()})
	}
}

func (p *perfetto) run(id int32) {
	job := p.trace.Job(trace.JobID(id))
	p.begin(job.Phase.String()+": "+job.Label, "job", map[string]any{"waitedMs": job.WaitedMs})
	if p.hasArrow[id] {
		p.add(perfettoEvent{Type: flowFinish, Name: "schedules", Category: "schedule", ID: id, Binding: "e"})
	}
	if job.WaitedMs >= noticeableMs {
		p.stretch("waiting", id, job.ReadyMs, job.StartMs, map[string]any{"job": job.Label})
	}
}

// stretch adds a slice on a track of its own.
func (p *perfetto) stretch(track string, id int32, fromMs, toMs float64, args map[string]any) {
	p.add(perfettoEvent{Type: asyncBegin, Name: track, Category: track, ID: id, Micros: max(1, int64(fromMs*1000)), Args: args})
	p.add(perfettoEvent{Type: asyncEnd, Name: track, Category: track, ID: id, Micros: int64(toMs * 1000)})
}
