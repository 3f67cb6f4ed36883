package build

// Relisten replaces what the trace says of a listener's element, once that has entered the page.
func (r *Recorder[V]) Relisten(id int32, text, click string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if id > 0 && int(id) <= len(r.trace.Listeners) {
		r.trace.Listeners[id-1].Text, r.trace.Listeners[id-1].Click = text, click
	}
}
