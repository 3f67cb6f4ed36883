package main

import (
	"runtime"
	"runtime/debug"
)

// The garbage that may always pile up between collections, in bytes.
const (
	lintHeadroom   = 72 << 20
	serverHeadroom = 6 << 20
)

// growthPercent is the garbage that may pile up besides, as a share of what is live.
const growthPercent = 40

// tuneCollector makes the collector run seldom while the heap is small, and keep a large one tight, until undo is called.
//
// Parsing makes much garbage and keeps little, so by default much of the time would go to collecting. A higher GOGC would
// multiply the heap that a large project needs, and a memory limit would make it thrash. So a block stands in for the
// headroom: the collector counts it as live, but it is never touched, and takes no memory itself.
func tuneCollector(headroom int) (undo func()) {
	block := make([]byte, headroom/growthPercent*100)
	before := debug.SetGCPercent(growthPercent)
	return func() {
		runtime.KeepAlive(block)
		debug.SetGCPercent(before)
	}
}
