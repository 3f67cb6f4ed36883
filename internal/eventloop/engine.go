// Package eventloop is the event loop of Node 24 and of the browser, on a virtual clock: queues, phases, timers and
// promises. It is generic over the values of the engine that runs the JavaScript, and knows nothing else about it.
//
// Where a real run could take several steps next, the loop asks a Chooser. Search replays a program under every
// sequence of choices. docs/timing-model.md describes the model.
package eventloop

import "errors"

// Engine runs JavaScript whose values are of type V.
//
// Throughout this package an error is either a *Thrown[V], which JavaScript may catch, or anything else, which it may
// not: such an error must unwind the engine without running catch or finally blocks, and it ends the run.
type Engine[V any] interface {
	// Undefined returns undefined.
	Undefined() V
	// Call calls a function.
	Call(function, this V, args ...V) (V, error)
	// IsFunction reports whether value can be called.
	IsFunction(value V) bool
	// IsObject reports whether value is an object or a function.
	IsObject(value V) bool
	// Get reads a property, which may run a getter.
	Get(object V, name string) (V, error)
	// NewFunction wraps a Go function, which must not keep its slice of arguments once it has returned.
	NewFunction(native Native[V]) V
	// NewTypeError makes a TypeError.
	NewTypeError(message string) V
	// NewPromise makes an ordinary object with the given prototype, for which PromiseOf returns state.
	NewPromise(state *Promise[V], prototype V) V
	// PromiseOf returns the state of a promise, or nil for any other value.
	PromiseOf(value V) *Promise[V]
	// Site returns the place in the user's code that is running, or nil. The loop only stores it.
	Site() Site
}

// Native is a function that JavaScript can call. It may keep args.
type Native[V any] func(args []V) (V, error)

// Site is a place in the user's code, in the engine's own terms.
type Site any

// Thrown is a JavaScript exception.
type Thrown[V any] struct {
	Value V
}

func (*Thrown[V]) Error() string { return "uncaught JavaScript exception" }

// Caught returns the exception that err carries, if JavaScript may catch it.
func Caught[V any](err error) (exception V, ok bool) {
	if err == nil {
		return exception, false
	}
	thrown, ok := errors.AsType[*Thrown[V]](err)
	if !ok {
		return exception, false
	}
	return thrown.Value, true
}

// ErrExit unwinds the engine when the program exits.
var ErrExit = errors.New("the program exited")

// Host is the part of a host that is written in JavaScript. Package hostlib implements it.
type Host[V any] interface {
	// PromisePrototype returns Promise.prototype.
	PromisePrototype() (V, error)
	// IsPlainPromise reports whether a promise's constructor is Promise itself.
	IsPlainPromise(promise V) (bool, error)
	// Uncaught reports an exception that nothing caught. It returns ErrExit if that ends the program.
	// ByModule says that it comes from evaluating the main module.
	Uncaught(exception V, byModule bool) error
	// UnhandledRejection reports a rejected promise that has no handler.
	UnhandledRejection(promise, reason V) error
	// RejectionHandled reports that such a promise got a handler after all.
	RejectionHandled(promise, reason V) error
	// WatchesExit reports whether the program listens for beforeExit or exit.
	WatchesExit() bool
	// BeforeExit tells Node's process that the loop has run out of work.
	BeforeExit() error
	// Exit ends Node's process. Unsettled says that the main module still waits in a top-level await.
	Exit(unsettled bool) error
}

// Observer is told what the loop does. Loop.Now gives the time of each event.
type Observer interface {
	// Added is called when a job is scheduled.
	Added(job *Job)
	// Ready is called when a job enters its queue, for most kinds straight after Added. A timer's moment is job.ReadyAt,
	// which is earlier than Now if something blocked the loop.
	Ready(job *Job)
	// Started and Ended enclose a job's run. Microtasks can nest inside a task, as between the listeners of a click.
	Started(job *Job)
	Ended(job *Job)
	// Cancelled is called for a job that will not run after all.
	Cancelled(job *Job)
	// Blocked is called after synchronous code took ms of modelled time.
	Blocked(label string, ms float64)
	// Raced is called before a job starts where others could have started instead.
	Raced(race Race)
}

// Unobserved is an Observer that does nothing. Embed it to observe only some events.
type Unobserved struct{}

// Added does nothing.
func (Unobserved) Added(*Job) {}

// Ready does nothing.
func (Unobserved) Ready(*Job) {}

// Started does nothing.
func (Unobserved) Started(*Job) {}

// Ended does nothing.
func (Unobserved) Ended(*Job) {}

// Cancelled does nothing.
func (Unobserved) Cancelled(*Job) {}

// Blocked does nothing.
func (Unobserved) Blocked(string, float64) {}

// Raced does nothing.
func (Unobserved) Raced(Race) {}
