package reruns

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Trigger is what runs a function again whenever an input changes.
type Trigger struct {
	Func *ir.Func
	Site ir.Node
	// Noun is "effect", "watcher", "handler" or "function".
	Noun string
	// inputs are an effect's dependencies. Where there are none, all that is not constant may have changed.
	inputs []ir.Node
	// isLively is set where it is seen to run in quick succession, whatever its inputs.
	isLively bool
	// isChoice is set for a click, whose input is which of many items is clicked.
	isChoice bool
	// subscriber gets the replies, where Func only returns the requests to an operator such as mergeMap.
	subscriber *ir.Func
}

// Triggers lists those that are set up in fn.
func (p Reruns) Triggers(fn *ir.Func) (found []Trigger) {
	add := func(callback, site ir.Node, noun string, inputs ...ir.Node) {
		if fn := p.wrapped(callback); fn != nil && fn.File == site.Fn.File {
			found = append(found, Trigger{Func: fn, Site: site, Noun: noun, inputs: inputs, isLively: len(inputs) == 0 && p.isLivelySite(site, noun)})
		}
	}
	addClick := func(callback, site ir.Node) {
		if fn := p.wrapped(callback); fn != nil && fn.File == site.Fn.File {
			found = append(found, Trigger{Func: fn, Site: site, Noun: "handler", isChoice: true})
		}
	}
	calls := p.Calls(fn)
	for i := range calls {
		call := &calls[i]
		if fn.Parent == nil && fn.File.Kind == syntax.Component && call.Func != nil && isReactive(call.Node) {
			add(call.Node.A(), call.Node, "watcher")
		}
		if call.ArgCount() == 0 {
			continue
		}
		switch name := flow.CalleeName(call.Node); {
		case catalog.Effects[name]:
			if inputs := p.dependencies(call.Arg(1), maxMemos); len(inputs) > 0 {
				add(call.Arg(0), call.Node, "effect", inputs...)
			}
		case catalog.TrackedEffects[name]:
			add(call.Arg(0), call.Node, "effect")
		case catalog.Watchers[name] && (call.API == nil || call.API.When == catalog.Framework):
			add(call.Arg(1), call.Node, "watcher")
		case call.Role() == catalog.Listen && catalog.InputEvents[p.EventOf(call)] && p.HostOfFile(fn.File) != syntax.Node:
			add(call.Arg(1), call.Node, "handler")
		case call.Role() == catalog.Listen && p.EventOf(call) == catalog.ClickEvent:
			addClick(call.Arg(1), call.Node)
		case isSubscription(call) && catalog.ChangingStreams[flow.NameOf(flow.ChainStart(call.Node).B())]:
			add(call.Arg(0), call.Node, "handler")
			for _, operator := range call.Receiver().Args() { // of `pipe(…)`
				if operator.Op() == ir.Call && catalog.MergingOperators[flow.CalleeName(operator)] && operator.Arg(0).Func() != nil {
					found = append(found, Trigger{Func: operator.Arg(0).Func(), Site: operator, Noun: "handler", isLively: true, subscriber: call.Arg(0).Func()})
				}
			}
		case isSubscription(call) && call.Arg(0).Func() != nil && call.Arg(0).Func().Async && p.HostOfFile(fn.File) == syntax.Browser: // of a store
			add(call.Arg(0), call.Node, "watcher")
		}
	}
	for v := range fn.Code {
		if op := fn.Code[v].Op; op == ir.Define || op == ir.Set {
			write := fn.Node(ir.Value(v))
			if noun := p.nounOfProperty(write); noun != "" {
				add(write.B(), write, noun)
			} else if strings.EqualFold(write.Name(), "on"+catalog.ClickEvent) {
				addClick(write.B(), write)
			}
		}
	}
	if fn.Parent != nil && fn.File.Kind != syntax.Plain && p.boundInMarkup(fn.File)[fn.Name] {
		found = append(found, Trigger{Func: fn, Site: fn.Site, Noun: "handler", isLively: true})
	} else if choice := p.choiceNotedBy(fn); choice.Valid() {
		found = append(found, Trigger{Func: fn, Site: fn.Site, Noun: "function", inputs: []ir.Node{choice}})
	}
	return found
}

// choiceNotedBy finds the parameter that a function such as `async select(id) { this.id = id; … }` makes the current
// one before it waits.
func (p Reruns) choiceNotedBy(fn *ir.Func) ir.Node {
	if !fn.Async || len(fn.Params) == 0 || fn.Params[0].Var == nil || !naming.Selecting.Matches(fn.Name) || p.HostOfFile(fn.File) == syntax.Node {
		return ir.Node{}
	}
	for _, load := range fn.Params[0].Var.Loads {
		if flow.RunsLate(fn, load) {
			break
		}
		note := load.User()
		if note.Op() == ir.Define { // `set({ selected: id })`
			for user := range note.A().Users() {
				note = user
			}
		}
		_, isShared := p.WrittenPlace(fn, note)
		if isShared && flow.WrittenValue(note) == load && !note.C().Valid() || note.Op() == ir.Call && len(note.List()) == 1 && naming.Setter.Matches(flow.CalleeName(note)) {
			return load
		}
	}
	return ir.Node{}
}

// isItem recognises the variable of a loop, or of a callback such as that of `map`, around a handler.
func (p Reruns) isItem(n ir.Node, handler *ir.Func) bool {
	v := n.Var()
	if v == nil || v.Owner == nil || v.Owner.Within(handler) || len(v.Stores) != 1 {
		return false
	}
	each := p.CallAt(flow.EnclosingCall(v.Owner))
	return v.Stores[0].A().Op() == ir.Element || v.Kind == ir.Parameter && each != nil && each.API != nil && each.API.Results != catalog.NotIterated
}

// nounOfProperty recognises `onChange={…}`, `field.oninput = …`, `ngOnChanges() {…}`, and Vue's `watch: { query() {…} }`.
func (p Reruns) nounOfProperty(write ir.Node) string {
	name := write.Name()
	if event, ok := strings.CutPrefix(name, "on"); ok && catalog.InputEvents[strings.ToLower(event)] && write.A().Op() != ir.Class {
		return "handler"
	}
	if write.B().Op() != ir.Closure {
		return ""
	}
	table := write.A()
	if name == catalog.WatchHandler {
		table = holderOf(table).A()
	}
	if catalog.UpdateMethods[name] || catalog.Watchers[holderOf(table).Name()] {
		return "watcher"
	}
	return ""
}

// holderOf is the Define that has an object literal as its value, or the zero Node.
func holderOf(object ir.Node) ir.Node {
	if object.Op() == ir.Object {
		for user := range object.Users() {
			if user.Op() == ir.Define && user.B() == object {
				return user
			}
		}
	}
	return ir.Node{}
}

var (
	typingAttribute = pattern.Lazy(`(?i)\s(?:@|v-on:|on:?)(?:input|keyup)[\w.|]*=["'{]\s*([\w$]+)`)
	typingHandlers  flow.PerFile[map[string]bool]
)

// boundInMarkup has the names of the functions that a page or a component calls as the user types.
func (p Reruns) boundInMarkup(file *ir.File) map[string]bool {
	return typingHandlers.Of(p.Program, file, func() map[string]bool {
		bound := map[string]bool{}
		for line := range strings.Lines(file.Text) {
			if !strings.Contains(line, "nput") && !strings.Contains(line, "eyup") || strings.Contains(line, ".enter") {
				continue
			}
			for _, match := range typingAttribute().FindAllStringSubmatch(line, -1) {
				bound[match[1]] = true
			}
		}
		return bound
	})
}

const maxMemos = 3

// dependencies lists those in a list that may change while a component is shown. A memoised function stands for its own.
func (p Reruns) dependencies(list ir.Node, depth int) (found []ir.Node) {
	if list.Op() != ir.Array || depth == 0 {
		return nil
	}
	for _, item := range list.Args() {
		if item.Op() == ir.Phi { // `user?.id`
			item = item.Arg(0)
		}
		switch definition := flow.Definition(item); {
		case definition.Op() == ir.Call && catalog.Memos[flow.CalleeName(definition)] && p.wrapped(item) != nil:
			found = append(found, p.dependencies(definition.Arg(1), depth-1)...)
		case !slices.ContainsFunc([]ir.Node{item, flow.RootOf(item)}, func(n ir.Node) bool { return naming.Session.Matches(flow.NameOf(n)) }):
			found = append(found, item)
		}
	}
	return found
}

// isLivelySite is true of an input's handler, and of a watcher whose source is named as a query, a filter or a page is.
func (p Reruns) isLivelySite(site ir.Node, noun string) bool {
	if noun == "handler" {
		return true
	}
	if site.Op() == ir.Define {
		return naming.Lively.Matches(site.Name()) || naming.Lively.Matches(holderOf(site.A()).Name())
	}
	source := site.Arg(0)
	return slices.ContainsFunc(flow.Ingredients(source), p.isLively) || source.Func() != nil && slices.ContainsFunc(slices.Collect(source.Func().All()), p.isLively)
}

// isLively reports whether a user changes an input quickly: its name says so, or it is state that a handler sets.
func (p Reruns) isLively(input ir.Node) bool {
	if naming.Lively.Matches(flow.NameOf(input)) {
		return true
	}
	state := flow.Definition(input)
	if state.Op() != ir.Take {
		return false
	}
	for take := range state.A().Users() {
		setter := take.User().Var()
		if take == state || setter == nil || p.ValueOf(take).API == nil || p.ValueOf(take).API.Role != catalog.SetState {
			continue
		}
		return slices.ContainsFunc(setter.Loads, func(load ir.Node) bool {
			return load.User().Op() == ir.Define || p.HandlerOf(load.Fn).Kind == handlers.EventHandler && !flow.RunsLate(load.Fn, load)
		})
	}
	return false
}

// isReactive recognises a call on the line of one of Svelte's reactive statements: `$: load(id)`.
func isReactive(call ir.Node) bool {
	file := call.Fn.File
	return strings.HasPrefix(strings.TrimSpace(file.Source(file.Lines.Span(call.Line()-1))), "$:")
}
