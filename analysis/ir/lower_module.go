package ir

import (
	"github.com/ije/esbuild-internal/ast"
	"github.com/ije/esbuild-internal/js_ast"

	"github.com/runswhen/runswhen/internal/syntax"
)

const defaultExport = "default"

// dependency notes a static import, and gives its specifier.
func (l *lowerer) dependency(index uint32) string {
	record := &l.tree.ImportRecords[index]
	span := between(record.Range.Loc.Start, record.Range.End())
	l.script.Imports = append(l.script.Imports, Dependency{Specifier: record.Path.Text, Span: span})
	return record.Path.Text
}

func (l *lowerer) importStatement(s *js_ast.SImport) {
	specifier := l.dependency(s.ImportRecordIndex)
	declare := func(local ast.LocRef, name string) {
		l.declareName(local, ImportVar).Import = &Imported{Specifier: specifier, Name: name}
	}
	if s.DefaultName != nil {
		declare(*s.DefaultName, defaultExport)
	}
	if s.StarNameLoc != nil {
		declare(ast.LocRef{Loc: *s.StarNameLoc, Ref: s.NamespaceRef}, Namespace)
	}
	if s.Items != nil {
		for _, item := range *s.Items {
			declare(item.Name, item.Alias)
		}
	}
}

func (l *lowerer) importCall(specifier Value, span syntax.Span) operand {
	call := l.op1(Import, specifier, span)
	l.file.ImportCalls = append(l.file.ImportCalls, l.node(call))
	return l.operandOf(call)
}

func (l *lowerer) export(name string, variable *Var) {
	l.script.Exports = append(l.script.Exports, Export{Name: name, Var: variable})
}

func (l *lowerer) reexport(name string, from Imported) {
	l.script.Exports = append(l.script.Exports, Export{Name: name, From: from})
}

// moduleStatement notes what a statement imports and exports.
func (l *lowerer) moduleStatement(statement js_ast.Stmt) {
	switch s := statement.Data.(type) {
	case *js_ast.SImport:
		l.importStatement(s)
	case *js_ast.SExportClause:
		for _, item := range s.Items {
			l.export(item.Alias, l.variable(item.Name.Ref))
		}
	case *js_ast.SExportFrom:
		specifier := l.dependency(s.ImportRecordIndex)
		for _, item := range s.Items {
			l.reexport(item.Alias, Imported{Specifier: specifier, Name: item.OriginalName})
		}
	case *js_ast.SExportStar:
		name := Namespace
		if s.Alias != nil {
			name = s.Alias.OriginalName
		}
		l.reexport(name, Imported{Specifier: l.dependency(s.ImportRecordIndex), Name: Namespace})
	case *js_ast.SExportDefault:
		l.export(defaultExport, l.defaultVar(s))
	case *js_ast.SFunction:
		if s.IsExport {
			l.export(l.nameOf(s.Fn.Name.Ref), l.variable(s.Fn.Name.Ref))
		}
	case *js_ast.SClass:
		if s.IsExport {
			l.export(l.nameOf(s.Class.Name.Ref), l.variable(s.Class.Name.Ref))
		}
	case *js_ast.SLocal:
		for _, declaration := range s.Decls {
			if s.IsExport {
				l.eachName(declaration.Binding, func(variable *Var, _ syntax.Span) { l.export(variable.Name, variable) })
			}
		}
	}
}

// defaultVar is the variable that holds a default export: the declared name, or one that esbuild made up.
func (l *lowerer) defaultVar(s *js_ast.SExportDefault) *Var {
	switch value := s.Value.Data.(type) {
	case *js_ast.SFunction:
		if value.Fn.Name != nil {
			return l.variable(value.Fn.Name.Ref)
		}
	case *js_ast.SClass:
		if value.Class.Name != nil {
			return l.variable(value.Class.Name.Ref)
		}
	}
	variable := l.variable(s.DefaultName.Ref)
	variable.Name = defaultExport
	return variable
}

// exportDefault runs `export default …`. A function has been hoisted already.
func (l *lowerer) exportDefault(s *js_ast.SExportDefault) {
	var value operand
	switch data := s.Value.Data.(type) {
	case *js_ast.SExpr:
		value = l.named(data.Value, defaultExport)
	case *js_ast.SClass:
		value = l.operandOf(l.class(&data.Class, s.Value.Loc.Start, defaultExport, Let))
		if data.Class.Name != nil {
			return
		}
	default:
		return
	}
	span := l.wordAt(s.DefaultName.Loc)
	l.access(Init, l.declare(l.defaultVar(s), Const, span), value.value, span)
}
