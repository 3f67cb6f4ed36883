package compile

import (
	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/runtime/arithmetic"
)

// Prefix starts every name that the rewriting adds.
const Prefix = "__rw_"

// The hooks, which are global constants. A frame is what HookEnter returned, 0 outside any function's
// body, or minus the unit's first site at its top level. The variables are those that Site.Variables names.
const (
	HookEnter     = Prefix + "enter"     // (site, getOuterVariables, ...variables) gives a frame
	HookLeave     = Prefix + "leave"     // (frame, site of the function)
	HookAt        = Prefix + "at"        // (frame, site, value, ...variables) gives value, at a return or a throw
	HookCall      = Prefix + "call"      // the same, after a call's arguments and just before the call
	HookMayCall   = Prefix + "mayCall"   // the same, for a.b?.(), where value is a
	HookSuspend   = Prefix + "suspend"   // the same, before an await or a yield
	HookResume    = Prefix + "resume"    // the same, after it
	HookLine      = Prefix + "line"      // the same, before a statement, as long as WantsLines is true
	HookLoopStart = Prefix + "loopStart" // (site) comes before a loop
	HookLoop      = Prefix + "loop"      // (frame, site) starts each iteration, and says whether to try HookCompute
	HookCompute   = Prefix + "compute"   // (site, ...variables) runs the rest of Site.Arithmetic and gives the variables, or declines
	HookSkip      = Prefix + "skip"      // (frame, site, bound, step, counter, ...others) gives the iterations to skip
	HookSpend     = Prefix + "spend"     // (work) charges what Spent has added up, and gives 0
	HookExec      = Prefix + "exec"      // (value) gives what to call exec on, in place of value
	HookCaught    = Prefix + "caught"    // (frame, exception) gives it back, worded as V8 would
	HookThrown    = Prefix + "thrown"    // the same, for an exception that leaves the function
	HookNullish   = Prefix + "nullish"   // (value) gives it back, just before a member of it fails

	HookAsync          = Prefix + "async"          // (generator function, this, ...arguments, moreArguments, marker) starts an async function
	HookLowered        = Prefix + "lowered"        // (value, name) gives value, with the right prototypes on it and its methods
	HookSuper          = Prefix + "super"          // (get, set) gives an object that stands for super's
	HookPower          = Prefix + "power"          // (base, exponent) is **
	HookRegExp         = Prefix + "regExp"         // (pattern, flags) is new RegExp, where the flags may have a d
	HookImport         = Prefix + "import"         // (importer's path, specifier) is import()
	HookAsyncIteration = Prefix + "asyncIteration" // () gives the exports of js/async-iteration.js
	HookDispose        = Prefix + "dispose"        // (resources, error, hasError) gives the Disposal of js/disposal.js
	HookReplace        = Prefix + "replace"        // (built-in, name) gives the built-in, whose method is about to be assigned
	HookDecorators     = Prefix + "decorators"     // () is HookHelpers, just before a class gets TypeScript's experimental decorators
	HookHelpers        = Prefix + "helpers"        // () gives the exports of HelperSource

	// Temporary is a global variable that rewritten code may use between two calls.
	Temporary = Prefix + "temporary"
	// WantsLines is a global variable that turns HookLine on and off.
	WantsLines = Prefix + "wantsLines"
	// WantsVariables is another, which spares each call the function that gives its outer variables.
	WantsVariables = Prefix + "wantsVariables"
	// SkipsLeaves is true once no more steps are kept. A function that only computes a value then runs without its hooks.
	SkipsLeaves = Prefix + "skipsLeaves"
	// Spent adds up the work of code that has no hooks.
	Spent = Prefix + "spent"
)

// The markers, with which the text of a lowered function ends. That of a class is followed by its site.
const (
	MarkerClass          = Prefix + "Class"
	MarkerAsync          = Prefix + "AsyncFunction"
	MarkerAsyncGenerator = Prefix + "AsyncGeneratorFunction"
)

// SiteKind says what stands at a site.
type SiteKind uint8

// The kinds of site.
const (
	SiteStatement SiteKind = iota
	SiteFunction
	SiteCall
	// SiteLoop may be waiting for the clock. SiteCountedLoop ends by itself, whatever the time.
	SiteLoop
	SiteCountedLoop
	// SiteEmptyLoop does nothing but test its condition.
	SiteEmptyLoop
)

// Site is a place in traced code where a hook is called.
type Site struct {
	Kind   SiteKind
	Offset int32
	// Name is a function's name, or a call's callee as it is written.
	Name string
	// Method is the b of a.b?.().
	Method string
	// Variables are the local variables that are in scope and initialised here.
	Variables []string
	// Outer are the variables of enclosing functions that a function uses.
	Outer []string
	// Last is the ID of the last site inside a loop.
	Last int32
	// Arithmetic is the code of a loop that only computes with numbers.
	Arithmetic *arithmetic.Loop
	// Cost is the work of one call of a function, or of one round of a loop.
	Cost cost.Nanos
	// End is the offset after a class.
	End int32
}
