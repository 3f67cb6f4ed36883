package flow

import "github.com/runswhen/runswhen/analysis/ir"

// Loop is a loop statement, with what is known of how it ends.
type Loop struct {
	*ir.Loop
	Fn *ir.Func
}

// Loop examines a loop of fn.
func (p *Program) Loop(fn *ir.Func, loop *ir.Loop) *Loop { return &Loop{Loop: loop, Fn: fn} }
