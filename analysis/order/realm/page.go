package realm

import (
	"cmp"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// page gives the page that is run, or nil.
func (r *realm) page() *ir.File {
	if r.File.Kind == syntax.Page {
		return r.File
	}
	return r.Page
}

// knowsPage reports whether the document is followed. Without a page, only clicks need one.
func (r *realm) knowsPage() bool { return r.Function == nil && (r.page() != nil || len(r.Inputs) > 0) }

func (r *realm) describePage(m *interp.Machine, _ interp.Call) value {
	if page := r.page(); page != nil {
		m.Spend(len(page.Text) / 4)
		return m.NewObject("path", page.Path, "text", page.Text)
	}
	if r.knowsPage() {
		r.Assume("The elements that the script asks for exist, and are empty.")
	}
	return m.NewObject("path", r.File.Path, "text", interp.Null)
}

// runScript runs a script element or the script that has no page, or compiles a handler attribute.
func (r *realm) runScript(m *interp.Machine, c interp.Call) value {
	m.Commit()
	field := func(name string) value {
		found := m.Get(c.Arg(0), name)
		if _, unknown := found.(*interp.Unknown); unknown {
			m.Halt(interp.NotModelled)
		}
		return found
	}
	kind, src, tag := field("kind"), field("src").(string), int32(field("tag").(float64))
	switch {
	case kind == "entry":
		return r.runEntry()
	case src != "":
		return r.runExternal(src, kind == "module", tag)
	case kind == "handler":
		return r.handler(r.lowerSnippet(field("text").(string), int(field("offset").(float64))))
	}
	for _, script := range cmp.Or(r.page(), r.File).Scripts {
		if tag >= 0 && script.Element.Start == tag {
			return r.runInPage(script, kind == "module")
		}
	}
	made := r.lowerSnippet(field("text").(string), -1)
	return r.runInPage(made.Scripts[0], kind == "module")
}

func (r *realm) runEntry() (result value) {
	for _, script := range r.File.Scripts {
		result = r.runInPage(script, r.File.Kind == syntax.Component || r.isModule(r.File))
	}
	return result
}

func (r *realm) runExternal(src string, isModule bool, tag int32) value {
	page := cmp.Or(r.page(), r.File)
	if file := r.projectFile(page, src); file != nil {
		return r.runInPage(file.Scripts[0], isModule)
	}
	site := Site{page, syntax.Span{Start: max(tag, 0), End: max(tag, 0)}}
	r.gap(Gap{
		Site: site, Cause: "unknown module", Hides: true,
		Message: src + " is not visible here, so it may print or schedule",
	})
	r.Assume("The script " + src + " loads, and leaves the page as it is.")
	return nil
}

func (r *realm) runInPage(script *ir.Script, isModule bool) value {
	if script.Err != nil {
		r.throwSyntaxError()
	}
	if isModule {
		return r.runPageModule(script)
	}
	classic := r.m.Load(script.Body, r.m.Global, false)
	r.m.Publish(classic)
	r.m.Evaluate(classic)
	return nil
}

// runPageModule gives the promise of a module's evaluation, unless that has ended well already.
func (r *realm) runPageModule(script *ir.Script) (promise value) {
	exception, threw := r.m.Try(func() {
		if done := r.evaluate(r.moduleOf(script, true)); done != nil {
			promise = done.Object
		}
	})
	if threw {
		promise = r.NewPromise()
		r.Reject(promise.(*interp.Object), exception)
	}
	return promise
}

// snippet is the code of a handler attribute and where it stands in the page, or code made at run time and -1.
type snippet struct {
	text   string
	offset int
}

// lowerSnippet lowers a snippet so that its offsets are those of the page.
func (r *realm) lowerSnippet(text string, offset int) *ir.File {
	key := snippet{text, offset}
	if r.snippets[key] != nil {
		return r.snippets[key]
	}
	parsed, err := syntax.Parse("handler.cjs", strings.Repeat(" ", max(offset, 0))+text)
	if err != nil {
		r.throwSyntaxError()
	}
	file := ir.Lower(parsed)
	if file.Path = "(made at run time)"; offset >= 0 {
		file.Path, file.Lines = r.page().Path, r.page().Lines
	}
	r.snippets[key] = file
	return file
}

func (r *realm) handler(file *ir.File) value {
	return r.m.NewFunction("handler", func(m *interp.Machine, c interp.Call) value {
		m.Provide(file, "event", c.Arg(0))
		return m.Evaluate(m.Load(file.Scripts[0].Body, c.This, false))
	})
}

func (r *realm) throwSyntaxError() {
	r.m.Throw(r.m.NewError("SyntaxError", interp.NewUnknown(interp.KindString)))
}

// listen is told of a listener on an element, the document or the window. One for an event that a real browser raises
// by itself, and the library does not, is handed over.
func (r *realm) listen(m *interp.Machine, c interp.Call) value {
	event, known := m.Get(c.Arg(0), "event").(string)
	onWindow := m.Get(c.Arg(0), "target") == "window"
	if !known || catalog.SelfRaisedEvents[event] && (!onWindow || !catalog.WindowEvents[event]) {
		r.gap(Gap{Site: r.here(), Cause: "unknown event", Hides: true,
			Message: "when the browser raises " + cmp.Or(event, "this event") + " is not modelled, so its listener may run at any time"})
		r.handOver("the browser", nil, c.Args[1:])
	}
	return nil
}
