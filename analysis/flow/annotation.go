package flow

import (
	"regexp"
	"strings"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/syntax"
)

// The tree has no types, so this file reads the few that matter from the text.

const promiseOf = `Promise<([^<>()]|<[^<>()]*>)*>`

var (
	returnsPromise = regexp.MustCompile(`\)\s*:\s*` + promiseOf + `\s*(=>)?\s*$`)
	promisedMember = regexp.MustCompile(`([\w$]+)\s*(?:<[^<>]*>)?(?:\([^()]*\)\s*:|:\s*\([^()]*\)\s*=>)\s*` + promiseOf + `[ \t]*[;,}\r\n]`)
)

// DeclaresPromise reports whether TypeScript gives fn the return type Promise<…>, and no other.
func DeclaresPromise(fn *ir.Func) bool {
	return syntax.DialectOf(fn.File.Path).TypeScript && returnsPromise.MatchString(fn.File.Text[fn.Span.Start:fn.Body.Start])
}

// typeNameOf is the type of a parameter where that is one name, as in `users: UserService`. Otherwise it is empty.
func typeNameOf(argument ir.Node) string {
	fn, index := argument.Fn, int(argument.Instr().X)
	if index >= len(fn.Params) || fn.Params[index].Var == nil {
		return ""
	}
	code := syntax.Code(fn.File.Text)
	colon := code.SkipTrivia(fn.Params[index].Var.Span.End)
	start := code.SkipTrivia(colon + 1)
	end := code.WordEnd(start)
	if next := code.At(code.SkipTrivia(end)); code.At(colon) != ':' || next != ',' && next != ')' {
		return ""
	}
	return fn.File.Text[start:end]
}

// InterfacePromises reports whether a call is of a method on a parameter whose interface, in the same file,
// says that the method returns a promise.
func (p *Program) InterfacePromises(call *Call) bool {
	if !call.Node.B().Valid() || !syntax.DialectOf(call.Node.Fn.File.Path).TypeScript {
		return false
	}
	receiver := p.ValueOf(call.Node.B())
	if receiver.Kind != Parameter || typeNameOf(receiver.Node) == "" {
		return false
	}
	_, rest, found := strings.Cut(receiver.Node.Fn.File.Text, "interface "+typeNameOf(receiver.Node)+" {")
	end := syntax.Code(rest).CloserEnd(0, int32(len(rest)))
	if !found || end < 0 {
		return false
	}
	name, members := CalleeName(call.Node), rest[:end]
	for _, member := range promisedMember.FindAllStringSubmatch(members, -1) {
		if member[1] == name {
			return strings.Count(members, name+"(") <= 1 // an overload may return something else
		}
	}
	return false
}
