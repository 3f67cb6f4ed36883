package build

import "github.com/runswhen/runswhen/trace"

// AddResult enters a result, and gives the function that replaces it.
func (r *Recorder[V]) AddResult(result trace.Result) (replace func(trace.Result)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	index := len(r.trace.Results)
	r.trace.Results = append(r.trace.Results, result)
	return func(result trace.Result) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.trace.Results[index] = result
	}
}
