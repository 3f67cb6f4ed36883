package lint

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/workspace"
)

// Options says how to run.
type Options struct {
	// Fix applies the safe fixes to the files on disk. The result has the findings that are left.
	Fix bool
	// Done, if not nil, counts the files as they are finished.
	Done *atomic.Int64
}

// outcome is what became of one file.
type outcome struct {
	findings []Finding
	unparsed *syntax.Error
	minified bool
	mend     mend
}

// Run lints the files at the absolute paths, in parallel. The result is in the order of the paths.
func Run(snapshot *workspace.Snapshot, paths []string, options Options) (*Result, error) {
	result := &Result{Unparsed: []Note{}, Findings: []Finding{}}
	outcomes := checkAll(snapshot, paths, options)
	if options.Fix {
		var err error
		if result.Fixed, err = fixAll(snapshot, paths, outcomes); err != nil {
			return nil, err
		}
	}
	for _, outcome := range outcomes {
		if outcome.minified {
			result.Minified++
			continue
		}
		result.Files++
		result.Findings = append(result.Findings, outcome.findings...)
		if err := outcome.unparsed; err != nil {
			result.Unparsed = append(result.Unparsed, Note{err.Position, err.Message})
		}
	}
	return result, nil
}

func checkAll(snapshot *workspace.Snapshot, paths []string, options Options) []outcome {
	outcomes := make([]outcome, len(paths))
	batches := batches{current: newBatch(snapshot)}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(paths), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(paths)); i = next.Add(1) - 1 {
				outcomes[i] = batches.check(paths[i], options.Fix)
				if options.Done != nil {
					options.Done.Add(1)
				}
			}
		})
	}
	workers.Wait()
	return outcomes
}

func checkFile(checker *Checker, file *workspace.File, wantsFix bool) (result outcome) {
	defer func() {
		if fault := recover(); fault != nil {
			result = outcome{unparsed: file.Failure(fmt.Sprint("Internal error while checking the code: ", fault))}
		}
	}()
	if file.IsMinified() {
		return outcome{minified: true}
	}
	code, err := file.Code()
	if err != nil {
		return outcome{unparsed: err}
	}
	findings := checker.Check(code)
	for _, finding := range findings {
		result.findings = append(result.findings, place(code, finding))
	}
	if wantsFix {
		result.mend = planMend(code, findings)
	}
	return result
}

// place gives a finding its lines and columns. It keeps nothing of the file, which can then be freed.
func place(code *ir.File, finding rules.Finding) Finding {
	end := code.Position(finding.Span.End)
	placed := Finding{
		Position:  code.Position(finding.Span.Start),
		EndLine:   end.Line,
		EndColumn: end.Column,
		Rule:      finding.Rule,
		Severity:  finding.Severity,
		Message:   finding.Message,
		Related:   []Note{},
		Fixable:   safeFix(finding) != nil,
	}
	for _, related := range finding.Related {
		placed.Related = append(placed.Related, Note{related.File.Position(related.Span.Start), related.Message})
	}

	const reach = 400 // bytes, more than a report shows
	line := code.Lines.Span(placed.Line - 1)
	start := min(finding.Span.Start, line.End)
	stop := min(finding.Span.End, line.End, start+reach)
	part := func(from, to int32) string { return strings.Clone(strings.ToValidUTF8(code.Text[from:to], "")) }
	placed.Excerpt = Excerpt{part(max(line.Start, start-reach), start), part(start, stop), part(stop, min(line.End, stop+reach))}
	return placed
}
