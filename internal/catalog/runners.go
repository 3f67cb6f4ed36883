package catalog

// Runner says how a test runner is asked to run one file, or some of its tests.
type Runner struct {
	// Package is what a project installs, and names its command too. It is empty for Node's own.
	Package string
	// Module is what a test may import.
	Module string
	// Arguments come before the file.
	Arguments []string
	// Filter is the flag that takes a regular expression for a test's whole title.
	Filter string
	// Separator matches what stands between the titles of a suite and of a test in it.
	Separator string
}

// Runners are those whose tests an editor can record.
var Runners = []Runner{
	{Module: "node:test", Arguments: []string{"--test"}, Filter: "--test-name-pattern", Separator: " "},
	{Package: "vitest", Module: "vitest", Arguments: []string{"run"}, Filter: "--testNamePattern", Separator: " (> )?"},
	{Package: "jest", Module: "@jest/globals", Arguments: []string{"--runTestsByPath"}, Filter: "--testNamePattern", Separator: " "},
	{Package: "mocha", Module: "mocha", Filter: "--grep", Separator: " "},
}

// TypeScriptLoader, where a project has it, runs the TypeScript that Node alone cannot.
const TypeScriptLoader = "tsx"

var (
	// TestDeclarers and SuiteDeclarers take a title and a function.
	TestDeclarers  = names("test it specify")
	SuiteDeclarers = names("describe suite context")
	// BrowserTestGlobals show that a file is for Cypress, although it declares its tests as Mocha does.
	BrowserTestGlobals = names("cy Cypress")
	// TestModifiers may follow either, as in `it.only(…)`, and leave the test to run.
	TestModifiers = names("only concurrent sequential each for skipIf runIf fails failing")
)
