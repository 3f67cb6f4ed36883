package eventloop

// rejections are the promises that the host has yet to hear of.
type rejections[V any] struct {
	unhandled, handledLate []*Promise[V]
}

func (r *rejections[V]) any() bool { return len(r.unhandled)+len(r.handledLate) > 0 }

// take empties r, and returns what is still worth reporting.
func (r *rejections[V]) take() rejections[V] {
	taken := rejections[V]{handledLate: r.handledLate}
	for _, promise := range r.unhandled {
		if !promise.handled {
			taken.unhandled = append(taken.unhandled, promise)
		}
	}
	*r = rejections[V]{}
	return taken
}

// queueRejectionReport is called when the tick and microtask queues are empty. Node reports at once, a browser in a task.
func (l *Loop[V]) queueRejectionReport() {
	taken := l.rejections.take()
	if !taken.any() {
		return
	}
	work := Work{Kind: Tick, Label: "rejectionHandled", Run: func() error { return l.report(taken) }}
	var site Site
	if len(taken.unhandled) > 0 {
		work.Label, site = "unhandledRejection", taken.unhandled[0].RejectedAt
	}
	if l.browser {
		work.Kind, work.Source = Task, "dom"
	}
	l.addAt(site, work)
}

func (l *Loop[V]) report(taken rejections[V]) error {
	for _, promise := range taken.handledLate {
		l.standingRejections--
		if err := l.host.RejectionHandled(promise.Object, promise.Value); err != nil {
			return err
		}
	}
	for _, promise := range taken.unhandled {
		// Node reports even one that the listener for an earlier one has just handled.
		if promise.handled && l.browser {
			continue
		}
		// A page hears nothing more of a promise that the listener handles.
		promise.reported = !l.browser
		l.current.Site = promise.RejectedAt
		if err := l.host.UnhandledRejection(promise.Object, promise.Value); err != nil {
			return err
		}
		promise.reported = true
		if !promise.handled {
			l.standingRejections++
		}
	}
	return nil
}

// StandingRejections counts the promises that a page was told are unhandled, and that nothing has handled since.
func (l *Loop[V]) StandingRejections() int {
	if !l.browser {
		return 0
	}
	return l.standingRejections
}
