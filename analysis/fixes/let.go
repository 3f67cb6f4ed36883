package fixes

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/flow/loops"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
)

// DeclareWithLet gives each iteration of a loop its own copy of the variables. It leaves one alone where any code counts
// on its being shared. wantsLast says whether a callback's read is meant to see the variable's final value.
func (p Fixer) DeclareWithLet(vars []*ir.Var, loop *loops.Loop, wantsLast func(read ir.Node) bool) []Fix {
	if loop.Fn.File.Globals[catalog.Eval] != nil { // its code may name any variable
		return nil
	}
	var edits []syntax.Edit
	isGlobal := false
	for _, v := range vars {
		d, ok := declarationIn(loop, v)
		if !ok || slices.ContainsFunc(d.vars, func(other *ir.Var) bool { return !d.canOwn(other, slices.Contains(vars, other), wantsLast) }) {
			continue
		}
		isGlobal = isGlobal || v.Kind == ir.Global
		for _, edit := range d.edits() {
			if !slices.Contains(edits, edit) {
				edits = append(edits, edit)
			}
		}
	}
	if edits == nil {
		return nil
	}
	return offer("Declare it with let", riskIf(isGlobal, "other scripts can then no longer read it"), edits...)
}

// declaration is a `var` in a loop, or the assignment in `for (i = 0; …)`, which can become a `let`.
type declaration struct {
	loop    *loops.Loop
	keyword syntax.Span // empty for an assignment
	scope   syntax.Span // what a let there would cover
	vars    []*ir.Var
}

// declarationIn finds the statement that first sets v in a loop.
func declarationIn(loop *loops.Loop, v *ir.Var) (d declaration, ok bool) {
	fn, code := loop.Fn, syntax.Code(loop.Fn.File.Text)
	first := firstUse(v, loop.Span)
	inHead := false
	for i := range fn.Loops {
		if fn.Loops[i].Head.Contains(first) { // of this loop, or of one inside it
			loop, inHead = &loops.Loop{Loop: &fn.Loops[i], Fn: fn}, true
		}
	}
	d = declaration{loop: loop, scope: loop.Span}
	if !inHead {
		d.scope = loop.Block
	}
	// The statement starts at the last `var` before the name, or just inside the head.
	for _, match := range varKeyword().FindAllStringIndex(string(code[d.scope.Start:max(d.scope.Start, first)]), -1) {
		d.keyword = syntax.Span{Start: d.scope.Start + int32(match[0]), End: d.scope.Start + int32(match[1])}
	}
	if d.keyword.Len() == 0 {
		d.keyword, d.vars = syntax.Span{Start: first, End: first}, []*ir.Var{v}
		return d, inHead && code.At(code.SkipTriviaBack(first)-1) == '(' && isSoleSetUp(loop, v)
	}
	if !inHead { // it ends with the braces that it stands in
		d.scope = syntax.Span{Start: d.keyword.Start, End: max(d.keyword.End, code.CloserEnd(d.keyword.End, loop.Block.End))}
	}
	// It goes on for as long as a comma comes before the next name that it declares.
	for _, name := range hoistedNames(fn, syntax.Span{Start: d.keyword.End, End: d.scope.End}) {
		if before := code.At(code.SkipTriviaBack(name.at) - 1); len(d.vars) > 0 && before != ',' && !name.inPattern || inHead && !loop.Head.Contains(name.at) {
			break
		}
		d.vars = append(d.vars, name.Var)
	}
	return d, slices.Contains(d.vars, v) && (inHead || code.At(d.scope.End-1) == '}')
}

var varKeyword = pattern.Lazy(`\bvar\b`)

func usesOf(v *ir.Var) []ir.Node { return slices.Concat(v.Loads, v.Stores) }

// firstUse is where a variable is first named in a span.
func firstUse(v *ir.Var, span syntax.Span) int32 {
	first := span.End
	for _, use := range usesOf(v) {
		if span.Covers(use.Span()) {
			first = min(first, use.Span().Start)
		}
	}
	return first
}

type hoistedName struct {
	*ir.Var
	at        int32
	inPattern bool // it follows a name of the same pattern
}

// hoistedNames lists the names that fn declares with var in a span, in order.
func hoistedNames(fn *ir.Func, span syntax.Span) (names []hoistedName) {
	vars := fn.Slots[:fn.Own]
	if fn.Kind == ir.TopLevel && fn.File.Kind == syntax.Page { // its scripts share their variables
		vars = fn.File.Vars
	}
	for _, v := range vars {
		if v.Kind != ir.Hoisted {
			continue
		}
		if span.Covers(v.Span) && (fn.File.Kind != syntax.Page || fn.File.FuncAt(v.Span.Start) == fn) {
			names = append(names, hoistedName{Var: v, at: v.Span.Start})
		}
		for _, store := range v.Stores {
			if store.Op() == ir.Init && store.Fn == fn && span.Covers(store.Span()) {
				names = append(names, hoistedName{v, store.Span().Start, store.A().Has(ir.Pattern) || store.A().Op() == ir.Take})
			}
		}
	}
	slices.SortStableFunc(names, func(a, b hoistedName) int { return int(a.at - b.at) })
	slices.Reverse(names) // of two entries for one name, the Init knows of its pattern
	names = slices.CompactFunc(names, func(a, b hoistedName) bool { return a.at == b.at })
	slices.Reverse(names)
	return names
}

// isSoleSetUp reports whether v is all that a loop's head sets at the start, so that `let` would declare nothing else.
func isSoleSetUp(loop *loops.Loop, v *ir.Var) bool {
	for n := range loop.Fn.Nodes(loop.Init) {
		if (n.Op() == ir.Store || n.Op() == ir.Set) && n.Var() != v {
			return false
		}
	}
	return loop.Kind != ir.While && loop.Kind != ir.DoWhile
}

// canOwn reports whether a variable of the declaration can become the iteration's own. isFaulty says that it is one whose
// callbacks should have their own.
func (d declaration) canOwn(v *ir.Var, isFaulty bool, wantsLast func(ir.Node) bool) bool {
	fn := d.loop.Fn
	if d.scope == d.loop.Span && !isSetFirst(v, fn, d.loop.Loop) || isExported(v, fn.File) {
		return false
	}
	declarations := 0
	for _, use := range usesOf(v) {
		isInside, isWrite := d.scope.Covers(use.Span()), use.Op() != ir.Load
		switch {
		case !isInside && !isOtherLoops(use, d.loop): // `for (var i…) {} return i`
			return false
		case !isInside:
		case use.Fn != fn && (isWrite || wantsLast(use)): // `++done === i`
			return false
		case use.Fn != fn && !isFaulty && changes(v): // the total in `for (var i = 0, total = 0; …)`
			return false
		case d.scope != d.loop.Span && !isSetBefore(v, use, d.loop): // `var last;`, which carries a value from one iteration to the next
			return false
		case use.Op() == ir.Init:
			declarations++
		}
	}
	return declarations <= 1
}

func isExported(v *ir.Var, file *ir.File) bool {
	return slices.ContainsFunc(file.Scripts, func(script *ir.Script) bool {
		return slices.ContainsFunc(script.Exports, func(export ir.Export) bool { return export.Var == v })
	})
}

// isSetFirst reports whether a loop's head sets v without reading it, as `for (i = 0; …)` and `for (key in …)` do.
func isSetFirst(v *ir.Var, fn *ir.Func, loop *ir.Loop) bool {
	for n := range fn.Nodes(ir.Range{Start: loop.Init.Start, End: loop.Body.Start}) {
		if n.Var() == v {
			return n.Op() == ir.Init || n.Op() == ir.Store
		}
	}
	// A helper that only the body sets, as in `for (var i = 0, item; …) { item = list[i]; … }`, is copied from one iteration to the next.
	return loop.Head.Covers(v.Span)
}

// isSetBefore reports whether, in each iteration, v is declared with a value before use.
func isSetBefore(v *ir.Var, use ir.Node, loop *loops.Loop) bool {
	for use.Fn != loop.Fn {
		use = use.Fn.Site
	}
	return slices.ContainsFunc(v.Stores, func(init ir.Node) bool {
		return init.Op() == ir.Init && init.Fn == loop.Fn && loop.Body.Contains(init.V) &&
			(init == use || init.Dominates(use) || use.Op() == ir.Closure && init.A() == use)
	})
}

// isOtherLoops reports whether a use of a variable takes no value from a loop and gives none to it: it is the bare
// `let i;`, or lies in a separate loop that starts the variable anew.
func isOtherLoops(use ir.Node, loop *loops.Loop) bool {
	if use.Op() == ir.Init && (use.A().Has(ir.Implicit) && use.A().Op() == ir.Undefined || use.A().Op().IsLiteral() && use.Fn.LoopOf(use.V) == nil) {
		return true
	}
	v := use.Var()
	for i, other := range loop.Fn.Loops {
		if other.Span.Covers(use.Span()) && !other.Span.Covers(loop.Span) && isSetFirst(v, loop.Fn, &loop.Fn.Loops[i]) {
			// It must not lean on this loop's `var` for its declaration.
			return !loop.Span.Covers(v.Span) || slices.ContainsFunc(v.Stores, func(init ir.Node) bool {
				return init.Op() == ir.Init && other.Head.Covers(init.Span())
			})
		}
	}
	return false
}

func (d declaration) edits() []syntax.Edit {
	if d.keyword.Len() > 0 {
		return []syntax.Edit{{Span: d.keyword, Text: "let"}}
	}
	v, file := d.vars[0], d.loop.Fn.File
	edits := []syntax.Edit{Replace(file, d.keyword.Start, syntax.Code(file.Text).WordEnd(d.keyword.Start), "let "+v.Name)}
	// An outer `let i;` that only this loop used would be left unused.
	isUsed := slices.ContainsFunc(usesOf(v), func(use ir.Node) bool { return !d.scope.Covers(use.Span()) && use.Span() != v.Span })
	if line := lineAt(file, v.Span.Start); !isUsed && v.Kind != ir.Global && bareDeclaration().MatchString(file.Source(line)) {
		edits = append(edits, syntax.Edit{Span: syntax.Span{Start: line.Start, End: file.Lines.Span(file.Lines.Line(line.Start) + 1).Start}})
	}
	return edits
}

var bareDeclaration = pattern.Lazy(`^\s*(var|let) [\w$]+(: \w+)?;\s*$`)
