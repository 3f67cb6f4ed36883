package main

import "runtime"

// The garbage that may pile up between collections, on top of what Go allows.
const (
	lintHeadroom   = 96 << 20
	serverHeadroom = 6 << 20
)

// reserveHeadroom makes the collector run less often while the heap is small, until release is called.
//
// Parsing makes much garbage and keeps little, so by default much of the time would go to collecting. A higher GOGC would
// multiply the heap that a large file needs, and a memory limit would make it thrash. The collector counts this block as
// live, but it is never touched, so it takes no memory itself.
func reserveHeadroom(bytes int) (release func()) {
	block := make([]byte, bytes)
	return func() { runtime.KeepAlive(block) }
}
