// Package arithmetic runs loops that only compute with numbers, which would take goja minutes.
package arithmetic

import "math"

// Op is what an Instr does.
type Op uint8

// The operations. Those before Jump set the register To, from the registers A and B. The others continue at To.
const (
	Move Op = iota
	Add
	Subtract
	Multiply
	Divide
	Remainder
	SquareRoot
	Apply  // the Function with the index Instr.Function
	Random // Math.random()

	Jump
	JumpUnlessLess
	JumpUnlessAtMost
	JumpUnlessEqual
	JumpUnlessTruthy
	// These end an iteration, and start the next.
	Repeat
	RepeatIfLess
	RepeatIfAtMost
	End
)

// Instr is one step of a Loop.
type Instr struct {
	Op       Op
	Function uint8
	To, A, B uint8
}

// MaxSize bounds both the registers and the code of a Loop, so that an index needs no check.
const MaxSize = math.MaxUint8 + 1

// Loop is the code of a loop, from the start of its body.
type Loop struct {
	Code []Instr
	// Registers holds the constants, and zero elsewhere.
	Registers []float64
	Inputs    []Input
}

// Input is a variable that is declared outside the loop's body or, with Member, a property of one.
type Input struct {
	Register uint8
	Member   string
}

// Machine runs a Loop.
type Machine struct {
	Registers [MaxSize]float64
	code      [MaxSize]Instr
	next      uint8
	random    func() float64
}

// Start returns a Machine at the start of the loop's body. The caller fills in the inputs.
func (l *Loop) Start(random func() float64) *Machine {
	m := &Machine{random: random}
	copy(m.Registers[:], l.Registers)
	copy(m.code[:], l.Code)
	return m
}

// Run continues for at most limit iterations, inner loops' included, and gives the number that it started.
func (m *Machine) Run(limit int) (iterations int, ended bool) {
	r, next := &m.Registers, m.next
	for {
		in := &m.code[next]
		next++
		switch a, b := r[in.A], r[in.B]; in.Op {
		case Move:
			r[in.To] = a
		case Add:
			r[in.To] = a + b
		case Subtract:
			r[in.To] = a - b
		case Multiply:
			r[in.To] = a * b
		case Divide:
			r[in.To] = a / b
		case Remainder:
			r[in.To] = remainder(a, b)
		case SquareRoot:
			r[in.To] = math.Sqrt(a)
		case Apply:
			r[in.To] = Functions[in.Function].Compute(a, b)
		case Random:
			r[in.To] = m.random()
		case Jump:
			next = in.To
		case JumpUnlessLess:
			if !(a < b) {
				next = in.To
			}
		case JumpUnlessAtMost:
			if !(a <= b) {
				next = in.To
			}
		case JumpUnlessEqual:
			if a != b {
				next = in.To
			}
		case JumpUnlessTruthy:
			if a == 0 || math.IsNaN(a) {
				next = in.To
			}
		case Repeat, RepeatIfLess, RepeatIfAtMost:
			if a < b || in.Op == Repeat || in.Op == RepeatIfAtMost && a == b {
				if next-in.To == summingSize {
					iterations += m.sum(in, limit-iterations-1)
				}
				next = in.To
				if iterations++; iterations >= limit {
					m.next = next
					return iterations, false
				}
			}
		case End:
			return iterations, true
		}
	}
}

// summingSize counts the instructions of `for (…; i < n; i += step) sum += i`.
const summingSize = 3

// sum runs all but the last iterations of that loop, the classic way to block, as fast as V8 does.
func (m *Machine) sum(repeat *Instr, limit int) (iterations int) {
	r, add, step := &m.Registers, m.code[repeat.To], m.code[repeat.To+1]
	isSum := add.Op == Add && add.A == add.To && add.B == repeat.A && add.To != repeat.A && add.To != repeat.B
	isStep := step.Op == Add && step.To == repeat.A && step.A == repeat.A && step.B != repeat.A && step.B != add.To
	if !isSum || !isStep || repeat.Op == Repeat || repeat.A == repeat.B {
		return 0
	}
	total, counter, stride, bound := r[add.To], r[repeat.A], r[step.B], r[repeat.B]
	for ; iterations < limit && counter+stride < bound; iterations++ {
		total += counter
		counter += stride
	}
	r[add.To], r[repeat.A] = total, counter
	return iterations
}
