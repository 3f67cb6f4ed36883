package catalog

import (
	"path"
	"slices"
	"strings"
)

var parentChannels = strings.Fields("postMessage onmessage self.postMessage self.onmessage process.send")

// TalksToParent reports whether a global, or a property of one, is how a worker or a forked process reaches its parent.
func TalksToParent(owner, name string) bool {
	return slices.Contains(parentChannels, strings.TrimPrefix(owner+"."+name, "."))
}

// IsWorkerPath reports whether a file is named as workers are: worker.js, primes.worker.ts, hash-worker.js.
func IsWorkerPath(file string) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "worker")
}

// HoldsOnMainThread reports whether a value is true on the main thread alone.
func HoldsOnMainThread(api *API) bool { return api.Name == "worker_threads.isMainThread" }
