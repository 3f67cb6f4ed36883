package eventloop

import (
	"cmp"
	"slices"
)

const (
	// InputGap is the time before an input that names none: after the load, or after the one before was handled.
	InputGap = 400
	// KeyGap is the time between the keystrokes of one text.
	KeyGap = 100
	// inputPatience is how much later than usual I/O or a frame is assumed to be at most, when compared with an input.
	inputPatience = 100
	inputSource   = "input"
)

// InputKind says what comes from outside.
type InputKind string

// The kinds of input.
const (
	Click     InputKind = "click"
	Request   InputKind = "request"
	Keystroke InputKind = "keystroke"
)

// Input is a click, a keystroke or an HTTP request from outside the program.
type Input struct {
	Kind InputKind `json:"kind"`
	// Selector is what a click or a keystroke lands on.
	Selector string `json:"selector,omitempty"`
	Method   string `json:"method,omitempty"`
	Path     string `json:"path,omitempty"`
	// Headers are pairs of a name and a value.
	Headers [][2]string `json:"headers,omitempty"`
	Body    string      `json:"body,omitempty"`
	// Key is a character, or a name such as "Enter". Follows says that it continues the typing of the input before.
	Key     string `json:"key,omitempty"`
	Follows bool   `json:"follows,omitempty"`
	// AtMs is the virtual time since the start at which it arrives. If nil, it arrives after InputGap.
	AtMs *float64 `json:"atMs,omitempty"`
}

// String returns the input's label, such as "click #save" or "GET /login".
func (i Input) String() string {
	switch i.Kind {
	case Click:
		return "click " + i.Selector
	case Keystroke:
		return "key in " + i.Selector // not which one: it may be part of a password
	default:
		return i.Method + " " + i.Path
	}
}

type inputs struct {
	// pending are the inputs that are not scheduled yet, and scheduled those that are but have not arrived.
	pending   []Input
	scheduled []scheduledInput
	deliver   func(Input) error
	loaded    bool
}

type scheduledInput struct {
	input Input
	job   *Job
}

// OnInput sets the function that delivers inputs. With nil, inputs wait until there is one again.
func (l *Loop[V]) OnInput(deliver func(Input) error) {
	in := &l.inputs
	in.deliver = deliver
	if deliver != nil {
		l.scheduleInputs()
		return
	}
	in.pending = l.UndeliveredInputs()
	for _, each := range in.scheduled {
		l.Cancel(each.job.Handle)
	}
	in.scheduled = nil
}

// FirstLayout is the milliseconds for which laying out a page that has just loaded may hold up its first tasks.
const FirstLayout = 22

// Loaded says that the page has loaded, which starts the wait for the first input. In Node, Run calls it.
func (l *Loop[V]) Loaded() {
	l.inputs.loaded = true
	l.scheduleInputs()
	if l.browser {
		l.clock.advance(Range{Max: FirstLayout})
	}
}

// UndeliveredInputs returns the inputs that the program has not received.
func (l *Loop[V]) UndeliveredInputs() []Input {
	var left []Input
	for _, each := range l.inputs.scheduled {
		left = append(left, each.input)
	}
	return append(left, l.inputs.pending...)
}

// scheduleInputs schedules the next input if none is, because one without a time waits for all before it.
// Those with times are scheduled together, in the order of their times.
func (l *Loop[V]) scheduleInputs() {
	in := &l.inputs
	if !in.loaded || in.deliver == nil || len(in.scheduled) > 0 || len(in.pending) == 0 {
		return
	}
	arrival := func(input Input) float64 {
		switch {
		case input.AtMs != nil:
			return *input.AtMs
		case input.Follows:
			return l.Now() + KeyGap
		default:
			return l.Now() + InputGap
		}
	}
	count := 1
	for count < len(in.pending) && in.pending[count].AtMs != nil {
		count++
	}
	group := in.pending[:count]
	in.pending = in.pending[count:]
	slices.SortStableFunc(group, func(a, b Input) int { return cmp.Compare(arrival(a), arrival(b)) })
	for _, input := range group {
		job := l.addAt(nil, Work{
			Kind: UserInput, Label: input.String(), Source: inputSource, Delay: Exactly(arrival(input) - l.Now()),
			Run: func() error {
				in.scheduled = in.scheduled[1:]
				defer l.scheduleInputs()
				return in.deliver(input)
			},
		})
		in.scheduled = append(in.scheduled, scheduledInput{input, job})
	}
}

// nextInput returns the input that arrives next, or nil.
func (s *scheduler) nextInput() *Job {
	if lane := s.tasks.byKey[laneKey{source: inputSource}]; lane != nil {
		return lane.first
	}
	return nil
}

// withoutDistantInput drops the next input from options if I/O or a frame usually comes long before it.
func (s *scheduler) withoutDistantInput(options []*Job) []*Job {
	input := s.nextInput()
	longBefore := func(job *Job) bool {
		return job.schedule.due.after == nil && max(job.ReadyAt, s.clock.usual)+inputPatience < input.ReadyAt
	}
	if input == nil || !slices.ContainsFunc(options, longBefore) {
		return options
	}
	return slices.DeleteFunc(options, func(job *Job) bool { return job == input })
}
