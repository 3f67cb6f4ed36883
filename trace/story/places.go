package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// places knows what waits where.
type places struct {
	// jobStays and listenerStays give the stay that each is in now, or 0.
	jobStays, listenerStays []int
	// pauses has the stay of each suspend step, and pausesAt those steps by their site, the oldest first.
	pauses   map[trace.StepID]int
	pausesAt map[trace.SiteID][]trace.StepID
	// present counts the stays at each place.
	present map[string]int
}

func newPlaces(t *trace.Trace) places {
	return places{
		jobStays: make([]int, len(t.Jobs)+1), listenerStays: make([]int, len(t.Listeners)+1),
		pauses: map[trace.StepID]int{}, pausesAt: map[trace.SiteID][]trace.StepID{}, present: map[string]int{},
	}
}

func (r *teller) moveJob(id trace.JobID, place string) {
	job, told := r.trace.Job(id), &r.replay.Jobs[id-1]
	told.Scheduled = cmp.Or(told.Scheduled, r.stepID())
	stay := Stay{Place: place, Name: told.Name, Detail: r.jobDetail(id), Job: id}
	if told.Own {
		stay.Detail = "internal"
	}
	if job.Queue == trace.QueueTask && (place != placeHost || hasDueTime(job)) {
		stay.ReadyMs = &job.ReadyMs
	}
	r.enter(&r.jobStays[id], stay)
}

// hasDueTime tells the tasks that wait for a known time from those whose time is only simulated.
func hasDueTime(job *trace.Job) bool {
	return job.Phase == eventloop.Timer || job.Phase == eventloop.UserInput
}

func (r *teller) pause(e event) {
	stay := 0
	position := r.trace.Site(e.Site).Position
	r.enter(&stay, Stay{
		Place: placePaused, Name: ledBy(r.input(r.now.Job), r.top().Name), Site: e.Site,
		Detail: r.line(position) + ", " + r.awaited(position),
	})
	r.pauses[e.id], r.pausesAt[e.Site] = stay, append(r.pausesAt[e.Site], e.id)
}

// unpause ends a pause. Only now is it known which microtask ends it, and so since when it has waited for its turn alone.
func (r *teller) unpause(e event) {
	// An older trace does not say which of the calls that stand at one await goes on.
	if waiting := r.pausesAt[e.Site]; e.Paused == 0 && len(waiting) > 0 {
		e.Paused, r.pausesAt[e.Site] = waiting[0], waiting[1:]
	}
	id := r.pauses[e.Paused]
	if id == 0 {
		return
	}
	delete(r.pauses, e.Paused)
	stay := &r.replay.Stays[id-1]
	stay.To = r.stepID()
	job := r.trace.Job(r.now.Job)
	if job == nil || job.Label != labelAwait || job.Site != e.Site || len(r.calls) > 0 {
		return
	}
	ready := *stay
	ready.From = max(stay.From, r.replay.Jobs[r.now.Job-1].Scheduled)
	ready.Detail = r.line(r.trace.Site(e.Site).Position) + ", ready: waits for its microtask"
	stay.To = ready.From
	r.replay.Stays = append(r.replay.Stays, ready)
}

// awaited says what a function that pauses at a position waits for, in the program's words.
func (r *teller) awaited(position syntax.Position) string {
	_, text := r.code.Around(position)
	switch {
	case strings.HasPrefix(text, "yield"):
		return "waits to be asked for its next value"
	case strings.HasPrefix(text, "for"):
		return "waits for the loop's next value"
	case strings.HasPrefix(text, "await") && operand(text[len("await"):]) != "":
		return "waits for " + unquoted(code(operand(text[len("await"):])))
	default:
		return "waits for a promise"
	}
}

// operand gives the expression with which a piece of a line starts, up to the first operator outside its brackets.
func operand(text string) string {
	text = strings.TrimSpace(text)
	depth := 0
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"' || b == '\'' || b == '`':
			i = int(syntax.Code(text).QuotedEnd(int32(i+1), b)) - 1
		case b == '(' || b == '[' || b == '{':
			depth++
		case depth == 0 && strings.IndexByte(" ;,)]}", b) >= 0 && text[:i] != "new":
			return text[:i]
		case b == ')' || b == ']' || b == '}':
			depth--
		}
	}
	if depth > 0 {
		return text + "…"
	}
	return text
}

// enter ends the current stay, if there is one, and starts the next.
func (r *teller) enter(current *int, next Stay) {
	r.leave(current)
	next.From = r.stepID()
	r.replay.Stays = append(r.replay.Stays, next)
	r.present[next.Place]++
	*current = len(r.replay.Stays)
}

func (r *teller) leave(current *int) {
	if *current == 0 {
		return
	}
	stay := &r.replay.Stays[*current-1]
	stay.To = r.stepID()
	r.present[stay.Place]--
	*current = 0
}

func (r *teller) endStays() {
	for i := range r.replay.Stays {
		r.replay.Stays[i].To = cmp.Or(r.replay.Stays[i].To, r.stepID())
	}
}

// sortStays puts each queue in the order in which its jobs run, which for tasks need not be that in which they came.
// A job that never runs stands behind those of its phase that came before it.
func (r *teller) sortStays() {
	type line struct {
		place string
		phase trace.Phase
	}
	type ranked struct {
		Stay
		rank int
	}
	var stays []ranked
	last := map[line]int{}
	for _, stay := range r.replay.Stays {
		rank := stay.To
		if job := r.trace.Job(stay.Job); job != nil && stay.Place != placeHost {
			key := line{stay.Place, job.Phase}
			if job.State != trace.JobRan {
				rank = max(last[key], stay.From)
			}
			last[key] = max(last[key], rank)
		}
		if stay.From < stay.To {
			stays = append(stays, ranked{stay, rank})
		}
	}
	slices.SortStableFunc(stays, func(a, b ranked) int { return a.rank - b.rank })
	r.replay.Stays = r.replay.Stays[:len(stays)]
	for i, stay := range stays {
		r.replay.Stays[i] = stay.Stay
	}
}
