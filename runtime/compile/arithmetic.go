package compile

import (
	"slices"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/runtime/arithmetic"
)

// computation translates a loop for package arithmetic, if all that it does is compute with variables.
type computation struct {
	arithmetic.Loop
	rewriter *rewriter
	failed   bool

	registers map[ast.Ref]uint8
	// outer has the variable for each of Inputs, and assigned those that the loop changes.
	outer    []ast.Ref
	assigned map[ast.Ref]bool
	// breaks and continues are the jumps of the innermost loop that have no target yet.
	breaks, continues []int
}

// computationOf gives nil for a loop that does anything else. The loop must not have been rewritten.
func (r *rewriter) computationOf(test, update expr, body stmt) *computation {
	c := &computation{rewriter: r, registers: map[ast.Ref]uint8{}, assigned: map[ast.Ref]bool{}}
	c.iterations(test, update, body)
	c.emit(arithmetic.Instr{Op: arithmetic.End})
	for i, input := range c.Inputs {
		c.require(input.Member == "" || !c.assigned[c.outer[i]])
	}
	if c.failed || len(c.assigned) == 0 {
		return nil
	}
	return c
}

// handOver starts the loop's body. A variable that is not initialised leaves the loop to goja.
//
//	if (HookLoop(frame, site)) try { if (t = HookCompute(site, i, sum)) { i = t[0]; sum = t[1]; break } } catch {}
func (r *rewriter) handOver(site int32, c *computation, isHot expr) stmt {
	r.site(site).Arithmetic = &c.Loop
	args := []expr{r.number(float64(site))}
	var finish []stmt
	for i, ref := range c.outer {
		args = append(args, r.read(ref))
		if c.assigned[ref] {
			result := r.expr(&js_ast.EIndex{Target: r.name(Temporary), Index: r.number(float64(i))})
			finish = append(finish, r.evaluate(r.binary(js_ast.BinOpAssign, r.read(ref), result)))
		}
	}
	computed := r.binary(js_ast.BinOpAssign, r.name(Temporary), r.call(HookCompute, args...))
	return r.when(isHot, r.try([]stmt{r.when(computed, append(finish, r.stmt(&js_ast.SBreak{}))...)}, nil, nil))
}

func (c *computation) require(condition bool) { c.failed = c.failed || !condition }

func (c *computation) emit(instr arithmetic.Instr) (index int) {
	c.Code = append(c.Code, instr)
	c.require(len(c.Code) < arithmetic.MaxSize)
	return len(c.Code) - 1
}

func (c *computation) newRegister(value float64) uint8 {
	c.Registers = append(c.Registers, value)
	c.require(len(c.Registers) <= arithmetic.MaxSize)
	return uint8(len(c.Registers) - 1)
}

func (c *computation) jump() []int { return []int{c.emit(arithmetic.Instr{Op: arithmetic.Jump})} }

// land makes jumps lead to the next instruction.
func (c *computation) land(jumps []int) {
	for _, jump := range jumps {
		c.Code[jump].To = uint8(len(c.Code))
	}
}

// iterations translates a loop from the start of its body.
func (c *computation) iterations(test, update expr, body stmt) {
	outerBreaks, outerContinues := c.breaks, c.continues
	c.breaks, c.continues = nil, nil
	repeat := arithmetic.Instr{Op: arithmetic.Repeat, To: uint8(len(c.Code))}
	c.statement(body)
	c.land(c.continues)
	c.effect(update)
	exits := c.unless(test)
	if last := len(c.Code) - 1; slices.Equal(exits, []int{last}) && isOrdering(test) {
		repeat.Op, repeat.A, repeat.B = repeats[c.Code[last].Op], c.Code[last].A, c.Code[last].B
		c.Code, exits = c.Code[:last], nil
	}
	c.emit(repeat)
	c.land(slices.Concat(exits, c.breaks))
	c.breaks, c.continues = outerBreaks, outerContinues
}

var repeats = map[arithmetic.Op]arithmetic.Op{
	arithmetic.JumpUnlessLess: arithmetic.RepeatIfLess, arithmetic.JumpUnlessAtMost: arithmetic.RepeatIfAtMost,
}

func isOrdering(test expr) bool {
	comparison, ok := test.Data.(*js_ast.EBinary)
	return ok && direction(comparison.Op) != 0
}

func (c *computation) statement(node stmt) {
	if c.failed {
		return
	}
	switch s := node.Data.(type) {
	case nil, *js_ast.SEmpty:
	case *js_ast.SBlock:
		for _, inner := range s.Stmts {
			c.statement(inner)
		}
	case *js_ast.SExpr:
		c.effect(s.Value)
	case *js_ast.SLocal:
		c.declare(s)
	case *js_ast.SIf:
		otherwise := c.unless(s.Test)
		if c.statement(s.Yes); s.NoOrNil.Data != nil {
			end := c.jump()
			c.land(otherwise)
			c.statement(s.NoOrNil)
			otherwise = end
		}
		c.land(otherwise)
	case *js_ast.SFor:
		c.statement(s.InitOrNil)
		c.innerLoop(s.TestOrNil, s.UpdateOrNil, s.Body)
	case *js_ast.SWhile:
		c.innerLoop(s.Test, expr{}, s.Body)
	case *js_ast.SBreak:
		c.require(s.Label == nil)
		c.breaks = append(c.breaks, c.jump()...)
	case *js_ast.SContinue:
		c.require(s.Label == nil)
		c.continues = append(c.continues, c.jump()...)
	default:
		c.failed = true
	}
}

func (c *computation) innerLoop(test, update expr, body stmt) {
	never := c.unless(test)
	c.iterations(test, update, body)
	c.land(never)
}

func (c *computation) declare(local *js_ast.SLocal) {
	for _, declaration := range local.Decls {
		name, ok := declaration.Binding.Data.(*js_ast.BIdentifier)
		if c.require(ok && !local.Kind.IsUsing()); c.failed {
			return
		}
		value, ref := c.value(declaration.ValueOrNil), c.rewriter.follow(name.Ref)
		if local.Kind != js_ast.LocalVar {
			_, isUsedBefore := c.registers[ref]
			c.require(!isUsedBefore)
			c.registers[ref] = c.newRegister(0)
		}
		c.assigned[ref] = true
		c.emit(arithmetic.Instr{Op: arithmetic.Move, To: c.variable(ref), A: value})
	}
}

func (c *computation) variable(ref ast.Ref) uint8 {
	register, known := c.registers[ref]
	if !known {
		register = c.input(ref, "")
		c.registers[ref] = register
	}
	return register
}

func (c *computation) input(ref ast.Ref, member string) uint8 {
	_, isImported := c.rewriter.imported[ref]
	c.require(!isImported)
	register := c.newRegister(0)
	c.outer, c.Inputs = append(c.outer, ref), append(c.Inputs, arithmetic.Input{Register: register, Member: member})
	return register
}

// target gives the register of a variable that is assigned.
func (c *computation) target(node expr) uint8 {
	name, ok := node.Data.(*js_ast.EIdentifier)
	if c.require(ok); !ok {
		return 0
	}
	ref := c.rewriter.follow(name.Ref)
	c.require(c.rewriter.symbols[ref.InnerIndex].Kind != ast.SymbolConst)
	c.assigned[ref] = true
	return c.variable(ref)
}
