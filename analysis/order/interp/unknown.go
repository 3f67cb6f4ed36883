package interp

import (
	"math"
	"strings"
)

// Unknown stands for one value that the text does not determine. What a branch learns of it is
// kept, so that two tests of the same value agree.
type Unknown struct {
	facts
	// Name is how the program reached the value, for messages: "db.query".
	Name string
	// Foreign says that the value may come from code that is not visible, which could print.
	Foreign bool
	// Skipped says that it is a function which is visible, but is not followed.
	Skipped bool
	// Throws says that it may be one of the program's functions that has a throw in sight.
	Throws bool
	// Unique says that it equals nothing but itself, as a random identifier does.
	Unique bool
	// Tag is what the host knows of the value.
	Tag any

	// lacking says that it comes from a built-in class that is not modelled, such as DataView.
	lacking bool

	test       *test    // set where the value is the result of a test on another Unknown
	typeOf     *Unknown // set where the value is the typeof another
	bounds     *Bounds  // of a number
	clock      *clockTerm
	delay      *clockTerm // what the number equals, unless that is below 1
	spansLines bool       // it may well print as several lines
	member     string     // the key by which it was read from an object that is not known
	joinedAt   *state     // the state whose join made it
	deadline   *float64   // of a test on the clock: the milliseconds until its result changes
}

type facts struct {
	kinds Kinds
	truth truth
}

type truth uint8

const (
	undecided truth = iota
	truthy
	falsy
)

func truthOfBool(value bool) truth {
	if value {
		return truthy
	}
	return falsy
}

// test says what the truth of a boolean tells about its subject.
type test struct {
	subject *Unknown
	kinds   Kinds // true exactly if the subject is of these; none means exactly if it is truthy
	negated bool
}

// Bounds is a closed range of numbers.
type Bounds struct{ Min, Max float64 }

// NewUnknown makes a value of which only the possible types are known.
func NewUnknown(kinds Kinds) *Unknown { return &Unknown{facts: facts{kinds: kinds}} }

// NewForeign makes a value that comes from code that is not visible.
func NewForeign(name string) *Unknown {
	return &Unknown{facts: facts{kinds: KindAny}, Name: name, Foreign: true}
}

// NewText makes an unknown string.
func NewText(spansLines bool) *Unknown {
	return &Unknown{facts: facts{kinds: KindString}, spansLines: spansLines}
}

func newSkipped(name, member string) *Unknown {
	return &Unknown{facts: facts{kinds: KindFunction}, Name: name, Foreign: true, Skipped: true, member: member}
}

// NumberIn makes a number that lies in a range.
func NumberIn(low, high float64) Value {
	if identical(low, high) && !math.IsNaN(low) {
		return low
	}
	number := NewUnknown(KindNumber)
	if low < high && !math.IsInf(low, 0) && !math.IsInf(high, 0) {
		number.bounds = &Bounds{low, high}
	}
	return number
}

// BoundsOf gives the range of a number, where one is known.
func BoundsOf(value Value) (Bounds, bool) {
	switch value := value.(type) {
	case float64:
		return Bounds{value, value}, !math.IsNaN(value)
	case *Unknown:
		if value.bounds != nil {
			return *value.bounds, true
		}
	}
	return Bounds{}, false
}

// SpansLines reports whether there is reason to think that a value prints as several lines.
func SpansLines(value Value) bool {
	const lineWidth = 72
	switch value := value.(type) {
	case string:
		return strings.Contains(value, "\n")
	case *Unknown:
		return value.spansLines || value.lacking
	case *Object:
		return value.function == nil && printedWidth(value, 0) > lineWidth
	}
	return false
}

// printedWidth guesses the width of a value inside an object. What surely breaks lines counts as very wide.
func printedWidth(value Value, depth int) int {
	const word, wide, mostOnOneLine = 8, 1000, 6
	object, ok := value.(*Object)
	switch text, _ := value.(string); {
	case !ok && SpansLines(value), ok && (depth > 2 || len(object.slots) > mostOnOneLine):
		return wide
	case !ok:
		return max(len(text)+4, word)
	}
	width := word
	for _, element := range object.slots {
		width += printedWidth(element, depth+1)
	}
	for _, each := range object.properties[:min(len(object.properties), 2*mostOnOneLine)] {
		width += len(each.key) + 2 + printedWidth(each.value, depth+1)
	}
	return width
}

// IsVague reports whether a value is Unknown, and not a small BigInt, whose digits are known.
func IsVague(value Value) bool {
	unknown, ok := settled(value).(*Unknown)
	return ok && (unknown.bounds == nil || unknown.bounds.Min != unknown.bounds.Max)
}

// Member gives the key by which the value was read from an object that is not known, if it was.
func (u *Unknown) Member() string { return u.member }

// truthOf is ToBoolean.
func truthOf(value Value) truth {
	switch value := value.(type) {
	case bool:
		return truthOfBool(value)
	case float64:
		return truthOfBool(value != 0 && !math.IsNaN(value))
	case string:
		return truthOfBool(value != "")
	case *Object, *Symbol:
		return truthy
	case *Unknown:
		return value.decided()
	}
	return falsy
}

func (u *Unknown) decided() truth {
	switch {
	case u.truth != undecided:
		return u.truth
	case u.kinds&^KindNullish == 0:
		return falsy
	case u.kinds&^(KindObject|KindSymbol) == 0, u.bounds != nil && (u.bounds.Min > 0 || u.bounds.Max < 0):
		return truthy
	case u.test != nil:
		return u.test.decided()
	}
	return undecided
}

func (t *test) decided() truth {
	switch {
	case t.kinds == 0:
		if result := t.subject.decided(); result != undecided {
			return truthOfBool(result == truthy != t.negated)
		}
	case t.subject.kinds&^t.kinds == 0:
		return truthOfBool(!t.negated)
	case t.subject.kinds&t.kinds == 0:
		return truthOfBool(t.negated)
	}
	return undecided
}

// result gives the boolean that the test yields.
func (t test) result() Value {
	if result := t.decided(); result != undecided {
		return result == truthy
	}
	return &Unknown{facts: facts{kinds: KindBoolean}, test: &t, Name: t.subject.Name, deadline: t.subject.deadline}
}

func not(value Value) Value {
	if unknown, ok := value.(*Unknown); ok {
		return test{subject: unknown, negated: true}.result()
	}
	return truthOf(value) == falsy
}

func toBoolean(value Value) Value { return not(not(value)) }

// hasKind tests whether a value is of one of the kinds.
func hasKind(value Value, kinds Kinds) Value {
	if unknown, ok := value.(*Unknown); ok {
		return test{subject: unknown, kinds: kinds}.result()
	}
	return KindsOf(value)&kinds != 0
}

// assume records that a branch on u went one way.
func (m *Machine) assume(u *Unknown, holds bool) {
	learnt := facts{kinds: u.kinds &^ (KindObject | KindSymbol), truth: falsy}
	if holds {
		learnt = facts{kinds: u.kinds &^ KindNullish, truth: truthy}
	}
	m.learn(u, learnt)
	if u.test == nil {
		return
	}
	subject, holds := u.test.subject, holds != u.test.negated
	switch {
	case u.test.kinds == 0:
		m.assume(subject, holds)
	case holds:
		m.learn(subject, facts{subject.kinds & u.test.kinds, subject.truth})
	default:
		m.learn(subject, facts{subject.kinds &^ u.test.kinds, subject.truth})
	}
}

// Decide is ToBoolean for code that cannot go on without an answer: the run forks where there is none.
func (m *Machine) Decide(value Value) bool {
	if result := truthOf(value); result != undecided {
		return result == truthy
	}
	unknown := value.(*Unknown)
	m.Commit()
	m.chain = nil
	holds := m.host.Fork(unknown)
	m.assume(unknown, holds)
	return holds
}

// settled gives the known value that an Unknown has been narrowed to, or else the value itself.
func settled(value Value) Value {
	unknown, ok := value.(*Unknown)
	switch {
	case !ok:
		return value
	case unknown.kinds == KindUndefined:
		return nil
	case unknown.kinds == KindNull:
		return Null
	case unknown.kinds == KindBoolean && unknown.decided() != undecided:
		return unknown.decided() == truthy
	}
	return value
}

// derive makes an Unknown that was computed from some values, and keeps their name for messages.
func derive(kinds Kinds, from ...Value) *Unknown {
	result := NewUnknown(kinds)
	for _, value := range from {
		if KindsOf(value) == KindString && kinds&KindString != 0 {
			result.spansLines = result.spansLines || SpansLines(value)
		}
		if source, ok := value.(*Unknown); ok {
			result.Foreign = result.Foreign || source.Foreign && kinds&KindObject != 0
			result.Throws = result.Throws || source.Throws && kinds&KindObject != 0
			result.spansLines = result.spansLines || source.spansLines && source.kinds&kinds&KindPlain != 0
			result.lacking = result.lacking || source.lacking && kinds&KindObject != 0
			if result.Name == "" {
				result.Name = source.Name
			}
		}
	}
	return result
}
