package rules

import (
	"fmt"
	"regexp"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/syntax"
)

// offerAsyncTwin offers to await the API that does a blocking call's work in the background.
func offerAsyncTwin(p *pass, finding *Finding, call *flow.Call) {
	twin, callee := catalog.Lookup(call.API.Twin), call.Node.A()
	if twin == nil || !twin.Promise && twin.Callbacks == 0 || p.ValueOf(callee).API != call.API {
		return
	}
	// The promise forms take no file descriptor, and a child process's twin gives another result.
	if _, isDescriptor := p.Number(call.Arg(0), nil); isDescriptor || twin.Result() != nil && !twin.Promise && !call.Node.Has(ir.Unused) {
		return
	}
	var edits []Edit
	var name string
	ok := true
	switch owner := p.ValueOf(callee.A()).API; {
	case callee.Op() == ir.Get && owner.Member(twin.ShortName()) == twin:
		name = callee.A().Source() + "." + twin.ShortName()
	case callee.Op() == ir.Get && owner.Member("promises").Member(twin.ShortName()) == twin:
		name = callee.A().Source() + ".promises." + twin.ShortName()
	default:
		name = twin.ShortName()
		edits, ok = importing(p, twin)
	}
	if ok && !twin.Promise {
		var more []Edit
		more, ok = importing(p, catalog.Lookup("util.promisify"))
		name, edits = "promisify("+name+")", append(edits, more...)
	}
	if !ok {
		return
	}
	awaits := awaiting(call.Node)
	awaits[0] = replace(callee.Span().Start, callee.Span().End, awaits[0].Text+name)
	finding.fixByAwaiting("Await "+twin.ShortName(), call.Node.Fn, append(edits, awaits...)...)
}

var declarationStart = regexp.MustCompile(`^(const|let|var)\b`)

// importing gives the edit that makes a module's member available under its own name, or none where it is so
// already. It fails where the name means something else.
func importing(p *pass, api *catalog.API) ([]Edit, bool) {
	name, specifier := api.ShortName(), api.Specifier()
	if p.file.Kind != syntax.Plain {
		return nil, false
	}
	if named := p.VarsNamed(p.file, name); len(named) > 0 {
		return nil, len(named) == 1 && named[0].TopLevel && p.ValueOfVar(named[0], p.file).API == api
	}
	script := p.file.Scripts[0]
	if len(script.Imports) > 0 {
		lineEnd := p.file.Lines.Span(p.file.Lines.Line(script.Imports[0].Span.End)).End
		return []Edit{insert(lineEnd, fmt.Sprintf("\nimport { %s } from '%s';", name, specifier))}, true
	}
	// Before the first declaration that has a require in it.
	for _, call := range p.Calls(script.Body) {
		if call.Role() != catalog.Require {
			continue
		}
		for line := p.file.Lines.Line(call.Node.Span().Start); line >= 0; line-- {
			if span := p.file.Lines.Span(line); declarationStart.MatchString(p.file.Source(span)) {
				return []Edit{insert(span.Start, fmt.Sprintf("const { %s } = require('%s');\n", name, specifier))}, true
			}
		}
	}
	return nil, false
}
