// Package backtrack counts the steps that V8's backtracking takes to match a regular expression.
//
// The count remembers what each dead end cost, so it is quick even where /(a+)+$/ would stall Node for hours.
package backtrack

import (
	"regexp/syntax"
	"strings"

	"github.com/runswhen/runswhen/internal/gopattern"
)

// Text is a JavaScript string.
type Text interface {
	Length() int
	CharAt(index int) uint16
}

// Pattern is a compiled regular expression.
type Pattern struct {
	program *syntax.Prog
}

// Compile gives nil for a pattern that Go cannot express, such as one with look-around or a backreference.
func Compile(source, flags string) *Pattern {
	source, ok := gopattern.Translate(source, flags)
	if !ok {
		return nil
	}
	mode := syntax.Perl
	if strings.Contains(flags, "i") {
		mode |= syntax.FoldCase
	}
	if strings.Contains(flags, "m") {
		mode &^= syntax.OneLine
	}
	// Go would simplify (?:a+)+ to a+, which V8 does not. It leaves a capturing group alone.
	parsed, err := syntax.Parse(strings.ReplaceAll(source, "(?:", "("), mode)
	if err != nil {
		return nil
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil
	}
	return &Pattern{program}
}

// Search says where to look, and for how many matches.
type Search struct {
	From int
	// Sticky tries only at From. All goes on after each match.
	Sticky, All bool
}

// Count gives the steps of a search, and the number of matches.
func (p *Pattern) Count(text Text, search Search) (steps float64, matches int) {
	m := matcher{program: p.program, text: text, length: text.Length(), entered: make([][2]int, len(p.program.Inst))}
	isAnchored := p.program.StartCond()&syntax.EmptyBeginText != 0
	for at := search.From; at <= m.length; {
		end, taken := m.run(uint32(p.program.Start), at, 0)
		steps += taken
		if end >= 0 {
			matches++
		}
		if end < 0 && (search.Sticky || isAnchored) || end >= 0 && !search.All {
			break
		}
		at = max(at+1, end)
	}
	return steps, matches
}

const (
	// worthRemembering is the least that a dead end must have cost to be kept.
	worthRemembering = 64
	// maxDepth bounds the Go stack. Past this many open choices, the rest of the text is taken to match.
	maxDepth = 200_000
)

type state struct {
	instruction uint32
	at          int
}

type matcher struct {
	program *syntax.Prog
	text    Text
	length  int
	// deadEnds has the steps that each failed choice took.
	deadEnds map[state]float64
	// entered has, for each way of a choice that is being tried, its position plus one.
	// It stops (a*)* from repeating nothing for ever.
	entered [][2]int
}

// run gives the end of the match, or -1.
func (m *matcher) run(next uint32, at, depth int) (end int, steps float64) {
	for {
		instruction := &m.program.Inst[next]
		switch instruction.Op {
		case syntax.InstMatch:
			return at, steps
		case syntax.InstFail:
			return -1, steps
		case syntax.InstAlt, syntax.InstAltMatch:
			end, taken := m.choose(state{next, at}, depth+1)
			return end, steps + taken
		case syntax.InstEmptyWidth:
			if !instruction.MatchEmptyWidth(m.character(at-1), m.character(at)) {
				return -1, steps + 1
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if steps++; at == m.length || !instruction.MatchRune(m.character(at)) {
				return -1, steps
			}
			at++
		}
		next = instruction.Out
	}
}

func (m *matcher) choose(choice state, depth int) (end int, steps float64) {
	if steps, known := m.deadEnds[choice]; known {
		return -1, steps
	}
	if depth > maxDepth {
		return m.length, float64(m.length - choice.at)
	}
	end = -1
	instruction := &m.program.Inst[choice.instruction]
	for way, next := range [2]uint32{instruction.Out, instruction.Arg} {
		entered := &m.entered[choice.instruction][way]
		if outer := *entered; end < 0 && outer != choice.at+1 {
			var taken float64
			*entered = choice.at + 1
			end, taken = m.run(next, choice.at, depth)
			*entered, steps = outer, steps+taken
		}
	}
	if steps++; end < 0 && steps >= worthRemembering {
		if m.deadEnds == nil {
			m.deadEnds = map[state]float64{}
		}
		m.deadEnds[choice] = steps
	}
	return end, steps
}

// character gives -1 outside the text.
func (m *matcher) character(at int) rune {
	if at < 0 || at >= m.length {
		return -1
	}
	return rune(m.text.CharAt(at))
}
