package compile

import (
	"strconv"

	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"
)

// Use is something that code does with a value, and that can fail with a TypeError.
type Use uint8

// The uses whose errors, in V8, quote the source.
const (
	Called       Use = iota // the subject is the callee
	Constructed             // the class
	Iterated                // the iterable
	Destructured            // the first property and the object: "'a' of 'options'"
	Assigned                // the property
	Searched                // the key before `in`, quoted
)

type subjectKey struct {
	use    Use
	offset int32
}

// Subject gives V8's words for what is used at the offset of an error, where that is known.
func (u *Unit) Subject(use Use, offset int32) (subject string, ok bool) {
	subject, ok = u.subjects[subjectKey{use, offset}]
	return subject, ok
}

func (r *rewriter) noteSubject(use Use, at loc, subject string) {
	if r.input.Traced {
		r.unit.subjects[subjectKey{use, at.Start}] = subject
	}
}

// noteOperand notes a value under each of the places that goja may blame.
func (r *rewriter) noteOperand(use Use, operand expr, subject string) {
	r.noteSubject(use, operand.Loc, subject)
	r.noteSubject(use, lastToken(operand), subject)
	if call, ok := operand.Data.(*js_ast.ECall); ok {
		r.noteSubject(use, lastToken(call.Target), subject)
	}
}

// lastToken is the last place in a name or a chain to which the source map leads.
func lastToken(node expr) loc {
	switch e := node.Data.(type) {
	case *js_ast.EDot:
		return e.NameLoc
	case *js_ast.EIndex:
		return e.CloseBracketLoc
	case *js_ast.ECall:
		return e.CloseParenLoc
	}
	return node.Loc
}

func (r *rewriter) notePattern(binding js_ast.Binding, value expr) {
	switch pattern := binding.Data.(type) {
	case *js_ast.BArray:
		r.noteOperand(Iterated, value, r.describeIterable(value))
		r.noteSubject(Iterated, binding.Loc, r.describeIterable(value))
	case *js_ast.BObject:
		if len(pattern.Properties) == 0 {
			return
		}
		if key, ok := pattern.Properties[0].Key.Data.(*js_ast.EString); ok {
			subject := "'" + helpers.UTF16ToString(key.Value) + "' of '" + r.describe(value) + "'"
			r.noteOperand(Destructured, value, subject)
			r.noteSubject(Destructured, binding.Loc, subject)
		}
	}
}

// describeIterable gives what V8 puts before "is not iterable".
func (r *rewriter) describeIterable(node expr) string {
	if call, ok := node.Data.(*js_ast.ECall); ok {
		return r.describe(call.Target) + " is not a function or its return value"
	}
	return r.describe(node)
}

// maxDescribedDepth keeps the description of each link of a long chain from taking quadratic time.
const maxDescribedDepth = 12

// describe words an expression, which has not been rewritten yet, as V8 does in errors.
func (r *rewriter) describe(node expr) string { return r.describeWithin(node, maxDescribedDepth) }

func (r *rewriter) describeWithin(node expr, depth int) string {
	if depth == 0 {
		return "…"
	}
	switch e := node.Data.(type) {
	case *js_ast.EIdentifier:
		return r.originalName(e.Ref)
	case *js_ast.EImportIdentifier:
		return r.originalName(e.Ref)
	case *js_ast.EThis:
		return "this"
	case *js_ast.ESuper:
		return "super"
	case *js_ast.ENull:
		return "null"
	case *js_ast.EUndefined:
		return "undefined"
	case *js_ast.ENumber:
		return strconv.FormatFloat(e.Value, 'f', -1, 64)
	case *js_ast.EString:
		return `"` + helpers.UTF16ToString(e.Value) + `"`
	case *js_ast.ERegExp:
		return e.Value
	case *js_ast.ECall:
		return r.describeWithin(e.Target, depth-1) + "(...)"
	case *js_ast.EDot:
		if e.OptionalChain == js_ast.OptionalChainStart {
			return r.describeWithin(e.Target, depth-1) + "?." + e.Name
		}
		return r.describeWithin(e.Target, depth-1) + "." + e.Name
	case *js_ast.EIndex:
		target := r.describeWithin(e.Target, depth-1)
		switch index := e.Index.Data.(type) {
		case *js_ast.EPrivateIdentifier:
			return target + "." + r.originalName(index.Ref)
		case *js_ast.EString:
			return target + "." + helpers.UTF16ToString(index.Value)
		}
		return target + "[" + r.describeWithin(e.Index, depth-1) + "]"
	}
	return "(intermediate value)"
}
