package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/words"
)

// Order writes a prediction as a numbered list, grouped by task, and then what is not certain and why.
func Order(w io.Writer, prediction *order.Prediction, subject Subject, style Style) error {
	p := programPrinter{newPrinter(w, style), subject}
	if prediction.Function != "" {
		p.heading("One call of " + prediction.Function + " in " + subject.File)
	} else {
		p.heading(subject.File)
	}
	for _, task := range prediction.Tasks {
		p.predictedTask(task)
	}

	var races, unknowns []string
	for _, race := range prediction.Races {
		races = append(races, joined(p.where(race.Between[0].Position)+" and "+p.where(race.Between[1].Position), race.Reason, race.Usual))
	}
	for _, unknown := range prediction.Unknowns {
		unknowns = append(unknowns, joined(p.where(unknown.Position), unknown.Message))
	}
	p.section("Either order", races)
	p.section("Unknown", unknowns)
	p.section("Assumed", prediction.Assumptions)

	p.line("")
	if prediction.Ending != "" {
		p.paragraph("", "The program "+prediction.Ending+".")
	}
	p.paragraph("", verdict(prediction))
	return p.Flush()
}

func (p programPrinter) predictedTask(task *order.Task) {
	var origin, earliest string
	if task.QueuedAt != nil {
		origin = p.placed("queued", task.QueuedAt.Position)
	}
	if ms := math.Round(task.AtMs); ms > noticeableMs {
		earliest = "from about " + words.Millis(ms)
	}
	p.line("%s %s", p.paint(fmt.Sprintf("%-9s", task.Phase), bold, phaseColor(task.Phase)), p.paint(joined(task.Title, origin, earliest)))
	for _, step := range task.Steps {
		p.predictedStep(step)
	}
}

func (p programPrinter) predictedStep(step *order.Step) {
	const indent = "       "
	remark := joined(p.where(step.Position), doubt(step), step.Repeats)
	switch step.Kind {
	case order.Prints:
		mark := ". "
		if !step.Certain {
			mark = "? "
		}
		number := ""
		if step.Number > 0 {
			number = strconv.Itoa(step.Number)
		}
		lead := fmt.Sprintf("%5s%s", number, mark)
		if step.Text == nil {
			p.printed(lead, "(text not known)", remark, faint)
		} else {
			p.printed(lead, *step.Text, remark, streamColors(step.Stream)...)
		}
	case order.Yields:
		p.printed(indent, "(yields to the caller)", remark, faint)
	case order.Blocks:
		p.printed(indent, "(blocks the event loop)", remark, yellow)
	default:
		// The task's heading has said that a callback starts or a function resumes.
		if extra := joined(doubt(step), step.Repeats); extra != "" && len(step.Task.Steps) == 1 {
			p.printed(indent, "("+extra+")", p.where(step.Position), faint)
		}
	}
	if step.Note != "" {
		p.paragraph(indent, step.Note, cyan)
	}
}

// doubt says why a step is not certain, or gives "".
func doubt(step *order.Step) string {
	var racing, mayRun, other string
	if step.Racing {
		racing = "either order"
	}
	if step.MayRun {
		mayRun = "may run"
	}
	if !step.Certain {
		other = "not certain"
	}
	return cmp.Or(joined(racing, mayRun), other)
}

func verdict(prediction *order.Prediction) string {
	certain := 0
	for _, step := range prediction.Output {
		if step.Certain {
			certain++
		}
	}
	var sentence string
	switch {
	case len(prediction.Output) == 0 && prediction.Complete:
		return "Nothing is printed."
	case len(prediction.Output) == 0:
		return "No output is seen, but there may be some."
	case certain == len(prediction.Output):
		sentence = "This order is certain."
	default:
		sentence = "The lines without a ? are certain to come in this order."
	}
	if prediction.Complete {
		return sentence + " Nothing else is printed."
	}
	return sentence + " More may be printed."
}
