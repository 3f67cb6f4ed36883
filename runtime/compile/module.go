package compile

import (
	"slices"
	"strconv"

	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"
)

// Import is one import or export-from statement of a module.
type Import struct {
	Specifier string
	Offset    int32
	// Names must be exported by the other module.
	Names []string
	// All marks `export * from`.
	All bool
}

// importedName is a member of the namespace with the given index in Unit.Imports.
type importedName struct {
	index       int
	name        string
	isNamespace bool
}

// helperIndex stands for esbuild's helpers, which any kind of code may import.
const helperIndex = -1

const (
	metaName    = Prefix + "meta"
	defaultName = Prefix + "default"
)

// moduleKeyword is a piece of syntax that only a module can have, with V8's complaint elsewhere.
type moduleKeyword struct {
	offset    int32
	complaint string
}

func moduleSyntax(tree *js_ast.AST) (keyword moduleKeyword, found bool) {
	for _, record := range tree.ImportRecords {
		if record.Kind == ast.ImportStmt && !record.SourceIndex.IsValid() && !record.Flags.Has(ast.IsUnused) {
			return moduleKeyword{record.Range.Loc.Start, "Cannot use import statement outside a module"}, true
		}
	}
	switch {
	case tree.ExportKeyword.Len > 0:
		return moduleKeyword{tree.ExportKeyword.Loc.Start, "Unexpected token 'export'"}, true
	case tree.TopLevelAwaitKeyword.Len > 0:
		const complaint = "await is only valid in async functions and the top level bodies of modules"
		return moduleKeyword{tree.TopLevelAwaitKeyword.Loc.Start, complaint}, true
	case tree.ExportsKind == js_ast.ExportsESM && tree.ModuleScope.StrictMode == js_ast.ImplicitStrictModeESM:
		return moduleKeyword{0, "Cannot use 'import.meta' outside a module"}, true
	}
	return moduleKeyword{}, false
}

// unlink takes the imports and exports out of the top level, and notes them in the unit.
func (r *rewriter) unlink(stmts []stmt) []stmt {
	var body []stmt
	for _, node := range stmts {
		r.loc = node.Loc
		switch s := node.Data.(type) {
		case *js_ast.SImport:
			r.importStatement(s)
		case *js_ast.SExportClause:
			for _, item := range s.Items {
				r.export(item.Alias, r.read(item.Name.Ref))
			}
		case *js_ast.SExportFrom:
			index := r.addImport(s.ImportRecordIndex)
			for _, item := range s.Items {
				r.export(item.Alias, r.readImport(r.importName(index, item.OriginalName)))
			}
		case *js_ast.SExportStar:
			index := r.addImport(s.ImportRecordIndex)
			if r.unit.Imports[index].All = s.Alias == nil; s.Alias != nil {
				r.export(s.Alias.OriginalName, r.readImport(importedName{index: index, isNamespace: true}))
			}
		case *js_ast.SExportDefault:
			body = r.exportDefault(s, body)
		default:
			r.exportDeclaration(node)
			body = append(body, node)
		}
	}
	return body
}

func (r *rewriter) addImport(recordIndex uint32) int {
	record := r.tree.ImportRecords[recordIndex]
	if record.SourceIndex.IsValid() {
		return helperIndex
	}
	r.unit.Imports = append(r.unit.Imports, Import{Specifier: record.Path.Text, Offset: record.Range.Loc.Start})
	return len(r.unit.Imports) - 1
}

func (r *rewriter) importName(index int, name string) importedName {
	if index != helperIndex {
		r.unit.Imports[index].Names = append(r.unit.Imports[index].Names, name)
	}
	return importedName{index: index, name: name}
}

func (r *rewriter) importStatement(s *js_ast.SImport) {
	index := r.addImport(s.ImportRecordIndex)
	if s.DefaultName != nil {
		r.imported[r.follow(s.DefaultName.Ref)] = r.importName(index, "default")
	}
	if s.StarNameLoc != nil {
		r.imported[r.follow(s.NamespaceRef)] = importedName{index: index, isNamespace: true}
	}
	if s.Items != nil {
		for _, item := range *s.Items {
			r.imported[r.follow(item.Name.Ref)] = r.importName(index, item.Alias)
		}
	}
}

func namespaceName(index int) string { return Prefix + "import" + strconv.Itoa(index) }

func (r *rewriter) readImport(imported importedName) expr {
	switch {
	case imported.index == helperIndex && imported.name == "__decorateClass":
		return r.member(r.call(HookDecorators), imported.name)
	case imported.index == helperIndex:
		return r.member(r.call(HookHelpers), imported.name)
	case imported.isNamespace:
		return r.name(namespaceName(imported.index))
	}
	return r.member(r.name(namespaceName(imported.index)), imported.name)
}

func (r *rewriter) export(name string, value expr) {
	r.unit.Exports = append(r.unit.Exports, name)
	r.getters = append(r.getters, value)
}

func (r *rewriter) exportDeclaration(node stmt) {
	export := func(at loc, ref ast.Ref) {
		r.loc = at // an error for a name that is not yet initialised quotes the word there
		r.export(r.originalName(ref), r.read(ref))
	}
	switch s := node.Data.(type) {
	case *js_ast.SLocal:
		if s.IsExport {
			js_ast.ForEachIdentifierBindingInDecls(s.Decls, func(at loc, b *js_ast.BIdentifier) { export(at, b.Ref) })
		}
		s.IsExport = false
	case *js_ast.SFunction:
		if s.IsExport {
			export(s.Fn.Name.Loc, s.Fn.Name.Ref)
		}
		s.IsExport = false
	case *js_ast.SClass:
		if s.IsExport {
			export(s.Class.Name.Loc, s.Class.Name.Ref)
		}
		s.IsExport = false
	}
}

func (r *rewriter) exportDefault(s *js_ast.SExportDefault, body []stmt) []stmt {
	var name *ast.LocRef
	var value expr
	switch declaration := s.Value.Data.(type) {
	case *js_ast.SFunction:
		name, value = declaration.Fn.Name, r.function(declaration.Fn)
	case *js_ast.SClass:
		name, value = declaration.Class.Name, r.expr(&js_ast.EClass{Class: declaration.Class})
	case *js_ast.SExpr:
		value = declaration.Value
	}
	if name != nil {
		r.export("default", r.read(name.Ref))
		return append(body, s.Value)
	}
	r.export("default", r.name(defaultName))
	declaration := r.constant(defaultName, r.named("default", value))
	if is[*js_ast.SFunction](s.Value.Data) {
		return slices.Insert(body, 0, declaration)
	}
	return append(body, declaration)
}

func (r *rewriter) moduleFunction(body []stmt) expr {
	params := []string{metaName}
	for index := range r.unit.Imports {
		params = append(params, namespaceName(index))
	}
	for i := range r.getters {
		r.expression(&r.getters[i])
		r.getters[i] = r.arrow(r.getters[i])
	}
	prologue := []stmt{r.directive("use strict"), r.evaluate(r.yield(r.array(r.getters...)))}
	return r.function(js_ast.Fn{IsGenerator: true, Args: r.params(params...), Body: r.body(append(prologue, body...)...)})
}

func (r *rewriter) importExpression(node expr) expr {
	var specifier expr
	switch e := node.Data.(type) {
	case *js_ast.EImportString:
		specifier = r.string(r.tree.ImportRecords[e.ImportRecordIndex].Path.Text)
	case *js_ast.EImportCall:
		r.expression(&e.Expr)
		specifier = e.Expr
	default:
		r.loc = node.Loc
		return r.name(metaName)
	}
	r.loc = node.Loc
	site := Site{Kind: SiteCall, Offset: node.Loc.Start, Name: "import"}
	return r.call(HookImport, r.string(r.input.Path), r.hookAt(HookCall, site, specifier))
}
