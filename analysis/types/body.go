package types

import (
	"strings"
	"sync"
)

// The keys of the members that have no name.
const (
	callKey      = "()"
	constructKey = "new()"
	indexKey     = "[]"
)

// body is the braces of an interface, a class or an object type. Its members are read when one is asked for.
type body struct {
	source  *source
	start   int32
	once    sync.Once
	members map[memberKey]*member
}

type memberKey struct {
	name   string
	static bool
}

// member is a property, or a method with its overloads.
type member struct {
	written   *expression
	overloads []*signature
	optional  bool
}

func (s *scanner) body() *body {
	read := &body{source: s.source, start: s.at}
	s.skip()
	return read
}

func (b *body) member(key memberKey) *member {
	// An alias that shares a class's name has no body: `/** @typedef {Row} Row */ class Row {}`.
	if b == nil {
		return nil
	}
	b.once.Do(func() {
		if b.members != nil {
			return
		}
		b.members = map[memberKey]*member{}
		s := b.source.scan(b.start)
		for opened := s.eat("{"); opened && s.peek() != '}' && !s.done(); {
			start := s.at
			if b.read(s); s.at == start {
				s.skip()
			}
		}
	})
	return b.members[key]
}

type modifiers struct{ static, getter, setter bool }

// modifiers passes the words before a member's name. In `get(key: string): T`, get is the name itself.
func (s *scanner) modifiers() (found modifiers) {
	for {
		word := s.word()
		switch word {
		case "static", "get", "set", "readonly", "public", "private", "protected", "abstract", "declare", "override", "async", "accessor":
		default:
			return found
		}
		after := s.next()
		if strings.IndexByte("(<:?!;,=})", after.peek()) >= 0 {
			return found
		}
		found = modifiers{found.static || word == "static", word == "get", word == "set"}
		*s = after
	}
}

func (b *body) read(s *scanner) {
	s.skipDecorators()
	is := s.modifiers()
	s.eat("*")
	key := memberKey{s.memberName(), is.static}
	if key.name == "" {
		return
	}
	read := b.members[key]
	if read == nil || is.setter {
		read = &member{}
	}
	if !is.setter {
		b.members[key] = read
	}
	read.optional = s.eat("?")
	s.eat("!")
	switch {
	case s.peek() == '(' || s.peek() == '<':
		if overload := s.signature(":"); is.getter {
			read.written = overload.result
		} else {
			read.overloads = append(read.overloads, overload)
		}
		if s.peek() == '{' {
			s.skip()
		}
	case s.eat(":"):
		read.written = s.typeExpression()
	}
	if s.eat("=") {
		s.skipInitializer(";}")
	}
}

func (s *scanner) memberName() string {
	switch s.peek() {
	case '(', '<':
		return callKey
	case '[':
		start, inside := s.at, s.scan(s.at+1)
		s.skip()
		if inside.takeWord() != "" && inside.peek() == ':' {
			return indexKey
		}
		return string(s.code[start:s.last]) // a symbol, or a mapped type: no name asks for it
	}
	name := s.takeName()
	if name == "new" && (s.peek() == '(' || s.peek() == '<') {
		return constructKey
	}
	return name
}
