// Package syntax turns a file's text into esbuild's syntax trees, and owns ranges and positions in that text.
package syntax

import (
	"path/filepath"
	"strings"

	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_parser"
	"github.com/ije/esbuild-internal/logger"
)

// Kind is how a file holds its code.
type Kind uint8

// The kinds of file.
const (
	Plain     Kind = iota // the whole file is one script
	Page                  // HTML
	Component             // Vue or Svelte
)

// Dialect is the language of a script.
type Dialect struct{ TypeScript, JSX bool }

var (
	javaScript = Dialect{JSX: true} // JSX is never valid JavaScript, so allowing it costs nothing
	typeScript = Dialect{TypeScript: true}
	tsx        = Dialect{TypeScript: true, JSX: true}

	dialects = map[string]Dialect{
		".js": javaScript, ".mjs": javaScript, ".cjs": javaScript, ".jsx": javaScript,
		".ts": typeScript, ".mts": typeScript, ".cts": typeScript, ".tsx": tsx,
	}
	markupKinds = map[string]Kind{".html": Page, ".htm": Page, ".vue": Component, ".svelte": Component}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// KindOf is the kind of the file at path. An unknown extension is plain JavaScript.
func KindOf(path string) Kind { return markupKinds[extension(path)] }

// DialectOf is the language of the plain file at path.
func DialectOf(path string) Dialect {
	if dialect, ok := dialects[extension(path)]; ok {
		return dialect
	}
	return javaScript
}

// HoldsCode reports whether path names a file that can hold code which runs. Type declarations cannot.
func HoldsCode(path string) bool {
	_, isScript := dialects[extension(path)]
	return isScript && !isDeclaration(path) || KindOf(path) != Plain
}

// isDeclaration is true of types.d.ts, and of styles.d.css.ts.
func isDeclaration(path string) bool {
	return DialectOf(path).TypeScript && strings.Contains(filepath.Base(path), ".d.")
}

// File is a parsed file.
type File struct {
	Path    string
	Text    string
	Lines   *Lines
	Kind    Kind
	Scripts []*Script // in document order; a plain file has one
}

// Tag is what a script element says about its script. It is zero in a plain file.
type Tag struct {
	Element      Span   // the start tag
	Src          string // an external script has no code of its own
	Module       bool
	Defer, Async bool
}

// Script is one piece of code in a file.
type Script struct {
	Tag
	Dialect
	Span Span // where the code stands in the file
	// Source is the file's text up to the end of the code, with all before the code blanked,
	// so that offsets and lines in the tree are those of the file.
	Source string
	AST    js_ast.AST
	// Err is set, and AST is empty, where this script of a page does not parse.
	Err *Error
}

// Error says why a file has no tree.
type Error struct {
	Span     Span
	Position Position
	Message  string
	Limit    bool // the file may be valid, but it is past a limit
	// Foreign is set where the file may be valid in a language that is not read.
	Foreign Foreign
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Message }

// in gives the error its position. It is nil where e is.
func (e *Error) in(path string, lines *Lines) error {
	if e == nil {
		return nil
	}
	e.Position = lines.Position(path, e.Span.Start)
	return e
}

// Parse parses text as the kind of file that path names. The error is an *Error.
// A browser skips a broken script and runs the rest, so a page with one gives both its File and the first error.
func Parse(path, text string) (*File, error) {
	file := &File{Path: path, Text: text, Lines: NewLines(text), Kind: KindOf(path)}
	if err := file.parse(); err != nil {
		return nil, err.in(path, file.Lines)
	}
	// A template's tag may open in one script and close in another, so the template is the cause of every error.
	var first *Error
	for _, script := range file.Scripts {
		if script.Err != nil && (first == nil || script.Err.Foreign > first.Foreign) {
			first = script.Err
		}
	}
	if first != nil {
		return file, first
	}
	return file, nil
}

func (f *File) parse() *Error {
	if err := checkSize(len(f.Text)); err != nil {
		return err
	}
	switch {
	case f.Kind != Plain:
		f.Scripts = findScripts(f.Path, f.Text)
	case isDeclaration(f.Path):
		f.Scripts = []*Script{{Dialect: typeScript}}
	default:
		f.Scripts = []*Script{{Dialect: DialectOf(f.Path), Span: Span{End: int32(len(f.Text))}}}
	}
	if err := checkScriptCount(f.Scripts); err != nil {
		return err
	}
	for _, script := range f.Scripts {
		err := script.read(f.Text, f.Kind)
		if err == nil {
			continue
		}
		if err.Limit || f.Kind != Page {
			return err
		}
		err.Position, script.Err = f.Lines.Position(f.Path, err.Span.Start), err
	}
	return nil
}

// ParseSpan parses the code at span in text, within the same limits as Parse but with other settings.
func ParseSpan(path, text string, span Span, dialect Dialect, options config.Options) (js_ast.AST, error) {
	script := &Script{Dialect: dialect, Span: span}
	err := checkSize(len(text))
	if err == nil {
		err = script.parse(text, options)
	}
	return script.AST, err.in(path, NewLines(text))
}

var noDefines config.ProcessedDefines

// Options are the settings that keep esbuild's tree closest to the source.
func Options(dialect Dialect) config.Options {
	return config.Options{
		Mode:                 config.ModePassThrough,
		OutputFormat:         config.FormatPreserve,
		Defines:              &noDefines,
		IgnoreDCEAnnotations: true,
		OmitRuntimeForTests:  true,
		// Nothing is printed with these settings, and this spares the parser from collecting comments.
		MinifyWhitespace: true,
		JSX:              config.JSXOptions{Parse: dialect.JSX, Preserve: true, SideEffects: true},
		TS: config.TSOptions{
			Parse:  dialect.TypeScript,
			Config: config.TSConfig{VerbatimModuleSyntax: config.True, UseDefineForClassFields: config.True},
		},
	}
}

// Turning experimental decorators on would move every decorator out of its class, so they stay off,
// and this complaint, which leaves the tree whole, is passed over.
const parameterDecorators = "Parameter decorators only work when experimental decorators are enabled"

func (s *Script) parse(text string, options config.Options) *Error {
	s.Source = blankBefore(text, s.Span)
	if err := checkNesting(s); err != nil {
		return err
	}
	var first *logger.MsgData
	log := logger.Log{
		Level:     logger.LevelError,
		HasErrors: func() bool { return first != nil },
		AddMsg: func(msg logger.Msg) {
			if first == nil && msg.Kind == logger.Error && msg.Data.Text != parameterDecorators {
				first = &msg.Data
			}
		},
	}
	tree, ok := js_parser.Parse(log, logger.Source{Index: 1, Contents: s.Source}, js_parser.OptionsFromConfig(&options))
	if first != nil {
		return &Error{Span: s.spanOf(first.Location), Message: first.Text}
	}
	if !ok {
		return &Error{Span: s.spanOf(nil), Message: "Syntax error"}
	}
	s.AST = tree
	return nil
}

// spanOf converts esbuild's line and byte column. Unlike editors, esbuild also ends lines at U+2028 and U+2029.
func (s *Script) spanOf(at *logger.MsgLocation) Span {
	if at == nil {
		return Span{s.Span.Start, s.Span.Start}
	}
	sameLength := strings.NewReplacer("\u2028", "  \n", "\u2029", "  \n").Replace(s.Source)
	start := min(NewLines(sameLength).Span(at.Line-1).Start+int32(at.Column), s.Span.End)
	return Span{start, min(start+int32(at.Length), s.Span.End)}
}
