package interp

import (
	"math"
	"strings"
	"time"
)

// addDate models a date as its time value. Whatever depends on the time zone is Unknown.
func (t members) addDate() {
	statics := members{}
	statics.pure("now", KindNumber, func(m *Machine, _ Call) Value { return m.ReadClock(true) })
	statics.unmodelled("parse UTC", KindNumber, harmless)
	t.constructor("Date", datePrototype, dateConstructor, statics)
	timeValue := func(m *Machine, c Call) Value { return m.collection(c.This, ClassDate).slots[0] }
	t.pure("getTime", KindNumber, timeValue)
	t.pure("valueOf", KindNumber, timeValue)
	t.pure(KeyToPrimitive, KindPrimitive, func(m *Machine, c Call) Value {
		if c.Arg(0) == "number" {
			return timeValue(m, c)
		}
		if c.Arg(0) != "string" && c.Arg(0) != "default" {
			m.outOfModel()
		}
		return NewUnknown(KindString)
	})
	for name, gives := range map[string]Kinds{"toISOString": KindString, "toJSON": KindString | KindNull} {
		t.pure(name, gives, func(m *Machine, c Call) Value {
			if ms, ok := timeValue(m, c).(float64); ok && ms >= 0 && ms < 1e14 {
				return time.UnixMilli(int64(ms)).UTC().Format("2006-01-02T15:04:05.000Z")
			}
			if identical(timeValue(m, c), math.NaN()) {
				if gives == KindString {
					m.ThrowError("RangeError", "Invalid time value")
				}
				return Null
			}
			if _, valid := BoundsOf(timeValue(m, c)); valid {
				return NewUnknown(KindString)
			}
			if gives == KindString && m.InUserCode() && m.InTry() {
				m.host.MayFail(name)
			}
			return NewUnknown(gives)
		})
	}
	for _, field := range []string{"FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		t.unmodelled("get"+field+" getUTC"+field, KindNumber, harmless)
		t.unmodelled("set"+field+" setUTC"+field, KindNumber, anyEffect)
	}
	t.unmodelled("getTimezoneOffset getYear", KindNumber, harmless)
	t.unmodelled("setTime setYear", KindNumber, anyEffect)
	for _, form := range []string{"", "Date", "Time", "UTC", "GMT", "Locale", "LocaleDate", "LocaleTime"} {
		t.pure("to"+form+"String", KindString, func(*Machine, Call) Value { return NewUnknown(KindString) })
	}
}

func dateConstructor(m *Machine, c Call) Value {
	if c.NewTarget == nil {
		return NewUnknown(KindString)
	}
	var value Value = NewUnknown(KindNumber)
	if len(c.Args) == 0 {
		value = m.ReadClock(true)
	} else if len(c.Args) == 1 {
		switch given := c.Args[0].(type) {
		case float64:
			if value = math.NaN(); math.Abs(given) <= 8.64e15 {
				value = float64(int64(given))
			}
		case nil:
			value = math.NaN()
		case string:
			if !strings.ContainsAny(given, "0123456789") {
				value = math.NaN()
			}
			if parsed, err := time.Parse(time.RFC3339, given); err == nil {
				value = float64(parsed.UnixMilli())
			}
		case *Unknown:
			if given.clock != nil {
				value = given
			}
		}
	}
	return m.instanceFor(c.NewTarget, ClassDate, datePrototype, value)
}
