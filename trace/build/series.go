package build

import (
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// activation has, for one call of a function, the waits so far at each of its awaits.
type activation map[trace.SiteID]*waits

type waits struct {
	diagnose.Series
	// onlyTimers says that a timer ended each of them.
	onlyTimers bool
}

// suspension is the calls that wait at one await. A step does not say which of several is resumed, so only a lone one is followed.
type suspension struct {
	count   int
	lone    activation
	sinceMs float64
}

// findSeries follows each call of a function from await to await, and adds up its waits at each.
func (e *examiner) findSeries() {
	var stack []activation
	var task *trace.Job
	suspended := map[trace.SiteID]*suspension{}
	for _, step := range e.Steps {
		top := len(stack) - 1
		switch step.Kind {
		case trace.StepRun:
			if job := e.Job(trace.JobID(step.Ref)); job.Queue == trace.QueueTask {
				task = job
			}
		case trace.StepPush, trace.StepCall:
			stack = append(stack, nil)
		case trace.StepResume:
			stack = append(stack, suspended[step.Site].resume(step, task))
		case trace.StepSuspend:
			if suspended[step.Site] == nil {
				suspended[step.Site] = &suspension{}
			}
			if top >= 0 {
				suspended[step.Site].add(stack[top], step.AtMs)
				stack = stack[:top]
			}
		case trace.StepPop:
			if top >= 0 {
				e.reportSeries(stack[top])
				stack = stack[:top]
			}
		default:
		}
	}
}

func (s *suspension) add(call activation, atMs float64) {
	if call == nil {
		call = activation{}
	}
	s.lone, s.sinceMs = call, atMs
	if s.count++; s.count > 1 {
		s.lone = nil
	}
}

func (s *suspension) resume(step trace.Step, task *trace.Job) activation {
	if s == nil {
		return nil
	}
	call, ms := s.lone, step.AtMs-s.sinceMs
	s.count, s.lone = s.count-1, nil
	if call == nil || ms == 0 || task == nil {
		return call
	}
	if call[step.Site] == nil {
		call[step.Site] = &waits{onlyTimers: true}
	}
	w := call[step.Site]
	w.Count, w.TotalMs, w.LongestMs = w.Count+1, w.TotalMs+ms, max(w.LongestMs, ms)
	w.onlyTimers = w.onlyTimers && task.Phase == eventloop.Timer
	return call
}

func (e *examiner) reportSeries(call activation) {
	for site, w := range call {
		w.At = e.Site(site).Position
		before, text := e.code.Around(w.At)
		before = strings.TrimSpace(before)
		isStatement := before == "" || strings.ContainsAny(before[len(before)-1:], "{};)")
		switch {
		case !strings.HasPrefix(text, "await") || strings.HasSuffix(before, "for"): // yield and `for await` are in series by nature
		case isStatement && w.onlyTimers: // `await sleep(100);` is there for the time that it takes
		default:
			e.diagnosis.Series(w.Series)
		}
	}
}
