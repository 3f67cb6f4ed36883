package compile

import (
	"slices"
	"strings"

	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/runtime/arithmetic"
)

// effect translates an expression whose value is not used. Only these may assign, so operands keep their values.
func (c *computation) effect(node expr) {
	switch e := node.Data.(type) {
	case nil:
		return
	case *js_ast.EUnary:
		if e.Op.UnaryAssignTarget() != js_ast.AssignTargetNone {
			counter := c.target(e.Value)
			c.operate(js_ast.OpTable[e.Op].Text[:1], counter, counter, c.newRegister(1))
			return
		}
	case *js_ast.EBinary:
		switch {
		case e.Op == js_ast.BinOpComma:
			c.effect(e.Left)
			c.effect(e.Right)
			return
		case e.Op == js_ast.BinOpAssign:
			c.valueInto(c.target(e.Left), e.Right)
			return
		case e.Op.BinaryAssignTarget() != js_ast.AssignTargetNone:
			target := c.target(e.Left)
			c.operate(strings.TrimSuffix(js_ast.OpTable[e.Op].Text, "="), target, target, c.value(e.Right))
			return
		}
	}
	c.value(node)
}

// value gives the register that holds an expression's value, which is a number.
func (c *computation) value(node expr) uint8 {
	switch e := node.Data.(type) {
	case *js_ast.ENumber:
		return c.newRegister(e.Value)
	case *js_ast.EIdentifier:
		return c.variable(c.rewriter.follow(e.Ref))
	case *js_ast.EDot:
		owner, ok := e.Target.Data.(*js_ast.EIdentifier)
		if c.require(ok); !ok {
			return 0
		}
		return c.input(c.rewriter.follow(owner.Ref), e.Name)
	}
	result := c.newRegister(0)
	c.valueInto(result, node)
	return result
}

func (c *computation) valueInto(to uint8, node expr) {
	if c.failed {
		return
	}
	switch e := node.Data.(type) {
	case *js_ast.ENumber, *js_ast.EIdentifier, *js_ast.EDot:
		c.emit(arithmetic.Instr{Op: arithmetic.Move, To: to, A: c.value(node)})
	case *js_ast.EUnary:
		c.require(e.Op == js_ast.UnOpNeg)
		c.operate("*", to, c.value(e.Value), c.newRegister(-1))
	case *js_ast.EBinary:
		c.operate(js_ast.OpTable[e.Op].Text, to, c.value(e.Left), c.value(e.Right))
	case *js_ast.EIf:
		otherwise := c.unless(e.Test)
		c.valueInto(to, e.Yes)
		end := c.jump()
		c.land(otherwise)
		c.valueInto(to, e.No)
		c.land(end)
	case *js_ast.ECall:
		var operands []uint8
		for _, arg := range e.Args {
			operands = append(operands, c.value(arg))
		}
		c.operate(c.memberOfMath(e.Target), to, operands...)
	default:
		c.failed = true
	}
}

// memberOfMath gives "" for anything but a member of the global Math.
func (c *computation) memberOfMath(node expr) string {
	if dot, ok := node.Data.(*js_ast.EDot); ok && c.rewriter.isGlobal(dot.Target, "Math") {
		return dot.Name
	}
	return ""
}

type operation struct {
	name     string
	operands int
}

var operations = map[operation]arithmetic.Op{
	{"+", 2}: arithmetic.Add, {"-", 2}: arithmetic.Subtract, {"*", 2}: arithmetic.Multiply, {"/", 2}: arithmetic.Divide,
	{"%", 2}: arithmetic.Remainder, {"sqrt", 1}: arithmetic.SquareRoot, {"random", 0}: arithmetic.Random,
}

// operate emits an operator, or a function of Math.
func (c *computation) operate(name string, to uint8, operands ...uint8) {
	var registers [2]uint8
	copy(registers[:], operands)
	op, ok := operations[operation{name, len(operands)}]
	instr := arithmetic.Instr{Op: op, To: to, A: registers[0], B: registers[1]}
	if !ok {
		index := slices.IndexFunc(arithmetic.Functions, func(f arithmetic.Function) bool { return f.Name == name && f.Operands == len(operands) })
		c.require(index >= 0)
		instr.Op, instr.Function = arithmetic.Apply, uint8(index)
	}
	c.emit(instr)
}

// unless translates a condition, and gives the jumps that it takes when it is false.
func (c *computation) unless(node expr) []int {
	branch := func(op arithmetic.Op, a, b uint8) []int { return []int{c.emit(arithmetic.Instr{Op: op, A: a, B: b})} }
	switch e := node.Data.(type) {
	case nil:
		return nil
	case *js_ast.EBoolean:
		c.require(e.Value)
		return nil
	case *js_ast.EUnary:
		if e.Op == js_ast.UnOpNot {
			return c.invert(c.unless(e.Value))
		}
	case *js_ast.EBinary:
		switch e.Op {
		case js_ast.BinOpLogicalAnd:
			return append(c.unless(e.Left), c.unless(e.Right)...)
		case js_ast.BinOpLogicalOr:
			passed := c.invert(c.unless(e.Left))
			defer c.land(passed)
			return c.unless(e.Right)
		case js_ast.BinOpLt, js_ast.BinOpLe, js_ast.BinOpGt, js_ast.BinOpGe:
			low, high := c.value(e.Left), c.value(e.Right)
			if direction(e.Op) < 0 {
				low, high = high, low
			}
			if e.Op == js_ast.BinOpLt || e.Op == js_ast.BinOpGt {
				return branch(arithmetic.JumpUnlessLess, low, high)
			}
			return branch(arithmetic.JumpUnlessAtMost, low, high)
		case js_ast.BinOpStrictEq, js_ast.BinOpLooseEq:
			return branch(arithmetic.JumpUnlessEqual, c.value(e.Left), c.value(e.Right))
		case js_ast.BinOpStrictNe, js_ast.BinOpLooseNe:
			return c.invert(branch(arithmetic.JumpUnlessEqual, c.value(e.Left), c.value(e.Right)))
		}
	}
	return branch(arithmetic.JumpUnlessTruthy, c.value(node), 0)
}

// invert makes a condition jump where it went on, and go on where it jumped.
func (c *computation) invert(jumps []int) []int {
	inverted := c.jump()
	c.land(jumps)
	return inverted
}
