package rules

import (
	"fmt"
	"regexp"
	"slices"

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
		if edits = swapImport(p, callee.Var(), call.API, twin); edits == nil {
			edits, ok = importing(p, twin)
		}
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
	if len(finding.Fixes) > 0 && mayNeedToBeAtomic(p, call.Node.Fn) {
		finding.Fixes[0].Safe = false
	}
}

// mayNeedToBeAtomic is true where fn has several blocking calls and one of them writes. With awaits between a read
// and a write, another request could come between them.
func mayNeedToBeAtomic(p *pass, fn *ir.Func) bool {
	blocking := slices.DeleteFunc(slices.Clone(p.Calls(fn)), func(call flow.Call) bool { return !p.CallEffects(&call).Has(flow.Blocks) })
	return len(blocking) > 1 && slices.ContainsFunc(blocking, func(call flow.Call) bool {
		return call.API == nil || catalog.Lookup(call.API.Twin) != nil && catalog.Lookup(call.API.Twin).Writes
	})
}

// swapImport imports the twin in place of a name that nothing else uses, or gives nil where that is not simple.
func swapImport(p *pass, v *ir.Var, blocking, twin *catalog.API) []Edit {
	if v == nil || len(v.Loads) != 1 || v.Name != blocking.ShortName() || len(p.VarsNamed(p.file, twin.ShortName())) > 0 {
		return nil
	}
	code := syntax.Code(p.file.Text)
	before, after := code.At(code.SkipTriviaBack(v.Span.Start)-1), code.At(code.SkipTrivia(v.Span.End))
	if before != '{' && before != ',' || after != '}' && after != ',' {
		return nil
	}
	rename := Edit{Span: v.Span, Text: twin.ShortName()}
	if twin.Module() == blocking.Module() {
		return []Edit{rename}
	}
	// The twin is in another module, so the name must be all that its line imports.
	line := p.file.Lines.Span(p.file.Lines.Line(v.Span.Start))
	match := soleImport.FindStringSubmatchIndex(p.file.Source(line))
	if match == nil {
		return nil
	}
	return []Edit{rename, replace(line.Start+int32(match[2]), line.Start+int32(match[3]), twin.Specifier())}
}

var soleImport = regexp.MustCompile(`^(?:import|const) \{ *\w+ *\} (?:from |= require\()['"]([^'"]+)['"]\)?;?$`)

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
