package story

import (
	"cmp"
	"slices"

	"github.com/runswhen/runswhen/trace"
)

type callStack struct {
	calls []call
	// nextScopes gives, for a step that ends a call, the variables with which the caller is next seen to run.
	nextScopes map[trace.StepID]trace.ScopeID
}

// call is a frame while it is on the stack.
type call struct {
	frame  int
	isHost bool
	at     trace.SiteID
	// first and scope are its variables when it was pushed, and now.
	first, scope trace.ScopeID
	// assigned is what its callees have assigned to outer variables: in all, and since it last ran itself.
	assigned, recent []assignment
}

type assignment struct{ from, to trace.Variable }

func (s *callStack) topCall() *call {
	if len(s.calls) == 0 {
		return nil
	}
	return &s.calls[len(s.calls)-1]
}

// innermost is the topmost of the user's functions.
func (s *callStack) innermost() *call {
	for i := len(s.calls) - 1; i >= 0; i-- {
		if !s.calls[i].isHost {
			return &s.calls[i]
		}
	}
	return nil
}

func (r *teller) top() Frame {
	if r.topCall() == nil {
		return Frame{Name: anonymous}
	}
	return r.replay.Frames[r.topCall().frame-1]
}

// locate sets the present step's frame, line and variables.
func (r *teller) locate(e event) {
	r.now.Frame, r.now.Site, r.now.Scope = 0, e.Site, 0
	if e.Kind == trace.StepError {
		r.now.Site = cmp.Or(r.siteAt(r.trace.Errors[e.Ref-1].Position), e.Site)
	}
	if top := r.topCall(); top != nil {
		r.now.Frame, r.now.Site = top.frame, top.at
	}
	if until := r.trace.VariablesUntil; r.innermost() != nil && (until <= 0 || r.told[min(int(until), len(r.told)-1)] == 0) {
		r.now.Scope = r.innermost().scope
	}
}

// stand notes that the innermost function itself runs, which is when the trace has its variables afresh.
func (r *teller) stand(e event) {
	if c := r.innermost(); c != nil {
		c.at, c.scope, c.recent = cmp.Or(e.Site, c.at), e.Scope, nil
	}
}

func (r *teller) push(e event) {
	frame := Frame{Name: siteName(r.trace, e.Site), Host: e.Kind == trace.StepCall}
	if caller := r.topCall(); caller != nil {
		if !caller.isHost {
			caller.at = cmp.Or(e.From, caller.at)
		}
		frame.Caller, frame.CalledAt = caller.frame, caller.at
	}
	r.replay.Frames = append(r.replay.Frames, frame)
	r.calls = append(r.calls, call{frame: len(r.replay.Frames), isHost: frame.Host, at: e.Site, first: e.Scope, scope: e.Scope})
}

func (r *teller) pop(e event) {
	if r.topCall() == nil {
		return
	}
	left := *r.topCall()
	r.calls = r.calls[:len(r.calls)-1]
	caller := r.innermost()
	if caller == nil {
		return
	}
	if !left.isHost {
		for _, before := range r.variables(left.first) {
			if after, ok := named(r.variables(e.Scope), before.Name); ok && before.Outer && after.Outer && !r.isSame(before, after) {
				left.assigned = merged(left.assigned, assignment{before, after})
			}
		}
		caller.assigned, caller.recent = merged(caller.assigned, left.assigned...), merged(caller.recent, left.assigned...)
	}
	// An older trace has no Below, and then the variables are those that were seen last.
	caller.scope = r.withAssignments(cmp.Or(e.Below, caller.scope), caller.recent, r.nextScopes[e.id])
}

// withAssignments brings a caller's variables up to date with what its callees have assigned to them:
//
//	let n = 0; const count = () => { n++ }; count()
//
// The callee's n may be another variable of that name. So it must have had the caller's value, and the caller's must
// be seen to have changed.
func (r *teller) withAssignments(id trace.ScopeID, assigned []assignment, next trace.ScopeID) trace.ScopeID {
	var scope trace.Scope
	for _, a := range assigned {
		at := slices.IndexFunc(r.variables(id), func(v trace.Variable) bool { return v.Name == a.from.Name && r.isSame(v, a.from) })
		if later, ok := named(r.variables(next), a.from.Name); at < 0 || ok && r.isSame(later, a.from) {
			continue
		}
		if scope == nil {
			scope = slices.Clone(r.variables(id))
		}
		a.to.Outer = scope[at].Outer
		scope[at] = a.to
	}
	if scope == nil {
		return id
	}
	r.replay.Scopes = append(r.replay.Scopes, scope)
	return trace.ScopeID(len(r.replay.Scopes))
}

func (r *teller) variables(id trace.ScopeID) trace.Scope {
	if id == 0 {
		return nil
	}
	return r.replay.Scopes[id-1]
}

func named(scope trace.Scope, name string) (trace.Variable, bool) {
	if at := slices.IndexFunc(scope, func(v trace.Variable) bool { return v.Name == name }); at >= 0 {
		return scope[at], true
	}
	return trace.Variable{}, false
}

// isSame reports whether two variables hold one primitive, or one object in whatever state.
func (r *teller) isSame(a, b trace.Variable) bool {
	if a.Object != 0 && b.Object != 0 {
		return r.trace.Objects[a.Object-1].Identity == r.trace.Objects[b.Object-1].Identity
	}
	return a.Value == b.Value && a.Length == b.Length
}

// merged keeps, for each name, its first value and its last.
func merged(known []assignment, more ...assignment) []assignment {
	for _, a := range more {
		if at := slices.IndexFunc(known, func(k assignment) bool { return k.from.Name == a.from.Name }); at >= 0 {
			known[at].to = a.to
		} else {
			known = append(known, a)
		}
	}
	return known
}

func nextScopes(t *trace.Trace) map[trace.StepID]trace.ScopeID {
	type frame struct {
		isHost bool
		// returns are the steps at which its callees have ended since it last ran.
		returns []trace.StepID
	}
	next, stack := map[trace.StepID]trace.ScopeID{}, []frame{}
	for i, step := range t.Steps {
		top := len(stack) - 1
		isEnd := step.Kind == trace.StepPop || step.Kind == trace.StepSuspend
		if top >= 0 && !stack[top].isHost && (isEnd || step.Kind == trace.StepLine || step.Kind == trace.StepCall) {
			for _, id := range stack[top].returns {
				next[id] = step.Scope
			}
			stack[top].returns = nil
		}
		switch {
		case step.Kind == trace.StepPush || step.Kind == trace.StepResume || step.Kind == trace.StepCall:
			stack = append(stack, frame{isHost: step.Kind == trace.StepCall})
		case isEnd && top >= 0:
			stack = stack[:top]
			if top--; top > 0 && stack[top].isHost {
				top--
			}
			if top >= 0 {
				stack[top].returns = append(stack[top].returns, trace.StepID(i+1))
			}
		}
	}
	return next
}
