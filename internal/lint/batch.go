package lint

import (
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/runswhen/runswhen/internal/config"
	"github.com/runswhen/runswhen/internal/workspace"
)

// batchBytes is how much source is checked before what was parsed for it is let go.
// Neighbours share most of their imports, so little is parsed twice, and memory stays level however many files there are.
const batchBytes = 2 << 20

// batch is a run of neighbouring files that share their parsed imports and the facts about them.
type batch struct {
	snapshot *workspace.Snapshot
	checkers map[*config.Config]*Checker
	bytes    atomic.Int64
}

func newBatch(snapshot *workspace.Snapshot) *batch {
	return &batch{snapshot: snapshot, checkers: map[*config.Config]*Checker{}}
}

type batches struct {
	mu      sync.Mutex
	current *batch
}

func (b *batches) check(path string, wantsFix bool) outcome {
	batch, checker := b.checkerFor(path)
	file := batch.snapshot.File(path)
	batch.bytes.Add(int64(len(file.Text)))
	return checkFile(checker, file, wantsFix)
}

func (b *batches) checkerFor(path string) (*batch, *Checker) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A batch that has imported much lasts as much longer, so that parsing again costs a bounded share of the time.
	if checked := b.current.bytes.Load(); checked > batchBytes && 4*checked > 3*b.current.snapshot.BytesRead() {
		b.current = newBatch(b.current.snapshot.Released())
	}
	// Discovery has already reported any mistake in the configuration.
	settings, _ := b.current.snapshot.Config(filepath.Dir(path))
	if b.current.checkers[settings] == nil {
		b.current.checkers[settings] = NewChecker(b.current.snapshot, settings)
	}
	return b.current, b.current.checkers[settings]
}
