package interp

import (
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/cost"
)

// work counts what a real run would do, summarised loops included.
type work struct {
	instructions, laps float64
	// usual is the time of the user's own code, by the table that a trace uses too, and rounds counts its laps and calls.
	usual  cost.Nanos
	rounds float64
}

func (w work) since(earlier work) work {
	return work{w.instructions - earlier.instructions, w.laps - earlier.laps, w.usual - earlier.usual, w.rounds - earlier.rounds}
}

var instructionCosts = [256]cost.Nanos{
	ir.Jump: cost.Iteration, ir.Return: cost.Iteration, ir.Unary: cost.Operator, ir.Binary: cost.Operator,
	ir.Get: cost.Member, ir.Set: cost.Member, ir.Delete: cost.Member,
	ir.Call: cost.Call, ir.SuperCall: cost.Call, ir.Await: cost.Call, ir.Yield: cost.Call, ir.YieldAll: cost.Call,
	ir.New: cost.Allocation, ir.Array: cost.Allocation, ir.Object: cost.Allocation, ir.Template: cost.Allocation,
	ir.Closure: cost.Allocation, ir.Class: cost.Allocation,
}

// BeginJob starts the count of work again. Each job may meet code that is not yet optimised.
func (m *Machine) BeginJob() { m.charged, m.isWarm = m.work, false }

// owe adds the work of a built-in that the user's code has called.
func (m *Machine) owe(times int, each cost.Nanos) {
	if m.InUserCode() {
		m.work.usual += cost.Nanos(times) * each
		m.work.rounds += float64(cost.Nanos(times) * each / cost.Call)
		m.chargeWork()
	}
}

// chargeWork lets the time pass that the job's work so far may have taken. It allows for at least what a trace does,
// so that `--explore` finds no race which a prediction lacks.
func (m *Machine) chargeWork() {
	owed := m.work.since(m.charged)
	if !m.isWarm && owed.rounds >= cost.ColdRounds {
		m.isWarm = true
		m.host.Computed(cost.WarmUp.Max)
	}
	if owed.usual >= cost.Millisecond {
		m.charged.usual = m.work.usual
		m.host.Computed(cost.Computing(owed.usual.Ms()).Max)
	}
}

// countRound notes a lap or a call of the user's code.
func (m *Machine) countRound() {
	m.work.rounds++
	m.chargeWork()
}
