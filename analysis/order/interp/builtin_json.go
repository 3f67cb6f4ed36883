package interp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/internal/cost"
)

func (t members) addJSON() {
	t.function("parse", builtin{gives: KindAny &^ (KindFunction | KindUndefined), effect: mayThrow, call: parseJSON})
	t.function("stringify", builtin{gives: KindString | KindUndefined, effect: mayThrow, call: stringify})
	t.unmodelled("rawJSON isRawJSON", KindAny, mayThrow)
	t.tag("JSON")
}

func parseJSON(m *Machine, c Call) Value {
	text := m.String(c.Arg(0))
	m.Spend(len(text) / 2)
	m.owe(len(text), cost.JSONCharacter)
	if !json.Valid([]byte(text)) {
		m.Throw(m.NewError("SyntaxError", NewUnknown(KindString)))
	}
	if strings.Contains(strings.ToLower(text), `\ud`) {
		m.GiveUp()
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	value := m.decode(decoder)
	if !isCallable(m.Known(c.Arg(1))) {
		return value
	}
	return m.revive(m.NewObject("", value), "", c.Arg(1))
}

// revive is InternalizeJSONProperty.
func (m *Machine) revive(holder *Object, key string, reviver Value) Value {
	value := m.Get(holder, key)
	if object, ok := m.Known(value).(*Object); ok {
		if m.hasHooks(object) || object.isList() && len(m.Keys(object)) != len(object.slots) {
			m.outOfModel()
		}
		for _, member := range m.Keys(object) {
			if revived := m.revive(object, member, reviver); m.Known(hasKind(revived, KindUndefined)) == true {
				m.remove(object, member)
			} else if found, ok := m.own(object, member); ok && found.flags&configurable == 0 || object.sealed {
				m.outOfModel()
			} else {
				m.Define(object, member, revived)
			}
		}
	}
	return m.Call(reviver, holder, key, value, NewUnknown(KindPlain))
}

// decode reads one value of a text that is known to be valid.
func (m *Machine) decode(decoder *json.Decoder) Value {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case nil:
		return Null
	case json.Number:
		return stringToNumber(token.String())
	case json.Delim:
		made := m.NewArray()
		if token == '{' {
			made = m.NewObject()
		}
		for decoder.More() {
			if made.isList() {
				made.slots = append(made.slots, m.decode(decoder))
			} else {
				m.Define(made, m.decode(decoder).(string), m.decode(decoder))
			}
		}
		_, _ = decoder.Token()
		return made
	}
	return token
}

type serialiser struct {
	*Machine
	replacer  Value
	gap       string
	ancestors []*Object
}

func stringify(m *Machine, c Call) Value {
	s := serialiser{Machine: m, replacer: m.Known(c.Arg(1))}
	if isArray(s.replacer) {
		m.GiveUp()
	}
	switch gap := m.Known(c.Arg(2)).(type) {
	case float64:
		s.gap = strings.Repeat(" ", m.clamped(gap, 10, 0))
	case string:
		s.gap = gap[:byteOffset(gap, 10)]
	}
	if text, ok := s.property(m.NewObject("", c.Arg(0)), ""); ok {
		m.owe(len(text), cost.JSONCharacter)
		return text
	}
	return nil
}

// property is SerializeJSONProperty.
func (s *serialiser) property(holder *Object, key string) (string, bool) {
	s.Spend(5)
	value := s.Get(holder, key)
	if KindsOf(value) == KindBigInt && !isCallable(s.replacer) {
		s.typeError("Do not know how to serialize a BigInt")
	}
	value = s.Known(value)
	if object, ok := value.(*Object); ok {
		if toJSON := s.Known(s.Get(object, "toJSON")); isCallable(toJSON) {
			value = s.Call(toJSON, object, key)
		}
	}
	if isCallable(s.replacer) {
		value = s.Call(s.replacer, holder, key, value)
	}
	switch value := s.Known(value).(type) {
	case nil, *Symbol:
		return "", false
	case string:
		return quoteJSON(value), true
	case *Object:
		if value.function != nil {
			return "", false
		}
		return s.container(value), true
	case float64:
		if !isFinite(value) {
			return "null", true
		}
	}
	return s.String(value), true
}

func (s *serialiser) container(o *Object) string {
	if slices.Contains(s.ancestors, o) {
		s.Throw(s.NewError("TypeError", NewUnknown(KindString)))
	}
	if o.class == ClassNumber || o.class == ClassString || o.class == ClassBoolean || len(s.ancestors) > maxDepth {
		s.GiveUp()
	}
	outer := strings.Repeat(s.gap, len(s.ancestors))
	s.ancestors = append(s.ancestors, o)
	brackets, entries := "{}", s.entries(o)
	s.ancestors = s.ancestors[:len(s.ancestors)-1]
	if isArray(o) {
		brackets = "[]"
	}
	inside := strings.Join(entries, ",")
	if s.gap != "" && len(entries) > 0 {
		inside = "\n" + outer + s.gap + strings.Join(entries, ",\n"+outer+s.gap) + "\n" + outer
	}
	s.Spend(len(inside) / 64)
	return brackets[:1] + inside + brackets[1:]
}

func (s *serialiser) entries(o *Object) (entries []string) {
	if isArray(o) {
		for index := range s.lengthOf(o) {
			text, ok := s.property(o, indexKey(index))
			if !ok {
				text = "null"
			}
			entries = append(entries, text)
		}
		return entries
	}
	colon := ":"
	if s.gap != "" {
		colon = ": "
	}
	for _, key := range s.Keys(o) {
		if text, ok := s.property(o, key); ok {
			entries = append(entries, quoteJSON(key)+colon+text)
		}
	}
	return entries
}

// quoteJSON is QuoteJSONString. Go's encoder escapes more characters than JavaScript does.
func quoteJSON(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, character := range text {
		if at := strings.IndexRune("\b\t\n\f\r\"\\", character); at >= 0 {
			out.WriteString(`\` + `btnfr"\`[at:at+1])
		} else if character < ' ' {
			fmt.Fprintf(&out, `\u%04x`, character)
		} else {
			out.WriteRune(character)
		}
	}
	out.WriteByte('"')
	return out.String()
}
