package eventloop

// What a real run may add to the usual times, in milliseconds. docs/timing-model.md has the measurements.
const (
	// jitter is how far two readings of the host's whole-millisecond clock may differ with only plain code between
	// them. It does not add up.
	jitter = 3
	// hopSlack is how late the loop may wake for a timer.
	hopSlack = 1
	// stepSlack is what a task or a line of output may take.
	stepSlack = 0.1
	// SlowCall is what the first output, a module load, a slow host call or a call that is not visible may take.
	SlowCall = 15
)

// The clock's variables. The slots after these hold the moments at which pending jobs were added.
const (
	originSlot = iota
	nowSlot
	passSlot // when Node's current pass over the timers began
	firstFreeSlot
	slotCount = 24
)

// clock keeps two times. The usual one is a number. The real one is known only through bounds on the difference of each
// pair of moments, so that a delay which two timers share does not make them race.
type clock struct {
	usual float64
	// most[i][j] is the most by which the moment in slot i can follow the one in slot j.
	most    [slotCount][slotCount]float64
	used    int
	moments [firstFreeSlot]moment
	holders [slotCount]*moment
	// present is a held moment that equals now, or nil.
	present *moment
	evicted int
}

// moment is a point in real time. It has a slot of its own, or lies within a range of another moment.
type moment struct {
	slot     int
	users    int
	base     *moment
	min, max float64
}

// instant lies between min and max milliseconds after a moment.
type instant struct {
	after    *moment
	min, max float64
}

func (c *clock) start() {
	c.used = firstFreeSlot
	for slot := range firstFreeSlot {
		c.moments[slot] = moment{slot: slot, users: 1}
		c.holders[slot] = &c.moments[slot]
	}
}

func (c *clock) at(slot int) instant { return instant{after: c.holders[slot]} }

// resolved returns the same instant, counted from a moment that has a slot.
func (i instant) resolved() instant {
	m := i.after
	if m.base == nil {
		return i
	}
	root := instant{m.base, m.min, m.max}.resolved()
	m.base, m.min, m.max = root.after, root.min, root.max
	return instant{root.after, i.min + root.min, i.max + root.max}
}

// lead returns the most by which a can follow b.
func (c *clock) lead(a, b instant) float64 {
	if a.after == b.after {
		return a.max - b.min
	}
	a, b = a.resolved(), b.resolved()
	return c.most[a.after.slot][b.after.slot] + a.max - b.min
}

// mayPrecede reports whether a can come no later than b.
func (c *clock) mayPrecede(a, b instant) bool { return c.lead(b, a) >= -jitter }

// hold returns the instant that is delay from now. It must be released.
func (c *clock) hold(delay Range) instant {
	if c.present == nil {
		slot := c.freeSlot()
		c.present = &moment{slot: slot}
		c.holders[slot] = c.present
		c.copyNow(slot)
	}
	c.present.users++
	return instant{c.present, delay.Min, delay.Max}
}

func (c *clock) retain(held instant)  { held.resolved().after.users++ }
func (c *clock) release(held instant) { held.resolved().after.users-- }

func (c *clock) copyNow(slot int) {
	for other := range c.used {
		c.most[slot][other] = c.most[nowSlot][other]
		c.most[other][slot] = c.most[other][nowSlot]
	}
	c.most[slot][slot], c.most[slot][nowSlot], c.most[nowSlot][slot] = 0, 0, 0
}

// stretchToNow makes a slot stand for any moment from what it was until now.
func (c *clock) stretchToNow(slot int) {
	for other := range c.used {
		if other != slot {
			c.most[slot][other] = c.most[nowSlot][other]
		}
	}
}

func (c *clock) freeSlot() int {
	for slot := firstFreeSlot; slot < c.used; slot++ {
		if c.holders[slot].users == 0 {
			return slot
		}
	}
	if c.used < slotCount {
		c.used++
		return c.used - 1
	}
	c.evicted++
	slot := firstFreeSlot + c.evicted%(slotCount-firstFreeSlot)
	c.evict(slot)
	return slot
}

// evict restates a moment relative to the one that it is tied to most closely. That only widens ranges, and it keeps
// the cost of a step constant however many timers are pending.
func (c *clock) evict(slot int) {
	width := func(other int) float64 { return c.most[slot][other] + c.most[other][slot] }
	nearest := originSlot
	for other := firstFreeSlot; other < c.used; other++ {
		if other != slot && width(other) < width(nearest) {
			nearest = other
		}
	}
	old := c.holders[slot]
	old.base, old.min, old.max = c.holders[nearest], -c.most[nearest][slot], c.most[slot][nearest]
	old.base.users += old.users
}

// advance lets time pass.
func (c *clock) advance(by Range) {
	c.usual += by.Usual
	c.present = nil
	for other := range c.used {
		if other != nowSlot {
			c.most[nowSlot][other] += by.Max
			c.most[other][nowSlot] -= by.Min
		}
	}
}

// sleepAtMost lets time pass until no later than the loop would wake for limit.
func (c *clock) sleepAtMost(limit instant) {
	limit = limit.resolved()
	c.present = nil
	for other := range c.used {
		if other != nowSlot {
			woken := c.most[limit.after.slot][other] + limit.max + hopSlack
			c.most[nowSlot][other] = max(c.most[nowSlot][other], woken)
		}
	}
}

// sleepUntil lets time pass until due, unless that is over.
func (c *clock) sleepUntil(due instant) {
	c.sleepAtMost(due)
	due = due.resolved()
	for other := range c.used {
		if other != nowSlot {
			c.most[other][nowSlot] = min(c.most[other][nowSlot], c.most[other][due.after.slot]-due.min)
		}
	}
}
