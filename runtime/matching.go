package runtime

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/runtime/backtrack"
)

const (
	// A text shorter than shortText takes no time to match, nor one shorter than longText unless the pattern repeats a group.
	shortText, longText = 16, 256
	// A search that fails after hopelessSteps is not run as well: goja would take ten times as long as Node.
	hopelessSteps = 1e6
)

// matchMethod describes a method of RegExp.prototype.
type matchMethod struct {
	// resumes says that a global expression goes on from its lastIndex. Otherwise that finds all its matches.
	resumes bool
	// splits says that it finds all matches, whatever the flags.
	splits bool
	// failure gives the result where nothing matches. It is nil where that is not a plain value.
	failure func(r *realm, text goja.Value) goja.Value
}

var (
	execMethod = matchMethod{resumes: true, failure: func(*realm, goja.Value) goja.Value { return goja.Null() }}
	testMethod = matchMethod{resumes: true, failure: func(r *realm, _ goja.Value) goja.Value { return r.vm.ToValue(false) }}

	symbolMethods = map[*goja.Symbol]matchMethod{
		goja.SymMatch:    {failure: execMethod.failure},
		goja.SymReplace:  {failure: func(_ *realm, text goja.Value) goja.Value { return text }},
		goja.SymSearch:   {},
		goja.SymMatchAll: {},
		goja.SymSplit:    {splits: true},
	}
)

// matching is the state of the meters of regular expressions.
type matching struct {
	prototype *goja.Object
	patterns  map[[2]string]*backtrack.Pattern
}

func (r *realm) installMatchMeters() {
	prototype := r.builtin("RegExp", "prototype")
	stateOf[matching](r).prototype = prototype
	r.define(prototype, "test", r.meteredMatch(prototype.Get("test"), testMethod))
	for symbol, method := range symbolMethods {
		metered := r.meteredMatch(prototype.GetSymbol(symbol), method)
		r.check(prototype.DefineDataPropertySymbol(symbol, metered, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

func (r *realm) meteredMatch(original goja.Value, method matchMethod) goja.Value {
	run := nativeOf(original)
	return r.imitate(original, func(call goja.FunctionCall) goja.Value {
		if r.chargeMatch(call.This, call.Argument(0), method) {
			return method.failure(r, call.Argument(0))
		}
		return run(call)
	})
}

// meteringExec gives an object whose exec charges for the match, and anything but a regular expression as it is.
func (r *realm) meteringExec(call goja.FunctionCall) goja.Value {
	expression := r.plainRegExp(call.Argument(0))
	if expression == nil {
		return call.Argument(0)
	}
	holder := r.vm.NewObject()
	r.define(holder, "exec", r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		if r.chargeMatch(expression, call.Argument(0), execMethod) {
			return goja.Null()
		}
		return r.must(r.Call(expression.Get("exec"), expression, call.Arguments...))
	}))
	return holder
}

func (r *realm) plainRegExp(value goja.Value) *goja.Object {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() == gojaProxyType || object.ClassName() != "RegExp" || object.Prototype() != stateOf[matching](r).prototype {
		return nil
	}
	return object
}

// chargeMatch charges for a search. It reports whether that is known to fail, and need not be run.
func (r *realm) chargeMatch(this, argument goja.Value, method matchMethod) (hasFailed bool) {
	length := stringLength(argument)
	if length < shortText {
		return false
	}
	expression := r.plainRegExp(this)
	if expression == nil {
		return false
	}
	source := textField(expression, "source")
	if length < longText && !repeatsGroup(source) {
		return false
	}
	flags, text := textField(expression, "flags"), argument.(goja.String)
	isGlobal, isSticky := strings.Contains(flags, "g"), strings.Contains(flags, "y")
	search := backtrack.Search{Sticky: isSticky, All: method.splits || isGlobal && !method.resumes}
	if from := expression.Get("lastIndex"); (isGlobal || isSticky) && !search.All && goja.IsNumber(from) {
		search.From = int(min(max(0, from.ToInteger()), int64(length)+1))
	}

	pattern := r.patternOf(source, flags)
	if pattern == nil {
		// All that is known is that a search for every match reads the whole text.
		if search.All {
			r.chargeCall("RegExp", cost.Nanos(length)*cost.MatchStep)
		}
		return false
	}
	steps, matches := pattern.Count(text, search)
	perStep := cost.MatchStep
	if length < longText {
		perStep = cost.ColdMatchStep
	}
	r.chargeCall("RegExp", cost.Nanos(steps)*perStep+cost.Nanos(matches)*cost.Match)
	if matches > 0 || steps < hopelessSteps || method.failure == nil || !isPlainText(text.String()) {
		return false
	}
	if isGlobal || isSticky {
		r.check(expression.Set("lastIndex", 0))
	}
	return true
}

func (r *realm) patternOf(source, flags string) *backtrack.Pattern {
	state, key := stateOf[matching](r), [2]string{source, flags}
	pattern, known := state.patterns[key]
	if !known {
		if state.patterns == nil {
			state.patterns = map[[2]string]*backtrack.Pattern{}
		}
		pattern = backtrack.Compile(source, flags)
		state.patterns[key] = pattern
	}
	return pattern
}

func repeatsGroup(source string) bool {
	return strings.Contains(source, ")+") || strings.Contains(source, ")*") || strings.Contains(source, "){")
}

// isPlainText reports whether Go's patterns read a text as JavaScript's do, whatever the flags.
func isPlainText(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c == '\r' || c > unicode.MaxASCII })
}

var gojaProxyType = reflect.TypeFor[goja.Proxy]()
