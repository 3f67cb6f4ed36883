package build

import (
	"iter"
	"maps"
	"slices"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// frame is one activation of a function of the user's, or a file's top level.
type frame[V any] struct {
	function, at int32
	// enteredAt is the function, or the await or yield at which it was suspended.
	enteredAt int32
	// call is the site of the call that the frame is making, as long as that may be a host function's.
	call int32
	// shown and callShown say that the push of the frame, and of its call, is among the steps.
	shown, callShown   bool
	onStack, suspended bool
	// threw says that an exception is leaving it, and callThrew that one came before its call was seen to return.
	threw, callThrew bool
	// pausedAt is the step of its last suspension.
	pausedAt trace.StepID
	// loop is the site of the for-of loop that takes a generator's values.
	loop int32
	// request is the input for which it was called.
	request trace.JobID

	// values are those of the variables at the site valuesAt, and outer gives those of enclosing functions.
	values   []V
	valuesAt int32
	outer    V
	scope    trace.ScopeID
	// scopeIsFresh is false once the program has run on since scope was taken.
	scopeIsFresh bool
}

type callStack[V any] struct {
	stack []*frame[V]
	// frames are those that are running or suspended, by the ID that their hooks pass.
	frames    []*frame[V]
	free      []int32
	topLevels map[int32]*frame[V]

	// loose is a place that no frame on the stack holds: an await, a default value or a class field.
	loose    int32
	lastSite int32
	fold     fold[V]
	// paused is the frame that was suspended last.
	paused *frame[V]
}

// fold leaves out the calls that a busy-wait makes, whose sites in frame are first to last.
type fold[V any] struct {
	frame       *frame[V]
	first, last int32
}

func (s *callStack[V]) top() *frame[V] {
	if len(s.stack) == 0 {
		return nil
	}
	return s.stack[len(s.stack)-1]
}

func (s *callStack[V]) frame(id int32) *frame[V] {
	if id < 0 {
		return s.topLevels[-id]
	}
	return s.frames[id]
}

// Depth is the number of the user's frames on the stack.
func (s *callStack[V]) Depth() int { return len(s.stack) }

// IsCalling reports whether the innermost frame is making a call that nothing has claimed.
func (s *callStack[V]) IsCalling() bool { return s.top() != nil && s.top().call != 0 }

// CurrentSite is where the user's code is, or 0 if none is running.
func (s *callStack[V]) CurrentSite() int32 {
	if top := s.top(); s.loose == 0 && top != nil {
		return top.at
	}
	return s.loose
}

// AwaitSite is the site of the await that has just suspended a frame, or 0.
func (s *callStack[V]) AwaitSite() int32 { return s.loose }

// Suspended gives the site and the function of each frame that waits at an await or a yield.
func (s *callStack[V]) Suspended() iter.Seq2[int32, int32] {
	return func(yield func(site, function int32) bool) {
		for _, f := range slices.AppendSeq(slices.Clone(s.frames[1:]), maps.Values(s.topLevels)) {
			if f.suspended && !yield(f.enteredAt, f.function) {
				return
			}
		}
	}
}

// callers gives the places of the frames below the innermost, the nearest first.
func (r *Recorder[V]) callers() (sites []trace.SiteID) {
	const most = 4
	for i := len(r.stack) - 2; i >= 0 && len(sites) < most; i-- {
		sites = append(sites, r.siteID(r.stack[i].at))
	}
	return sites
}

// directCallers is like callers, but ends where the host or a library stands between two frames.
func (r *Recorder[V]) directCallers() (places []syntax.Position) {
	const most = 3
	for i := len(r.stack) - 2; i >= 0 && len(places) < most && r.stack[i].call == 0; i-- {
		places = append(places, r.position(r.stack[i].at))
	}
	return places
}

// Awaited says that the await which suspended the last frame has been scheduled.
func (r *Recorder[V]) Awaited() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.loose = 0
}

// ClaimCall says that the innermost frame called a function of the user's directly, so no host function is between.
func (r *Recorder[V]) ClaimCall() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if top := r.top(); top.callShown {
		r.endCall(top)
	} else {
		top.call = 0
	}
}

// Enter pushes a function, and gives the ID of its frame.
func (r *Recorder[V]) Enter(site int32, outer V, values []V) int32 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.free) == 0 {
		r.free = append(r.free, int32(len(r.frames)))
		r.frames = append(r.frames, &frame[V]{})
	}
	id := r.free[len(r.free)-1]
	r.free = r.free[:len(r.free)-1]
	f := r.frames[id]
	*f = frame[V]{function: site, enteredAt: site, outer: outer, values: f.values[:0]}
	r.moveTo(f, site, values)
	r.push(f, trace.StepPush)
	return id
}

// EnterTopLevel pushes the top level of a unit, whose frame has the ID -site.
func (r *Recorder[V]) EnterTopLevel(site int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.topLevels[site] = &frame[V]{function: site, enteredAt: site}
	r.moveTo(r.topLevels[site], site, nil)
	r.push(r.topLevels[site], trace.StepPush)
}

// Leave pops a frame for good.
func (r *Recorder[V]) Leave(id int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := r.frame(id)
	r.reach(f, 0)
	r.pop(f, trace.StepPop)
	if id > 0 {
		clear(f.values)
		f.outer, r.free = *new(V), append(r.free, id)
	}
}

// Throws says that an exception is about to end a frame.
func (r *Recorder[V]) Throws(id int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := r.frame(id)
	f.threw, f.callThrew = true, f.call != 0
}

// Catches says that a frame has caught an exception.
func (r *Recorder[V]) Catches(id int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.frame(id); f != nil {
		f.callThrew = f.call != 0
	}
}

// At moves a frame to a site, and pushes it again if it was suspended.
func (r *Recorder[V]) At(id, site int32, values []V) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.at(id, site, values)
}

// Line is At with a step. It reports whether more such steps are wanted.
func (r *Recorder[V]) Line(id, site int32, values []V) (wanted bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.at(id, site, values); r.fold.frame == nil {
		r.lines++
		r.step(trace.StepLine, site, 0)
	}
	return r.lines < trace.MaxLineSteps && r.Recording()
}

// Call is At, just before a call.
func (r *Recorder[V]) Call(id, site int32, values []V) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.at(id, site, values); f != nil {
		f.call = site
	}
}

// Suspend pops a frame at an await or a yield.
func (r *Recorder[V]) Suspend(id, site int32, values []V) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.at(id, site, values); f != nil {
		r.pop(f, trace.StepSuspend)
		f.enteredAt, f.suspended, r.loose, r.paused = site, true, site, f
	}
}

// Iterate moves a frame to the start of a loop's iteration. With folded, the loop's calls are left out from here on.
func (r *Recorder[V]) Iterate(id, site int32, folded bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := r.frame(id)
	if f == nil {
		r.loose = site
		return
	}
	// A yield just before, which nothing inside the loop led to, gave this iteration its value.
	if r.paused != nil && r.paused.enteredAt == r.loose && f.at <= site {
		r.paused.loop = site
	}
	r.reach(f, site)
	f.at, r.loose = site, 0
	if folded && r.fold.frame == nil {
		r.fold = fold[V]{f, site, r.options.Sites.LastIn(site)}
	}
}

func (r *Recorder[V]) at(id, site int32, values []V) *frame[V] {
	f := r.frame(id)
	if f == nil {
		r.loose = site
		return nil
	}
	if f.onStack {
		r.reach(f, site)
		r.moveTo(f, site, values)
	} else {
		r.moveTo(f, site, values)
		r.reach(f, site)
	}
	return f
}

func (r *Recorder[V]) moveTo(f *frame[V], site int32, values []V) {
	f.at, r.lastSite, r.loose = site, site, 0
	if r.WantsVariables() {
		f.values, f.valuesAt, f.scopeIsFresh = append(f.values[:0], values...), site, false
	}
}

// reach brings the stack up to date once f is seen to run at site: what it called has returned.
func (r *Recorder[V]) reach(f *frame[V], site int32) {
	if !f.onStack {
		r.endIteration(f.loop)
		r.push(f, trace.StepResume)
	}
	if f.call != 0 {
		r.endCall(f)
	}
	if r.fold.frame == f && (site < r.fold.first || site > r.fold.last) {
		r.fold = fold[V]{}
	}
}

// endIteration moves the innermost frame back to a loop that asks its generator for the next value. No hook says so, and
// in `for (const id of ids()) console.log(id)` it would seem that console.log is the one to ask.
func (r *Recorder[V]) endIteration(loop int32) {
	top := r.top()
	if loop == 0 || top == nil || top.at < loop || top.at > r.options.Sites.LastIn(loop) {
		return
	}
	if top.call != 0 {
		r.endCall(top)
	}
	top.at = loop
}

func (r *Recorder[V]) push(f *frame[V], kind trace.StepKind) {
	r.showCall()
	r.stack = append(r.stack, f)
	f.onStack, f.suspended, f.shown = true, false, r.fold.frame == nil
	job := r.trace.Job(r.runningJob().id)
	switch {
	case job == nil:
	case kind == trace.StepPush:
		f.request = job.Request
	case len(r.stack) == 1 && job.Queue == trace.QueueMicrotask:
		job.Request = f.request // another request may have settled the promise, as by releasing a lock
	}
	if !f.shown {
		return
	}
	if id := r.step(kind, f.enteredAt, 0); id != 0 {
		step := &r.trace.Steps[id-1]
		if step.Paused = f.pausedAt; len(r.stack) > 1 {
			step.From = r.siteID(r.stack[len(r.stack)-2].at)
		}
	}
	if job != nil && job.Callback == 0 {
		job.Callback = r.siteID(f.function)
	}
}

func (r *Recorder[V]) pop(f *frame[V], kind trace.StepKind) {
	var id trace.StepID
	if f.shown {
		id = r.step(kind, f.at, 0)
	}
	if id != 0 {
		f.pausedAt, r.trace.Steps[id-1].Threw = id, f.threw
	}
	if r.fold.frame == f {
		r.fold = fold[V]{}
	}
	f.onStack, r.loose = false, 0
	r.stack = r.stack[:len(r.stack)-1]
	r.addBelow(id)
}

// addBelow gives a step that ends a call the variables of the frame that made it, whose objects the call may have changed.
func (r *Recorder[V]) addBelow(id trace.StepID) {
	top := r.top()
	if top == nil {
		return
	}
	if top.scopeIsFresh = false; id != 0 && r.WantsVariables() {
		r.trace.Steps[id-1].Below = r.scope()
	}
}

// showCall pushes the host function that the innermost frame is calling.
func (r *Recorder[V]) showCall() {
	if top := r.top(); top != nil && top.call != 0 && !top.callShown && r.fold.frame == nil {
		top.callShown = true
		r.step(trace.StepCall, top.call, 0)
	}
}

func (r *Recorder[V]) endCall(f *frame[V]) {
	if r.showCall(); f.callShown {
		id := r.step(trace.StepPop, f.call, 0)
		if r.addBelow(id); id != 0 {
			r.trace.Steps[id-1].Threw = f.callThrew
		}
	}
	f.call, f.callShown, f.callThrew = 0, false, false
}

// scope gives the variables of the innermost frame.
func (r *Recorder[V]) scope() trace.ScopeID {
	f := r.top()
	if f == nil || r.options.Previewer == nil {
		return 0
	}
	if !r.WantsVariables() {
		if r.trace.VariablesUntil == 0 {
			r.trace.VariablesUntil = trace.StepID(len(r.trace.Steps))
		}
		return 0
	}
	if !f.scopeIsFresh {
		f.scope = r.options.Previewer.Scope(f.valuesAt, f.values, f.function, f.outer, f.scope)
		f.scopeIsFresh = true
	}
	return f.scope
}
