package eventloop

import (
	"math/rand/v2"
	"testing"
)

// A real run is played beside the clock, with more pending moments than the clock has slots.
func TestClockBoundsHoldEveryRealRun(t *testing.T) {
	type timer struct {
		due  instant
		real float64
	}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		within := func(most float64) float64 { return most * float64(random.IntN(3)) / 2 }
		var c clock
		c.start()
		var now float64
		var timers []timer
		for range 200 {
			switch step := random.IntN(5); {
			case step < 2:
				delay := float64(random.IntN(50))
				timers = append(timers, timer{c.hold(Exactly(delay)), now + delay})
			case step < 4 || len(timers) == 0:
				c.advance(Range{Min: 1, Max: 5})
				now += 1 + within(4)
			default:
				c.sleepUntil(timers[0].due)
				now = max(now, timers[0].real+within(hopSlack))
				c.release(timers[0].due)
				timers = timers[1:]
			}
			all := append([]timer{{c.at(nowSlot), now}}, timers...)
			for _, a := range all {
				for _, b := range all {
					if lead := c.lead(a.due, b.due); lead < a.real-b.real {
						t.Fatalf("seed %d: a lead of %v is said to be at most %v", seed, a.real-b.real, lead)
					}
				}
			}
		}
	}
}

func TestClockCancelsSharedDelay(t *testing.T) {
	var c clock
	c.start()
	c.advance(Range{Max: Forever})
	short, long := c.hold(Exactly(10)), c.hold(Exactly(40))
	c.sleepUntil(short)
	if nested := c.hold(Exactly(10)); c.mayPrecede(long, nested) || !c.mayPrecede(nested, long) {
		t.Error("10 + 10 ms should surely come before 40 ms, however late both began")
	}
}
