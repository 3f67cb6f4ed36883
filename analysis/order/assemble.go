package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/realm"
	"github.com/runswhen/runswhen/internal/eventloop"
)

const (
	phaseSeparator = " or "
	mayRepeat      = "may repeat"
)

var stepKinds = map[realm.EventKind]StepKind{
	realm.Prints: Prints, realm.Starts: Starts, realm.Yields: Yields, realm.Resumes: Resumes, realm.Blocks: Blocks,
}

// placeOf gives the place of a site, or else the start of the file.
func placeOf(site realm.Site, file *ir.File) Place {
	return Place{Position: cmp.Or(site.File, file).Position(site.Span.Start), Span: site.Span}
}

func (p *Prediction) addSteps(entries []*entry, file *ir.File) {
	p.Output, p.Tasks = []*Step{}, []*Task{}
	var current *realm.Task
	for _, each := range entries {
		if each.Kind == realm.HandsOver {
			continue
		}
		// Entries come from different runs, each with tasks of its own.
		begins := each.Kind == realm.Starts || each.Kind == realm.Resumes
		if current == nil || *current != *each.Task || current != each.Task && begins {
			current = each.Task
			task := &Task{Phase: current.Phase, Title: current.Title, AtMs: current.AtMs}
			if current.QueuedAt.File != nil {
				task.QueuedAt = new(placeOf(current.QueuedAt, file))
			}
			p.Tasks = append(p.Tasks, task)
		}
		p.addStep(stepOf(each, file))
	}
}

func stepOf(each *entry, file *ir.File) *Step {
	step := &Step{
		Place: placeOf(each.Site, file), Kind: stepKinds[each.Kind], Text: each.Text,
		Phase:   strings.Join(each.phases, phaseSeparator),
		Certain: each.always && !each.racing, Racing: each.racing, MayRun: !each.always,
		Repeats: each.repeats, Note: each.Note, passed: each.racing || each.swapped != nil,
	}
	if each.PrintedAt.File != nil {
		step.PrintedAt = new(placeOf(each.PrintedAt, file))
	}
	if each.Repeats {
		step.Repeats = cmp.Or(step.Repeats, mayRepeat)
	}
	if each.Kind == realm.Prints {
		if step.Stream = "stdout"; each.Stderr {
			step.Stream = "stderr"
		}
	}
	return step
}

// addStep adds a step to the last task.
func (p *Prediction) addStep(step *Step) {
	step.Task = p.Tasks[len(p.Tasks)-1]
	step.Task.Steps = append(step.Task.Steps, step)
	p.Steps = append(p.Steps, step)
	if step.Kind == Prints {
		p.Output = append(p.Output, step)
	}
}

// addHandedOver lists a function that unknown code has, and what a call of it prints, after everything else.
func (p *Prediction) addHandedOver(event realm.Event, call *Prediction) {
	place := placeOf(event.Site, nil)
	p.Tasks = append(p.Tasks, &Task{Phase: event.Phase, Title: cmp.Or(event.Code.Name, "callback") + ", if it is called"})
	p.addStep(&Step{Place: place, Kind: Starts, Phase: event.Phase, MayRun: true, Unplaced: true, Note: event.Note})
	if call == nil {
		return
	}
	for _, step := range call.Output {
		if step.Phase == eventloop.Script.String() {
			step.Phase = event.Phase
		}
		step.Certain, step.Racing, step.MayRun, step.Unplaced, step.Number = false, false, true, true, 0
		p.addStep(step)
	}
}

// number counts the output. Racing lines that follow each other share a number.
func (p *Prediction) number() {
	number, sharing := 0, false
	for _, step := range p.Output {
		if step.Unplaced {
			continue
		}
		if !sharing || !step.Racing {
			number++
		}
		step.Number, sharing = number, step.Racing
	}
}

// addRaces names the races that change what is printed, or for a function also what is called.
func (p *Prediction) addRaces(runs []run, withCallbacks bool) {
	const mostRaces = 20
	p.Races = []Race{}
	byDepartures := map[string]*realm.Record{}
	for _, each := range runs {
		byDepartures[fmt.Sprint(each.departures)] = each.Record
		if each.Race == nil || len(p.Races) >= mostRaces {
			continue
		}
		before := each.departures[:len(each.departures)-1]
		for len(before) > 0 && before[len(before)-1] == 0 {
			before = before[:len(before)-1]
		}
		if usual := byDepartures[fmt.Sprint(before)]; usual != nil {
			if at, differ := firstDifference(usual, each.Record, withCallbacks); differ {
				p.addRace(*each.Race, at)
			}
		}
	}
}

// firstDifference gives the first place at which run a can be told from run b.
// Where a text is unknown, any two orders of callbacks can be told apart.
func firstDifference(a, b *realm.Record, withCallbacks bool) (at realm.Site, differ bool) {
	type seen struct {
		identity
		queuedAt realm.Site
	}
	visible := func(record *realm.Record) (events []seen) {
		for _, event := range record.Events {
			each := seen{identity: identityOf(&event)}
			if event.Kind == realm.Prints && event.Text == nil {
				each.queuedAt, each.occurrence = event.Task.QueuedAt, event.Task.Lineage
			}
			if event.Kind == realm.Prints || withCallbacks && (event.Kind == realm.Starts || event.Kind == realm.Resumes) {
				events = append(events, each)
			}
		}
		return events
	}
	x, y := visible(a), visible(b)
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			return x[i].site, true
		}
	}
	return at, len(x) != len(y) && !wasCut(a) && !wasCut(b)
}

func wasCut(record *realm.Record) bool {
	return slices.ContainsFunc(record.Gaps, func(gap realm.Gap) bool { return gap.Ends })
}

func (p *Prediction) addRace(found realm.Race, difference realm.Site) {
	if found.Usual.File == nil {
		found.Usual = cmp.Or(difference, found.Other)
	}
	file := cmp.Or(found.Usual.File, found.Other.File)
	if file == nil {
		return
	}
	first, second := placeOf(found.Usual, file), placeOf(found.Other, file)
	if slices.ContainsFunc(p.Races, func(race Race) bool {
		return race.Between == [2]Place{first, second} || race.Between == [2]Place{second, first}
	}) {
		return
	}
	race := Race{Reason: found.Reason, Between: [2]Place{first, second}}
	if found.HasUsual && first.Line != second.Line {
		race.Usual = fmt.Sprintf("line %d usually comes first", first.Line)
	}
	p.Races = append(p.Races, race)
}

func (p *Prediction) addNotes(runs []run, file *ir.File) {
	const mostNotes = 40
	p.Assumptions, p.Unknowns = []string{}, []Note{}
	seen := map[realm.Gap]bool{}
	p.Ending = runs[0].Ending
	for _, each := range runs {
		for _, sentence := range each.Assumptions {
			if len(p.Assumptions) < mostNotes && !slices.Contains(p.Assumptions, sentence) {
				p.Assumptions = append(p.Assumptions, sentence)
			}
		}
		for _, gap := range each.Gaps {
			if !seen[gap] && (len(p.Unknowns) < mostNotes || gap.Ends && !p.Stopped) {
				seen[gap] = true
				note := Note{Place: placeOf(gap.Site, file), Cause: gap.Cause, Message: gap.Message, Hides: gap.Hides}
				if gap.Ends {
					note.lateness = 1
				}
				p.Unknowns = append(p.Unknowns, note)
			}
			p.Complete = p.Complete && !gap.Hides
			p.Stopped = p.Stopped || gap.Ends
		}
		if each.Ending != p.Ending {
			p.Ending = ""
		}
		p.Complete = p.Complete && each.Repeats == ""
	}
	if slices.ContainsFunc(p.Tasks, func(task *Task) bool { return task.Phase == eventloop.Timer.String() }) {
		p.Assumptions = append(p.Assumptions, "The machine is not so busy that a timer runs more than a few milliseconds late.")
	}
}

// tidyUnknowns keeps the first few notes of each cause, one for a line, in the order of the text.
// Those that say where the prediction stops stay last.
func (p *Prediction) tidyUnknowns() {
	const mostOfACause = 5
	type line struct {
		file, cause string
		number      int
	}
	counts, seen := map[string]int{}, map[line]bool{}
	p.Unknowns = slices.DeleteFunc(p.Unknowns, func(note Note) bool {
		at := line{note.File, note.Cause, note.Line}
		if seen[at] || counts[note.Cause] == mostOfACause {
			return true
		}
		seen[at] = true
		counts[note.Cause]++
		return false
	})
	slices.SortStableFunc(p.Unknowns, func(a, b Note) int {
		return cmp.Or(a.lateness-b.lateness, cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
}

// noteStop says where the first choice is whose options were not all tried.
func (p *Prediction) noteStop(runs []run, coverage eventloop.Coverage, file *ir.File) {
	var site realm.Site
	for _, event := range runs[0].Events {
		if site = event.Site; event.Choices > coverage.Shared {
			break
		}
	}
	p.Unknowns = append(p.Unknowns, Note{
		Place: placeOf(site, file), Cause: "too many orders", Hides: true,
		Message: "the budget ended before every order was tried, so nothing from here on is certain",
	})
}
