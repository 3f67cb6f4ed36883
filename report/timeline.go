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
	p.twins, p.namedRivals = t.Twins(), map[trace.JobID]bool{}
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
	unshown   *trace.Job
	unshownID trace.JobID
	// cause is the host's own task that was folded just before: what the code that runs next had waited for.
	cause *trace.Job
	// blocks are those of the running job that are not written yet, one for each place.
	blocks []stretch
	twins  map[trace.JobID]string
	// namedRivals have been named as the other side of a race. remote are those that were far from due.
	namedRivals map[trace.JobID]bool
	remote      []string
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

// stretch adds up the blocks of one place, as a call in a loop makes them.
type stretch struct {
	*trace.Block
	count       int
	ms, untilMs float64
}

func (p *timeline) addBlock(block *trace.Block) {
	at := slices.IndexFunc(p.blocks, func(s stretch) bool { return p.blocker(p.trace, s.Block) == p.blocker(p.trace, block) })
	if at < 0 {
		at, p.blocks = len(p.blocks), append(p.blocks, stretch{Block: block})
	}
	s := &p.blocks[at]
	s.count, s.ms, s.untilMs = s.count+1, s.ms+block.EndMs-block.StartMs, block.EndMs
}

func (p *timeline) showBlocks() {
	for _, s := range p.blocks {
		span := words.Duration(s.ms)
		if s.count > 1 {
			span += " in all"
		}
		p.paragraph(p.indent()+"■ ", fmt.Sprintf("%s blocks for %s, until %s", p.blocker(p.trace, s.Block), span, words.Millis(s.untilMs)), yellow)
	}
	p.blocks = nil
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
		if p.unshown != nil {
			p.showJob()
		}
		p.addBlock(p.trace.Block(trace.BlockID(step.Ref)))
	case trace.StepNote:
		if note := p.trace.Notes[step.Ref-1]; note.Answer {
			p.showJob()
			p.printed(p.indent()+"← ", note.Message, p.where(note.Position), green)
		} else if note.Lacks != "" && !isExcuse(note) {
			p.showJob()
			p.paragraph(p.indent()+"∅ ", p.placed(note.Lacks, note.Position)+" is not available in a trace", yellow)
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
	p.unshown, p.unshownID = job, id
	if job.Queue == trace.QueueTask {
		p.cause = nil
		p.races = slices.DeleteFunc(p.races, func(race trace.Race) bool { return race.Taken != id })
	}
	if job.HeldBy != 0 && job.WaitedMs >= noticeableMs {
		p.showJob()
		p.paragraph(p.indent()+"! ", fmt.Sprintf("%s late%s: it was ready at %s, and waited in the queue while %s held the stack",
			words.Duration(job.WaitedMs), forRequest(p.trace, job.Request, id), words.Millis(job.ReadyMs), p.holders(p.trace, job)), yellow)
	}
	// The race of a folded job is told where the user's code goes on.
	if p.unshown == nil || !p.isHousekeeping(job) {
		p.showRaces()
	}
}

// showJob writes the running job's heading, now that something happens in it.
func (p *timeline) showJob() {
	p.showBlocks()
	if p.unshown != nil {
		p.foldQuietJobs()
		p.quiet = 0
		p.jobHeading()
	}
}

// finishJob deals with a job in which nothing happened.
func (p *timeline) finishJob() {
	p.showBlocks()
	job := p.unshown
	switch {
	case job == nil:
	case p.isHousekeeping(job):
		if job.Queue == trace.QueueTask && job.Site != 0 {
			p.cause = job
		}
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
	switch {
	case job.Callback != 0:
		return false
	case job.Site == 0 && job.Parent != 0:
		return true
	}
	return !p.showSteps && (job.Queue != trace.QueueTask || job.Site != 0 && !p.trace.IsAskedFor(job))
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
	name := p.trace.Site(job.Callback).Name
	if name == "" && p.trace.IsAskedFor(job) {
		name = job.Name
	}
	origin := p.origin(p.unshownID)
	if job.Site != 0 {
		origin = "queued by " + origin
	}
	if p.cause != nil && job.Queue != trace.QueueTask && p.cause.Label != job.Label {
		origin = joined(origin, "after "+p.cause.Label)
	}
	p.cause = nil
	if name == job.Label || job.Phase == eventloop.Script {
		name = ""
	}
	p.line("%s  %s %s", p.paint(fmt.Sprintf("%9s", words.Millis(job.StartMs)), faint),
		p.paint(fmt.Sprintf("%-9s", job.Phase), bold, phaseColor(job.Phase.String())), p.paint(joined(name, origin)))
}

// blocker names the loop or the call that held the stack.
func (p programPrinter) blocker(t *trace.Trace, block *trace.Block) string {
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
