package runtime

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime/compile"
)

var errorClasses = []string{"Error", "AggregateError", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"}

const defaultStackTraceLimit = 10

type errorState struct {
	// constructors are goja's own, and class is the Error that programs see.
	constructors map[string]goja.Constructor
	class        *goja.Object
	// nullish is the value of which the program last tried to use a member.
	nullish goja.Value
	// last is the exception that polish saw last, which it sees again in every frame that it unwinds.
	last      *goja.Object
	preparing bool
}

// installErrors wraps the error classes, so that their stacks are V8's and refer to the original text.
func (r *realm) installErrors() {
	r.errors = errorState{constructors: map[string]goja.Constructor{}, nullish: goja.Undefined()}
	for _, name := range errorClasses {
		original := r.builtin(name)
		r.errors.constructors[name], _ = goja.AssertConstructor(original)
		class := r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object { return r.constructError(name, call) }).(*goja.Object)
		for _, key := range original.GetOwnPropertyNames() {
			r.check(class.DefineDataProperty(key, original.Get(key), goja.FLAG_NOT_SET, goja.FLAG_NOT_SET, goja.FLAG_FALSE))
		}
		if r.errors.class == nil {
			r.errors.class = class
		} else {
			r.check(class.SetPrototype(r.errors.class))
		}
		r.define(r.builtin(name, "prototype"), "constructor", class)
		r.define(r.vm.GlobalObject(), name, class)
	}
	r.define(r.errors.class, "captureStackTrace", r.newFunction("captureStackTrace", r.captureStackTrace))
	r.check(r.errors.class.Set("stackTraceLimit", defaultStackTraceLimit))
	r.check(r.vm.GlobalObject().Delete("GoError"))
}

func (r *realm) constructError(class string, call goja.ConstructorCall) *goja.Object {
	object, err := r.errors.constructors[class](call.NewTarget, call.Arguments...)
	r.check(err)
	frames, _ := r.gojaFrames(object)
	if call.NewTarget != nil {
		frames = below(frames, call.NewTarget)
	}
	r.setStack(object, frames)
	return object
}

func (r *realm) captureStackTrace(call goja.FunctionCall) goja.Value {
	target, ok := call.Argument(0).(*goja.Object)
	if !ok {
		panic(r.NewTypeError("Invalid argument " + call.Argument(0).String()))
	}
	probe, err := r.errors.constructors["Error"](nil)
	r.check(err)
	frames, _ := r.gojaFrames(probe)
	if function, ok := call.Argument(1).(*goja.Object); ok {
		frames = below(frames, function)
	}
	r.setStack(target, frames)
	return goja.Undefined()
}

// newError makes an error of a built-in class.
func (r *realm) newError(class, message string) *goja.Object {
	return r.constructError(class, goja.ConstructorCall{Arguments: []goja.Value{r.vm.ToValue(message)}})
}

// codedError gives a thrown error with one of Node's codes.
func (r *realm) codedError(code, format string, args ...any) error {
	exception := r.newError("Error", fmt.Sprintf(format, args...))
	r.check(exception.Set("code", code))
	return &eventloop.Thrown[goja.Value]{Value: exception}
}

func (r *realm) syntaxError(cause *syntax.Error) error {
	exception := r.newError("SyntaxError", cause.Message)
	at := cause.Position
	r.define(exception, "stack", r.vm.ToValue(fmt.Sprintf("SyntaxError: %s\n    at %s:%d:%d",
		cause.Message, filepath.Join(r.request.Dir, at.File), at.Line, at.Column)))
	return &eventloop.Thrown[goja.Value]{Value: exception}
}

// stackFrame is a line of one of goja's stacks. Its unit is nil in a built-in and in the library.
type stackFrame struct {
	name   string
	unit   *unit
	offset int32
}

const gojaFramePrefix = "\n\tat "

var gojaFrame = regexp.MustCompile(`^(?:(.*) \()?(?:[` + tracedCode + packageCode + `](\d+):(\d+):(\d+)\(\d+\)|[^ ]*?)\)?$`)

// maxFramesRead bounds the work on the stack of runaway recursion.
const maxFramesRead = 400

// gojaFrames reads the stack that goja gave an error. It fails once setStack has replaced that.
func (r *realm) gojaFrames(exception *goja.Object) (frames []stackFrame, ok bool) {
	stack := textField(exception, "stack")
	_, stack, ok = strings.Cut(stack, gojaFramePrefix)
	if !ok || !strings.HasSuffix(stack, "\n") {
		return nil, false
	}
	for line := range strings.SplitSeq(stack[:len(stack)-1], gojaFramePrefix) {
		parts := gojaFrame.FindStringSubmatch(line)
		if parts == nil {
			continue // part of a message that quotes a stack
		}
		frame := stackFrame{name: parts[1]}
		if index, err := strconv.Atoi(parts[2]); err == nil && index < len(r.program.units) {
			line, _ := strconv.Atoi(parts[3])
			column, _ := strconv.Atoi(parts[4])
			frame.unit = r.program.units[index]
			frame.offset = frame.unit.Offset(line, column)
		}
		if last := len(frames) - 1; last >= 0 && frames[last].name == compile.HookAsync {
			frame.unit = nil // the shell of an async function, whose body has the frame above
		}
		if frames = append(frames, frame); len(frames) == maxFramesRead {
			break
		}
	}
	return frames, true
}

// below drops the innermost call of a function, and all frames above it.
func below(frames []stackFrame, function *goja.Object) []stackFrame {
	name := textField(function, "name")
	return frames[1+slices.IndexFunc(frames, func(frame stackFrame) bool { return name != "" && frame.name == name }):]
}

func (r *realm) setStack(exception *goja.Object, frames []stackFrame) {
	frames = slices.DeleteFunc(frames, func(frame stackFrame) bool { return frame.unit == nil })
	if limit := r.errors.class.Get("stackTraceLimit"); limit != nil && goja.IsNumber(limit) {
		frames = frames[:max(0, min(int64(len(frames)), limit.ToInteger()))]
	}
	var stack goja.Value
	if prepare := r.errors.class.Get("prepareStackTrace"); r.IsFunction(prepare) && !r.errors.preparing {
		stack = r.prepareStack(prepare, exception, frames)
	} else {
		lines := []string{r.headline(exception)}
		for _, frame := range frames {
			lines = append(lines, r.describeFrame(frame))
		}
		stack = r.vm.ToValue(strings.Join(lines, "\n    at "))
	}
	// A frozen error keeps the stack that it has.
	_ = exception.DefineDataProperty("stack", stack, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
}

func (r *realm) prepareStack(prepare goja.Value, exception *goja.Object, frames []stackFrame) goja.Value {
	r.errors.preparing = true
	defer func() { r.errors.preparing = false }()
	sites := make([]any, len(frames))
	for i, frame := range frames {
		at := frame.unit.lines.Position(r.address(frame.unit), frame.offset)
		name, _ := frame.unit.FunctionAt(frame.offset)
		sites[i] = map[string]any{"name": name, "file": at.File, "line": at.Line, "column": at.Column, "text": r.describeFrame(frame)}
	}
	callSites := r.must(r.library.Invoke(hostlib.Export{Module: "runtime/call-sites"}, r.ToValue(sites)))
	return r.must(r.Call(prepare, r.errors.class, exception, callSites))
}

func (r *realm) describeFrame(frame stackFrame) string {
	place := frame.unit.lines.Position(r.address(frame.unit), frame.offset).String()
	name, inFunction := frame.unit.FunctionAt(frame.offset)
	if !inFunction && frame.unit.Kind == compile.Function && r.request.Host == syntax.Node {
		name = "Object.<anonymous>"
	}
	if name == "" {
		return place
	}
	return name + " (" + place + ")"
}

// address is how a stack names a unit: CommonJS by its path, and all else by its URL.
func (r *realm) address(u *unit) string {
	if u.Kind == compile.Function && r.request.Host == syntax.Node {
		return u.path
	}
	return fileURL(u.path)
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// headline is the first part of a stack, such as "TypeError: x is not a function", or else the thrown value.
func (r *realm) headline(exception goja.Value) string {
	object, ok := exception.(*goja.Object)
	if !ok {
		return exception.String()
	}
	name, message := "Error", ""
	// A getter that throws leaves the defaults.
	_ = r.vm.Try(func() {
		if value := object.Get("name"); value != nil && !goja.IsUndefined(value) {
			name = value.String()
		}
		message = textField(object, "message")
	})
	if name == "" || message == "" {
		return name + message
	}
	return name + ": " + message
}

var framePlace = regexp.MustCompile(`(?m)^    at (?:.*? \()?(.+):(\d+):(\d+)\)?$`)

// originOf gives the innermost place of an error's stack that is not in a package.
func (r *realm) originOf(exception goja.Value) syntax.Position {
	object, ok := exception.(*goja.Object)
	if !ok || object.ClassName() != "Error" {
		return syntax.Position{}
	}
	for _, parts := range framePlace.FindAllStringSubmatch(textField(object, "stack"), -1) {
		if path := pathOf(parts[1]); path == r.request.Path || !r.program.isInPackage(path) {
			line, _ := strconv.Atoi(parts[2])
			column, _ := strconv.Atoi(parts[3])
			return syntax.Position{File: r.program.relative(path), Line: line, Column: column}
		}
	}
	return syntax.Position{}
}

// pathOf turns a file: URL into a path, and leaves anything else as it is.
func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return address
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return filepath.FromSlash(parsed.Path)
}
