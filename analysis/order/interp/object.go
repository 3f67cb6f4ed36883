package interp

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Class names the internal slots that an object has. The names are those that inspect uses.
type Class string

// The classes.
const (
	ClassObject      Class = "Object"
	ClassArray       Class = "Array"
	ClassArguments   Class = "Arguments"
	ClassFunction    Class = "Function"
	ClassError       Class = "Error"
	ClassDate        Class = "Date"
	ClassRegExp      Class = "RegExp"
	ClassMap         Class = "Map"
	ClassSet         Class = "Set"
	ClassWeakMap     Class = "WeakMap"
	ClassWeakSet     Class = "WeakSet"
	ClassWeakRef     Class = "WeakRef"
	ClassMapIterator Class = "Map Iterator"
	ClassSetIterator Class = "Set Iterator"
	ClassIterator    Class = "Array Iterator"
	ClassPromise     Class = "Promise"
	ClassGenerator   Class = "Generator"
	ClassProxy       Class = "Proxy"
	ClassNumber      Class = "Number"
	ClassString      Class = "String"
	ClassBoolean     Class = "Boolean"
	ClassSymbol      Class = "Symbol"
)

// Object is a JavaScript object.
type Object struct {
	contents
	class    Class
	function *function
	// Internal is state that belongs to a generator or to the host, and is never undone.
	Internal any
	// TextOnly says that whatever is stored in it is turned into a string.
	TextOnly bool
	// Missing supplies properties on first use. It reports false for one that does not exist.
	Missing func(key string) (Value, bool)

	elementType elementType // of a typed array

	members members              // built-in properties that have not been asked for yet
	made    map[string]*property // and those that have
	born    int                  // the speculation in which it was made
	saved   int                  // the last speculation that saved its contents
	// isPrototype marks the language's own, such as Array.prototype, and byHost a proxy that the library made.
	isPrototype, byHost bool
	shared              bool // part of the language or the host: unknown code leaves it alone
	reached             bool // unknown code can reach it
	escaped             bool // unknown code can change it, so its contents are not known
}

// contents is the part of an object that can change.
type contents struct {
	proto      *Object
	properties []property
	index      map[string]int // of properties, once there are many
	// slots holds an array's elements, a map's keys and values, or any other internal slots.
	slots     []Value
	sealed    bool // no property can be added
	frozen    bool // no element can be changed
	openEnded bool // it inherits from something unknown, so any missing property may exist
}

type property struct {
	key    string
	value  Value // the getter, for an accessor
	setter Value
	flags  flags
}

type flags uint8

const (
	writable flags = 1 << iota
	enumerable
	configurable
	accessor
	deleted // hides a built-in property

	ordinary = writable | enumerable | configurable
	hidden   = writable | configurable
)

const (
	usualProperties = 3
	indexedFrom     = 12      // the number of properties from which a map beats a scan
	maxElements     = 1 << 17 // longer arrays are not modelled
)

// size is what a clone costs, in steps.
func (c contents) size() int { return 2 + len(c.slots)/8 + len(c.properties)/2 + len(c.index) }

func (c contents) clone() contents {
	c.properties, c.slots, c.index = slices.Clone(c.properties), slices.Clone(c.slots), maps.Clone(c.index)
	return c
}

// KindOf names an object's class, telling a class from other functions.
func (m *Machine) KindOf(o *Object) string {
	if m.known(o).function != nil && o.function.isClass {
		return "Class"
	}
	return string(o.class)
}

// IsUntouched reports whether an object has not escaped, and still has the given number of properties.
func (o *Object) IsUntouched(properties int) bool {
	return !o.escaped && len(o.properties) == properties
}

// NewInstance makes an object of any class.
func (m *Machine) NewInstance(class Class, proto *Object, slots ...Value) *Object {
	return &Object{class: class, contents: contents{proto: proto, slots: slots}, born: m.level(), shared: m.sharing}
}

// NewObject makes a plain object from keys and values in turn.
func (m *Machine) NewObject(pairs ...Value) *Object {
	object := m.NewInstance(ClassObject, m.intrinsic(objectPrototype))
	for i := 0; i < len(pairs); i += 2 {
		object.add(property{key: pairs[i].(string), value: pairs[i+1], flags: ordinary})
	}
	return object
}

// NewArray makes an array that owns the elements.
func (m *Machine) NewArray(elements ...Value) *Object {
	m.Spend(len(elements) / 2)
	return m.NewInstance(ClassArray, m.intrinsic(arrayPrototype), elements...)
}

func (o *Object) isList() bool { return o.class == ClassArray || o.class == ClassArguments }

func (c *contents) find(key string) int {
	if c.index != nil {
		return c.index[key] - 1
	}
	for i := range c.properties {
		if c.properties[i].key == key {
			return i
		}
	}
	return -1
}

func (c *contents) add(added property) {
	if c.properties == nil {
		c.properties = make([]property, 0, usualProperties)
	}
	c.properties = append(c.properties, added)
	if c.index != nil {
		c.index[added.key] = len(c.properties)
	} else if len(c.properties) >= indexedFrom {
		c.reindex()
	}
}

func (c *contents) reindex() {
	c.index = nil
	if len(c.properties) >= indexedFrom {
		c.index = make(map[string]int, 2*len(c.properties))
		for i := range c.properties {
			c.index[c.properties[i].key] = i + 1
		}
	}
}

// arrayIndex gives the index that a key spells, or -1.
func arrayIndex(key string) int {
	if key == "" || key[0] < '0' || key[0] > '9' || key[0] == '0' && len(key) > 1 {
		return -1
	}
	index, err := strconv.Atoi(key)
	if err != nil || uint64(index) >= math.MaxUint32 {
		return -1
	}
	return index
}

// stored is OrdinaryGetOwnProperty, whether or not the object has escaped.
func (m *Machine) stored(o *Object, key string) (property, bool) {
	m.Steps++
	if o.isList() || o.class == ClassString {
		if found, ok := o.element(key); ok {
			return found, true
		}
	}
	if o.function != nil && o.function.bare {
		m.furnish(o)
	}
	// As in a real host, the library keeps the built-in methods that the program replaces.
	if i := o.find(key); i >= 0 && (o.members == nil || o == m.Global || m.top == nil || !m.top.library || o.members[key] == nil) {
		return o.properties[i], o.properties[i].flags&deleted == 0
	}
	if o.members != nil || o.Missing != nil {
		if made := m.materialise(o, key); made != nil {
			return *made, true
		}
	}
	return property{}, false
}

func (o *Object) element(key string) (property, bool) {
	index := arrayIndex(key)
	if o.class == ClassString {
		text := o.slots[0].(string)
		if key == "length" {
			return property{key: key, value: float64(stringLength(text))}, true
		}
		if index < 0 || index >= stringLength(text) {
			return property{}, false
		}
		return property{key: key, value: substring(text, index, index+1), flags: enumerable}, true
	}
	allowed := ordinary
	if o.frozen {
		allowed = enumerable
	}
	if key == "length" {
		return property{key: key, value: float64(len(o.slots)), flags: allowed & writable}, true
	}
	if index < 0 || index >= len(o.slots) || o.slots[index] == absent {
		return property{}, false
	}
	return property{key: key, value: o.slots[index], flags: allowed}, true
}

// own is [[GetOwnProperty]].
func (m *Machine) own(o *Object, key string) (property, bool) {
	if o.class == ClassProxy {
		return m.proxyOwn(o, key)
	}
	return m.stored(m.known(o), key)
}

// known gives up unless the contents of the object are known.
func (m *Machine) known(o *Object) *Object {
	if o.IsTypedArray() {
		m.loseTypedArray(o)
	}
	if o.escaped {
		m.GiveUp()
	}
	return o
}

// put makes or replaces an own property, with no checks.
func (m *Machine) put(o *Object, added property) {
	if m.changesLanguage(o, added) {
		m.outOfModel()
	}
	if o.TextOnly && added.flags&(accessor|deleted) == 0 {
		added.value = m.toText(added.value)
	}
	if o.reached || o == m.Global && m.reachedGlobals[added.key] {
		m.Escape(added.value)
		m.Escape(added.setter)
	}
	if o.function != nil && o.function.bare {
		m.furnish(o)
	}
	m.touch(o)
	if o.isList() && m.putElement(o, added) {
		return
	}
	if i := o.find(added.key); i >= 0 {
		o.properties[i] = added
	} else {
		o.add(added)
	}
}

func (m *Machine) putElement(o *Object, added property) bool {
	// The length of an arguments object is an ordinary property.
	if o.class == ClassArguments && (added.key == "length" || arrayIndex(added.key) >= len(o.slots)) {
		m.GiveUp()
	}
	if added.key == "length" {
		m.resize(o, m.arrayLength(added.value))
		return true
	}
	index := arrayIndex(added.key)
	if index < 0 {
		return false
	}
	if added.flags != ordinary {
		m.GiveUp()
	}
	if index >= len(o.slots) {
		m.resize(o, index+1)
	}
	o.slots[index] = added.value
	return true
}

func (m *Machine) arrayLength(value Value) int {
	length := m.Number(value)
	if length < 0 || length != math.Trunc(length) || length > math.MaxUint32 {
		m.ThrowError("RangeError", "Invalid array length")
	}
	return int(min(length, maxElements+1))
}

func (m *Machine) resize(o *Object, length int) {
	if length > maxElements {
		m.giveUpOnSize()
	}
	m.Spend(max(0, length-len(o.slots)) / 2)
	for len(o.slots) < length {
		o.slots = append(o.slots, absent)
	}
	o.slots = o.slots[:length]
}

// Define makes an ordinary own property.
func (m *Machine) Define(o *Object, key string, value Value) {
	m.put(o, property{key: key, value: value, flags: ordinary})
}

// DefineHidden makes an own property that is not enumerable.
func (m *Machine) DefineHidden(o *Object, key string, value Value) {
	m.put(o, property{key: key, value: value, flags: hidden})
}

// remove is [[Delete]].
func (m *Machine) remove(o *Object, key string) bool {
	if o.class == ClassProxy {
		return m.proxyDelete(o, key)
	}
	found, ok := m.stored(o, key)
	if !ok || o.escaped {
		return true
	}
	if found.flags&configurable == 0 {
		return false
	}
	m.touch(o)
	switch index := arrayIndex(key); {
	case o.isList() && index >= 0:
		o.slots[index] = absent
	case o.members != nil || o.Missing != nil:
		m.put(o, property{key: key, flags: deleted})
	default:
		m.Spend(len(o.properties) / 4)
		at := o.find(key)
		o.properties = slices.Delete(o.properties, at, at+1)
		o.reindex()
	}
	return true
}
