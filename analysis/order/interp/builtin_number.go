package interp

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

const maxSafeInteger = 1<<53 - 1

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

func isInteger(number float64) bool { return isFinite(number) && number == math.Trunc(number) }

func (t members) addNumber() {
	t.constructor("Number", numberPrototype, numberConstructor, numberStatics())
	this := func(m *Machine, c Call) float64 { return m.Number(m.unwrap(c.This, KindNumber)) }
	t.pure("valueOf", KindNumber, func(m *Machine, c Call) Value { return m.unwrap(c.This, KindNumber) })
	t.pure("toString", KindString, func(m *Machine, c Call) Value {
		if c.Arg(0) == nil || c.Arg(0) == 10.0 {
			return numberToString(this(m, c))
		}
		number, base := this(m, c), m.integer(c.Arg(0))
		if !isInteger(number) || math.Abs(number) > maxSafeInteger || base < 2 || base > 36 {
			m.GiveUp()
		}
		return strconv.FormatInt(int64(number), base)
	})
	t.pure("toFixed", KindString, func(m *Machine, c Call) Value {
		number, digits := this(m, c), m.integer(c.Arg(0))
		if digits < 0 || digits > 100 {
			m.ThrowError("RangeError", "toFixed() digits argument must be between 0 and 100")
		}
		if !isFinite(number) || math.Abs(number) >= 1e21 {
			return numberToString(number)
		}
		// A rational rounds halves away from zero, as JavaScript does and strconv does not.
		text := new(big.Rat).SetFloat64(math.Abs(number)).FloatString(digits)
		if number < 0 {
			return "-" + text
		}
		return text
	})
	t.unmodelled("toExponential toPrecision toLocaleString", KindString, harmless)
}

func numberConstructor(m *Machine, c Call) Value {
	var number Value = 0.0
	if len(c.Args) > 0 {
		number = m.toNumeric(c.Args[0])
	}
	if unknown, ok := number.(*Unknown); ok && unknown.kinds != KindNumber {
		converted := *unknown
		converted.kinds, number = KindNumber, &converted
	}
	return m.wrapIfNew(c, number)
}

func numberStatics() members {
	t := members{}
	for name, value := range map[string]float64{
		"MAX_SAFE_INTEGER": maxSafeInteger, "MIN_SAFE_INTEGER": -maxSafeInteger, "MAX_VALUE": math.MaxFloat64,
		"MIN_VALUE": math.SmallestNonzeroFloat64, "EPSILON": 0x1p-52, "NaN": math.NaN(),
		"POSITIVE_INFINITY": math.Inf(1), "NEGATIVE_INFINITY": math.Inf(-1),
	} {
		t.constant(name, value)
	}
	for name, holds := range map[string]func(float64) bool{
		"isNaN": math.IsNaN, "isFinite": isFinite, "isInteger": isInteger,
		"isSafeInteger": func(number float64) bool { return isInteger(number) && math.Abs(number) <= maxSafeInteger },
	} {
		t.pure(name, KindBoolean, func(m *Machine, c Call) Value {
			if _, bounded := BoundsOf(c.Arg(0)); bounded && isUnknown(c.Arg(0)) && holds(0) == holds(0.5) {
				return holds(0)
			}
			return KindsOf(c.Arg(0))&KindNumber != 0 && holds(m.Number(c.Arg(0)))
		})
	}
	t.alias("parseInt", globalObject, "parseInt")
	t.alias("parseFloat", globalObject, "parseFloat")
	return t
}

func round(number float64) float64 {
	floor := math.Floor(number)
	if number-floor >= 0.5 {
		floor++
	}
	return math.Copysign(floor, number)
}

func sign(number float64) float64 {
	if number == 0 || math.IsNaN(number) {
		return number
	}
	return math.Copysign(1, number)
}

func (t members) addMath() {
	for name, value := range map[string]float64{
		"E": math.E, "LN10": math.Ln10, "LN2": math.Ln2, "LOG10E": math.Log10E, "LOG2E": math.Log2E, "PI": math.Pi,
		"SQRT1_2": math.Sqrt2 / 2, "SQRT2": math.Sqrt2,
	} {
		t.constant(name, value)
	}
	for name, rising := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": round, "sign": sign, "sqrt": math.Sqrt,
	} {
		t.pure(name, KindNumber, func(m *Machine, c Call) Value {
			number := m.toNumeric(c.Arg(0))
			if isWholeClock(number) && rising(9) == 9 {
				return number
			}
			if bounds, ok := BoundsOf(number); ok && isUnknown(number) {
				return NumberIn(rising(bounds.Min), rising(bounds.Max))
			}
			return rising(m.Number(number))
		})
	}
	t.pure("abs", KindNumber, func(m *Machine, c Call) Value { return math.Abs(m.Number(c.Arg(0))) })
	t.pure("pow", KindNumber, func(m *Machine, c Call) Value { return power(m.Number(c.Arg(0)), m.Number(c.Arg(1))) })
	t.pure("imul", KindNumber, func(m *Machine, c Call) Value {
		return float64(toInt32(m.Number(c.Arg(0))) * toInt32(m.Number(c.Arg(1))))
	})
	t.pure("max", KindNumber, maximum)
	t.pure("min", KindNumber, extreme(math.Inf(1), func(a, b float64) float64 { return min(a, b) }))
	t.pure("random", KindNumber, func(*Machine, Call) Value {
		number := NumberIn(0, math.Nextafter(1, 0)).(*Unknown)
		number.Name = "Math.random()"
		return number
	})
	// Libraries differ in the last digit of these.
	for name := range strings.FieldsSeq("acos acosh asin asinh atan atan2 atanh cbrt clz32 cos cosh exp expm1 f16round " +
		"fround hypot log log10 log1p log2 sin sinh tan tanh") {
		t.pure(name, KindNumber, func(*Machine, Call) Value { return NewUnknown(KindNumber) })
	}
	t.beyond("sumPrecise") // Chromium has it, and Node 24 does not
	t.tag("Math")
}

func extreme(start float64, pick func(a, b float64) float64) Native {
	return func(m *Machine, c Call) Value {
		low, high := start, start
		numbers := make([]Value, len(c.Args))
		for i, argument := range c.Args {
			numbers[i] = m.toNumeric(argument)
		}
		for _, number := range numbers {
			bounds, ok := BoundsOf(number)
			if !ok {
				return m.Number(number)
			}
			low, high = pick(low, bounds.Min), pick(high, bounds.Max)
		}
		result := NumberIn(low, high)
		if unknown, ok := result.(*Unknown); ok {
			unknown.Name = derive(KindNumber, c.Args...).Name
		}
		return result
	}
}
