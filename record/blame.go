package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/diagnose"
)

// blame says where a long turn's time went.
//
// The profiler knows how long each function took, even in native code, but not from which line it called the next.
// The watchdog's stacks have exact lines, but it is not heard until native code returns. So the first gives the
// shares, and the second the lines; where it saw nothing, the source does.
type blame struct {
	// at is the user's line that took most, or zero.
	at         diagnose.Frame
	callers    []diagnose.Frame
	inside     string
	isTopLevel bool
	// excused is the fraction of the turn that is no stall of the user's: loading modules, a test runner, recording.
	excused float64
	// These are fractions of the rest: at that line, and in the collector.
	share, collecting float64
	// activeMs and sampledMs measure the time that the profiler saw code run, in the two ways of node.
	activeMs, sampledMs float64
}

// cost is the time at one line.
type cost struct {
	blame
	ms float64
	// heaviestMs is the part that callers and inside describe.
	heaviestMs float64
}

type blamer struct {
	*sources
	thread *thread
	turn   *message
	costs  map[syntax.Position]*cost
	// foreign has the time in which none of the user's code was on the stack, by package. Node's own has no name.
	foreign map[string]float64
	// recordingMs is the time in the hooks of the preload, which drown a storm of microtasks in the profile.
	recordingMs float64
}

func (c *collector) blame(t *thread, m *message) blame {
	b := blamer{sources: &c.sources, thread: t, turn: m, costs: map[syntax.Position]*cost{}, foreign: map[string]float64{}}
	slices.SortStableFunc(b.turn.Samples, func(x, y sample) int { return y.Count - x.Count })
	whole := b.addProfile(m.Nodes)
	isUnseen := len(b.costs) == 0 && b.foreign[packageOf(m.Work.Stack.CalleeFile)] <= whole.activeMs/2
	if isUnseen || b.recordingMs > whole.activeMs/2 && len(m.Samples) > 0 {
		clear(b.costs)
		clear(b.foreign)
		b.addSamples()
	}

	var usersMs, foreignMs float64
	worst := &cost{}
	for _, line := range slices.SortedFunc(maps.Keys(b.costs), func(x, y syntax.Position) int { return strings.Compare(x.String(), y.String()) }) {
		if usersMs += b.costs[line].ms; b.costs[line].ms > worst.ms {
			worst = b.costs[line]
		}
	}
	heaviest := ""
	for name, ms := range b.foreign {
		if foreignMs += ms; ms > b.foreign[heaviest] {
			heaviest = name
		}
	}
	totalMs := max(usersMs+foreignMs, 1e-9)
	switch {
	case foreignMs <= usersMs:
	case heaviest != "" && (m.Work.isOf(trace.GroupRequest) || heaviest == packageOf(m.Work.Stack.CalleeFile)):
		// `await bcrypt.hash()` does its work in later tasks, with none of the user's code below it.
		worst = &cost{ms: b.foreign[heaviest], blame: blame{inside: heaviest}}
		worst.at, worst.callers = b.place(t, m.Work.Stack)
	default:
		// Jest compiles a file and runs its tests in one turn.
		whole.excused, whole.collecting = 1-(1-whole.excused)*(1-whole.collecting)*usersMs/totalMs, 0
		totalMs = max(usersMs, 1e-9)
	}
	whole.at, whole.callers, whole.inside, whole.isTopLevel = worst.at, worst.callers, worst.inside, worst.isTopLevel
	whole.share = worst.ms / totalMs * (1 - whole.collecting)
	return whole
}

func (b *blamer) add(ms float64, part blame) {
	if part.at.Line == 0 {
		return
	}
	line := syntax.Position{File: part.at.File, Line: part.at.Line}
	if b.costs[line] == nil {
		b.costs[line] = &cost{}
	}
	found := b.costs[line]
	if found.ms += ms; ms > found.heaviestMs {
		found.blame, found.heaviestMs = part, ms
	}
}

// addSamples is for a turn that has no profile because it has not ended, or whose microtasks were too short to show in one.
func (b *blamer) addSamples() {
	for _, s := range b.turn.Samples {
		if isLoader(s.Stack.CalleeFile) {
			b.foreign[""] += float64(s.Count)
		} else if at, callers := b.place(b.thread, s.Stack); at.Line > 0 {
			b.add(float64(s.Count), blame{at: at, callers: callers, inside: insideOfStack(s.Stack)})
		} else if name := packageOf(s.Stack.CalleeFile); name != "" {
			b.foreign[name] += float64(s.Count)
		}
	}
}

func isLoader(file string) bool {
	return strings.HasPrefix(file, "node:internal/modules/") && file != "node:internal/modules/run_main"
}

// branch is what the frames from the root down to a node of the profile add up to.
type branch struct {
	// user is the innermost of the user's frames, and outer the branch of the one before.
	user  *frame
	outer *branch
	// callee is what user called, and inPackage the first package since.
	callee                            *frame
	inPackage                         string
	isOverhead, isLoading, isTopLevel bool
}

func (b *blamer) extend(from branch, f *frame) branch {
	isOurs, isHook := b.isOurs(pathOf(f.File)), f.File == "node:internal/async_hooks" || f.File == "node:internal/promise_hooks"
	// These only stand between the user's code and Node's.
	if isOurs && f.Name == "passOn" || isHook && f.Name == "callbackTrampoline" {
		return from
	}
	// Node compiles each of its own modules on first use, which is start-up whenever it happens.
	from.isOverhead = from.isOverhead || isOurs || isHook || f.Name == "compileForInternalLoader"
	from.isLoading = from.isLoading || isLoader(f.File)
	if b.startOf(b.thread, *f).Line > 0 {
		outer := from
		from.isTopLevel = from.isTopLevel || from.user == nil && f.Name == "" && f.StartLine <= 1 && f.StartColumn <= 1
		from.user, from.outer, from.callee, from.inPackage = f, &outer, nil, ""
		return from
	}
	from.callee, from.inPackage = cmp.Or(from.callee, f), cmp.Or(from.inPackage, packageOf(f.File))
	return from
}

func (b *blamer) addProfile(nodes []node) (whole blame) {
	branches := map[int]branch{}
	var programMs float64
	for i := range nodes {
		n := &nodes[i]
		here := branches[n.Parent]
		// V8 can go on naming the last native function that was called, which is the preload's clock.
		if n.Frame.Name != "uptime" || n.Frame.File != "" {
			here = b.extend(here, &n.Frame)
		}
		isStartUp := (here.isLoading || here.isTopLevel && b.turn.IsFirst) && !b.turn.Work.isOf(trace.GroupRequest)
		branches[n.ID] = here
		switch {
		case n.Frame.Name == "(idle)" || n.Ms == 0:
			continue
		case n.Frame.Name == "(program)":
			programMs += n.Ms
			continue
		case n.Frame.Name == "(garbage collector)":
			whole.collecting += n.Ms
		case here.isOverhead || isStartUp:
			whole.excused += n.Ms
			if !isStartUp {
				b.recordingMs += n.Ms
			}
		case here.user != nil:
			b.addNode(n, here)
		case n.Frame.File != "node:internal/process/task_queues" && n.Frame.Name != "runMicrotasks":
			b.foreign[cmp.Or(packageOf(n.Frame.File), here.inPackage)] += n.Ms
		}
		whole.activeMs, whole.sampledMs = whole.activeMs+n.Ms, whole.sampledMs+n.SampledMs
	}
	totalMs := max(whole.activeMs+programMs, 1e-9)
	// The collector's time is excused in the same measure as the code that made the garbage.
	whole.excused /= max(totalMs-whole.collecting, 1e-9)
	whole.collecting /= totalMs
	return whole
}

// addNode gives a node's time to lines of the user's function on its branch.
func (b *blamer) addNode(n *node, here branch) {
	part := blame{isTopLevel: here.isTopLevel, inside: insideOf(here)}
	if here.user == &n.Frame && b.addLines(n, here, part) {
		return
	}
	callee := ""
	if here.callee != nil {
		callee = here.callee.Name
	}
	seen := b.samplesIn(*here.user, func(s stack) bool {
		if part.inside == aPattern {
			return s.IsMatching
		}
		// The profiler counts a built-in's time as its caller's.
		return here.callee == nil && s.CalleeFile == "" || here.callee != nil && len(s.Above) > 0 && s.callee() == callee
	})
	if len(seen) == 0 {
		part.at = b.callIn(*here.user, callee)
		part.callers = b.callersOf(here)
		b.add(n.Ms, part)
	}
	total := 0
	for _, s := range seen {
		total += s.Count
	}
	for _, s := range seen {
		if part.at, part.callers = b.place(b.thread, s.Stack); s.Stack.IsMatching && here.callee == nil {
			part.inside = aPattern
		}
		b.add(n.Ms*float64(s.Count)/float64(total), part)
	}
}

// addLines shares a function's own time among its lines as the profiler counted them, if those lines mean anything.
func (b *blamer) addLines(n *node, here branch, part blame) bool {
	code, ticks := b.script(b.thread, n.Frame.File), 0
	for _, line := range n.Lines {
		if line.Line >= n.Frame.StartLine && code.keepsLine(line.Line) {
			ticks += line.Ticks
		}
	}
	if ticks == 0 {
		return false
	}
	part.callers = b.callersOf(here)
	// A pattern that has not been compiled yet is run by the engine itself, which the profiler takes for the caller.
	inPattern := b.samplesIn(n.Frame, func(s stack) bool { return s.IsMatching })
	for _, line := range n.Lines {
		if line.Line >= n.Frame.StartLine && code.keepsLine(line.Line) {
			part.at = diagnose.Frame{Position: b.position(code, line.Line, 0), Function: n.Frame.Name}
			part.inside = ""
			if len(inPattern) > 0 && inPattern[0].Count > 1 && inPattern[0].Stack.Frames[0].Line == line.Line {
				part.inside = aPattern
			}
			b.add(n.Ms*float64(line.Ticks)/float64(ticks), part)
		}
	}
	return true
}

const aPattern = "a regular expression"

// insideOf names what the user's function called.
func insideOf(here branch) string {
	switch {
	case here.callee == nil:
		return ""
	case here.isLoading && here.callee.Name == "require":
		return "require"
	case here.inPackage != "":
		return here.inPackage
	case strings.HasPrefix(here.callee.Name, "RegExp:"):
		return aPattern
	default:
		return here.callee.Name
	}
}

func insideOfStack(s stack) string {
	if name := packageOf(s.CalleeFile); name != "" || !s.IsMatching {
		return name
	}
	return aPattern
}

// samplesIn gives the watchdog's samples whose innermost frame of the user's is in a function.
func (b *blamer) samplesIn(function frame, matches func(stack) bool) (found []sample) {
	for _, s := range b.turn.Samples {
		if len(s.Stack.Frames) > 0 && isSameFunction(s.Stack.Frames[0], function) && matches(s.Stack) {
			found = append(found, s)
		}
	}
	return found
}

// isSameFunction allows for a stack giving the start of a function's keyword, and a profile that of its parameters.
func isSameFunction(sampled, profiled frame) bool {
	if sampled.StartLine != max(profiled.StartLine, 1) || pathOf(sampled.File) != pathOf(profiled.File) {
		return false
	}
	gap := profiled.StartColumn - sampled.StartColumn
	return gap == 0 || sampled.Name != "" && gap > 0 && gap <= len("export default async function* ")+len(sampled.Name) && strings.HasSuffix(profiled.Name, sampled.Name)
}

// uninterrupted are the built-ins that can run long with no frame in the profile and no word from the watchdog.
var uninterrupted = []string{"parse", "stringify", "sort", "toSorted"}

// callIn finds where a function calls a name: in its source, or else where the watchdog saw it, or else at its start.
func (b *blamer) callIn(function frame, callee string) diagnose.Frame {
	start := b.startOf(b.thread, function)
	names := []string{callee}
	if callee == "" {
		names = uninterrupted
	}
	for _, name := range names {
		if at, ok := b.files[start.File].callOf(name, start); ok {
			return diagnose.Frame{Position: at, Function: function.Name}
		}
	}
	for _, s := range b.turn.Samples {
		for i, f := range s.Stack.Frames {
			if mapped := b.frames(b.thread, s.Stack.Frames[i:i+1]); len(mapped) > 0 && isSameFunction(f, function) {
				return mapped[0]
			}
		}
	}
	return diagnose.Frame{Position: start, Function: function.Name}
}

// callersOf gives the calls that led to a branch's function, the nearest first.
func (b *blamer) callersOf(here branch) (callers []diagnose.Frame) {
	if seen := b.samplesIn(*here.user, func(stack) bool { return true }); len(seen) > 0 {
		return b.frames(b.thread, seen[0].Stack.Frames[1:])
	}
	const most = 8
	for inner := &here; inner.outer.user != nil && len(callers) < most; inner = inner.outer {
		callers = append(callers, b.callIn(*inner.outer.user, cmp.Or(inner.outer.callee, inner.user).Name))
	}
	return callers
}
