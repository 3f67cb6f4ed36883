package eventloop_test

import (
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// secondAlwaysWins adds two jobs with a slow call between them, from a job of some kind, and tries every order.
func secondAlwaysWins(from eventloop.Kind, first, second eventloop.Work) bool {
	always := true
	eventloop.Search(1000, func(path *eventloop.Path) bool {
		loop, secondRan := newLoop(eventloop.Options{Chooser: path}), false
		first.Run = func() error { always = always && secondRan; return nil }
		second.Run = func() error { secondRan = true; return nil }
		add := func() error {
			loop.Add(first)
			if first.Delay.Max > 1 {
				loop.Slow()
			}
			loop.Add(second)
			return nil
		}
		loop.Run(eventloop.Main{Run: func() error {
			if from == eventloop.Script {
				return add()
			}
			loop.Add(eventloop.Work{Kind: from, Delay: eventloop.Exactly(1), Run: add})
			return nil
		}})
		return true
	})
	return always
}

func TestAllowancesAreThoseOfTheLoop(t *testing.T) {
	timer := func(ms float64) eventloop.Work {
		return eventloop.Work{Kind: eventloop.Timer, Delay: eventloop.Exactly(ms)}
	}
	immediate := eventloop.Work{Kind: eventloop.Immediate}
	for ms := 2.0; ms < 40; ms++ {
		if got := secondAlwaysWins(eventloop.Script, timer(ms), timer(1)); got != eventloop.TimerSurelyFirst(1, ms) {
			t.Errorf("in the loop, that a 1 ms timer always beats one of %v ms is %v", ms, got)
		}
		if got := secondAlwaysWins(eventloop.Script, timer(ms), immediate); got != eventloop.ImmediateSurelyFirst(ms) {
			t.Errorf("in the loop, that an immediate always beats a %v ms timer is %v", ms, got)
		}
	}
	for _, from := range []eventloop.Kind{eventloop.Script, eventloop.Timer, eventloop.IO, eventloop.Immediate, eventloop.Close} {
		if got := secondAlwaysWins(from, timer(1), immediate); got == from.TimersComeNext() {
			t.Errorf("in the loop, that an immediate set from %v always beats a timer is %v", from, got)
		}
	}
}
