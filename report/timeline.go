package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

const (
	// margin is as wide as the column of times.
	margin = "           "
	// maxQuietJobs is how many jobs in a row are shown although nothing visible happens in them.
	maxQuietJobs = 6
	// noticeableMs is the least delay that is worth explaining.
	noticeableMs = 1
)

// Timeline writes a trace job by job: when each ran, where it was queued and what it printed.
// With showSteps it also has each push and pop of the stack, and each job as it is scheduled.
func Timeline(w io.Writer, t *trace.Trace, subject Subject, style Style, showSteps bool) error {
	p := timeline{programPrinter: programPrinter{newPrinter(w, style), subject}, trace: t, showSteps: showSteps}
	p.heading(subject.File)
	for _, step := range t.Steps {
		p.step(step)
	}
	p.finishJob()
	p.foldQuietJobs()
	p.unrecorded()
	p.ending()
	return p.Flush()
}

type timeline struct {
	programPrinter
	trace     *trace.Trace
	showSteps bool

	// unshown is the running job, until its heading is written.
	unshown *trace.Job
	// quiet counts the latest jobs in which nothing happened, and folded those of them that were not shown.
	quiet, folded int
	// races are waiting for the job that won them to start.
	races []trace.Race
	stack []string
	// failure is the message of the latest uncaught error.
	failure string
	// outputs counts the entries of the trace's Output that have been written.
	outputs int
}

func (p *timeline) step(step trace.Step) {
	switch step.Kind {
	case trace.StepRun:
		p.startJob(trace.JobID(step.Ref))
	case trace.StepDone:
		p.finishJob()
	case trace.StepOutput:
		p.showJob()
		p.output(p.trace.Output[step.Ref-1], "")
	case trace.StepBlock:
		p.showJob()
		block := p.trace.Block(trace.BlockID(step.Ref))
		p.paragraph(p.indent()+"■ ", fmt.Sprintf("%s blocks for %s, until %s",
			p.blocker(p.trace, trace.BlockID(step.Ref)), words.Duration(block.EndMs-block.StartMs), words.Millis(block.EndMs)), yellow)
	case trace.StepNote:
		if note := p.trace.Notes[step.Ref-1]; note.Answer {
			p.showJob()
			p.printed(p.indent()+"← ", note.Message, p.where(note.Position), green)
		}
	case trace.StepRace:
		p.races = append(p.races, p.trace.Races[step.Ref-1])
	case trace.StepError:
		p.showJob()
		failure := p.trace.Errors[step.Ref-1]
		p.failure = failure.Message
		p.paragraph(p.indent()+"✗ ", p.placed("uncaught", failure.Position)+": "+failure.Message, bold, red)
	default:
		if p.showSteps {
			p.detail(step)
		}
	}
}

func (p *timeline) indent() string {
	const deepest = 20
	return margin + "  " + strings.Repeat("  ", min(len(p.stack), deepest))
}

func (p *timeline) output(output trace.Output, remark string) {
	p.outputs++
	// The host's report of an uncaught error need not say again what the line above has.
	if stack, ok := strings.CutPrefix(output.Text, p.failure+"\n"); ok && p.failure != "" && output.Stream == trace.Stderr {
		p.printed(p.indent(), stack, "", faint)
		return
	}
	p.printed(p.indent()+"› ", output.Text, joined(p.where(output.Position), remark), streamColors(output.Stream)...)
}

func (p *timeline) startJob(id trace.JobID) {
	p.finishJob()
	job := p.trace.Job(id)
	p.unshown = job
	if job.HeldBy != 0 && job.WaitedMs >= noticeableMs {
		p.showJob()
		p.paragraph(p.indent()+"! ", fmt.Sprintf("%s late: it was ready at %s, and waited in the queue while %s held the stack",
			words.Duration(job.WaitedMs), words.Millis(job.ReadyMs), p.blocker(p.trace, job.HeldBy)), yellow)
	}
	p.showRaces()
}

func (p *timeline) showRaces() {
	for _, race := range p.races {
		var rivals []string
		for _, id := range race.Others {
			if other := p.trace.Job(id); other != nil {
				rivals = append(rivals, p.placed(other.Label, p.trace.Site(other.Site).Position))
			}
		}
		lead := "either order"
		if len(rivals) > 0 {
			lead += " with " + strings.Join(rivals, " and ")
		}
		p.showJob()
		p.paragraph(p.indent()+"? ", joined(lead, race.Reason), cyan)
	}
	p.races = nil
}

// showJob writes the running job's heading, now that something happens in it.
func (p *timeline) showJob() {
	if p.unshown != nil {
		p.foldQuietJobs()
		p.quiet = 0
		p.jobHeading()
	}
}

// finishJob deals with a job in which nothing happened.
func (p *timeline) finishJob() {
	job := p.unshown
	switch {
	case job == nil || p.isHousekeeping(job):
	case p.quiet < maxQuietJobs:
		p.quiet++
		p.jobHeading()
	default:
		p.folded++
	}
	p.unshown = nil
}

// isHousekeeping says whether a job is the host's or a library's own, and ran none of the user's code.
func (p *timeline) isHousekeeping(job *trace.Job) bool {
	return job.Callback == 0 && (job.Queue != trace.QueueTask && !p.showSteps || job.Site == 0 && job.Parent != 0)
}

func (p *timeline) foldQuietJobs() {
	if p.folded > 0 {
		p.line("%s%s", margin, p.paint("… "+words.Count(p.folded, "more job")+" without output", faint))
	}
	p.folded = 0
}

func (p *timeline) jobHeading() {
	job := p.unshown
	p.unshown = nil
	name := cmp.Or(p.trace.Site(job.Callback).Name, job.Name)
	origin := p.placed(job.Label, p.trace.Site(job.Site).Position)
	if job.Site != 0 {
		origin = "queued by " + origin
	}
	if name == job.Label || job.Phase == eventloop.Script {
		name = ""
	}
	p.line("%s  %s %s", p.paint(fmt.Sprintf("%9s", words.Millis(job.StartMs)), faint),
		p.paint(fmt.Sprintf("%-9s", job.Phase), bold, phaseColor(job.Phase.String())), p.paint(joined(name, origin)))
}

// blocker names the loop or the call that held the stack.
func (p programPrinter) blocker(t *trace.Trace, id trace.BlockID) string {
	block := t.Block(id)
	site := t.Site(block.Site)
	if block.Kind == trace.BlockCall {
		return p.placed(cmp.Or(site.Name, "the call"), site.Position)
	}
	return p.placed("the loop", site.Position)
}

var jobVerbs = map[trace.StepKind]string{trace.StepRegister: "hand over", trace.StepQueue: "queue", trace.StepCancel: "cancel"}

// detail writes a step of the stack or the queues.
func (p *timeline) detail(step trace.Step) {
	site := p.trace.Site(step.Site)
	write := func(text string) {
		p.showJob()
		p.line("%s%s", p.indent(), p.paint(text, faint))
	}
	switch step.Kind {
	case trace.StepPush, trace.StepCall, trace.StepResume:
		name := frameName(site)
		write(joined("push "+name, p.where(site.Position)))
		p.stack = append(p.stack, name)
	case trace.StepPop, trace.StepSuspend:
		if last := len(p.stack) - 1; last >= 0 {
			text := "pop " + p.stack[last]
			if step.Kind == trace.StepSuspend {
				text += ", to continue later"
			}
			p.stack = p.stack[:last]
			write(text)
		}
	case trace.StepRegister, trace.StepQueue, trace.StepCancel:
		if job := p.trace.Job(trace.JobID(step.Ref)); job.Site != 0 {
			write(fmt.Sprintf("%s %s (%s)", jobVerbs[step.Kind], p.placed(job.Label, p.trace.Site(job.Site).Position), job.Phase))
		}
	}
}

// frameName names a frame of the call stack.
func frameName(site trace.Site) string {
	return cmp.Or(site.Name, "(anonymous)")
}

// unrecorded writes the output of the part of a long run that has no steps.
func (p *timeline) unrecorded() {
	p.stack = nil
	if omitted := p.trace.Omitted; omitted != nil {
		p.paragraph(margin+"… ", fmt.Sprintf("from %s on only the output is kept; %s and %s are left out",
			words.Millis(omitted.FromMs), words.Count(omitted.Jobs, "job"), words.Count(omitted.Steps, "step")), faint)
	}
	for _, output := range p.trace.Output[p.outputs:] {
		p.output(output, joined(output.Phase.String(), words.Millis(output.AtMs)))
	}
}

func (p *timeline) ending() {
	t := p.trace
	p.line("")
	switch t.End {
	case trace.EndLimit:
		for line := range strings.SplitSeq(t.Limit.Message, "\n") {
			p.paragraph("", line, bold, red)
		}
	case trace.EndError:
		p.line("An uncaught error ended the program at %s, with status %d.", words.Millis(t.EndMs), t.ExitCode)
	case trace.EndExit:
		p.line("The program exited at %s, with status %d.", words.Millis(t.EndMs), t.ExitCode)
	default:
		p.line("Nothing is left to run at %s. The status is %d.", words.Millis(t.EndMs), t.ExitCode)
	}
	if len(t.Races) > 0 {
		p.line("This is one of several legal orders. To see the others, add --explore.")
	}
	p.section("Still waiting", WaitingListeners(t, p.Subject))
	var notes, answers []string
	for _, note := range t.Notes {
		switch line := joined(p.where(note.Position), note.Message); {
		case !note.Answer:
			notes = append(notes, line)
		case note.Step == 0:
			answers = append(answers, line)
		}
	}
	p.section("Later answers", answers)
	p.section("Unlike a real run", notes)
}

// WaitingListeners describes the listeners that a trace left waiting, each with the flag that reaches it.
func WaitingListeners(t *trace.Trace, subject Subject) (lines []string) {
	p := programPrinter{Subject: subject}
	for _, listener := range t.Listeners {
		if listener.Waiting {
			lines = append(lines, joined(listener.Event+" on "+listener.Target, p.where(t.Site(listener.Site).Position), InputFlag(listener)))
		}
	}
	return slices.Compact(lines)
}

// InputFlag gives the flag that reaches a listener, quoted for a shell, or "" where none does.
func InputFlag(listener trace.Listener) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	switch {
	case listener.Click != "":
		return "--click " + quote(listener.Click)
	case listener.Request != "":
		return "--request " + quote(listener.Request)
	default:
		return ""
	}
}
