package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// DefaultRuns is a search's budget, unless the user gives another.
const DefaultRuns = 40

const (
	// holdMs is the longest that an operation is held: past the sleeps in tests, and short of their time limits.
	holdMs = 400
	// shortHoldMs is for a test whose time limit is shorter than that.
	shortHoldMs = 40
	// fewOperations can each be tried alone. More are tried in random halves, for mixedRounds runs.
	fewOperations, mixedRounds = 4, 8
	// patientOperations can all be held for the whole limit in one run, without its taking too long.
	patientOperations = 25
)

// Search says how to look for races.
type Search struct {
	// Runs is the budget. A failure that has been seen is narrowed down even past it.
	Runs int
	// OnRun, if it is set, is told before each run what that is for.
	OnRun func(number int, purpose string)
}

// UndisturbedError says that the command fails with nothing held back, so that no failure would mean anything.
type UndisturbedError struct {
	ExitCode int
	// Output is the end of what it printed.
	Output string
}

func (e *UndisturbedError) Error() string {
	return fmt.Sprintf("the command fails with nothing held back (status %d), so no race can be told from that; make it pass first", e.ExitCode)
}

// Explore reruns a passing command while it holds back operations, and reports those that make it fail.
// The trace is of the last failing run, or else of the first run. It comes with an UndisturbedError and ErrNoNode too.
func Explore(ctx context.Context, options Options, search Search) (*trace.Trace, error) {
	s := &searcher{ctx: ctx, options: options, Search: search, tried: map[string]bool{}, known: map[string]bool{}, shortened: map[string]bool{}}
	s.Runs = cmp.Or(s.Runs, DefaultRuns)
	err := s.search()
	if s.shown == nil {
		return nil, err
	}
	if errors.Is(err, errStopped) {
		err = nil
	}
	return s.trace(), err
}

var errStopped = errors.New("the search was stopped")

type searcher struct {
	Search
	ctx     context.Context
	options Options
	summary trace.Search
	// first is the undisturbed run, and shown the one that the trace will show.
	first, shown *attempt
	races        []diagnose.Race
	notes        []string
	// tried has the operations that have been held, and known the tests whose failure has been explained.
	tried, known map[string]bool
	// shortened has the sides that have been tried with short holds.
	shortened map[string]bool
	// excluded are the calls that need no more holding.
	excluded []diagnose.Operation
}

// attempt is one run.
type attempt struct {
	*collector
	plan     plan
	output   string
	failures []failure
}

func (s *searcher) run(p plan, purpose string) (*attempt, error) {
	if s.summary.Runs++; s.OnRun != nil {
		s.OnRun(s.summary.Runs, purpose)
	}
	output, options := &tail{}, s.options
	options.Stdin, options.Stdout, options.Stderr, p.isUnattended = nil, output, output, true
	if s.first != nil && options.Timeout == 0 {
		waits := min(len(s.first.order), patientOperations*4) * p.LimitMs
		if p.Only != nil {
			waits = min(waits, len(p.Only)*p.LimitMs)
		}
		options.Timeout = 5*time.Second + time.Duration(3*s.first.endMs+float64(waits))*time.Millisecond
	}
	c, err := run(s.ctx, options, &p)
	if err != nil {
		return nil, err
	}
	a := &attempt{collector: c, plan: p, output: string(output.bytes)}
	s.shown = cmp.Or(s.shown, a)
	switch {
	case c.stopped == trace.LimitInterrupt:
		s.summary.Interrupted = true
		return nil, errStopped
	case c.stopped != "":
		a.failures = []failure{{message: fmt.Sprintf("timed out after %d ms", options.Timeout.Milliseconds())}}
	case c.exitCode != 0:
		a.failures = failuresIn(a.output)
	}
	for id, op := range c.operations {
		if op.isHeld {
			s.tried[id] = true
		}
	}
	return a, c.check()
}

// runUndisturbed gives a passing run. A test that is flaky on a busy machine gets a few chances.
func (s *searcher) runUndisturbed() (a *attempt, err error) {
	const chances = 3
	for chance := 1; ; chance++ {
		switch a, err = s.run(plan{}, "with nothing held back"); {
		case err != nil:
			return nil, err
		case a.failures == nil:
			if chance > 1 {
				s.note("The command also failed once with nothing held back.")
			}
			return a, nil
		case chance == chances || a.stopped != "":
			return nil, &UndisturbedError{a.exitCode, a.output}
		}
	}
}

func (s *searcher) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

func (s *searcher) search() (err error) {
	if s.first, err = s.runUndisturbed(); err != nil {
		return err
	}
	s.shown = s.first
	all := s.first.list(func(*operation) bool { return true })

	// Holding everything and letting the last go first reverses each pair that overlaps, and shows which those are.
	var contested []string
	for _, side := range []string{sideStart, sideEnd} {
		a, err := s.try(plan{Side: side, Only: all, LimitMs: holdMs})
		if err != nil {
			return err
		}
		for _, id := range a.list(func(op *operation) bool { return op.isContested }) {
			if !slices.Contains(contested, id) {
				contested = append(contested, id)
			}
		}
	}
	for _, p := range mixtures(contested) {
		if _, err := s.try(p); err != nil {
			return err
		}
	}
	// A thread cannot see what another process is about to do, so an idle one may yet have been overtaken.
	idle := slices.DeleteFunc(all, func(id string) bool { return slices.Contains(contested, id) })
	if len(idle) <= patientOperations {
		if _, err := s.try(plan{Side: sideStart, Only: idle, LimitMs: holdMs, IsPatient: true}); err != nil {
			return err
		}
	}
	s.summary.Finished = true
	return nil
}

// list gives the IDs of the operations that could have been late and that match, in the order in which they began.
func (a *attempt) list(matches func(*operation) bool) (ids []string) {
	if a == nil {
		return nil
	}
	for _, id := range a.order {
		if op := a.operations[id]; !op.isImmediate && matches(op) {
			ids = append(ids, id)
		}
	}
	return ids
}

// mixtures gives the plans that hold some of the operations and not others. They are the same in every search.
func mixtures(ids []string) (plans []plan) {
	sides := []string{sideStart, sideEnd}
	switch {
	case len(ids) < 2:
	case len(ids) <= fewOperations:
		for i := range 2 * len(ids) {
			plans = append(plans, plan{Side: sides[i/len(ids)], Only: ids[i%len(ids):][:1], LimitMs: holdMs})
		}
	default:
		random := rand.New(rand.NewPCG(1, 1))
		// Each half is followed by the other, so that every operation is held with either side late.
		for round := range mixedRounds / 2 {
			var halves [2][]string
			for _, id := range ids {
				half := random.IntN(2)
				halves[half] = append(halves[half], id)
			}
			for _, half := range halves {
				plans = append(plans, plan{Side: sides[round%2], Only: half, LimitMs: holdMs})
			}
		}
	}
	return plans
}

// try runs a plan, and explains each new failure. It gives the last run of the whole plan, or nil if it made none.
func (s *searcher) try(p plan) (a *attempt, err error) {
	p.Only = slices.DeleteFunc(slices.Clone(p.Only), s.isExcluded)
	// Where no runner names its tests, one failure cannot be told from the next.
	if len(p.Only) == 0 || s.known[""] {
		return nil, nil
	}
	if s.summary.Runs >= s.Runs {
		return nil, errStopped
	}
	if a, err = s.run(p, fmt.Sprintf("holding back the %s of %s", p.Side, words.Count(len(p.Only), "operation"))); err != nil {
		return nil, err
	}
	hitLimit := false
	for _, f := range a.failures {
		limitMs, isLimit := f.timeLimitMs()
		hitLimit = hitLimit || isLimit
		if s.known[f.test] || isLimit && !s.isHang(limitMs, 1) || s.summary.Runs >= s.Runs && len(s.races) > 0 {
			continue
		}
		if err := s.explain(a, f); err != nil {
			return nil, err
		}
	}
	// A short time limit may have ended the test before it could go wrong.
	if hitLimit && p.LimitMs == holdMs && !p.IsPatient && !s.shortened[p.Side] {
		s.shortened[p.Side], p.LimitMs = true, shortHoldMs
		_, err = s.try(p)
	}
	return a, err
}

// isHang reports whether a time limit is too long to have run out by some holds alone: the test had stopped for good.
func (s *searcher) isHang(limitMs float64, holds int) bool {
	return limitMs >= 2*s.first.endMs+float64(3*holds*holdMs)
}

func (s *searcher) isExcluded(id string) bool {
	op := s.first.operations[id]
	return op != nil && slices.ContainsFunc(s.excluded, func(other diagnose.Operation) bool { return other.Position == op.Position })
}

func (s *searcher) trace() *trace.Trace {
	for _, race := range s.races {
		s.shown.diagnosis.Race(race)
	}
	for _, text := range s.notes {
		s.shown.note(syntax.Position{}, text)
	}
	if s.first != nil {
		lines := map[syntax.Position]bool{}
		for _, id := range s.first.list(func(*operation) bool { return true }) {
			at := s.first.operations[id].Position
			lines[syntax.Position{File: at.File, Line: at.Line}] = true
			s.summary.Operations++
			s.summary.Held += count(s.tried[id])
		}
		s.summary.Lines = len(lines)
		if s.first.hasRepeats {
			s.shown.note(syntax.Position{}, "Where one call was made many times, only its first 20 operations were tried.")
		}
	}
	t := s.shown.trace()
	t.Recording.Search = &s.summary
	return t
}
