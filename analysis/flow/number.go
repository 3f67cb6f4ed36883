package flow

import (
	"math"
	"slices"
	"strconv"

	"github.com/runswhen/runswhen/analysis/ir"
)

// maxFolded bounds the operators that one constant may be made of.
const maxFolded = 64

// Number gives the value of a constant expression such as `5 * SECOND`. Where via is a call of the function that
// n is in, that function's parameters stand for the call's arguments. It may be nil.
func (p *Program) Number(n ir.Node, via *Call) (float64, bool) {
	q := p.ask()
	defer q.done()
	budget := maxFolded
	number := q.number(n, via, &budget)
	return number, !math.IsNaN(number)
}

// ValueVia is ValueOf, with the parameters of the function that via calls standing for its arguments.
func (p *Program) ValueVia(n ir.Node, via *Call) Value {
	q := p.ask()
	defer q.done()
	return q.value(givenFor(q.value(n), n, via))
}

// givenFor gives the argument of via where value is a parameter of its callee, and otherwise n.
func givenFor(value Value, n ir.Node, via *Call) ir.Node {
	if value.Kind == Parameter && via != nil && value.Node.Fn == via.Func && !HasSpread(via.Node) {
		return via.Arg(int(value.Node.Instr().X))
	}
	return n
}

// number is NaN where the value is not known.
func (q *query) number(n ir.Node, via *Call, budget *int) float64 {
	if *budget--; *budget < 0 {
		return math.NaN()
	}
	if given := defaulted(n, via); given.Valid() {
		if given.Fn != via.Func || given.Fn == via.Node.Fn {
			via = nil // an argument is the caller's expression
		}
		return q.number(given, via, budget)
	}
	switch value := q.value(n); {
	case value.Kind == Constant || value.Kind == Primitive:
		return q.fold(value.Node, via, budget)
	case givenFor(value, n, via) != n:
		return q.number(givenFor(value, n, via), nil, budget)
	}
	return math.NaN()
}

// defaulted gives the argument or the default that a parameter such as `ms = 100` has in the call via.
func defaulted(n ir.Node, via *Call) ir.Node {
	v := n.Var()
	if via == nil || v == nil || v.Kind != ir.Parameter || v.Owner != via.Func || len(v.Stores) != 1 || via.moved || HasSpread(via.Node) {
		return ir.Node{}
	}
	options := v.Stores[0].A()
	if options.Op() != ir.Phi || options.Arg(0).Op() != ir.Argument {
		return ir.Node{}
	}
	if given := via.Arg(int(options.Arg(0).Instr().X)); given.Valid() {
		return given
	}
	return options.Arg(1)
}

func (q *query) fold(n ir.Node, via *Call, budget *int) float64 {
	switch n.Op() {
	case ir.Number:
		return n.Number()
	case ir.BigInt:
		if whole, err := strconv.ParseInt(n.Name(), 0, 64); err == nil {
			return float64(whole)
		}
	case ir.Unary:
		if n.Operator() == ir.Negate {
			return -q.number(n.A(), via, budget)
		}
	case ir.Binary:
		return arithmetic(n.Operator(), q.number(n.A(), via, budget), q.number(n.B(), via, budget))
	case ir.Call:
		if call := q.callAt(n); call.API.Compute != nil && call.ArgCount() > 0 {
			var args []float64
			for index := range call.ArgCount() {
				args = append(args, q.number(call.Arg(index), via, budget))
			}
			if !slices.ContainsFunc(args, math.IsNaN) {
				return call.API.Compute(args)
			}
		}
	}
	return math.NaN()
}

func arithmetic(operator ir.Operator, a, b float64) float64 {
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return math.NaN()
	case operator == ir.Add:
		return a + b
	case operator == ir.Subtract:
		return a - b
	case operator == ir.Multiply:
		return a * b
	case operator == ir.Divide:
		return a / b
	case operator == ir.Power:
		return math.Pow(a, b)
	case operator == ir.ShiftLeft:
		return float64(int32(int64(a)) << (int64(b) & 31))
	}
	return math.NaN()
}
