package compile

import (
	"strconv"
	"strings"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/helpers"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"
)

type (
	expr = js_ast.Expr
	stmt = js_ast.Stmt
	loc  = logger.Loc
)

// sourceIndex is the index that package syntax gives every file.
const sourceIndex = 1

// builder makes new nodes, and owns the symbols.
type builder struct {
	symbols []ast.Symbol
	added   map[string]ast.Ref
	// renamed holds the symbols of esbuild's own making that could hide one of the user's.
	renamed map[ast.Ref]bool
	// loc is the place in the original text to which new nodes map.
	loc loc
}

func (b *builder) symbolMap() ast.SymbolMap {
	return ast.SymbolMap{SymbolsForSource: [][]ast.Symbol{sourceIndex: b.symbols}}
}

func (b *builder) follow(ref ast.Ref) ast.Ref {
	for b.symbols[ref.InnerIndex].Link != ast.InvalidRef {
		ref = b.symbols[ref.InnerIndex].Link
	}
	return ref
}

func (b *builder) originalName(ref ast.Ref) string {
	return b.symbols[b.follow(ref).InnerIndex].OriginalName
}

// NameForSymbol implements esbuild's Renamer. The user's names stay as they are.
func (b *builder) NameForSymbol(ref ast.Ref) string {
	name := b.originalName(ref)
	if name == "yield" { // sloppy code may use that name in an async function, which becomes a generator
		return Prefix + name
	}
	if ref = b.follow(ref); b.renamed[ref] {
		return Prefix + name + strconv.Itoa(int(ref.InnerIndex))
	}
	return name
}

// renameTemporaries marks the variables that esbuild added while lowering, such as "_a".
func (b *builder) renameTemporaries(scope *js_ast.Scope) {
	for _, ref := range scope.Generated {
		if symbol := b.symbols[ref.InnerIndex]; symbol.Kind == ast.SymbolOther && strings.HasPrefix(symbol.OriginalName, "_") {
			b.renamed[ref] = true
		}
	}
	for _, child := range scope.Children {
		b.renameTemporaries(child)
	}
}

// symbol gives a symbol that prints as name.
func (b *builder) symbol(name string) ast.Ref {
	ref, ok := b.added[name]
	if !ok {
		ref = ast.Ref{SourceIndex: sourceIndex, InnerIndex: uint32(len(b.symbols))}
		b.symbols = append(b.symbols, ast.Symbol{OriginalName: name, Link: ast.InvalidRef, Kind: ast.SymbolOther})
		b.added[name] = ref
	}
	return ref
}

func (b *builder) expr(data js_ast.E) expr { return expr{Loc: b.loc, Data: data} }
func (b *builder) stmt(data js_ast.S) stmt { return stmt{Loc: b.loc, Data: data} }

func (b *builder) read(ref ast.Ref) expr     { return b.expr(&js_ast.EIdentifier{Ref: ref}) }
func (b *builder) name(name string) expr     { return b.read(b.symbol(name)) }
func (b *builder) number(value float64) expr { return b.expr(&js_ast.ENumber{Value: value}) }
func (b *builder) undefined() expr           { return b.expr(js_ast.EUndefinedShared) }
func (b *builder) array(items ...expr) expr {
	return b.expr(&js_ast.EArray{Items: items, IsSingleLine: true})
}
func (b *builder) spread(value expr) expr { return b.expr(&js_ast.ESpread{Value: value}) }
func (b *builder) yield(value expr) expr  { return b.expr(&js_ast.EYield{ValueOrNil: value}) }

func (b *builder) string(value string) expr {
	return b.expr(&js_ast.EString{Value: helpers.StringToUTF16(value)})
}

func (b *builder) binary(op js_ast.OpCode, left, right expr) expr {
	return b.expr(&js_ast.EBinary{Op: op, Left: left, Right: right})
}

func (b *builder) member(target expr, name string) expr {
	return b.expr(&js_ast.EDot{Target: target, Name: name, NameLoc: b.loc})
}

// named gives an anonymous function or class a name, by making it a property's value.
func (b *builder) named(name string, value expr) expr {
	return b.member(b.expr(&js_ast.EObject{Properties: []js_ast.Property{{Loc: b.loc, Key: b.string(name), ValueOrNil: value}}}), name)
}

func (b *builder) call(name string, args ...expr) expr {
	return b.expr(&js_ast.ECall{Target: b.name(name), Args: args})
}

func (b *builder) callMethod(target expr, name string, args ...expr) expr {
	return b.expr(&js_ast.ECall{Target: b.member(target, name), Args: args, Kind: js_ast.TargetWasOriginallyPropertyAccess})
}

func (b *builder) bind(ref ast.Ref) js_ast.Binding {
	return js_ast.Binding{Loc: b.loc, Data: &js_ast.BIdentifier{Ref: ref}}
}

func (b *builder) params(names ...string) []js_ast.Arg {
	args := make([]js_ast.Arg, len(names))
	for i, name := range names {
		args[i].Binding = b.bind(b.symbol(name))
	}
	return args
}

func (b *builder) body(stmts ...stmt) js_ast.FnBody {
	return js_ast.FnBody{Loc: b.loc, Block: js_ast.SBlock{Stmts: stmts}}
}

func (b *builder) arrow(result expr, params ...string) expr {
	return b.expr(&js_ast.EArrow{Args: b.params(params...), Body: b.body(b.returning(result)), PreferExpr: true})
}

func (b *builder) function(fn js_ast.Fn) expr { return b.expr(&js_ast.EFunction{Fn: fn}) }

func (b *builder) evaluate(value expr) stmt  { return b.stmt(&js_ast.SExpr{Value: value}) }
func (b *builder) returning(value expr) stmt { return b.stmt(&js_ast.SReturn{ValueOrNil: value}) }
func (b *builder) throw(value expr) stmt     { return b.stmt(&js_ast.SThrow{Value: value}) }
func (b *builder) block(stmts ...stmt) stmt  { return b.stmt(&js_ast.SBlock{Stmts: stmts}) }

func (b *builder) when(test expr, then ...stmt) stmt {
	return b.stmt(&js_ast.SIf{Test: test, Yes: b.block(then...)})
}

func (b *builder) declare(kind js_ast.LocalKind, binding js_ast.Binding, value expr) stmt {
	return b.stmt(&js_ast.SLocal{Kind: kind, Decls: []js_ast.Decl{{Binding: binding, ValueOrNil: value}}})
}

func (b *builder) constant(name string, value expr) stmt {
	return b.declare(js_ast.LocalConst, b.bind(b.symbol(name)), value)
}

const exceptionName = Prefix + "exception"

// try makes a try statement whose catch clause binds exceptionName. An empty finally is left out.
func (b *builder) try(body, catch, finally []stmt) stmt {
	try := &js_ast.STry{Block: js_ast.SBlock{Stmts: body}, BlockLoc: b.loc, Catch: &js_ast.Catch{
		Loc: b.loc, BlockLoc: b.loc, BindingOrNil: b.bind(b.symbol(exceptionName)), Block: js_ast.SBlock{Stmts: catch},
	}}
	if len(finally) > 0 {
		try.Finally = &js_ast.Finally{Loc: b.loc, Block: js_ast.SBlock{Stmts: finally}}
	}
	return b.stmt(try)
}
