package eventloop

// These say of two jobs what the loop would find by running them, for code that runs nothing. Between the calls that
// set them may lie one slow call, such as the first output. Delays are in milliseconds.

// TimerSurelyFirst reports whether a timer beats another, whichever of them was set first.
func TimerSurelyFirst(delay, other float64) bool { return delay+SlowCall+jitter < other }

// ImmediateSurelyFirst reports whether an immediate beats a timer, wherever both were set.
func ImmediateSurelyFirst(delay float64) bool { return SlowCall+startUpSlack+jitter < delay }

// TimersComeNext reports whether Node looks at its timers after a task of this kind, before it runs the immediates
// that the task has set. Only then can a 0 ms timer beat an immediate.
func (k Kind) TimersComeNext() bool { return k == Script || k == Immediate || k == Close }
