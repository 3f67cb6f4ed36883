package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// say puts a step into words. It reads the state from before the step.
func (r *teller) say(step trace.Step) string {
	id := trace.JobID(step.Ref)
	switch step.Kind {
	case trace.StepPush:
		if siteName(r.trace, step.Site) == topLevel {
			return sentence("The top level of %s goes on the stack.", code(r.fileName(r.trace.Site(step.Site).File)))
		}
		return sentence("%s is called, and goes on top of the stack.", function(siteName(r.trace, step.Site)))
	case trace.StepCall:
		return sentence("%s is called%s.", function(siteName(r.trace, step.Site)), r.onLine(step.Site))
	case trace.StepResume:
		return sentence("%s is back on the stack, and carries on where it paused.", function(siteName(r.trace, step.Site)))
	case trace.StepPop:
		if step.Threw && r.top().Host {
			return sentence("An exception is thrown, by %s or by the code just after it.", function(r.top().Name))
		}
		if step.Threw {
			return sentence("An exception throws %s off the stack: it does not return.", function(r.top().Name))
		}
		return sentence("%s ends, and leaves the stack.", function(r.top().Name))
	case trace.StepSuspend:
		return sentence("%s pauses%s and leaves the stack, so that other code can run.", function(r.top().Name), r.onLine(step.Site))
	case trace.StepRegister:
		return r.sayRegister(id)
	case trace.StepQueue:
		return r.sayQueue(id)
	case trace.StepRun:
		return r.sayRun(id)
	case trace.StepDone:
		return r.sayDone(id)
	case trace.StepCancel:
		return sentence("%s is cancelled, and will not run.", r.subject(id))
	case trace.StepOutput:
		return sayOutput(r.trace.Output[step.Ref-1])
	case trace.StepNote:
		return asSentence(r.trace.Notes[step.Ref-1].Message)
	case trace.StepBlock:
		block := r.trace.Block(trace.BlockID(step.Ref))
		return sentence("%s keeps the stack busy for %s: nothing else can run until %s.",
			r.blocker(block), words.Millis(block.EndMs-block.StartMs), words.Millis(block.EndMs))
	case trace.StepRace:
		return r.sayRace(r.trace.Races[step.Ref-1])
	case trace.StepListen:
		listener := r.trace.Listeners[step.Ref-1]
		if crowd := r.crowds[step.Ref-1]; crowd > 1 {
			return sentence("Listeners now wait for %d events on %s.", crowd, code(listener.Target))
		}
		return sentence("A listener now waits for %s on %s.", code(listener.Event), code(listener.Target))
	case trace.StepUnlisten:
		listener := r.trace.Listeners[step.Ref-1]
		return sentence("The listener for %s on %s is removed.", code(listener.Event), code(listener.Target))
	case trace.StepError:
		return sentence("Nothing catches %s.", code(r.trace.Errors[step.Ref-1].Message))
	default:
		return r.sayStatement(r.trace.Site(step.Site).Position)
	}
}

func function(name string) string {
	switch name {
	case topLevel:
		return "the top level"
	case anonymous:
		return "an anonymous function"
	default:
		return code(name)
	}
}

func (r *teller) sayStatement(position syntax.Position) string {
	before, after := r.code.Around(position)
	if after == "" {
		return sentence("Next is %s.", r.line(position))
	}
	// In a long line, as of minified code, the start may be another statement's.
	if before = strings.TrimLeft(before, " \t"); len(before) > maxQuoted/2 {
		before = "…"
	}
	return sentence("Next is %s: %s", r.line(position), code(before+strings.TrimSpace(after)))
}

func sayOutput(output trace.Output) string {
	switch {
	case strings.TrimSpace(output.Text) == "":
		return "The program prints a blank line."
	case output.Stream == trace.Stderr:
		return sentence("The program prints %s as an error.", code(output.Text))
	default:
		return sentence("The program prints %s.", code(output.Text))
	}
}

func (r *teller) host() string {
	if r.trace.Host == syntax.Browser {
		return "the browser"
	}
	return "Node"
}

// turns say which turn a task of each phase waits for.
var turns = map[trace.Phase]string{
	eventloop.Immediate: "the check phase",
	eventloop.Close:     "the close phase",
	eventloop.Frame:     "the next frame",
	eventloop.Idle:      "an idle moment",
}

func (r *teller) sayRegister(id trace.JobID) string {
	job, subject := r.trace.Job(id), r.subject(id)
	switch job.Phase {
	case eventloop.UserInput:
		return sentence("%s will come from outside at %s.", subject, words.Millis(job.ReadyMs))
	case eventloop.Timer:
		return sentence("%s starts a timer, and holds %s until %s at the earliest.", r.host(), subject, words.Millis(job.ReadyMs))
	case eventloop.IO:
		return sentence("%s starts the work off the main thread, and holds %s until it is done.", r.host(), subject)
	default:
		return sentence("%s holds %s for %s.", r.host(), subject, cmp.Or(turns[job.Phase], "a later task"))
	}
}

// causes say why a task of each phase has become ready.
var causes = map[trace.Phase]string{
	eventloop.Timer: "The timer is due, so ",
	eventloop.IO:    "The work is done, so ",
}

var queueNames = map[trace.Queue]string{
	trace.QueueTick:      "next-tick queue",
	trace.QueueMicrotask: "microtask queue",
	trace.QueueTask:      "task queue",
}

func (r *teller) sayQueue(id trace.JobID) string {
	job := r.trace.Job(id)
	text := sentence("%s%s joins the %s", causes[job.Phase], r.subject(id), queueNames[job.Queue])
	switch {
	case r.now.AtMs < r.blockedUntil():
		return text + ", where it must wait: the stack is busy."
	case turns[job.Phase] != "":
		return text + ", for " + turns[job.Phase] + "."
	default:
		return text + "."
	}
}

// blockedUntil is the end of the latest blocked stretch.
func (r *teller) blockedUntil() float64 {
	if len(r.replay.Blocks) == 0 {
		return 0
	}
	return r.replay.Blocks[len(r.replay.Blocks)-1].EndMs
}

func (r *teller) sayRun(id trace.JobID) string {
	job := r.trace.Job(id)
	if job.Phase == eventloop.Script {
		return "The script starts. No callback gets a turn until the stack is empty again."
	}
	if job.Label == labelAdopt {
		return "A promise was resolved with another, and this extra microtask is part of passing that one's result on."
	}
	if job.HeldBy != 0 {
		return sentence("%s runs at last, %s late: %s kept the stack busy.", r.subject(id), words.Millis(job.WaitedMs), r.holders(job))
	}
	return sentence("%s runs: %s.", r.subject(id), r.whyNext(job))
}

// whyNext gives the rule that put the job ahead of the others that are waiting.
func (r *teller) whyNext(job *trace.Job) string {
	waiting := func(queue trace.Queue) bool { return r.present[string(queue)] > 0 }
	switch {
	case job.Queue == trace.QueueTick && waiting(trace.QueueMicrotask):
		return "Node empties the next-tick queue before it turns to microtasks"
	case job.Queue == trace.QueueTick:
		return "next-tick callbacks run as soon as the stack is empty, before any task"
	case job.Queue == trace.QueueMicrotask && waiting(trace.QueueTick) && r.lastRan == trace.QueueMicrotask:
		return "once microtasks have begun, their queue is emptied before any next-tick callback"
	case job.Queue == trace.QueueMicrotask && waiting(trace.QueueTick):
		return "a module is itself evaluated in a microtask, so microtasks go before next-tick callbacks here"
	case job.Queue == trace.QueueMicrotask:
		return "the stack is empty, and it is first in the microtask queue, which is emptied before any task"
	case job.Phase == eventloop.Exit:
		return "the program is about to end"
	}
	if waiting(trace.QueueTick) || waiting(trace.QueueMicrotask) {
		return "it is the next task, and this time the host has not emptied the other queues first"
	}
	const free = "the stack is empty, no microtask is waiting, and "
	if reason, ok := nodePhaseReasons[job.Phase]; ok && r.trace.Host == syntax.Node {
		return free + reason
	}
	return free + cmp.Or(browserPhaseReasons[job.Phase], "it is the next task")
}

var browserPhaseReasons = map[trace.Phase]string{
	eventloop.Frame: "the browser is about to draw a frame",
	eventloop.Idle:  "the browser has time to spare",
}

var nodePhaseReasons = map[trace.Phase]string{
	eventloop.Timer:     "the loop is in its timers phase",
	eventloop.IO:        "the loop is in its poll phase, where finished I/O is handled",
	eventloop.UserInput: "the loop is in its poll phase, where requests are handled",
	eventloop.Immediate: "the loop is in its check phase, where immediates run",
	eventloop.Close:     "the loop is in its close phase",
}

func (r *teller) sayDone(id trace.JobID) string {
	if len(r.running) > 1 {
		return sentence("%s is done.", r.subject(id))
	}
	return sentence("%s is done, and the stack is empty.", r.subject(id))
}

func (r *teller) sayRace(race trace.Race) string {
	if race.Taken == 0 || len(race.Others) == 0 || race.Others[0] == 0 {
		return sentence("Another order is legal here: %s.", race.Reason)
	}
	return sentence("%s goes first in this run, but %s could have, since %s.", r.racer(race.Taken), r.racer(race.Others[0]), race.Reason)
}

func (r *teller) racer(id trace.JobID) string {
	subject, detail := r.subject(id), r.twins[id]
	if detail == "" {
		return subject
	}
	if open, hasCause := strings.CutSuffix(subject, ")"); hasCause {
		return open + ", " + code(detail) + ")"
	}
	return subject + " (" + code(detail) + ")"
}

func (r *teller) sayEnd() string {
	switch t := r.trace; {
	case t.Limit != nil:
		return asSentence(t.Limit.Message)
	case t.End == trace.EndError:
		return sentence("The uncaught error ends the program, with status %d.", t.ExitCode)
	case t.End == trace.EndExit && t.Clock != trace.ClockReal:
		return sentence("The program exits with status %d. Whatever is still waiting never runs.", t.ExitCode)
	case slices.ContainsFunc(t.Findings, func(f trace.Finding) bool { return f.Rule == trace.RuleNeverResumed }):
		return "Nothing is left to run, so the program ends, although some of its code still waits."
	case t.Clock == trace.ClockReal:
		return sentence("The command ends, with status %d.", t.ExitCode)
	case len(r.replay.Buttons) > 0:
		return "Nothing is left to run. The listeners go on waiting for input."
	case t.ExitCode != 0:
		return sentence("Nothing is left to run, so the program ends, with status %d.", t.ExitCode)
	default:
		return "Nothing is left to run, so this is the end."
	}
}

// sayChoices says what leads to an outcome.
func sayChoices(choices []trace.Choice) string {
	if len(choices) == 0 {
		return "when nothing is late"
	}
	clauses := make([]string, len(choices))
	for i, choice := range choices {
		if choice.First.Label == "" {
			clauses[i] = choice.Reason
			continue
		}
		clauses[i] = sayPending(choice.First) + " runs before " + sayPending(choice.Before)
	}
	return "when " + strings.Join(clauses, ", and ")
}

func sayPending(job trace.Pending) string {
	return fmt.Sprintf("%s (%s)", job.Label, strings.TrimSuffix(words.Lines("", job.Line)+", "+job.Detail, ", "))
}

// sayEnding is the end in a few words, to compare outcomes by.
func sayEnding(t *trace.Trace) string {
	switch {
	case t.Limit != nil:
		return fmt.Sprintf("stopped by a limit (%s)", t.Limit.Kind)
	case t.End == trace.EndError:
		return fmt.Sprintf("uncaught error, exit status %d", t.ExitCode)
	case t.Host == syntax.Browser:
		return ""
	default:
		return fmt.Sprintf("exit status %d", t.ExitCode)
	}
}
