package main

import (
	"os"
	"runtime/debug"
)

// relaxCollector trades memory for time, unless the user has set GOGC. Its result undoes that.
// Parsing makes much garbage and keeps little, so at Go's default most of the time would go to collecting.
func relaxCollector() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(400)
	return func() { debug.SetGCPercent(before) }
}
