package build

import (
	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/trace"
)

// frame is one activation of a function of the user's, or a file's top level.
type frame struct {
	function, at int32
	// enteredAt is the function, or the await or yield at which it was suspended.
	enteredAt int32
	// call is the site of the call that the frame is making, as long as that may be a host function's.
	call int32
	// shown and callShown say that the push of the frame, and of its call, is among the steps.
	shown, callShown bool
	onStack          bool

	// values are those of the variables at the site valuesAt, and outer gives those of enclosing functions.
	values   []goja.Value
	valuesAt int32
	outer    goja.Value
	scope    trace.ScopeID
	// scopeIsFresh is false once the program has run on since scope was taken.
	scopeIsFresh bool
}

type callStack struct {
	stack []*frame
	// frames are those that are running or suspended, by the ID that their hooks pass.
	frames    []*frame
	free      []int32
	topLevels map[int32]*frame

	// loose is a place that no frame on the stack holds: an await, a default value or a class field.
	loose    int32
	lastSite int32
	fold     fold
}

// fold leaves out the calls that a busy-wait makes, whose sites in frame are first to last.
type fold struct {
	frame       *frame
	first, last int32
}

func (s *callStack) top() *frame {
	if len(s.stack) == 0 {
		return nil
	}
	return s.stack[len(s.stack)-1]
}

func (s *callStack) frame(id int32) *frame {
	if id < 0 {
		return s.topLevels[-id]
	}
	return s.frames[id]
}

// Depth is the number of the user's frames on the stack.
func (s *callStack) Depth() int { return len(s.stack) }

// IsCalling reports whether the innermost frame is making a call that nothing has claimed.
func (s *callStack) IsCalling() bool { return s.top() != nil && s.top().call != 0 }

// CurrentSite is where the user's code is, or 0 if none is running.
func (s *callStack) CurrentSite() int32 {
	if top := s.top(); s.loose == 0 && top != nil {
		return top.at
	}
	return s.loose
}

// AwaitSite is the site of the await that has just suspended a frame, or 0.
func (s *callStack) AwaitSite() int32 { return s.loose }

// Awaited says that the await which suspended the last frame has been scheduled.
func (r *Recorder) Awaited() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.loose = 0
}

// ClaimCall says that the innermost frame called a function of the user's directly, so no host function is between.
func (r *Recorder) ClaimCall() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if top := r.top(); top.callShown {
		r.endCall(top)
	} else {
		top.call = 0
	}
}

// Enter pushes a function, and gives the ID of its frame.
func (r *Recorder) Enter(site int32, outer goja.Value, values []goja.Value) int32 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.free) == 0 {
		r.free = append(r.free, int32(len(r.frames)))
		r.frames = append(r.frames, &frame{})
	}
	id := r.free[len(r.free)-1]
	r.free = r.free[:len(r.free)-1]
	f := r.frames[id]
	*f = frame{function: site, enteredAt: site, outer: outer, values: f.values[:0]}
	r.moveTo(f, site, values)
	r.push(f, trace.StepPush)
	return id
}

// EnterTopLevel pushes the top level of a unit, whose frame has the ID -site.
func (r *Recorder) EnterTopLevel(site int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.topLevels[site] = &frame{function: site, enteredAt: site}
	r.moveTo(r.topLevels[site], site, nil)
	r.push(r.topLevels[site], trace.StepPush)
}

// Leave pops a frame for good.
func (r *Recorder) Leave(id int32) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := r.frame(id)
	r.reach(f, 0)
	r.pop(f, trace.StepPop)
	if id > 0 {
		clear(f.values)
		f.outer, r.free = nil, append(r.free, id)
	}
}

// At moves a frame to a site, and pushes it again if it was suspended.
func (r *Recorder) At(id, site int32, values []goja.Value) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.at(id, site, values)
}

// Line is At with a step. It reports whether more such steps are wanted.
func (r *Recorder) Line(id, site int32, values []goja.Value) (wanted bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.at(id, site, values); r.fold.frame == nil {
		r.lines++
		r.step(trace.StepLine, site, 0)
	}
	return r.lines < maxLineSteps && r.Recording()
}

// Call is At, just before a call.
func (r *Recorder) Call(id, site int32, values []goja.Value) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.at(id, site, values); f != nil {
		f.call = site
	}
}

// Suspend pops a frame at an await or a yield.
func (r *Recorder) Suspend(id, site int32, values []goja.Value) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if f := r.at(id, site, values); f != nil {
		r.pop(f, trace.StepSuspend)
		f.enteredAt, r.loose = site, site
	}
}

// Iterate moves a frame to the start of a loop's iteration. With folded, the loop's calls are left out from here on.
func (r *Recorder) Iterate(id, site int32, folded bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f := r.frame(id)
	if f == nil {
		r.loose = site
		return
	}
	r.reach(f, site)
	f.at, r.loose = site, 0
	if folded && r.fold.frame == nil {
		r.fold = fold{f, site, r.options.Sites.Site(site).Last}
	}
}

func (r *Recorder) at(id, site int32, values []goja.Value) *frame {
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

func (r *Recorder) moveTo(f *frame, site int32, values []goja.Value) {
	f.at, r.lastSite, r.loose = site, site, 0
	if r.WantsVariables() {
		f.values, f.valuesAt, f.scopeIsFresh = append(f.values[:0], values...), site, false
	}
}

// reach brings the stack up to date once f is seen to run at site: what it called has returned.
func (r *Recorder) reach(f *frame, site int32) {
	if !f.onStack {
		r.push(f, trace.StepResume)
	}
	if f.call != 0 {
		r.endCall(f)
	}
	if r.fold.frame == f && (site < r.fold.first || site > r.fold.last) {
		r.fold = fold{}
	}
}

func (r *Recorder) push(f *frame, kind trace.StepKind) {
	r.showCall()
	r.stack = append(r.stack, f)
	f.onStack, f.shown = true, r.fold.frame == nil
	if !f.shown {
		return
	}
	r.step(kind, f.enteredAt, 0)
	if job := r.trace.Job(r.runningJob().id); job != nil && job.Callback == 0 {
		job.Callback = r.siteID(f.function)
	}
}

func (r *Recorder) pop(f *frame, kind trace.StepKind) {
	if f.shown {
		r.step(kind, f.at, 0)
	}
	if r.fold.frame == f {
		r.fold = fold{}
	}
	f.onStack, r.loose = false, 0
	r.stack = r.stack[:len(r.stack)-1]
	if top := r.top(); top != nil {
		top.scopeIsFresh = false
	}
}

// showCall pushes the host function that the innermost frame is calling.
func (r *Recorder) showCall() {
	if top := r.top(); top != nil && top.call != 0 && !top.callShown && r.fold.frame == nil {
		top.callShown = true
		r.step(trace.StepCall, top.call, 0)
	}
}

func (r *Recorder) endCall(f *frame) {
	if r.showCall(); f.callShown {
		r.step(trace.StepPop, f.call, 0)
	}
	f.call, f.callShown = 0, false
}

// scope gives the variables of the innermost frame.
func (r *Recorder) scope() trace.ScopeID {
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
		sites := r.options.Sites
		f.scope = r.options.Previewer.scope(sites.Site(f.valuesAt).Variables, f.values, sites.Site(f.function).Outer, f.outer, f.scope)
		f.scopeIsFresh = true
	}
	return f.scope
}
