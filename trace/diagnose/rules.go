package diagnose

import "github.com/runswhen/runswhen/trace"

// Rule describes a kind of finding that a run can give.
type Rule struct {
	Name     string
	Severity trace.Severity
	Summary  string
	advice   string
}

// Page is the rule's help, in Markdown.
func (r Rule) Page() string {
	return "# " + r.Name + "\n\n" + r.Summary + "\n\n" + r.advice + "\n\nOnly a run shows this: `runswhen record` or `runswhen trace` reports it.\n"
}

// Rules lists them all.
var Rules = []Rule{
	{trace.RuleStall, trace.SeverityWarning, "After start-up, a task and its microtasks held the event loop for too long.",
		"No request, timer or I/O is handled meanwhile. Do less, await a timer between slices of the work, or move it to a worker."},
	{trace.RuleKeptAlive, trace.SeverityWarning, "The work was done, but a timer or a handle kept the process alive for a second or more.",
		"Clear or close it when it is no longer needed, or call `unref()` on it. For a listening server this is only a hint."},
	{trace.RuleNeverResumed, trace.SeverityWarning, "The process ran out of work while an async function still waited.",
		"The rest of that function never ran. Look for an event that had already passed, or a path that neither resolves nor rejects."},
	{trace.RuleDroppedAtExit, trace.SeverityWarning, "process.exit cut off writes or other work.",
		"Wait for the work first, or set `process.exitCode` and let the process end by itself."},
	{trace.RuleInSeries, trace.SeverityHint, "Many waits at one place ran one after another.",
		"If they do not depend on each other, start them together and await `Promise.all`."},
	{trace.RuleRace, trace.SeverityError, "The command passes, but fails when one operation ends late.",
		"Node makes no promise about when I/O ends. Await the operation in place of a sleep, and do not rely on the order in which several end."},
}
