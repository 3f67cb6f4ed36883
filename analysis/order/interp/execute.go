package interp

import "github.com/runswhen/runswhen/analysis/ir"

// outcome is why a frame stopped running.
type outcome struct {
	kind  outcomeKind
	value Value
}

type outcomeKind uint8

const (
	running outcomeKind = iota
	returned
	awaiting
	started // a generator has bound its parameters
	yielded
	delegating
	// Only a frame in a region stops in these ways.
	branching // at a branch on an Unknown, which is the value
	lapping   // at the head of the loop that is being summarised
	arrived   // at the end of the region
)

// maxDepth is far below what a real engine allows, so a run that passes it is stopped, not thrown at.
const maxDepth = 1500

// run pushes a frame, and runs it until it returns, suspends or throws.
func (m *Machine) run(f *frame, thrown bool) outcome {
	if m.depth >= maxDepth {
		m.Halt(TooDeep)
	}
	outermost := !f.library && !m.Site().Valid()
	f.caller, m.top = m.top, f
	m.depth++
	if outermost {
		m.host.Entered(ir.Node{Fn: f.code, V: f.suspendedAt})
	}
	if thrown && !f.unwind() {
		m.Throw(f.exception)
	}
	result := m.proceed(f)
	m.top, f.caller = f.caller, nil
	m.depth--
	return result
}

// proceed runs the top frame from where it is.
func (m *Machine) proceed(f *frame) outcome {
	for {
		result, interrupted := m.untilSignal(f)
		switch interrupted.kind {
		case throwing:
			f.exception = interrupted.exception
			f.unwind()
		case givingUp:
			m.skipInstruction(f)
		default:
			return result
		}
	}
}

// unwind moves to the handler of the running block, if it has one.
func (f *frame) unwind() bool {
	handler := f.code.Blocks[f.block].Handler
	if handler != ir.NoBlock {
		f.enter(handler)
	}
	return handler != ir.NoBlock
}

func (m *Machine) untilSignal(f *frame) (result outcome, interrupted signal) {
	depth, journal := m.depth, m.journal
	defer func() {
		skips := m.signal.kind == givingUp && (!m.signal.toUser || !f.library)
		if skips || m.signal.kind == throwing && f.code.Blocks[f.block].Handler != ir.NoBlock {
			_ = recover()
			interrupted, m.signal = m.signal, signal{}
			m.top, m.depth = f, depth
			m.undoTo(journal)
		}
	}()
	for result.kind == running {
		result = m.runBlock(f)
	}
	return result, signal{}
}

// skipInstruction stands in for an instruction that gave up: anything may happen to its operands.
func (m *Machine) skipInstruction(f *frame) {
	node := f.node()
	if node.Op() >= ir.Jump || f.library && f.code.Kind == ir.TopLevel {
		m.Halt(NotModelled)
	}
	for operand := range node.Operands() {
		m.handOver("", f.registers[operand.V])
	}
	f.registers[f.at] = NewForeign("")
	m.ReportReached()
	f.at++
}

func (m *Machine) runBlock(f *frame) outcome {
	code, registers := f.code.Code, f.registers
	size := int(f.code.Blocks[f.block].End - f.at)
	m.work.instructions += float64(size)
	m.Spend(size)
	for ; ; f.at++ {
		in := &code[f.at]
		if !f.library {
			m.work.usual += instructionCosts[in.Op]
		}
		switch in.Op {
		case ir.Jump:
			return m.transfer(f, f.code.Blocks[f.block].Next[0])
		case ir.Branch:
			return m.branch(f, in)
		case ir.Return:
			return outcome{returned, registers[in.A]}
		case ir.Throw:
			m.Throw(registers[in.A])
		case ir.Await:
			if m.chain != nil && !f.library {
				m.chain.schedules = true
			}
			return outcome{awaiting, registers[in.A]}
		case ir.Start:
			return outcome{kind: started}
		case ir.Yield:
			return outcome{yielded, f.operand(in.A)}
		case ir.YieldAll:
			return outcome{delegating, registers[in.A]}
		case ir.Close:
			result, called := m.closeIteration(registers[in.A], in.Has(ir.Quiet))
			if called && in.Has(ir.Async) {
				return outcome{awaiting, result}
			}
			if called && !in.Has(ir.Quiet) {
				m.requireList(result)
			}
		case ir.Move:
			registers[in.X] = registers[in.A]
		case ir.Phi:
		default:
			if m.chain == nil || f.library {
				registers[f.at] = m.evaluate(f, in)
				continue
			}
			m.watch(f, f.node())
			registers[f.at] = m.evaluate(f, in)
			m.watchResult(f.node(), registers[f.at])
		}
	}
}

func (m *Machine) branch(f *frame, in *ir.Instr) outcome {
	condition := f.condition(in)
	if m.readings > 0 && !f.library && m.journal == nil && in.Operator == ir.IsTruthy {
		if followed, ok := m.followChain(f, in, condition); ok {
			return followed
		}
	}
	result := truthOf(condition)
	if result == undecided && f.library && !m.InTry() {
		result = m.assumeValid(f, condition.(*Unknown))
	}
	if result == undecided {
		if f.region != nil {
			return outcome{branching, condition}
		}
		if joined, ok := m.joinBranch(f); ok {
			return joined
		}
		result = truthOfBool(m.Decide(condition))
	}
	return m.transfer(f, f.side(result == truthy))
}

// assumeValid takes the side of a library's test that does not throw at once: unknown arguments
// are taken to be of the right type, unless the user's code is ready for the error.
func (m *Machine) assumeValid(f *frame, condition *Unknown) truth {
	for _, holds := range [...]bool{true, false} {
		if f.code.Terminator(f.side(!holds)).Op() == ir.Throw {
			m.assume(condition, holds)
			return truthOfBool(holds)
		}
	}
	return undecided
}

func (f *frame) condition(in *ir.Instr) Value {
	switch in.Operator {
	case ir.IsNullish:
		return hasKind(f.registers[in.A], KindNullish)
	case ir.IsUndefined:
		return hasKind(f.registers[in.A], KindUndefined)
	}
	return f.registers[in.A]
}

func (f *frame) side(holds bool) ir.BlockID {
	if holds {
		return f.code.Blocks[f.block].Next[0]
	}
	return f.code.Blocks[f.block].Next[1]
}

// transfer moves to the start of a block.
func (m *Machine) transfer(f *frame, target ir.BlockID) outcome {
	backwards := target <= f.block
	f.enter(target)
	if r := f.region; r != nil {
		r.looped = r.looped || backwards
		switch target {
		case r.end:
			return outcome{kind: arrived}
		case r.header:
			return outcome{kind: lapping}
		}
	}
	if backwards {
		return m.lap(f)
	}
	return outcome{}
}

// evaluate runs an instruction that goes on to the next, and gives its result.
func (m *Machine) evaluate(f *frame, in *ir.Instr) Value {
	node := f.node()
	switch in.Op {
	case ir.Load:
		return m.load(f, node)
	case ir.Init, ir.Store:
		m.store(f, node, f.operand(in.A))
		return f.operand(in.A)
	case ir.Declare, ir.Renew:
		m.declare(f, node.Slot(), in.Op == ir.Renew)
		return nil
	case ir.Unary:
		return m.unary(in.Operator, f.registers[in.A])
	case ir.Binary:
		return m.binary(in.Operator, f.registers[in.A], f.registers[in.B])
	case ir.Call, ir.New, ir.SuperCall:
		return m.evaluateCall(f, node)
	case ir.Get, ir.Set, ir.Delete, ir.HasBrand:
		return m.evaluateAccess(f, node)
	case ir.Iterate, ir.Step, ir.Done, ir.Element, ir.Take:
		return m.evaluateIteration(f, in)
	case ir.Argument, ir.Arguments, ir.Callee, ir.This, ir.NewTarget, ir.Super, ir.Caught, ir.Returning:
		return m.evaluateFrameValue(f, in)
	case ir.Spread:
		return f.registers[in.A]
	case ir.Import:
		return m.host.ImportLater(f.code.File, f.registers[in.A])
	case ir.ImportMeta:
		return m.host.ImportMeta(f.code.File)
	case ir.JSX, ir.Opaque:
		return m.evaluateOpaque(f, node)
	}
	return m.evaluateLiteral(f, node)
}

func (m *Machine) evaluateFrameValue(f *frame, in *ir.Instr) Value {
	switch in.Op {
	case ir.Argument:
		if !in.Has(ir.Rest) {
			return m.argument(f, int(in.X))
		}
		return m.argumentList(ClassArray, f.call, int(in.X))
	case ir.Arguments:
		return m.argumentList(ClassArguments, f.call, 0)
	case ir.Callee:
		return f.callee
	case ir.This:
		return m.thisOf(f)
	case ir.NewTarget:
		return f.context.newTarget
	case ir.Super:
		return m.superOf(f)
	case ir.Caught:
		return f.exception
	}
	return f.returning
}

func (m *Machine) argument(f *frame, index int) Value {
	if !f.call.Open || index < len(f.call.Args) {
		return f.call.Arg(index)
	}
	if index < len(f.code.Params) && f.code.Params[index].Var != nil {
		return NewForeign(f.code.Params[index].Var.Name)
	}
	return NewForeign("an argument")
}

func argumentsMembers() members {
	t := members{}
	t.beyond("callee")
	return t
}

func (m *Machine) argumentList(class Class, call Call, from int) Value {
	list := m.NewArray(append([]Value(nil), call.Args[min(from, len(call.Args)):]...)...)
	if list.class = class; class == ClassArguments {
		list.proto, list.members = m.intrinsic(objectPrototype), argumentsMembers()
		m.DefineHidden(list, keyIterator, m.Get(m.intrinsic(arrayPrototype), keyIterator))
	}
	if call.Open {
		m.Escape(list)
	}
	return list
}

// evaluateOpaque hands the operands of syntax that is not modelled to unknown code.
func (m *Machine) evaluateOpaque(f *frame, node ir.Node) Value {
	name := "the JSX element"
	if node.Op() == ir.Opaque {
		name = node.Name()
		if name != ir.Decoration { // a decorator is only a call; the rest change what names mean
			m.Halt(NotModelled)
		}
	}
	var args []Value
	for operand := range node.Operands() {
		args = append(args, f.registers[operand.V])
	}
	return m.Call(NewForeign(name), nil, args...)
}
