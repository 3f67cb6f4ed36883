package interp

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// ownKeys is [[OwnPropertyKeys]]: indexes in order, then strings and symbols as they were added.
// Built-in members are left out, so callers that want those that are not enumerable must check.
func (m *Machine) ownKeys(o *Object) []string {
	if o.class == ClassProxy {
		return m.proxyKeys(o)
	}
	if m.known(o).Missing != nil {
		m.GiveUp()
	}
	if o.function != nil && o.function.bare {
		m.furnish(o)
	}
	keys := o.elementKeys()
	listed := max(len(keys)-1, 0) // length is sorted too: it follows `text[5] = …`
	for _, each := range o.properties {
		if each.flags&deleted == 0 && !isPrivateKey(each.key) {
			keys = append(keys, each.key)
		}
	}
	m.Spend(len(keys))
	slices.SortStableFunc(keys[listed:], func(a, b string) int { return cmp.Compare(keyRank(a), keyRank(b)) })
	return keys
}

func (o *Object) elementKeys() []string {
	var keys []string
	switch {
	case o.isList():
		for i, element := range o.slots {
			if element != absent {
				keys = append(keys, strconv.Itoa(i))
			}
		}
	case o.class == ClassString:
		for i := range stringLength(o.slots[0].(string)) {
			keys = append(keys, strconv.Itoa(i))
		}
	default:
		return nil
	}
	return append(keys, "length")
}

func keyRank(key string) int {
	if index := arrayIndex(key); index >= 0 {
		return index
	}
	if isSymbolKey(key) {
		return math.MaxInt
	}
	return math.MaxInt - 1
}

// eachEnumerable visits the enumerable own keys. A key that goes away meanwhile is skipped.
func (m *Machine) eachEnumerable(o *Object, symbols bool, visit func(key string)) {
	for _, key := range m.ownKeys(o) {
		if isSymbolKey(key) && !symbols {
			continue
		}
		if found, ok := m.own(o, key); ok && found.flags&enumerable != 0 {
			visit(key)
		}
	}
}

// Keys gives the enumerable own string keys.
func (m *Machine) Keys(o *Object) []string {
	var keys []string
	m.eachEnumerable(o, false, func(key string) { keys = append(keys, key) })
	return keys
}
