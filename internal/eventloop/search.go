package eventloop

import "slices"

// Path is a Chooser that makes given choices, and the usual one after those. It records what it was asked.
type Path struct {
	given []int
	// Choices are the choices made so far.
	Choices []int
	// options has the number of options of each choice, up to where another path is known to cover the rest.
	options []int
	covered bool
	// states is shared by the paths of a search.
	states map[uint64]bool
	// Strayed says that a given choice was not on offer, so the choices belong to another program.
	Strayed bool
}

// Follow returns a Path that replays choices.
func Follow(choices []int) *Path { return &Path{given: choices} }

// Choose implements Chooser.
func (p *Path) Choose(options int) int {
	choice := 0
	if at := len(p.Choices); at < len(p.given) {
		choice = p.given[at]
	}
	if choice < 0 || choice >= options {
		choice, p.Strayed = 0, true
	}
	p.Choices = append(p.Choices, choice)
	if !p.covered {
		p.options = append(p.options, options)
	}
	return choice
}

// Arrive names the program's state just before a choice. A search tries the choices that follow a state only once.
func (p *Path) Arrive(state uint64) {
	if p.states != nil && !p.covered && len(p.Choices) >= len(p.given) {
		p.covered, p.states[state] = p.states[state], true
	}
}

// Coverage says how much of a program's orders a search saw.
type Coverage struct {
	Runs int
	// Exhaustive says that no order was left out.
	Exhaustive bool
	// Shared is the number of choices that the first run made before the earliest one that was not fully explored.
	// Whatever happened before that choice happens in every order. It is meaningless if Exhaustive.
	Shared int
}

// fork is an option that a run did not take.
type fork struct {
	from       *Path
	at, option int
}

// Search calls run with a fresh Path for each sequence of choices, at most budget times, and until run returns false.
// Given the same choices, run must do the same. The usual order comes first, then the orders that depart from it once,
// then twice, and so on.
func Search(budget int, run func(path *Path) (goOn bool)) Coverage {
	var coverage Coverage
	var forks []fork
	states := map[uint64]bool{}
	for path := Follow(nil); ; {
		path.states = states
		goOn := run(path)
		coverage.Runs++
		if at := path.forkFrom(len(path.given)); at >= 0 {
			forks = append(forks, fork{from: path, at: at, option: 1})
		}
		if coverage.Exhaustive = len(forks) == 0; coverage.Exhaustive {
			return coverage
		}
		if !goOn || coverage.Runs >= budget {
			coverage.Shared = sharedChoices(forks)
			return coverage
		}
		next := &forks[0]
		path = Follow(append(slices.Clone(next.from.Choices[:next.at]), next.option))
		if !next.advance() {
			forks = forks[1:]
		}
	}
}

// forkFrom returns the index of the first choice from start on that has other options to try, or -1.
func (p *Path) forkFrom(start int) int {
	if start < len(p.options) {
		return start
	}
	return -1
}

// advance moves to the next option that the same run did not take, and reports whether there is one.
func (f *fork) advance() bool {
	if f.option++; f.option < f.from.options[f.at] {
		return true
	}
	f.at, f.option = f.from.forkFrom(f.at+1), 1
	return f.at >= 0
}

func sharedChoices(forks []fork) int {
	shared := forks[0].at
	for _, open := range forks {
		shared = min(shared, open.at)
		if departure := slices.IndexFunc(open.from.given, func(choice int) bool { return choice != 0 }); departure >= 0 {
			shared = min(shared, departure)
		}
	}
	return shared
}
