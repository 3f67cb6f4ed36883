package types

import (
	"strconv"
	"strings"
	"sync"
)

// expression is a type as it is written. Nil stands for one that says nothing of use, such as any.
type expression struct {
	form      form
	text      string        // of a literal; the specifier of `import('pg').Pool`
	path      []string      // the names of a reference or a typeof
	parts     []*expression // type arguments, or operands
	body      *body
	signature *signature
}

type form uint8

const (
	referenceForm    form = iota // a.B<C>
	typeofForm                   // typeof a.b
	literalForm                  // 'text'
	scalarForm                   // number, true, 1
	nullishForm                  // null, undefined
	voidForm                     // void
	neverForm                    // never
	thisForm                     // this
	unionForm                    // A | B
	intersectionForm             // A & B
	arrayForm                    // A[]
	tupleForm                    // [A, B]
	keysForm                     // keyof A
	indexedForm                  // A['b']
	objectForm                   // { a: B }
	functionForm                 // (a: A) => B
	constructorForm              // new (a: A) => B
	inferringForm                // the first branch of a conditional type; path has the names that it infers
)

var keywordTypes = map[string]*expression{
	"any": nil, "unknown": nil, "object": nil,
	"string": {form: referenceForm, path: []string{stringName}},
	"number": {form: scalarForm}, "boolean": {form: scalarForm}, "bigint": {form: scalarForm}, "symbol": {form: scalarForm},
	"true": {form: scalarForm}, "false": {form: scalarForm},
	"null": {form: nullishForm}, "undefined": {form: nullishForm},
	"void": {form: voidForm}, "never": {form: neverForm}, "this": {form: thisForm},
}

// maxNesting bounds the depth of a type, and so Go's stack. The rest of a text that passes it is not read.
const maxNesting = 200

func (s *scanner) enter() bool {
	if s.depth++; s.depth > maxNesting {
		s.moveTo(int32(len(s.code)))
	}
	return !s.done()
}

func (s *scanner) leave() { s.depth-- }

// typeExpression reads a type. A conditional type is read as the union of its branches.
func (s *scanner) typeExpression() *expression {
	defer s.leave()
	if !s.enter() {
		return nil
	}
	checked := s.union()
	if s.word() != "extends" || s.startsLine() {
		return checked
	}
	s.skip()
	start := s.at
	s.union()
	inferred := inferredNames(string(s.code[start:s.at]))
	if !s.eat("?") {
		return nil
	}
	yes := &expression{form: inferringForm, path: inferred, parts: []*expression{s.typeExpression()}}
	s.eat(":")
	return &expression{form: unionForm, parts: []*expression{yes, s.typeExpression()}}
}

func inferredNames(pattern string) (names []string) {
	for _, rest := range strings.Split(pattern, "infer ")[1:] {
		names = append(names, newSource(rest).scan(0).word())
	}
	return names
}

func (s *scanner) union() *expression {
	return s.joined(unionForm, "|", func() *expression { return s.joined(intersectionForm, "&", s.postfixed) })
}

func (s *scanner) joined(form form, operator string, operand func() *expression) *expression {
	s.eat(operator)
	first := operand()
	if !s.sees(operator) {
		return first
	}
	joined := &expression{form: form, parts: []*expression{first}}
	for s.eat(operator) {
		joined.parts = append(joined.parts, operand())
	}
	return joined
}

func (s *scanner) postfixed() *expression {
	operand := s.primary()
	for s.peek() == '[' && !s.startsLine() {
		s.eat("[")
		if s.eat("]") {
			operand = &expression{form: arrayForm, parts: []*expression{operand}}
			continue
		}
		operand = &expression{form: indexedForm, parts: []*expression{operand, s.typeExpression()}}
		s.eat("]")
	}
	return operand
}

func (s *scanner) primary() *expression {
	defer s.leave()
	if !s.enter() {
		return nil
	}
	switch b := s.peek(); {
	case b == '{':
		return &expression{form: objectForm, body: s.body()}
	case b == '[':
		return s.tuple()
	case b == '<', b == '(' && s.seesArrowAfterGroup():
		return &expression{form: functionForm, signature: s.signature("=>")}
	case s.eat("("):
		inner := s.typeExpression()
		s.eat(")")
		return inner
	case s.seesString():
		return &expression{form: literalForm, text: s.takeName()}
	case b == '`':
		s.skip()
		return keywordTypes["string"]
	case b == '-' || b >= '0' && b <= '9':
		s.moveTo(max(s.at+1, s.code.LiteralEnd(s.at)))
		return keywordTypes["number"]
	case s.eat("?"): // JSDoc's and Flow's ?T
		return &expression{form: unionForm, parts: []*expression{s.postfixed(), keywordTypes["null"]}}
	case s.eat("!"): // JSDoc's !T
		return s.postfixed()
	}
	return s.named()
}

// tuple reads `[key: A, B]` as an object with the keys 0 and 1, up to the first place that is not fixed.
func (s *scanner) tuple() *expression {
	places := &body{members: map[memberKey]*member{}}
	inside := *s
	for more := inside.eat("["); more && inside.peek() != ']' && inside.peek() != '.'; more = inside.eat(",") {
		if after := inside.next(); after.eat(":") {
			inside = after
		}
		places.members[memberKey{name: strconv.Itoa(len(places.members))}] = &member{written: inside.typeExpression()}
	}
	s.skip()
	return &expression{form: tupleForm, body: places}
}

func (s *scanner) seesArrowAfterGroup() bool {
	after := s.next()
	return after.sees("=>")
}

// named reads a type that starts with a word.
func (s *scanner) named() *expression {
	word := s.word()
	switch word {
	case "":
		return nil
	case "readonly", "abstract":
		s.skip()
		return s.postfixed()
	case "keyof":
		s.skip()
		return &expression{form: keysForm, parts: []*expression{s.postfixed()}}
	case "unique", "infer":
		s.skip()
		s.postfixed()
		return nil
	case "new":
		s.skip()
		return &expression{form: constructorForm, signature: s.signature("=>")}
	case "function": // JSDoc's function(string): T
		s.skip()
		return &expression{form: functionForm, signature: s.signature(":")}
	case "typeof":
		s.skip()
		return s.reference(typeofForm)
	}
	if keyword, ok := keywordTypes[word]; ok {
		s.skip()
		return keyword
	}
	return s.reference(referenceForm)
}

func (s *scanner) reference(form form) *expression {
	reference := &expression{form: form}
	if s.eatWord("import") {
		reference.text = s.quotedArgument()
	} else {
		reference.path = []string{s.takeWord()}
	}
	for s.eat(".") && s.peek() != '<' { // JSDoc's Promise.<T>
		reference.path = append(reference.path, s.takeWord())
	}
	if s.peek() == '<' && !s.startsLine() {
		reference.parts = s.typeArguments()
	}
	return reference
}

// quotedArgument reads `('pg')`.
func (s *scanner) quotedArgument() string {
	inside := s.scan(min(s.at+1, int32(len(s.code))))
	s.skip()
	return inside.takeName()
}

func (s *scanner) typeArguments() (arguments []*expression) {
	for more := s.eat("<"); more && s.peek() != '>'; more = s.eat(",") {
		arguments = append(arguments, s.typeExpression())
	}
	s.eat(">")
	return arguments
}

type typeParameter struct {
	name                 string
	constraint, fallback *expression
}

func (s *scanner) typeParameters() (parameters []typeParameter) {
	if !s.eat("<") {
		return nil
	}
	for more := true; more && s.peek() != '>'; more = s.eat(",") {
		for s.eatWord("const") || s.eatWord("in") || s.eatWord("out") {
		}
		parameter := typeParameter{name: s.takeWord()}
		if s.eatWord("extends") {
			parameter.constraint = s.typeExpression()
		}
		if s.eat("=") {
			parameter.fallback = s.typeExpression()
		}
		parameters = append(parameters, parameter)
	}
	s.eat(">")
	return parameters
}

// signature is one overload of a function. Its parameters are read when a call needs them.
type signature struct {
	typeParameters []typeParameter
	result         *expression

	source *source
	start  int32
	once   sync.Once
	list   []parameter
}

type parameter struct {
	written        *expression
	optional, rest bool
}

// signature reads `<T>(a: A): B`, where arrow stands before the result.
func (s *scanner) signature(arrow string) *signature {
	read := &signature{typeParameters: s.typeParameters(), source: s.source, start: s.at}
	if s.peek() == '(' {
		s.skip()
	}
	if s.eat(arrow) {
		read.result = s.result()
	}
	return read
}

// result reads a return type, which may also be `x is T` or `asserts x`.
func (s *scanner) result() *expression {
	if after := s.next(); s.word() == "asserts" && after.word() != "" && !after.startsLine() {
		s.skip()
		s.result()
		return keywordTypes["void"]
	}
	written := s.typeExpression()
	if !s.startsLine() && s.eatWord("is") {
		s.typeExpression()
		return keywordTypes["boolean"]
	}
	return written
}

func (g *signature) parameters() []parameter {
	g.once.Do(func() {
		s := g.source.scan(g.start)
		for more := s.eat("("); more && s.peek() != ')' && !s.done(); more = s.eat(",") {
			s.skipDecorators()
			s.modifiers()
			read := parameter{rest: s.eat("...")}
			isThis := s.word() == "this"
			s.skip()
			read.optional = s.eat("?")
			if s.eat(":") {
				read.written = s.typeExpression()
			}
			if s.eat("=") {
				read.optional = true
				s.skipInitializer(",)")
			}
			if !isThis {
				g.list = append(g.list, read)
			}
		}
	})
	return g.list
}
