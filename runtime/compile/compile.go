// Package compile rewrites JavaScript and TypeScript into what goja can run, with hooks for the trace.
//
// Async functions and modules become generators, so that the event loop, and not goja's own job
// queue, decides when they continue. hooks.go lists the functions that the rewritten code calls.
package compile

import (
	"github.com/ije/esbuild-internal/compat"
	"github.com/ije/esbuild-internal/config"
	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_printer"
	"github.com/ije/esbuild-internal/runtime"
	"github.com/ije/esbuild-internal/sourcemap"

	"github.com/runswhen/runswhen/internal/syntax"
)

// Kind says what the code evaluates to.
type Kind uint8

// The kinds of code.
const (
	// BySyntax is a Module where the code has a module's syntax, and otherwise a Function.
	BySyntax Kind = iota
	// Function gives a function with the code as its body, as for CommonJS or an on… attribute.
	Function
	// Module gives a generator function, which takes the module's context and one namespace for each
	// of Unit.Imports. Its first step yields a getter for each of Unit.Exports, and the rest is the body.
	Module
	// Script runs in the global scope.
	Script
)

// Input is a piece of code.
type Input struct {
	// Path names the file in errors. Text is the whole file, and Span the code in it.
	Path    string
	Text    string
	Span    syntax.Span
	Dialect syntax.Dialect
	Kind    Kind
	// Params are the parameters of a Function.
	Params []string
	// Configure, where it is set, adjusts the options for TypeScript and JSX.
	Configure func(*config.Options)

	// Traced code gets hooks. Its sites have IDs from FirstSite on; the first stands for its top level.
	Traced    bool
	FirstSite int32
	// OfHost marks the host's own code, which is not charged for its work.
	OfHost bool
}

// Unit is compiled code.
type Unit struct {
	Code  string
	Kind  Kind
	Sites []Site

	Imports []Import
	Exports []string
	// Awaits says that a module has an await at its top level.
	Awaits bool

	functions []functionRange
	subjects  map[subjectKey]string
	sourceMap sourceMap
}

// lowered are the features that goja lacks and that esbuild can express without changing the order of jobs.
const lowered = compat.Decorators | compat.Using | compat.RegexpMatchIndices | compat.RegexpSetNotation

// HelperSource is the module that HookHelpers loads: the functions that esbuild's lowered code calls.
func HelperSource() string { return runtime.Source(lowered).Contents }

// Compile rewrites a piece of code. The error is a *syntax.Error.
func Compile(input Input) (*Unit, error) { return compileLowering(input, lowered) }

func compileLowering(input Input, features compat.JSFeature) (*Unit, error) {
	tree, err := syntax.ParseSpan(input.Path, input.Text, input.Span, input.Dialect, parseOptions(input, features))
	if err != nil {
		return nil, err
	}
	unit := &Unit{subjects: map[subjectKey]string{}}
	if unit.Kind, err = kindOf(input, &tree); err != nil {
		return nil, err
	}
	rewrite := newRewriter(input, unit, &tree)
	rewrite.program()
	if rewrite.spreadsInChain && !features.Has(compat.OptionalChain) {
		// goja corrupts its stack when `f?.(...args)` short-circuits. Other chains stay, for the names of their calls.
		return compileLowering(input, features|compat.OptionalChain)
	}
	printed := js_printer.Print(tree, rewrite.symbolMap(), rewrite, js_printer.Options{
		ASCIIOnly:         true, // goja counts columns in bytes, and the source map in UTF-16 units
		SourceMap:         config.SourceMapExternalWithoutComment,
		AddSourceMappings: true,
		LineOffsetTables:  sourcemap.GenerateLineOffsetTables(rewrite.blanked(), tree.ApproximateLineCount),
	})
	unit.Code = string(printed.JS)
	unit.sourceMap.encoded = printed.SourceMapChunk.Buffer.Data
	return unit, nil
}

func kindOf(input Input, tree *js_ast.AST) (Kind, error) {
	keyword, isModule := moduleSyntax(tree)
	switch {
	case input.Kind == BySyntax && !isModule:
		return Function, nil
	case input.Kind == BySyntax:
		return Module, nil
	case input.Kind == Module || !isModule:
		return input.Kind, nil
	}
	return 0, &syntax.Error{
		Span:     syntax.Span{Start: keyword.offset, End: keyword.offset},
		Position: syntax.NewLines(input.Text).Position(input.Path, keyword.offset),
		Message:  keyword.complaint,
	}
}

func parseOptions(input Input, features compat.JSFeature) config.Options {
	options := syntax.Options(input.Dialect)
	options.UnsupportedJSFeatures = features
	options.OmitRuntimeForTests = false
	options.JSX.Preserve = false
	options.TS.Config.VerbatimModuleSyntax = config.Unspecified
	if input.Kind == Module {
		options.ModuleTypeData.Type = js_ast.ModuleESM_MJS
	}
	if input.Configure != nil {
		input.Configure(&options)
	}
	return options
}
