package flow

import (
	"math"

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
	if value.Kind == Parameter && via != nil && value.Node.Fn == via.Func && !hasSpread(via.Node) {
		return via.Arg(int(value.Node.Instr().X))
	}
	return n
}

// number is NaN where the value is not known.
func (q *query) number(n ir.Node, via *Call, budget *int) float64 {
	if *budget--; *budget < 0 {
		return math.NaN()
	}
	switch n.Op() {
	case ir.Unary:
		if n.Operator() == ir.Negate {
			return -q.number(n.A(), via, budget)
		}
		return math.NaN()
	case ir.Binary:
		return arithmetic(n.Operator(), q.number(n.A(), via, budget), q.number(n.B(), via, budget))
	}
	value := q.value(n)
	switch v := n.Var(); {
	case value.Kind == Constant && value.Node.Op() == ir.Number:
		return value.Node.Number()
	case value.Kind == Parameter && givenFor(value, n, via) != n:
		return q.number(givenFor(value, n, via), nil, budget)
	case value.Kind == Primitive && !value.Nullable && v != nil && len(v.Stores) == 1:
		return q.number(v.Stores[0].A(), via, budget)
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
