package eventloop

import (
	"cmp"
	"container/heap"
	"errors"
	"maps"
	"slices"
)

// Options configure a Loop.
type Options struct {
	// Browser selects HTML's event loop instead of Node's.
	Browser bool
	// Chooser decides races. Without one the loop takes the usual order, and names only the nearest rivals of a race.
	Chooser Chooser
	// Observer may be nil.
	Observer Observer
	// Inputs are the clicks and requests to deliver.
	Inputs []Input
}

// Loop is the event loop of one run of one program.
type Loop[V any] struct {
	scheduler
	engine Engine[V]
	host   Host[V]

	ticks, microtasks  queue
	rejections         rejections[V]
	standingRejections int
	inputs             inputs
	// main is the promise of a main module that uses top-level await.
	main   *Promise[V]
	result Result
}

// End says how a run ended.
type End uint8

// The ways in which a run ends.
const (
	Done    End = iota // nothing was left to do
	Waiting            // only something that Hold stands for was left, such as a listening server
	Exited             // process.exit
	Crashed            // an uncaught exception or an unhandled rejection
	Stopped            // the engine gave up, for the reason in Result.Err
)

// Result is how a run ended.
type Result struct {
	End      End
	ExitCode int
	Err      error
}

// Main is the code that a run starts with.
type Main struct {
	// Module says that it is an ES module. Node evaluates those inside a microtask, so promises run before ticks.
	Module bool
	Run    func() error
}

// New returns a loop with nothing to do.
func New[V any](engine Engine[V], host Host[V], options Options) *Loop[V] {
	l := &Loop[V]{engine: engine, host: host}
	l.browser, l.chooser, l.observer = options.Browser, options.Chooser, options.Observer
	if l.observer == nil {
		l.observer = Unobserved{}
	}
	l.handles = map[int]*Job{}
	l.inputs.pending = slices.Clone(options.Inputs)
	l.clock.start()
	return l
}

// Run runs main, and then the loop until it ends. It may be called once.
func (l *Loop[V]) Run(main Main) Result {
	if err := l.run(main); err != nil && !errors.Is(err, ErrExit) {
		return Result{End: Stopped, Err: err}
	}
	return l.result
}

func (l *Loop[V]) run(main Main) error {
	if err := l.runMain(main); err != nil {
		return err
	}
	for {
		for job := l.next(); job != nil; job = l.next() {
			if err := l.runTask(job); err != nil {
				return err
			}
		}
		if l.browser {
			return nil
		}
		if l.holds > 0 {
			l.result.End = Waiting
			return nil
		}
		if err := l.runBeforeExit(); err != nil {
			return err
		}
		if !l.alive() && l.holds <= 0 && l.resumed == nil {
			return l.runExit()
		}
	}
}

func (l *Loop[V]) runMain(main Main) error {
	run := func() error {
		err := main.Run()
		if exception, threw := Caught[V](err); threw && main.Module && !l.browser {
			l.failMain(l.site(), exception, loaderTicks)
			return nil
		}
		return err
	}
	if _, err := l.runJob(l.newJob(Work{Kind: Script, Label: "script", Run: run})); err != nil {
		return err
	}
	if main.Module {
		if err := l.runMicrotasks(); err != nil {
			return err
		}
	}
	return l.startTurns()
}

// startTurns does what comes between the main script, or beforeExit, and the first turn.
func (l *Loop[V]) startTurns() error {
	l.phase = beforeTurns
	if err := l.drain(); err != nil || l.browser {
		return err
	}
	l.Loaded()
	if l.resumed == nil && l.alive() {
		l.startUp()
	}
	return nil
}

func (l *Loop[V]) runBeforeExit() error {
	if !l.host.WatchesExit() {
		return nil
	}
	if _, err := l.runJob(l.newJob(Work{Kind: Exit, Label: "beforeExit", Run: l.host.BeforeExit})); err != nil {
		return err
	}
	return l.startTurns()
}

func (l *Loop[V]) runExit() error {
	unsettled := l.main != nil && l.main.State == Pending
	if !unsettled && !l.host.WatchesExit() {
		return l.host.Exit(false)
	}
	exit := func() error { return l.host.Exit(unsettled) }
	_, err := l.runJob(l.newJob(Work{Kind: Exit, Label: "exit", Run: exit}))
	return err
}

// runTask runs a task and the ticks and microtasks that follow it.
func (l *Loop[V]) runTask(job *Job) error {
	threw, err := l.runJob(job)
	if err != nil {
		return err
	}
	if threw && !l.browser {
		if l.resumed = l.taskAfterThrow(l.nextDeferred(), false); l.resumed != nil {
			return nil
		}
	}
	return l.drain()
}

// nextDeferred returns the tick or microtask that is next, or nil.
func (l *Loop[V]) nextDeferred() *Job { return cmp.Or(l.ticks.head(), l.microtasks.head()) }

// runJob runs one job, and reports what it throws to the host.
func (l *Loop[V]) runJob(job *Job) (threw bool, err error) {
	outer, outerContext := l.current, l.Context
	l.current, l.Context = job, job.context
	next := l.prepareRound(job)
	l.begin(job)
	l.observer.Started(job)
	err = job.run()
	l.finish(job, next)
	exception, threw := Caught[V](err)
	if threw {
		err = l.host.Uncaught(exception, job.byModule)
	}
	l.observer.Ended(job)
	l.current, l.Context = outer, outerContext
	return threw, err
}

// drain empties the tick and microtask queues, and then reports unhandled rejections.
func (l *Loop[V]) drain() error {
	for {
		for job := l.ticks.head(); job != nil; job = l.ticks.head() {
			threw, err := l.runJob(job)
			if err != nil {
				return err
			}
			if threw {
				if l.resumed = l.taskAfterThrow(l.nextDeferred(), true); l.resumed != nil {
					return nil
				}
			}
		}
		if err := l.runMicrotasks(); err != nil {
			return err
		}
		if l.ticks.head() == nil {
			l.queueRejectionReport()
		}
		if l.ticks.head() == nil {
			return nil
		}
	}
}

// Checkpoint runs ticks and microtasks until there are none. It does nothing inside one of them.
func (l *Loop[V]) Checkpoint() error {
	if l.current != nil && (l.current.Kind == Tick || l.current.Kind == Microtask) {
		return nil
	}
	if l.current != nil && l.current.Kind == Exit {
		return l.runMicrotasks()
	}
	return l.drain()
}

func (l *Loop[V]) runMicrotasks() error {
	for job := l.microtasks.head(); job != nil; job = l.microtasks.head() {
		if _, err := l.runJob(job); err != nil {
			return err
		}
	}
	if l.browser {
		l.queueRejectionReport()
	}
	return nil
}

// Add schedules a job.
func (l *Loop[V]) Add(work Work) *Job { return l.addAt(l.site(), work) }

// site returns where the user's code is, or else where it asked for the job that is running.
func (l *Loop[V]) site() Site {
	site := l.engine.Site()
	if site == nil && l.current != nil {
		return l.current.Site
	}
	return site
}

func (l *Loop[V]) addAt(site Site, work Work) *Job {
	job := l.newJob(work)
	job.Site = site
	switch work.Kind {
	case Tick:
		l.ticks.push(job)
	case Microtask:
		l.microtasks.push(job)
	default:
		l.place(job, work)
	}
	l.announce(job)
	return job
}

// AwaitMain takes the promise of the main module's Evaluate(), which settles one tick after a body that awaits. In Node
// a rejection is an uncaught exception, and a promise that never settles is exit code 13.
func (l *Loop[V]) AwaitMain(promise *Promise[V]) {
	l.main = promise
	promise.handled = true
	promise.onRejected = func() { l.failMain(promise.RejectedAt, promise.Value, loaderTicks) }
	if promise.State == Rejected {
		promise.onRejected()
	}
}

// loaderTicks is how many microtask ticks the main module's exception takes to pass through Node's loader.
const loaderTicks = 4

func (l *Loop[V]) failMain(site Site, exception V, ticks int) {
	l.addAt(site, Work{Kind: Microtask, Label: "module failed", Run: func() error {
		if ticks > 1 {
			l.failMain(site, exception, ticks-1)
			return nil
		}
		return &Thrown[V]{Value: exception}
	}}).byModule = true
}

// Exit ends the run. The caller must return the error.
func (l *Loop[V]) Exit(end End, code int) error {
	l.result = Result{End: end, ExitCode: code}
	return ErrExit
}

// Now returns the usual virtual time, in milliseconds since the start.
func (l *Loop[V]) Now() float64 { return l.clock.usual }

// Current returns the innermost job that is running, or nil.
func (l *Loop[V]) Current() *Job { return l.current }

// Block lets time pass while synchronous code runs: a busy-wait, a heavy loop or a blocking call.
func (l *Loop[V]) Block(label string, cost Range) {
	l.clock.advance(cost)
	if cost.Usual > 0 {
		l.observer.Blocked(label, cost.Usual)
		l.noteArrivals()
	}
}

// Slow notes a step that usually takes no time, but may take SlowCall.
func (l *Loop[V]) Slow() { l.clock.advance(Range{Max: SlowCall}) }

// Wrote notes that the program printed something. Node opens its streams on first use, which is slow.
func (l *Loop[V]) Wrote() {
	if !l.wrote && !l.browser {
		l.wrote = true
		l.Slow()
		return
	}
	l.clock.advance(Range{Max: stepSlack})
}

// Queued returns the number of ticks and microtasks that wait, and of tasks that keep the program alive.
func (l *Loop[V]) Queued() (ticks, microtasks, tasks int) {
	l.ticks.head()
	l.microtasks.head()
	return len(l.ticks.jobs), len(l.microtasks.jobs), l.refs
}

// Pending returns the jobs that have not run, in the order in which they were added.
func (l *Loop[V]) Pending() []*Job {
	jobs := slices.Concat(l.ticks.jobs, l.microtasks.jobs, slices.Collect(maps.Values(l.handles)))
	jobs = slices.DeleteFunc(jobs, func(job *Job) bool { return job.state >= running })
	slices.SortFunc(jobs, func(a, b *Job) int { return a.ID - b.ID })
	return jobs
}

// announce tells the observer of a new job.
func (s *scheduler) announce(job *Job) {
	s.observer.Added(job)
	if job.ReadyAt <= s.clock.usual {
		s.markReady(job)
	} else {
		heap.Push(&s.arrivals, job)
	}
}

func (s *scheduler) markReady(job *Job) {
	if job.state == waiting {
		job.state = ready
		s.observer.Ready(job)
	}
}

func (s *scheduler) noteArrivals() {
	for len(s.arrivals) > 0 && s.arrivals[0].at <= s.clock.usual {
		s.markReady(heap.Pop(&s.arrivals).(*Job))
	}
}
