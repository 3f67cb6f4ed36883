package flow

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
)

// MakerOf names the API that makes an object, as the catalog's notices do: by its row, by the tag of an element, or as
// it is written. It looks into a function of the project that returns the object.
func (p *Program) MakerOf(made ir.Node) string {
	call := p.CallAt(made)
	if call != nil && call.Func != nil && !call.Func.Async && made.Op() == ir.Call {
		made = p.Returns(call.Func).Node
		call = p.CallAt(made)
	}
	switch {
	case call == nil || call.Func != nil || made.Op() == ir.SuperCall:
		return ""
	case call.API == nil || call.API.ByName():
		return catalog.MakerAsWritten(made.A().Source(), CalleeName(made))
	case call.API.Pure && made.Arg(0).Op() == ir.String:
		return "<" + made.Arg(0).Name() + ">"
	}
	return call.API.Name
}
