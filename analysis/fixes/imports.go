package fixes

import (
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
)

// importStatement matches `import a, { b } from 'm'` and `const { b } = require('m')`, with or without either part.
var importStatement = pattern.Lazy(`(?m)(?:^|\r|;[ \t]*)((import|const|let|var)\b[ \t]*([\w$]+[ \t]*,?|\* as [\w$]+)?\s*` +
	`(?:\{([^{}]*)\})?\s*(?:from\s*|=\s*require\(\s*)(['"])([^'"\n]+)['"]\)?)`)

// statement is an import, or a declaration whose value is a require.
type statement struct {
	syntax.Span                      // with its semicolon
	names, specifier     syntax.Span // inside the braces and the quotes
	isImport, hasOwnName bool        // hasOwnName: it also names the module itself
	quote                string
}

// imports gathers the edits of one fix to a file's imports.
type imports struct {
	Fixer
	file       *ir.File
	statements []statement
	edits      []syntax.Edit
}

var knownStatements flow.PerFile[[]statement]

func importsOf(p Fixer, file *ir.File) *imports {
	return &imports{Fixer: p, file: file, statements: knownStatements.Of(p.Program, file, func() []statement { return findStatements(file) })}
}

func findStatements(file *ir.File) (found []statement) {
	code := syntax.Code(file.Text)
	for _, match := range importStatement().FindAllStringSubmatchIndex(file.Text, -1) {
		group := func(i int) syntax.Span {
			return syntax.Span{Start: int32(max(0, match[2*i])), End: int32(max(0, match[2*i+1]))}
		}
		s := statement{Span: group(1), names: group(4), specifier: group(6), isImport: file.Source(group(2)) == "import", hasOwnName: group(3).Len() > 0}
		s.quote = file.Source(group(5))
		// The pattern also fits comments, types, and `require('m').other`.
		isWhole := !isAny(code.At(code.SkipTrivia(s.End)), ".,([") && strings.TrimSpace(file.Source(group(3))) != "type"
		if isWhole && slices.ContainsFunc(file.Vars, func(v *ir.Var) bool { return v.TopLevel && s.Covers(v.Span) }) {
			s.End = code.StatementEnd(s.End)
			found = append(found, s)
		}
	}
	return found
}

// listOf finds the statement with braces that imports from an API's module, or nil.
func (m *imports) listOf(api *catalog.API) *statement {
	for i, s := range m.statements {
		if s.names.Len() > 0 && strings.TrimPrefix(m.file.Source(s.specifier), "node:") == api.Module() {
			return &m.statements[i]
		}
	}
	return nil
}

// specifierLike names an API's module in the manner of a statement: with `node:` only where that has it.
func (m *imports) specifierLike(s statement, api *catalog.API) string {
	if strings.HasPrefix(m.file.Source(s.specifier), "node:") {
		return api.Specifier()
	}
	return api.Module()
}

// add makes a module's member available under its own name. It is false where the name means something else.
func (m *imports) add(api *catalog.API) bool {
	name, code := api.ShortName(), syntax.Code(m.file.Text)
	if named := m.VarsNamed(m.file, name); len(named) > 0 {
		return len(named) == 1 && named[0].TopLevel && m.ValueOfVar(named[0], m.file).API == api
	}
	if list := m.listOf(api); list != nil {
		end, gap := code.SkipTriviaBack(list.names.End), " "
		if m.file.Line(end) != m.file.Line(list.Start) {
			gap = "\n" + indentAt(m.file, end)
		}
		if code.At(end-1) == ',' {
			m.edits = append(m.edits, Insert(end, gap+name+","))
		} else {
			m.edits = append(m.edits, Insert(end, ","+gap+name))
		}
		return true
	}
	// With `import` beside `require`, only the build knows which of them works.
	if len(m.statements) == 0 || m.file.Kind != syntax.Plain ||
		slices.ContainsFunc(m.statements, func(s statement) bool { return s.isImport != m.file.Scripts[0].HasModuleSyntax }) {
		return false
	}
	// It goes beside the first import from Node, or else the first of all.
	s := m.statements[max(0, slices.IndexFunc(m.statements, func(s statement) bool { return catalog.Module(m.file.Source(s.specifier)).IsBuiltin() }))]
	specifier := s.quote + m.specifierLike(s, api) + s.quote
	line := "const { " + name + " } = require(" + specifier + ")"
	if s.isImport {
		line = "import { " + name + " } from " + specifier
	}
	if code.At(s.End-1) == ';' {
		line += ";"
	}
	// A comment at the end of the line stays with its statement.
	end := s.End
	if rest := lineAt(m.file, end).End; strings.HasPrefix(strings.TrimSpace(m.file.Text[end:rest]), "//") {
		end = rest
	}
	m.edits = append(m.edits, Insert(end, "\n"+line))
	return true
}

// exchange is add, for a fix that also removes one use of old. Where that was the last, its import goes.
func (m *imports) exchange(old *ir.Var, api *catalog.API) bool {
	at := slices.IndexFunc(m.statements, func(s statement) bool { return old != nil && s.names.Covers(old.Span) })
	if at < 0 || len(old.Loads) != 1 || isExported(old, m.file) {
		return m.add(api)
	}
	s, code := m.statements[at], syntax.Code(m.file.Text)
	// The item is all between two commas, as in `readFileSync as read`.
	item := syntax.Span{Start: s.names.Start + int32(strings.LastIndexByte(m.file.Text[s.names.Start:old.Span.Start], ',')+1), End: old.Span.End}
	comma := item.Start - 1
	item.Start = code.SkipTrivia(item.Start)
	next := code.SkipTrivia(item.End)
	if item.Start > old.Span.Start || !isAny(code.At(next), ",}") {
		return m.add(api)
	}
	if code.At(next) == ',' {
		next = code.SkipTrivia(next + 1)
	}
	isFirst, isLast := comma < s.names.Start, next == s.names.End
	isNew, rename := len(m.VarsNamed(m.file, api.ShortName())) == 0, Replace(m.file, item.Start, item.End, api.ShortName())
	var drop syntax.Edit
	switch list := m.listOf(api); {
	case isNew && list == &m.statements[at]:
		m.edits = append(m.edits, rename)
		return true
	case isNew && list == nil && isFirst && isLast && !s.hasOwnName:
		m.edits = append(m.edits, rename, syntax.Edit{Span: s.specifier, Text: m.specifierLike(s, api)})
		return true
	case isFirst && isLast && !s.hasOwnName:
		drop = removeStatement(m.file, s.Span)
	case isFirst && isLast: // import fs, { readFileSync } from 'fs'
		drop = Replace(m.file, code.SkipTriviaBack(s.names.Start-1)-1, s.names.End+1, "")
	case isLast:
		drop = Replace(m.file, comma, item.End, "")
	default:
		drop = Replace(m.file, item.Start, next, "")
	}
	m.edits = append(m.edits, drop)
	return m.add(api)
}
