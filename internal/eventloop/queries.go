package eventloop

// HasExactDelay reports whether a timer's delay is one known number.
func (j *Job) HasExactDelay() bool { return j.schedule.requested.Min == j.schedule.requested.Max }

// Given returns the number of choices that the path replays. In a search, the last of them is not the usual one.
func (p *Path) Given() int { return len(p.given) }

// RunMicrotasks empties the microtask queue and leaves the ticks waiting, as if the running job were a microtask.
func (l *Loop[V]) RunMicrotasks() error { return l.runMicrotasks() }
