package rules

import (
	"github.com/runswhen/runswhen/analysis/flow/handlers"
	"github.com/runswhen/runswhen/analysis/ir"
)

func wordHandler(handler handlers.Handler) string {
	switch {
	case handler.Kind == handlers.RepeatingTimer:
		return "repeating timer"
	case handler.Configured:
		return "handler"
	case handler.Event != "":
		return handler.Event + " handler"
	case handler.Kind == handlers.RequestHandler:
		return "request handler"
	default:
		return "event handler"
	}
}

func (f *Finding) relateHandler(handler handlers.Handler) {
	message := "reached from this " + wordHandler(handler)
	f.Related = append(f.Related, Related{File: handler.Func.File, Span: handler.Func.Head(), Message: message})
}

// relateHandler adds the way from a handler to fn, where there is one.
func (p *pass) relateHandler(finding *Finding, fn *ir.Func) {
	handler, chain := p.ReachedFrom(fn)
	if handler.Kind == handlers.NoHandler {
		return
	}
	finding.relateHandler(handler)
	for _, site := range chain {
		finding.relate(site, "through %s", quote(site))
	}
}
