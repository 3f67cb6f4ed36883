package ir

import (
	"slices"

	"github.com/ije/esbuild-internal/js_ast"
)

var operators = [js_ast.BinOpLogicalAndAssign + 1]Operator{
	js_ast.UnOpPos: Plus, js_ast.UnOpNeg: Negate, js_ast.UnOpCpl: Complement, js_ast.UnOpNot: Not,
	js_ast.UnOpTypeof: TypeOf,
	js_ast.UnOpPreInc: Increment, js_ast.UnOpPostInc: Increment,
	js_ast.UnOpPreDec: Decrement, js_ast.UnOpPostDec: Decrement,

	js_ast.BinOpAdd: Add, js_ast.BinOpAddAssign: Add,
	js_ast.BinOpSub: Subtract, js_ast.BinOpSubAssign: Subtract,
	js_ast.BinOpMul: Multiply, js_ast.BinOpMulAssign: Multiply,
	js_ast.BinOpDiv: Divide, js_ast.BinOpDivAssign: Divide,
	js_ast.BinOpRem: Remainder, js_ast.BinOpRemAssign: Remainder,
	js_ast.BinOpPow: Power, js_ast.BinOpPowAssign: Power,
	js_ast.BinOpShl: ShiftLeft, js_ast.BinOpShlAssign: ShiftLeft,
	js_ast.BinOpShr: ShiftRight, js_ast.BinOpShrAssign: ShiftRight,
	js_ast.BinOpUShr: ShiftRightUnsigned, js_ast.BinOpUShrAssign: ShiftRightUnsigned,
	js_ast.BinOpBitwiseOr: BitOr, js_ast.BinOpBitwiseOrAssign: BitOr,
	js_ast.BinOpBitwiseAnd: BitAnd, js_ast.BinOpBitwiseAndAssign: BitAnd,
	js_ast.BinOpBitwiseXor: BitXor, js_ast.BinOpBitwiseXorAssign: BitXor,

	js_ast.BinOpLt: Less, js_ast.BinOpLe: LessEqual, js_ast.BinOpGt: Greater, js_ast.BinOpGe: GreaterEqual,
	js_ast.BinOpIn: In, js_ast.BinOpInstanceof: InstanceOf,
	js_ast.BinOpLooseEq: LooseEqual, js_ast.BinOpLooseNe: LooseNotEqual,
	js_ast.BinOpStrictEq: StrictEqual, js_ast.BinOpStrictNe: StrictNotEqual,
}

func isAssignment(e js_ast.Expr) bool {
	switch data := e.Data.(type) {
	case *js_ast.EBinary:
		return data.Op >= js_ast.BinOpAssign
	case *js_ast.EUnary:
		return data.Op >= js_ast.UnOpPreDec
	default:
		return false
	}
}

func (l *lowerer) unary(e *js_ast.EUnary, start int32) operand {
	switch e.Op {
	case js_ast.UnOpPreInc, js_ast.UnOpPreDec, js_ast.UnOpPostInc, js_ast.UnOpPostDec:
		return l.increment(e, start, !e.Op.IsPrefix())
	case js_ast.UnOpVoid:
		return l.operandOf(l.op0(Undefined, l.through(start, operand{span: l.effect(e.Value, Voided)})))
	case js_ast.UnOpDelete:
		return l.deletion(e, start)
	default:
		value := l.expr(e.Value)
		if e.WasOriginallyTypeofIdentifier {
			l.flag(value.value, Quiet)
		}
		return l.operandOf(l.withOperator(l.op1(Unary, value.value, l.through(start, value)), operators[e.Op]))
	}
}

// NameDeletion is the Name of the Opaque for `delete x`, whose effect depends on how x came to be.
const NameDeletion = "delete"

func (l *lowerer) deletion(e *js_ast.EUnary, start int32) operand {
	target := l.expr(e.Value)
	span := l.through(start, target)
	get := target.value
	if _, isName := e.Value.Data.(*js_ast.EIdentifier); isName {
		return l.operandOf(l.opaque(NameDeletion, span, l.flag(get, Quiet)))
	}
	if in := &l.code[get]; chainLink(e.Value) != js_ast.OptionalChainNone { // a Phi of the Get and undefined
		get = l.lists[in.X+1]
		l.code[l.lists[in.X+2]].Op = True
	}
	if l.code[get].Op != Get {
		return l.operandOf(l.op0(True, span))
	}
	l.code[get].Op, l.code[get].Span = Delete, span
	return operand{target.value, span}
}

func (l *lowerer) increment(e *js_ast.EUnary, start int32, wantsOld bool) operand {
	target := l.placeOf(e.Value)
	span := l.through(start, operand{span: target.span})
	if !e.Op.IsPrefix() {
		end := min(l.text.SkipTrivia(l.text.WithParens(target.span).End)+int32(len("++")), int32(len(l.text)))
		span = between(l.text.StartWithParens(target.span, end), end)
	}
	old := l.flag(l.read(target), Update)
	if wantsOld {
		old = l.withOperator(l.op1(Unary, old, span), ToNumeric)
	}
	updated := l.withOperator(l.op1(Unary, old, span), operators[e.Op])
	l.flag(l.write(target, updated, span), Update)
	if wantsOld {
		return operand{old, span}
	}
	return operand{updated, span}
}

// leftSpine lists e and the operations down its left side. Generated code adds thousands of terms in one
// expression, so these are lowered in a loop and not by recursion.
func leftSpine(spine []*js_ast.EBinary, e *js_ast.EBinary, follows func(js_ast.OpCode) bool) []*js_ast.EBinary {
	for {
		spine = append(spine, e)
		left, ok := e.Left.Data.(*js_ast.EBinary)
		if !ok || !follows(left.Op) {
			return spine
		}
		e = left
	}
}

func (l *lowerer) binary(e *js_ast.EBinary) operand {
	if e.Op >= js_ast.BinOpAssign {
		return l.assignment(e)
	}
	var buffer [8]*js_ast.EBinary
	spine := leftSpine(buffer[:0], e, func(op js_ast.OpCode) bool { return op < js_ast.BinOpAssign })
	var left operand
	first := spine[len(spine)-1]
	if name, ok := first.Left.Data.(*js_ast.EPrivateIdentifier); ok {
		object := l.expr(first.Right)
		brand := l.op1(HasBrand, object.value, l.through(first.Left.Loc.Start, object))
		left, spine = l.operandOf(l.withKey(brand, l.privateKey(name))), spine[:len(spine)-1]
	} else {
		left = l.expr(first.Left)
	}
	for _, link := range slices.Backward(spine) {
		start := l.text.StartWithParens(left.span, link.Right.Loc.Start)
		switch {
		case link.Op.IsShortCircuit():
			result := l.shortCircuit(link.Op, left.value)
			right := l.expr(link.Right)
			left = l.operandOf(l.meet(&result, right.value, l.through(start, right)))
		case link.Op == js_ast.BinOpComma:
			l.drop(left.value, 0)
			right := l.expr(link.Right)
			left = operand{right.value, l.through(start, right)}
		default:
			right := l.expr(link.Right)
			left = l.operandOf(l.withOperator(l.op2(Binary, left.value, right.value, l.through(start, right)), operators[link.Op]))
		}
	}
	return left
}

// shortCircuit starts the block that evaluates the right side of && || or ??.
func (l *lowerer) shortCircuit(op js_ast.OpCode, left Value) join {
	result, right, decided := l.newJoin(), l.newLabel(), l.newLabel()
	switch op {
	case js_ast.BinOpLogicalAnd, js_ast.BinOpLogicalAndAssign:
		l.branch(IsTruthy, left, right, decided)
	case js_ast.BinOpLogicalOr, js_ast.BinOpLogicalOrAssign:
		l.branch(IsTruthy, left, decided, right)
	default:
		l.branch(IsNullish, left, right, decided)
	}
	l.place(decided)
	l.arrive(&result, left)
	l.place(right)
	return result
}

func (l *lowerer) assignment(e *js_ast.EBinary) operand {
	if isPattern(e.Left) {
		value := l.expr(e.Right)
		l.assignPattern(e.Left, value.value)
		return operand{value.value, l.through(e.Left.Loc.Start, value)}
	}
	target := l.placeOf(e.Left)
	start := l.text.StartWithParens(target.span, e.Right.Loc.Start)
	switch {
	case e.Op == js_ast.BinOpAssign:
		value := l.named(e.Right, target.name())
		span := l.through(start, value)
		l.write(target, value.value, span)
		return operand{value.value, span}
	case e.Op.IsShortCircuit():
		result := l.shortCircuit(e.Op, l.read(target))
		value := l.named(e.Right, target.name())
		span := l.through(start, value)
		l.write(target, value.value, span)
		return l.operandOf(l.meet(&result, value.value, span))
	default:
		old := l.flag(l.read(target), Update)
		value := l.expr(e.Right)
		span := l.through(start, value)
		updated := l.withOperator(l.op2(Binary, old, value.value, span), operators[e.Op])
		l.flag(l.write(target, updated, span), Update)
		return operand{updated, span}
	}
}
