package story_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/randomjs"
	"github.com/runswhen/runswhen/trace"
	"github.com/runswhen/runswhen/trace/story"
)

var programs = flag.Uint64("programs", 12, "how many random programs of each kind to step through")

func TestRandomStoriesKeepToTheirTraces(t *testing.T) {
	for seed := range *programs {
		program := randomjs.Generate(seed, randomjs.Options{Races: true})
		checkAgainstTrace(t, program.Text, runText(t, program.Name("main"), program.Text))

		text, owners := transparentProgram(seed)
		run := runText(t, "main.cjs", text)
		checkAgainstTrace(t, text, run)
		checkAgainstText(t, text, owners, story.Run(run).Runs[0])
	}
}

// facts is the state that follows from a trace's steps alone.
type facts struct {
	stack []trace.Step
	// places has where each job is. ticks and microtasks are the queues, head first.
	places map[trace.JobID]string
	queues map[string][]trace.JobID
	paused []trace.SiteID
}

func (f *facts) apply(run *trace.Trace, step trace.Step) {
	id := trace.JobID(step.Ref)
	switch step.Kind {
	case trace.StepResume:
		f.paused = slices.Delete(f.paused, slices.Index(f.paused, step.Site), slices.Index(f.paused, step.Site)+1)
		fallthrough
	case trace.StepPush, trace.StepCall:
		f.stack = append(f.stack, step)
	case trace.StepSuspend:
		f.paused = append(f.paused, step.Site)
		fallthrough
	case trace.StepPop:
		f.stack = f.stack[:len(f.stack)-1]
	case trace.StepRegister:
		f.places[id] = "host"
	case trace.StepQueue:
		queue := string(run.Job(id).Queue)
		f.places[id], f.queues[queue] = queue, append(f.queues[queue], id)
	case trace.StepRun, trace.StepCancel:
		f.queues[f.places[id]] = slices.DeleteFunc(f.queues[f.places[id]], func(other trace.JobID) bool { return other == id })
		delete(f.places, id)
	default:
	}
}

// checkAgainstTrace replays the trace beside its story, and compares the two at each step of the story.
func checkAgainstTrace(t *testing.T, text string, run *trace.Trace) {
	t.Helper()
	replay, told := story.Aligned(run)
	state, compared := facts{places: map[trace.JobID]string{}, queues: map[string][]trace.JobID{}}, 0
	for i, source := range run.Steps {
		state.apply(run, source)
		id := told[i+1]
		if id == 0 || replay.Steps[id-1].Kind != source.Kind && !source.Threw || i+2 < len(told) && told[i+2] == id {
			continue
		}
		compared++
		step := replay.Steps[id-1]
		if run.VariablesUntil != 0 && i+1 >= int(run.VariablesUntil) {
			source.Scope, source.Below = 0, 0
		}
		for _, fault := range []string{stackFault(run, replay, step, state), placeFault(run, replay, id, state), scopeFault(run, replay, step, source)} {
			if fault != "" {
				t.Fatalf("step %d, %s: %s\n\n%s", id, said(replay, id), fault, text)
			}
		}
	}
	if compared < len(replay.Steps)*3/4 {
		t.Fatalf("compared only %d steps of %d\n\n%s", compared, len(replay.Steps), text)
	}
}

func stackFault(run *trace.Trace, replay *story.Replay, step story.Step, state facts) string {
	lines := stackLines(replay, step)
	if len(lines) != len(state.stack) {
		return fmt.Sprintf("the stack is at %v, but has %d frames", lines, len(state.stack))
	}
	for depth := 1; depth < len(lines); depth++ {
		called := state.stack[depth].From
		if state.stack[depth].Kind == trace.StepCall {
			called = state.stack[depth].Site
		}
		if want := run.Site(called).Line; lines[depth-1] != want {
			return fmt.Sprintf("the stack is at %v, but frame %d made its call on line %d", lines, depth, want)
		}
	}
	return ""
}

func placeFault(run *trace.Trace, replay *story.Replay, id int, state facts) string {
	now, shown := replay.Steps[id-1].AtMs, 0
	for _, place := range []string{"host", "nextTick", "microtask", "task"} {
		var jobs []trace.JobID
		for _, stay := range staysAt(replay, id, place) {
			// The story queues a task when it falls due, and the trace when the loop next looks.
			if at := state.places[stay.Job]; stay.Job != 0 && at != place && (at != "host" || place != "task" || run.Job(stay.Job).ReadyMs > now) {
				return fmt.Sprintf("job %d is shown in %q, but is in %q", stay.Job, place, at)
			} else if stay.Job != 0 {
				jobs = append(jobs, stay.Job)
			}
		}
		shown += len(jobs)
		if (place == "nextTick" || place == "microtask") && !slices.Equal(jobs, state.queues[place]) {
			return fmt.Sprintf("the %s queue is %v, not %v", place, jobs, state.queues[place])
		}
		starts := []int{}
		for _, job := range jobs {
			if run.Job(job).State == trace.JobRan {
				starts = append(starts, replay.Jobs[job-1].Started)
			}
		}
		if place == "task" && !slices.IsSorted(starts) {
			return fmt.Sprintf("the tasks %v run at the steps %v", jobs, starts)
		}
	}
	var paused []trace.SiteID
	for _, stay := range staysAt(replay, id, "paused") {
		paused = append(paused, stay.Site)
	}
	if slices.Sort(paused); shown != len(state.places) || !slices.Equal(paused, slices.Sorted(slices.Values(state.paused))) {
		return fmt.Sprintf("%d jobs wait and %v are paused, not %d and %v", shown, paused, len(state.places), state.paused)
	}
	return ""
}

// scopeFault checks the variables wherever the trace has them afresh, and their names after a return.
func scopeFault(run *trace.Trace, replay *story.Replay, step story.Step, source trace.Step) string {
	want, isSame := source.Scope, func(a, b trace.Variable) bool { return a == b }
	switch source.Kind {
	case trace.StepLine, trace.StepCall, trace.StepPush, trace.StepResume:
	case trace.StepPop, trace.StepSuspend:
		want, isSame = source.Below, func(a, b trace.Variable) bool { return a.Name == b.Name }
	default:
		return ""
	}
	var scope trace.Scope
	if want != 0 {
		scope = run.Scopes[want-1]
	}
	if !slices.EqualFunc(scopeOf(replay, step), scope, isSame) {
		return fmt.Sprintf("the variables are %s, not %v", variables(replay, step), scope)
	}
	return ""
}

// transparentProgram writes a program whose text shows what each step must be, without the trace: a statement has a
// line to itself, a function's variable has the function's name, and each change of count is printed at once.
// It gives the function that owns each line.
func transparentProgram(seed uint64) (text string, owners []string) {
	const functions = 6
	random, lines := rand.New(rand.NewPCG(seed, 15)), []string{}
	write := func(owner, format string, args ...any) {
		lines, owners = append(lines, fmt.Sprintf(format, args...)), append(owners, owner)
	}
	body := func(owner string, level int, isAsync bool) {
		for range 1 + random.IntN(3) {
			callee := "bump"
			if level+1 < functions && random.IntN(4) > 0 {
				callee = fmt.Sprint("f", level+1+random.IntN(functions-level-1))
			}
			forms := []string{
				"%s(1);", "[1, 2].forEach(%s);", "timers.push(setTimeout(%s, 5, 1));", "timers.push(setTimeout(%s, 5, 1));", "process.nextTick(%s, 1);",
				"Promise.resolve(1).then(%s);", "try { fail(%s); } catch {}", "clearTimeout(timers.pop()); %s(1);", "burn(%s);",
			}
			if isAsync {
				forms = append(forms, "await %s(1);", "await %s(1);", "await %s(1);")
			}
			write(owner, forms[random.IntN(len(forms))], callee)
		}
	}
	write(trace.TopLevel, "let count = 0;")
	write(trace.TopLevel, "const timers = [];")
	write("bump", "function bump(in_bump) { count++; console.log(count); }")
	write("fail", "function fail(in_fail) { throw new Error('no'); }")
	write("burn", "function burn(in_burn) { require('node:crypto').pbkdf2Sync('a', 'b', 50000, 8, 'sha1'); }")
	for level := range functions {
		name, isAsync := fmt.Sprint("f", level), random.IntN(2) == 0
		write(name, "%sfunction %s(in_%[2]s) {", map[bool]string{true: "async "}[isAsync], name)
		body(name, level, isAsync)
		write(name, "}")
	}
	body(trace.TopLevel, -1, false)
	body(trace.TopLevel, -1, false)
	return strings.Join(lines, "\n"), owners
}

func checkAgainstText(t *testing.T, text string, owners []string, replay *story.Replay) {
	t.Helper()
	source, printed := strings.Split(text, "\n"), 0
	for i, step := range replay.Steps {
		fail := func(format string, args ...any) {
			t.Helper()
			t.Fatalf("step %d, %s: %s\n\n%s", i+1, said(replay, i+1), fmt.Sprintf(format, args...), text)
		}
		if step.Kind == trace.StepOutput {
			printed++
		}
		innermost, above := "", ""
		for id, site := step.Frame, step.Site; id != 0; id, site = replay.Frames[id-1].Caller, replay.Frames[id-1].CalledAt {
			frame, line := replay.Frames[id-1], replay.Sites[site-1].Line
			if !frame.Host && owners[line-1] != frame.Name {
				fail("%s is on line %d", frame.Name, line)
			}
			if name := above[strings.LastIndex(above, ".")+1:]; !strings.Contains(source[line-1], name) {
				fail("%s is called from line %d", above, line)
			}
			if above = frame.Name; innermost == "" && !frame.Host {
				innermost = frame.Name
			}
		}
		scope := scopeOf(replay, step)
		hasOwn := slices.ContainsFunc(scope, func(v trace.Variable) bool { return v.Name == "in_"+innermost })
		if innermost == "" && len(scope) > 0 || innermost != "" && innermost != trace.TopLevel && !hasOwn && len(replay.Gaps) == 0 {
			fail("%q has the variables %s", innermost, variables(replay, step))
		}
		for _, variable := range scope {
			if strings.HasPrefix(variable.Name, "in_") && variable.Name != "in_"+innermost {
				fail("%q has the variable %s", innermost, variable.Name)
			}
			if variable.Name == "count" && innermost != "bump" && variable.Value != strconv.Itoa(printed) {
				fail("count is %s after %d changes", variable.Value, printed)
			}
		}
		// All timers have one delay, so they queue in the order in which they were set.
		if tasks := staysAt(replay, i+1, "task"); !slices.IsSortedFunc(tasks, func(a, b story.Stay) int { return int(a.Job - b.Job) }) {
			fail("the task queue is %v", tasks)
		}
		if threw := step.Kind == "throw"; threw != strings.Contains(said(replay, i+1), "`fail` off the stack") || strings.HasPrefix(said(replay, i+1), "`fail` ends") {
			fail("the step's kind is %s", step.Kind)
		}
	}
}
