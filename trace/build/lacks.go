package build

// Lacks is Note for the use of an API that a trace does not have.
func (r *Recorder[V]) Lacks(api, message string) {
	next := len(r.trace.Notes)
	r.Note(message)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if next < len(r.trace.Notes) {
		r.trace.Notes[next].Lacks = api
	}
}
