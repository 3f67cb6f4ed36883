// Package build builds the trace of a run from the hooks in the program and the events of the loop.
package build

import (
	"cmp"
	"slices"
	"sync"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// The bounds of a trace. Past them a run goes on, and keeps only its output.
const (
	MaxSteps   = 100_000
	maxEntries = 10_000 // of listeners, errors and notes each
)

// Sites describes the sites of the compiled code, whose IDs the hooks pass.
type Sites interface {
	Position(id int32) syntax.Position
	// Name is a function's name, or a call's callee as it is written.
	Name(id int32) string
	// LastIn is the ID of the last site inside a loop.
	LastIn(loop int32) int32
}

// Previewer describes the engine's values, of type V, into which the Recorder never looks.
type Previewer[V any] interface {
	// HasRoom reports whether more variables are wanted.
	HasRoom() bool
	// Scope enters the values of the variables at a site, and those that outer gives for the function around it.
	// It gives previous again if nothing has changed since.
	Scope(site int32, values []V, function int32, outer V, previous trace.ScopeID) trace.ScopeID
	// NameOf is the name of a job's callback.
	NameOf(callback any) string
	Tables() ([]trace.Scope, []trace.Object)
}

// Options configure a Recorder.
type Options[V any] struct {
	Sites Sites
	// Now is the virtual time.
	Now func() float64
	// Previewer may be nil, and then no variables are recorded.
	Previewer Previewer[V]
	// OutputOnly records no steps and no jobs.
	OutputOnly bool
}

// Recorder records one run. The program's goroutine calls all methods but Seal and Whereabouts,
// which a watchdog may call at any time, even while the program is stuck.
type Recorder[V any] struct {
	options Options[V]

	mutex sync.Mutex
	trace trace.Trace
	// siteIDs maps the compiler's IDs to those of the trace, which has only the sites that it uses.
	siteIDs map[int32]trace.SiteID
	// nowMs is the time of the last event, for those who may not ask the loop.
	nowMs        float64
	outputs      int32
	lines        int
	privateBytes int
	notes        map[trace.Note]bool

	callStack[V]
	jobs
}

// New returns a Recorder for a run that has not started.
func New[V any](options Options[V]) *Recorder[V] {
	return &Recorder[V]{
		options:   options,
		siteIDs:   map[int32]trace.SiteID{},
		notes:     map[trace.Note]bool{},
		callStack: callStack[V]{frames: []*frame[V]{nil}, topLevels: map[int32]*frame[V]{}},
		jobs:      jobs{waiting: map[*eventloop.Job]int32{}},
	}
}

// Recording reports whether steps are still being kept.
func (r *Recorder[V]) Recording() bool { return !r.options.OutputOnly && len(r.trace.Steps) < MaxSteps }

// WantsVariables reports whether steps still get their variables.
func (r *Recorder[V]) WantsVariables() bool {
	return r.Recording() && r.options.Previewer != nil && r.options.Previewer.HasRoom()
}

// step adds a step at the current time, and gives its ID, or 0 if it was left out.
func (r *Recorder[V]) step(kind trace.StepKind, site, ref int32) trace.StepID {
	r.nowMs = r.options.Now()
	if !r.Recording() {
		r.omitted().Steps++
		return 0
	}
	r.trace.Steps = append(roomy(r.trace.Steps), trace.Step{Kind: kind, AtMs: r.nowMs, Site: r.siteID(site), Ref: ref, Scope: r.scope()})
	return trace.StepID(len(r.trace.Steps))
}

// roomy doubles a full table, where append would copy a long one many more times.
func roomy[E any](table []E) []E {
	if len(table) < cap(table) {
		return table
	}
	return slices.Grow(table, max(0, min(len(table), MaxSteps-len(table))))
}

func (r *Recorder[V]) omitted() *trace.Omitted {
	if r.trace.Omitted == nil {
		r.trace.Omitted = &trace.Omitted{FromMs: r.nowMs}
	}
	return r.trace.Omitted
}

func (r *Recorder[V]) siteID(site int32) trace.SiteID {
	if site == 0 {
		return 0
	}
	id, ok := r.siteIDs[site]
	if !ok {
		r.trace.Sites = append(r.trace.Sites, trace.Site{Position: r.position(site), Name: r.options.Sites.Name(site)})
		id = trace.SiteID(len(r.trace.Sites))
		r.siteIDs[site] = id
	}
	return id
}

func (r *Recorder[V]) position(site int32) syntax.Position {
	if site == 0 {
		return syntax.Position{}
	}
	return r.options.Sites.Position(site)
}

// place is where the user's code is or, while only the host runs, where it scheduled the running job.
func (r *Recorder[V]) place() int32 {
	return cmp.Or(r.CurrentSite(), r.runningJob().site)
}

// event adds a step for something that the host does, inside the call that asked for it.
func (r *Recorder[V]) event(kind trace.StepKind, ref int32) trace.StepID {
	r.showCall()
	return r.step(kind, r.place(), ref)
}

// AddSource enters a file of the user's, once.
func (r *Recorder[V]) AddSource(source trace.Source) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, known := range r.trace.Sources {
		if known.File == source.File {
			return
		}
	}
	r.trace.Sources = append(r.trace.Sources, source)
}

// The bounds of what is kept of the texts from outside. What a program makes of the rest is hidden as any computed string is.
const maxPrivateText, maxPrivateBytes = 128 << 10, 2 << 20

// AddPrivate enters a text that came from outside the program, such as a file's.
func (r *Recorder[V]) AddPrivate(text []byte) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if text = text[:min(len(text), maxPrivateText, maxPrivateBytes-r.privateBytes)]; len(text) > 0 {
		r.privateBytes += len(text)
		r.trace.Private = append(r.trace.Private, syntax.Decode(text))
	}
}

// Output records a write, and gives its entry. The trace does not hold the entries: they must survive a crash.
func (r *Recorder[V]) Output(stream, text string, partial bool) trace.Output {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outputs++
	step := r.event(trace.StepOutput, r.outputs)
	return trace.Output{
		Position: r.position(r.place()), Stream: stream, Text: text, Partial: partial,
		Phase: r.runningJob().phase, AtMs: r.nowMs, Job: r.runningJob().id, Step: step, Callers: r.directCallers(),
	}
}

// Note adds a remark about the current place, once.
func (r *Recorder[V]) Note(message string) { r.note(message, false) }

// Answer adds a server's answer to a request.
func (r *Recorder[V]) Answer(message string) { r.note(message, true) }

func (r *Recorder[V]) note(message string, isAnswer bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	note := trace.Note{Position: r.position(r.place()), Message: message, Answer: isAnswer}
	if r.notes[note] && !isAnswer || len(r.trace.Notes) == maxEntries {
		return
	}
	r.notes[note] = true
	note.Step = r.event(trace.StepNote, int32(len(r.trace.Notes)+1))
	note.AtMs, note.Job = r.nowMs, r.runningJob().id
	r.trace.Notes = append(r.trace.Notes, note)
}

// Uncaught records an error that nothing caught. Without a position, it is placed at the last throw.
func (r *Recorder[V]) Uncaught(message string, position syntax.Position) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.trace.Errors) == maxEntries {
		return
	}
	if position.Line == 0 {
		position = r.position(r.lastSite)
	}
	step := r.event(trace.StepError, int32(len(r.trace.Errors)+1))
	r.trace.Errors = append(r.trace.Errors, trace.Error{Position: position, Message: message, AtMs: r.nowMs, Step: step})
}

// Listen records a new listener, and gives the ID that Unlisten takes.
func (r *Recorder[V]) Listen(listener trace.Listener) int32 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.trace.Listeners) == maxEntries {
		return 0
	}
	id := int32(len(r.trace.Listeners) + 1)
	listener.Site, listener.Added, listener.Waiting = r.siteID(r.place()), r.event(trace.StepListen, id), true
	r.trace.Listeners = append(r.trace.Listeners, listener)
	return id
}

// Unlisten records that a listener was removed.
func (r *Recorder[V]) Unlisten(id int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if id > 0 && int(id) <= len(r.trace.Listeners) && r.trace.Listeners[id-1].Waiting {
		listener := &r.trace.Listeners[id-1]
		listener.Waiting, listener.Removed = false, r.event(trace.StepUnlisten, id)
	}
}

// Seal gives the trace so far, without its output.
// From then on the Recorder blocks whoever uses it, so that a program which was stopped changes nothing more.
func (r *Recorder[V]) Seal() *trace.Trace {
	r.mutex.Lock()
	r.trace.Version, r.trace.EndMs = trace.Version, r.nowMs
	for _, job := range r.running {
		if entry := r.trace.Job(job.id); entry != nil {
			entry.EndMs = r.nowMs
		}
	}
	if previewer := r.options.Previewer; previewer != nil {
		r.trace.Scopes, r.trace.Objects = previewer.Tables()
	}
	return &r.trace
}
