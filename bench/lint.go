package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/runswhen/runswhen/internal/syntax"
)

const oxlint = "node_modules/oxlint/bin/oxlint"

// parseAll does the least that any tool on this parser must do.
func parseAll(folder string) {
	debug.SetGCPercent(400)
	paths, _ := filesIn(folder)
	pending := make(chan string, len(paths))
	for _, path := range paths {
		pending <- path
	}
	close(pending)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for path := range pending {
				must(syntax.Parse(path, syntax.Decode(must(os.ReadFile(path)))))
			}
		})
	}
	workers.Wait()
}

// lintHeading starts a table with the row of runswhen, and gives what adds a peer's.
func (b *bench) lintHeading(title string) func(name string, peer cost) {
	paths, size := filesIn(filepath.Join(b.work, "stage"))
	heading(fmt.Sprintf("%s: %d files, %.1f MB", title, len(paths), float64(size)/1e6), "Tool", "Time", "CPU", "Memory", "Time against runswhen")
	ours := b.measure(7, b.binary, "lint", "stage")
	row(ours.cells("`runswhen lint`", "")...)
	return func(name string, peer cost) { row(peer.cells(name, ratio(peer.time, ours.time))...) }
}

func (b *bench) lint() {
	add := b.lintHeading("Lint")
	add("parsing alone", b.measure(7, must(os.Executable()), "-parse", "stage"))
	add("`oxlint`", b.measure(5, "node", oxlint, "-c", "oxlintrc.json", "stage"))
	add("`oxlint --type-aware`", b.measure(3, "node", oxlint, "-c", "oxlintrc.json", "--type-aware", "stage"))
}

func (b *bench) eslint() {
	add := b.lintHeading("Lint beside ESLint")
	add("ESLint with types", b.measure(1, "node", "--max-old-space-size=8192", "node_modules/eslint/bin/eslint.js", "stage"))
}
