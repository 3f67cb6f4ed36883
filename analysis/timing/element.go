package timing

import (
	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/pattern"
)

var plainID = pattern.Lazy(`^[\pL_][\pL\pN_-]*$`)

// selectorOfElement gives a CSS selector for the element that n was looked up as, or nothing. See ValueVia for via.
func selectorOfElement(p *flow.Program, n ir.Node, via *flow.Call) string {
	element := p.ValueVia(n, via)
	lookup := p.CallAt(element.Node)
	if element.Kind != flow.Host || lookup == nil {
		return ""
	}
	// The lookup may be inside a helper: `const $ = (id) => document.getElementById(id)`.
	if v := n.Var(); v != nil && len(v.Stores) == 1 {
		n = v.Stores[0].A()
	}
	if helper := p.CallAt(n); helper != nil && helper.Func == lookup.Node.Fn {
		via = helper
	}
	text, ok := p.ValueVia(lookup.Arg(0), via).Text()
	switch {
	case ok && lookup.Role() == catalog.FindBySelector:
		return text
	case ok && lookup.Role() == catalog.FindByID && plainID().MatchString(text):
		return "#" + text
	}
	return ""
}
