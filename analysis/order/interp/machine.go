package interp

import (
	"cmp"

	"github.com/runswhen/runswhen/analysis/ir"
)

// Host is the world around a Machine. It must call Commit before anything that cannot be undone.
type Host interface {
	// Fork chooses whether a value is truthy. Other runs take the other side.
	Fork(condition *Unknown) bool
	// Mark returns a function that forgets what the host has recorded since.
	Mark() (rewind func())

	// Clock reads the clock.
	Clock() Reading
	// Summarised is told of a loop that was not followed lap by lap.
	Summarised(summary Summary)
	// Waited lets the milliseconds pass that the skipped rounds of a chain of callbacks take.
	Waited(time Bounds)
	// Interrupted is told, at the test of a chain of frames, that another task has come between two rounds.
	Interrupted()
	// Backlog says what waits to run.
	Backlog() Backlog
	// Computed is told that the program's own work may have taken up to this many milliseconds.
	Computed(most float64)
	// Stalls is told of work that was skipped, and may take any time.
	Stalls()

	// Undeclared gives a global that neither the program nor the host defines. It is false for one
	// that certainly does not exist.
	Undeclared(name string) (Value, bool)
	// Member gives a property of an Unknown, where the host knows it.
	Member(object *Unknown, key string) (Value, bool)
	// CallUnknown calls an Unknown.
	CallUnknown(callee *Unknown, call Call) Value
	// MayFail throws in some runs, on behalf of something unknown.
	MayFail(name string)
	// ReadUndeclared is Undeclared for a name that is read, which throws in some runs or in all.
	ReadUndeclared(name string) Value
	// Entered is told when the user's code starts or resumes with none of it on the stack.
	Entered(at ir.Node)

	// HandedOver must let an object escape that the program gives to something unknown, which name names.
	HandedOver(name string, object *Object)
	// Reached is told of each function of the user's, and each object with Internal state, that unknown code can reach.
	Reached(object *Object)
	// Mentioned is told of each global and each method name that a function in unknown hands uses.
	Mentioned(name string)

	NewPromise() *Object
	Resolve(promise *Object, value Value)
	Reject(promise *Object, reason Value)
	// Await calls resume in a later microtask. It may throw instead.
	Await(value Value, resume func(value Value, rejected bool))

	// Builtin gives one of the built-in functions that are written in JavaScript.
	Builtin(name string) Value
	// Visit stands in for a method such as map on a list that is not known. It is false for any other call.
	Visit(method string, call Call) bool
	// Assume is told of a sentence that the run rests on.
	Assume(sentence string)

	// Import gives one export of a module, without running the project's own files.
	Import(from *ir.File, imported ir.Imported) Value
	// ImportLater is import().
	ImportLater(from *ir.File, specifier Value) Value
	ImportMeta(file *ir.File) Value
}

// Machine runs one program once. It is not safe for concurrent use.
type Machine struct {
	// The class expressions of the user's that have been evaluated, and those that have been more than once.
	madeClasses, remadeClasses []ir.Node

	// Global is the global object.
	Global *Object
	// Steps counts the work done, which ends the run when it passes the limit.
	Steps, StepLimit int
	// LongLoop is the number of instructions from which a loop is summarised.
	LongLoop int
	// Watcher may be nil.
	Watcher Watcher
	latest  map[*ir.Func]*origin // of the last function that was made from each code

	host       Host
	analyses   *Analyses
	intrinsics [intrinsicCount]*Object
	symbols    map[string]*Symbol
	lexicals   map[string]*Cell  // the let, const and class declarations of classic scripts
	provided   map[*ir.Var]*Cell // what looks global, but belongs to one file
	detached   map[*ir.Var]*Cell
	templates  map[ir.Node]*Object

	top    *frame
	depth  int
	signal signal

	journal *journal
	levels  int
	// sharing says that what is made now is part of the language or the host.
	sharing bool
	// unjoinable holds the branches whose sides turned out to need a run each.
	unjoinable map[ir.Node]bool

	reachedGlobals, volatileGlobals map[string]bool
	// hostsOwn has the keys with a leading underscore that the library has written.
	hostsOwn map[string]bool
	// unreported holds what Reached has yet to hear of, because a speculation is under way.
	unreported []*Object
	userCalls  int

	readings     int
	watchedClock bool // a comparison with the clock has been made since the last lap of a loop began
	spinning     bool // a loop that watches the clock is being summarised
	work         work
	// charged is the work that needs no more charging, and isWarm says that this job has been allowed its warm-up.
	charged   work
	isWarm    bool
	clockTest clockTest // the latest
	chain     *chain
}

// New makes a machine. Machines that run in turn may share analyses.
func New(host Host, analyses *Analyses, stepLimit int) *Machine {
	m := &Machine{
		host: host, analyses: analyses, StepLimit: stepLimit,
		symbols: map[string]*Symbol{}, lexicals: map[string]*Cell{},
		provided: map[*ir.Var]*Cell{}, detached: map[*ir.Var]*Cell{},
		unjoinable: map[ir.Node]bool{}, reachedGlobals: map[string]bool{}, volatileGlobals: map[string]bool{},
		hostsOwn: map[string]bool{}, templates: map[ir.Node]*Object{},
	}
	m.Global = m.intrinsic(globalObject)
	return m
}

// signal says why the Go stack is unwinding. Each handler looks before it recovers, so that a
// signal passes the frames that do not want it at no cost, and a true panic passes them all.
type signal struct {
	kind      signalKind
	exception Value
	stop      error
	// toUser says that it is the user's instruction that gives up, and none of the library's.
	toUser bool
}

type signalKind uint8

const (
	noSignal   signalKind = iota
	throwing              // a JavaScript exception
	givingUp              // an instruction or a built-in needs a value that is not known
	abandoning            // a speculation met something that cannot be undone
	stopping              // the run is over
)

func (m *Machine) raise(raised signal) {
	m.signal = raised
	panic(&m.signal)
}

// catch runs body, and stops a signal of one kind.
func (m *Machine) catch(kind signalKind, body func()) (caught signal) {
	top, depth := m.top, m.depth
	defer func() {
		if m.signal.kind == kind && !m.signal.toUser {
			_ = recover()
			caught, m.signal = m.signal, signal{}
			m.top, m.depth = top, depth
		}
	}()
	body()
	return signal{}
}

// Throw throws a JavaScript exception.
func (m *Machine) Throw(exception Value) { m.raise(signal{kind: throwing, exception: exception}) }

// ThrowError throws a new error of one of the standard classes.
func (m *Machine) ThrowError(class, message string) { m.Throw(m.NewError(class, message)) }

// Try runs body, and catches what it throws.
func (m *Machine) Try(body func()) (exception Value, threw bool) {
	caught := m.catch(throwing, body)
	return caught.exception, caught.kind == throwing
}

// GiveUp ends the running instruction or built-in, whose result and effects are then unknown.
func (m *Machine) GiveUp() {
	m.GiveUpAttempt()
	m.raise(signal{kind: givingUp})
}

// giveUpOnSize is GiveUp for data so large that a real run takes time over it.
func (m *Machine) giveUpOnSize() {
	m.host.Stalls()
	m.GiveUp()
}

// GiveUpCall is GiveUp for the instruction of the user's that called into the library.
func (m *Machine) GiveUpCall() {
	m.Commit()
	if !m.Site().Valid() {
		m.Halt(NotModelled)
	}
	m.raise(signal{kind: givingUp, toUser: true})
}

// Stop ends the run.
func (m *Machine) Stop(reason error) { m.raise(signal{kind: stopping, stop: reason}) }

// Run runs body, and returns the reason for which it was stopped, if it was.
func (m *Machine) Run(body func()) (reason error) {
	defer func() {
		if m.signal.kind == noSignal {
			return
		}
		_ = recover()
		// Any other signal comes from code that the host runs between jobs, where nothing can stand in for it.
		reason = cmp.Or[error](m.signal.stop, &Limit{Cause: NotModelled})
		m.signal, m.top, m.journal = signal{}, nil, nil
	}()
	body()
	return nil
}

// Limit is the error of a run that could not be followed to its end.
type Limit struct {
	Cause Cause
	At    ir.Node // may be the zero Node
}

// Cause is a reason why a run could not be followed.
type Cause string

// The causes.
const (
	OutOfSteps  Cause = "out of budget"
	TooDeep     Cause = "deep recursion"
	EndlessLoop Cause = "endless loop"
	NotModelled Cause = "not modelled"
)

func (l *Limit) Error() string { return string(l.Cause) }

// Halt ends the run at the place where the program is.
func (m *Machine) Halt(cause Cause) { m.Stop(&Limit{Cause: cause, At: m.Site()}) }

// Spend counts work against the budget.
func (m *Machine) Spend(steps int) {
	if m.Steps += steps; m.Steps > m.StepLimit {
		m.Halt(OutOfSteps)
	}
}

// Shared runs body, which sets up part of the language or the host. That is never undone, and
// unknown code is taken to leave what it makes alone.
func (m *Machine) Shared(body func()) {
	journal, sharing, spinning := m.journal, m.sharing, m.spinning
	defer func() { m.journal, m.sharing, m.spinning = journal, sharing, spinning }()
	m.journal, m.sharing, m.spinning = nil, true, false
	body()
}

// Site is the instruction of the user's code that is running, or the zero Node.
func (m *Machine) Site() ir.Node {
	for f := m.top; f != nil; f = f.caller {
		if !f.library {
			return f.node()
		}
	}
	return ir.Node{}
}

// CallSites lists the running instruction of each of the user's frames, innermost first.
func (m *Machine) CallSites(limit int) []ir.Node {
	var sites []ir.Node
	for f := m.top; f != nil && len(sites) < limit; f = f.caller {
		if !f.library {
			sites = append(sites, f.node())
		}
	}
	return sites
}

// InTry reports whether a catch clause of the user's would get an exception thrown now.
func (m *Machine) InTry() bool {
	for f := m.top; f != nil; f = f.caller {
		for i := range f.code.Tries {
			if try := &f.code.Tries[i]; !f.library && try.Body.Contains(f.at) && try.Catch.End > try.Catch.Start {
				return true
			}
		}
		if f.code.Async {
			break
		}
	}
	return false
}

// InUserCode reports whether the innermost frame is the user's.
func (m *Machine) InUserCode() bool { return m.top != nil && !m.top.library }
