package arithmetic

import "math"

// Function is an operator or a function of Math. One with a single operand ignores the second.
type Function struct {
	Name     string
	Operands int
	Compute  func(a, b float64) float64
}

// Functions are those that the operation Apply has.
var Functions = []Function{
	{"&", 2, func(a, b float64) float64 { return float64(toInt32(a) & toInt32(b)) }},
	{"|", 2, func(a, b float64) float64 { return float64(toInt32(a) | toInt32(b)) }},
	{"^", 2, func(a, b float64) float64 { return float64(toInt32(a) ^ toInt32(b)) }},
	{"<<", 2, func(a, b float64) float64 { return float64(toInt32(a) << (toInt32(b) & 31)) }},
	{">>", 2, func(a, b float64) float64 { return float64(toInt32(a) >> (toInt32(b) & 31)) }},
	{">>>", 2, func(a, b float64) float64 { return float64(uint32(toInt32(a)) >> (toInt32(b) & 31)) }},
	{"**", 2, Power},
	{"pow", 2, Power},
	{"imul", 2, func(a, b float64) float64 { return float64(toInt32(a) * toInt32(b)) }},
	{"min", 2, func(a, b float64) float64 { return min(a, b) }},
	{"max", 2, func(a, b float64) float64 { return max(a, b) }},
	unary("abs", math.Abs), unary("floor", math.Floor), unary("ceil", math.Ceil), unary("trunc", math.Trunc), unary("round", round),
	unary("sin", math.Sin), unary("cos", math.Cos), unary("tan", math.Tan), unary("atan", math.Atan),
	unary("exp", math.Exp), unary("log", math.Log),
}

func unary(name string, compute func(float64) float64) Function {
	return Function{name, 1, func(a, _ float64) float64 { return compute(a) }}
}

// maxExact is where a float64 stops having every whole number.
const maxExact = 1 << 53

func toInt32(a float64) int32 {
	if math.Abs(a) < maxExact {
		return int32(int64(a))
	}
	if wrapped := math.Mod(a, 1<<32); !math.IsNaN(wrapped) {
		return int32(int64(wrapped))
	}
	return 0
}

// remainder spares whole numbers math.Mod, which is slow.
func remainder(a, b float64) float64 {
	if a > 0 && a < maxExact && b >= 1 && b < maxExact && a == float64(int64(a)) && b == float64(int64(b)) {
		return float64(int64(a) % int64(b))
	}
	return math.Mod(a, b)
}

// round takes a half upwards, where math.Round takes it away from zero.
func round(a float64) float64 {
	rounded := math.Floor(a)
	if a-rounded >= 0.5 {
		rounded++
	}
	return math.Copysign(rounded, a)
}

// Power is `**`. With a whole exponent it rounds once, as V8 does, where math.Pow is off in the last digits of 1.1 ** 10.
func Power(base, exponent float64) float64 {
	if math.IsNaN(exponent) || math.Abs(base) == 1 && math.IsInf(exponent, 0) {
		return math.NaN()
	}
	rough := math.Pow(base, exponent)
	const tiniest, largestExponent = 0x1p-960, 1 << 31
	if exponent != math.Trunc(exponent) || math.Abs(exponent) > largestExponent || !(math.Abs(rough) > tiniest) {
		return rough
	}
	result, square := wide{high: 1}, wide{high: base}
	if exponent < 0 {
		square = wide{1 / base, math.FMA(-base, 1/base, 1) / base}
	}
	for bits := int64(math.Abs(exponent)); bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			result = result.times(square)
		}
		square = square.times(square)
	}
	if math.IsNaN(result.high) {
		return rough // it overflowed
	}
	return result.high
}

// wide is a number with twice the usual precision: the sum of its parts.
type wide struct{ high, low float64 }

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high) // the conversion keeps the compiler from fusing it
	lost := math.FMA(a.high, b.high, -product) + a.high*b.low + a.low*b.high
	high := product + lost
	return wide{high, lost - (high - product)}
}
