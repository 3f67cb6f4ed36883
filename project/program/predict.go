package program

import (
	"path/filepath"

	"github.com/runswhen/runswhen/analysis/order"
	"github.com/runswhen/runswhen/internal/resolve"
	"github.com/runswhen/runswhen/internal/syntax"
)

// Predict gives the order of the whole program, or of one call of the named function.
func (p *Program) Predict(function string) (*order.Prediction, error) {
	code := p.file.Runnable()
	options := p.orderOptions()
	if function != "" {
		var err error
		if options.Function, err = order.FindFunction(code, function); err != nil {
			return nil, err
		}
	}
	return order.Predict(code, p.snapshot, options), nil
}

// Outline gives the predictions that an editor shows.
func (p *Program) Outline() *order.Outline {
	return order.NewOutline(p.file.Runnable(), p.snapshot, p.orderOptions())
}

func (p *Program) orderOptions() order.Options {
	options := order.Options{Host: p.Host, HostGuessed: p.Guessed, Module: p.Module, Inputs: p.options.Inputs}
	options.Bundled = p.Host == syntax.Browser && resolve.New().ViteProject(filepath.Dir(p.file.Path)) != ""
	if p.Page != nil {
		options.Page = p.Page.Runnable()
	}
	return options
}
