package report

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/internal/words"
	"github.com/runswhen/runswhen/trace"
)

// forRequest gives " for GET /login", unless the job at hand is that request's own and so has its name.
func forRequest(t *trace.Trace, request, job trace.JobID) string {
	if request == 0 || request == job || t.Host != syntax.Node {
		return ""
	}
	return " for " + t.Job(request).Label
}

// holders names all that held a job up.
func (p programPrinter) holders(t *trace.Trace, job *trace.Job) string {
	const mostNamed = 4
	holds := t.Holds(job)
	if len(holds) == 0 {
		return p.blocker(t, t.Block(job.HeldBy))
	}
	var names []string
	for _, hold := range holds[:min(len(holds), mostNamed)] {
		remark := strings.TrimSpace(forRequest(t, hold.Request, 0))
		if len(holds) > 1 {
			remark = strings.TrimSpace(words.Duration(hold.Ms) + " " + remark)
		}
		names = append(names, detailed(p.blocker(t, hold.Block), remark))
	}
	if more := len(holds) - len(names); more > 0 {
		names = append(names, words.Count(more, "other"))
	}
	return words.List(names, "and")
}

func detailed(name, detail string) string {
	const longest = 60
	if detail == "" {
		return name
	}
	return name + " (" + Shorten(detail, longest) + ")"
}

// showRaces names a rival that is not yet due only once, since any I/O until then could in theory end after it.
func (p *timeline) showRaces() {
	const mostNamed = 4
	for _, race := range p.races {
		var rivals []string
		for _, id := range race.Others {
			other := p.trace.Job(id)
			if other == nil || p.namedRivals[id] && other.ReadyMs > race.AtMs {
				continue
			}
			p.namedRivals[id] = true
			if name := p.origin(id); !p.trace.IsRemote(race, id) {
				rivals = append(rivals, name)
			} else if !slices.Contains(p.remote, name) {
				p.remote = append(p.remote, name)
			}
		}
		if len(rivals) > mostNamed {
			rivals = append(rivals[:mostNamed], words.Count(len(rivals)-mostNamed, "other"))
		}
		if len(rivals) > 0 {
			p.showJob()
			p.paragraph(p.indent()+"? ", joined("either order with "+strings.Join(rivals, " and "), race.Reason), cyan)
		}
	}
	p.races = nil
}

// origin names the call that made a job.
func (p *timeline) origin(id trace.JobID) string {
	job := p.trace.Job(id)
	return detailed(p.placed(job.Label, p.trace.Site(job.Site).Position), p.twins[id])
}
