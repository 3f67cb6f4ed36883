package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// narrower finds the fewest operations that make one test fail.
type narrower struct {
	*searcher
	plan   plan
	target failure
	// last is the latest run in which it failed, and err ends the narrowing.
	last *attempt
	err  error
}

// explain narrows a failure down, and reports it as a race if it then fails every time, and only when held back.
func (s *searcher) explain(a *attempt, target failure) error {
	n := &narrower{searcher: s, plan: a.plan, target: target, last: a}
	late := n.narrow(n.suspects(a))
	if n.err != nil {
		return n.err
	}
	_, isLimit := target.timeLimitMs()
	if late == nil || !n.confirm(late) {
		if !isLimit && n.err == nil {
			s.note(describe(target) + " failed while operations were held back, but no order of one or two explains that: it may only measure time.")
		}
		s.known[target.test] = target.test != ""
		return n.err
	}
	// A test that leaves something behind fails in every later run, whatever is held.
	if _, err := s.runUndisturbed(); err != nil {
		return err
	}

	s.summary.FoundBy = append(s.summary.FoundBy, s.summary.Runs)
	race := diagnose.Race{Test: target.test, Failure: n.target.message, Replay: n.last.plan.String()}
	for _, id := range late {
		race.Late = append(race.Late, n.last.operations[id].Operation)
	}
	race.Overtaker = n.last.operations[late[0]].overtaker
	race.FailedAt = n.last.sources.firstPlaceIn(n.target.text)
	s.races, s.excluded, s.known[target.test], s.shown = append(s.races, race), append(s.excluded, race.Late...), true, n.last
	return nil
}

func describe(f failure) string {
	if f.test == "" {
		return "The command"
	}
	return fmt.Sprintf("The test %q", f.test)
}

// suspects gives the operations that may have caused a failure. Those of the test itself are tried first.
func (n *narrower) suspects(a *attempt) []string {
	held := a.list(func(op *operation) bool { return op.isHeld && (op.isContested || a.plan.IsPatient) })
	if len(held) == 0 {
		held = a.list(func(op *operation) bool { return op.isHeld })
	}
	held = slices.DeleteFunc(held, n.isExcluded)
	own := slices.DeleteFunc(slices.Clone(held), func(id string) bool {
		test := a.operations[id].test
		return test == "" || !strings.HasSuffix(strings.ReplaceAll(n.target.test, " › ", " "), test)
	})
	if len(own) > 0 && len(own) < len(held) && n.fails(own) {
		return own
	}
	return held
}

// narrow halves a list that fails. It gives one or two operations, which do not fail if it takes more.
func (n *narrower) narrow(ids []string) []string {
	for len(ids) > 1 && n.err == nil {
		left, right := ids[:len(ids)/2], ids[len(ids)/2:]
		switch {
		case n.fails(right):
			ids = right
		case n.fails(left):
			ids = left
		default:
			// It needs one from each half, if it needs only two.
			one := n.bisect(left, right)
			return []string{one, n.bisect(right, []string{one})}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return ids
}

// bisect finds the one operation that must be held along with some others.
func (n *narrower) bisect(ids, others []string) string {
	for len(ids) > 1 {
		if half := ids[:len(ids)/2]; n.fails(slices.Concat(half, others)) {
			ids = half
		} else {
			ids = ids[len(ids)/2:]
		}
	}
	return ids[0]
}

// confirm runs just what --replay will, twice.
func (n *narrower) confirm(ids []string) bool {
	n.plan.IsPatient = true
	for range 2 {
		if !n.fails(ids) {
			return false
		}
	}
	var isContested, isTogether bool
	for _, id := range ids {
		op := n.last.operations[id]
		if op == nil || !op.isHeld || op.isImmediate {
			return false
		}
		isContested, isTogether = isContested || op.isContested, isTogether || op.joinedOthers
	}
	limitMs, isLimit := n.target.timeLimitMs()
	switch {
	case !isContested && !n.last.hasHelper():
		// Nothing overtook them, so the order was as always, and only a clock can have told the difference.
		return false
	case len(ids) > 1 && !isTogether:
		// One after the other, they only add up to some deadline.
		return false
	default:
		return !isLimit || n.isHang(limitMs, len(ids))
	}
}

// fails reports whether the test fails in the same way with only these operations held.
func (n *narrower) fails(ids []string) bool {
	if n.err != nil {
		return false
	}
	p := n.plan
	p.Only = ids
	a, err := n.run(p, "narrowing a failure down, with "+words.Count(len(ids), "operation"))
	if n.err = err; err != nil {
		return false
	}
	_, wasLimit := n.target.timeLimitMs()
	for _, f := range a.failures {
		if _, isLimit := f.timeLimitMs(); f.test == n.target.test && isLimit == wasLimit {
			n.last, n.target = a, f
			return true
		}
	}
	return false
}

func (c *collector) hasHelper() bool { return slices.ContainsFunc(c.threads, c.isHelper) }
