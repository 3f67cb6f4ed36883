package eventloop_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
)

var sketches = flag.Uint64("sketches", 1000, "how many random programs to compare with a plain model of Node")

// The loop reasons about ranges. plainNode takes each step of each turn at one concrete time, with random lateness.
func TestSearchCoversEveryRunOfAPlainModelOfNode(t *testing.T) {
	certain := uint64(0)
	for seed := range *sketches {
		random := rand.New(rand.NewPCG(seed, 0))
		sketch := randomSketch(random)
		legal := map[string]bool{}
		coverage := eventloop.Search(100_000, func(path *eventloop.Path) bool {
			legal[runSketch(sketch, eventloop.Options{Chooser: path})] = true
			return true
		})
		if usual := runSketch(sketch, eventloop.Options{}); !coverage.Exhaustive || !legal[usual] {
			t.Fatalf("seed %d: coverage %+v, usual order %s of %v", seed, coverage, usual, legal)
		}
		if len(legal) == 1 {
			certain++
		}
		for range 40 {
			node := plainNode{random: random, now: random.Float64(), lists: map[int]*timerList{}, named: map[int]*callback{}}
			if order := node.run(sketch); !legal[order] {
				t.Errorf("seed %d: %s is not among %v\n%+v", seed, order, legal, sketch)
				break
			}
		}
	}
	if certain < *sketches/5 {
		t.Errorf("only %d of %d programs have one order: the ranges are too wide to say anything", certain, *sketches)
	}
}

type plainNode struct {
	random *rand.Rand
	now    float64
	order  []int

	lists          map[int]*timerList
	listsSorted    int
	named          map[int]*callback
	immediates, io []*callback
}

type callback struct {
	step
	due              float64
	cleared, repeats bool
}

type timerList struct {
	timers     []*callback
	ms, sorted int
	due        float64
}

func (n *plainNode) run(sketch []step) string {
	n.execute(sketch)
	n.now += n.upTo(2)
	n.timers()
	for len(n.lists)+len(n.immediates)+len(n.io) > 0 {
		n.poll()
		batch := n.immediates
		n.immediates = nil
		for _, immediate := range batch {
			n.call(immediate)
		}
		n.timers()
	}
	return fmt.Sprint(n.order)
}

// upTo favours the ends of the range, where orders change.
func (n *plainNode) upTo(ms float64) float64 { return ms * min(1, max(0, 2*n.random.Float64()-0.5)) }

func (n *plainNode) execute(steps []step) {
	for _, s := range steps {
		n.now += n.upTo(0.02)
		switch added := (&callback{step: s}); s.Action {
		case block:
			n.now += float64(s.Ms)
		case clearTimer:
			n.clear(n.named[s.Name])
		case setImmediate:
			n.immediates = append(n.immediates, added)
		case startIO:
			added.due = n.now + n.upTo(1)*n.upTo(1)*n.upTo(60)
			n.io = append(n.io, added)
		default:
			n.named[s.Name] = added
			n.list(added, n.now)
		}
	}
}

func (n *plainNode) call(c *callback) {
	n.order = append(n.order, c.Name)
	if c.repeats {
		c.cleared = true
	} else {
		n.execute(c.Body)
	}
}

func (n *plainNode) list(timer *callback, start float64) {
	timer.due = math.Floor(start) + float64(timer.Ms)
	if n.lists[timer.Ms] == nil {
		n.lists[timer.Ms] = &timerList{ms: timer.Ms}
		n.sort(n.lists[timer.Ms], timer.due)
	}
	n.lists[timer.Ms].timers = append(n.lists[timer.Ms].timers, timer)
}

func (n *plainNode) sort(list *timerList, due float64) {
	n.listsSorted++
	list.due, list.sorted = due, n.listsSorted
}

func (n *plainNode) clear(timer *callback) {
	if timer == nil || timer.cleared {
		return
	}
	timer.cleared = true
	if list := n.lists[timer.Ms]; list != nil {
		if list.timers = slices.DeleteFunc(list.timers, func(c *callback) bool { return c == timer }); len(list.timers) == 0 {
			delete(n.lists, timer.Ms)
		}
	}
}

func (n *plainNode) firstList() (first *timerList) {
	for _, list := range n.lists {
		if first == nil || cmp.Or(cmp.Compare(list.due, first.due), list.sorted-first.sorted) < 0 {
			first = list
		}
	}
	return first
}

func (n *plainNode) timers() {
	pass := math.Floor(n.now)
	for list := n.firstList(); list != nil && list.due <= pass; list = n.firstList() {
		for len(list.timers) > 0 && list.timers[0].due <= pass {
			timer, start := list.timers[0], n.now
			list.timers = list.timers[1:]
			n.call(timer)
			if timer.repeats = timer.Action == setInterval; timer.repeats && !timer.cleared {
				n.list(timer, start)
			} else {
				timer.cleared = true
			}
		}
		if len(list.timers) > 0 {
			n.sort(list, max(list.timers[0].due, pass+1))
		} else if n.lists[list.ms] == list {
			delete(n.lists, list.ms)
		}
	}
}

func (n *plainNode) poll() {
	slices.SortStableFunc(n.io, func(a, b *callback) int { return cmp.Compare(a.due, b.due) })
	wake := math.Inf(1)
	if list := n.firstList(); list != nil {
		wake = list.due + n.upTo(1)
	}
	if len(n.io) > 0 {
		wake = min(wake, n.io[0].due)
	}
	if len(n.immediates) == 0 && !math.IsInf(wake, 1) {
		n.now = max(n.now, wake)
	}
	ended := 0
	for ended < len(n.io) && n.io[ended].due <= n.now {
		ended++
	}
	batch := slices.Clone(n.io[:ended])
	n.io = n.io[ended:]
	for _, operation := range batch {
		n.call(operation)
	}
}

func BenchmarkTimers(b *testing.B) {
	for b.Loop() {
		loop := newLoop(eventloop.Options{})
		loop.Run(eventloop.Main{Run: func() error {
			for i := range 100_000 {
				delay := eventloop.Exactly(float64(1 + i%1000))
				loop.Add(eventloop.Work{Kind: eventloop.Timer, Delay: delay, Run: func() error { return nil }})
			}
			return nil
		}})
	}
}
